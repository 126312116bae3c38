package quantum

import "golang.org/x/sys/cpu"

//go:generate go run ./kernelgen -out avx2_amd64.s -stubs avx2_amd64.go -pkg quantum

// vectorised reports whether the AVX2 kernels, which take two pairs at a time, can serve a state.
func vectorised(state State) bool { return cpu.X86.HasAVX2 && cpu.X86.HasFMA && len(state) >= 4 }

func apply(state State, stride int, gate *matrix) {
	if !vectorised(state) {
		applyPortable(state, stride, gate)
		return
	}
	applyAVX2(state, stride, (*[4]complex128)(gate))
}

func overlaps(bra, ket State, stride int) (x, y, z float64) {
	if !vectorised(ket) {
		return overlapsPortable(bra, ket, stride)
	}
	// The even lanes hold products with the bra's real parts, the odd lanes with its imaginary parts.
	var lanes [3][2]float64
	overlapsAVX2(bra, ket, stride, &lanes)
	return lanes[0][0] - lanes[0][1], lanes[1][0] + lanes[1][1], lanes[2][0] - lanes[2][1]
}
