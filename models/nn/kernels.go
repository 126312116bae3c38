package nn

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/blas/blas32"
)

//go:generate go run ./internal/kernelgen -out kernels_amd64.s -stubs stubs_amd64.go -pkg nn

// A kernelSet holds the inner loops for one kind of processor.
// The first slice sets the length, and the others must be no shorter: the assembly checks no bounds.
type kernelSet struct {
	name string
	// addMatrixProduct adds a·b to c. Only a may be transposed.
	addMatrixProduct func(c, a, b view)

	affine      func(dst, x []float32, scale, shift float32)
	addScaled   func(dst, x []float32, scale float32)
	addProduct  func(dst, x, y []float32)
	multiply    func(dst, x, y []float32)
	maximum     func(dst, x []float32)
	sigmoid     func(dst, x []float32, scale float32)
	gelu        func(dst, x []float32)
	addGeluGrad func(dst, x, grad []float32)
	// expSum stores exp(scale·x + shift) and returns its sum.
	expSum  func(dst, x []float32, scale, shift float32) float32
	dot     func(x, y []float32) float32
	sum     func(x []float32) float32
	largest func(x []float32) float32
}

// kernels is the fastest set that this processor can run.
var kernels = append(acceleratedKernels(), portableKernels())[0]

// Kernel names the matrix kernel in use: "AVX-512", "AVX2" or "gonum".
func Kernel() string { return kernels.name }

func portableKernels() kernelSet {
	library := blas32.Implementation()
	return kernelSet{
		name:             "gonum",
		addMatrixProduct: addProductWithGonum,
		affine: func(dst, x []float32, scale, shift float32) {
			fill(dst, func(i int) float32 { return scale*x[i] + shift })
		},
		addScaled:  func(dst, x []float32, scale float32) { library.Saxpy(len(dst), scale, x, 1, dst, 1) },
		addProduct: func(dst, x, y []float32) { fill(dst, func(i int) float32 { return dst[i] + x[i]*y[i] }) },
		multiply:   func(dst, x, y []float32) { fill(dst, func(i int) float32 { return x[i] * y[i] }) },
		maximum:    func(dst, x []float32) { fill(dst, func(i int) float32 { return max(dst[i], x[i]) }) },
		sigmoid: func(dst, x []float32, scale float32) {
			fill(dst, func(i int) float32 { return Sigmoid(scale * x[i]) })
		},
		gelu: func(dst, x []float32) { fill(dst, func(i int) float32 { return x[i] * geluGate(x[i]) }) },
		addGeluGrad: func(dst, x, grad []float32) {
			fill(dst, func(i int) float32 { return dst[i] + grad[i]*geluSlope(x[i]) })
		},
		expSum: func(dst, x []float32, scale, shift float32) float32 {
			fill(dst, func(i int) float32 { return float32(math.Exp(float64(scale*x[i] + shift))) })
			return sum(dst)
		},
		dot:     func(x, y []float32) float32 { return library.Sdot(len(x), x, 1, y, 1) },
		sum:     sum,
		largest: slices.Max[[]float32],
	}
}

func fill(dst []float32, value func(index int) float32) {
	for i := range dst {
		dst[i] = value(i)
	}
}

func sum(values []float32) (total float32) {
	for _, value := range values {
		total += value
	}
	return total
}

// Sigmoid turns a logit into a probability.
func Sigmoid(logit float32) float32 { return float32(1 / (1 + math.Exp(-float64(logit)))) }

// The tanh form of GELU is x·sigmoid(geluLinear·x + geluCubic·x³).
const (
	geluLinear = 2 * math.Sqrt2 / math.SqrtPi
	geluCubic  = geluLinear * 0.044715
)

func geluGate(x float32) float32 { return Sigmoid(x * (geluLinear + geluCubic*x*x)) }

func geluSlope(x float32) float32 {
	gate := geluGate(x)
	return gate + x*gate*(1-gate)*(geluLinear+3*geluCubic*x*x)
}

func tanh(dst, x []float32) {
	kernels.sigmoid(dst, x, 2)
	kernels.affine(dst, dst, 2, -1)
}

// softmax replaces the values by the softmax of scale·values, for a positive scale.
func softmax(values []float32, scale float32) {
	total := kernels.expSum(values, values, scale, -scale*kernels.largest(values))
	kernels.affine(values, values, 1/total, 0)
}
