// Kernelgen writes the amd64 assembly of package nn.
package main

import "github.com/mmcloughlin/avo/build"

func main() {
	build.ConstraintExpr("!purego")
	// Each tile keeps two vectors a row in registers, and leaves room for the operands.
	tiles("AVX2", 6, 32, build.YMM)
	tiles("AVX512", 8, 64, build.ZMM)
	vectorKernels()
	build.Generate()
}
