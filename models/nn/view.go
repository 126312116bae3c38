package nn

import (
	"fmt"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas32"
)

// widestTile is the width that every kernel multiplies without padding.
const widestTile = 32

// A view is a matrix inside a slice. One of its strides is 1.
type view struct {
	data                 []float32
	rows, cols           int
	rowStride, colStride int
}

func newView(data []float32, rows, cols int) view {
	return view{data[:rows*cols], rows, cols, cols, 1}
}

func (v view) block(row, col, rows, cols int) view {
	return view{v.data[row*v.rowStride+col*v.colStride:], rows, cols, v.rowStride, v.colStride}
}

func (v view) transposed() view { return view{v.data, v.cols, v.rows, v.colStride, v.rowStride} }

func (v view) row(index int) []float32 { return v.data[index*v.rowStride:][:v.cols] }

// copyTransposed writes the transpose of source into the top left corner of v.
func (v view) copyTransposed(source view) {
	row := 0
	// Four rows at a time make each scattered write fill more of its cache line.
	for ; row+4 <= source.rows; row += 4 {
		second, third, fourth := source.row(row+1), source.row(row+2), source.row(row+3)
		for col, value := range source.row(row) {
			target := v.data[col*v.rowStride+row:][:4]
			target[0], target[1], target[2], target[3] = value, second[col], third[col], fourth[col]
		}
	}
	for ; row < source.rows; row++ {
		for col, value := range source.row(row) {
			v.data[col*v.rowStride+row] = value
		}
	}
}

// addMatrixProduct adds a·b to c. Only a may be transposed.
func addMatrixProduct(c, a, b view) {
	if a.cols != b.rows || c.rows != a.rows || c.cols != b.cols {
		panic(fmt.Sprintf("nn: %dx%d times %dx%d is not %dx%d", a.rows, a.cols, b.rows, b.cols, c.rows, c.cols))
	}
	if c.rows > 0 && c.cols > 0 && a.cols > 0 {
		kernels.addMatrixProduct(c, a, b)
	}
}

func addProductWithGonum(c, a, b view) {
	order, stride := blas.NoTrans, a.rowStride
	if a.colStride != 1 || a.rowStride < a.cols {
		order, stride = blas.Trans, a.colStride
	}
	blas32.Implementation().Sgemm(order, blas.NoTrans, c.rows, c.cols, a.cols,
		1, a.data, stride, b.data, b.rowStride, 1, c.data, c.rowStride)
}
