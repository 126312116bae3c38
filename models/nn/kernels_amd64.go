//go:build !purego

package nn

import (
	"sync"

	"golang.org/x/sys/cpu"
)

// acceleratedKernels lists the sets that this processor can run, fastest first.
func acceleratedKernels() []kernelSet {
	if !cpu.X86.HasAVX2 || !cpu.X86.HasFMA {
		return nil
	}
	narrow := kernelSet{
		name: "AVX2", addMatrixProduct: tiling{tileAVX2, 6, 16}.addProduct,
		affine: affineAVX2, addScaled: addScaledAVX2, addProduct: addProductAVX2, multiply: multiplyAVX2,
		maximum: maximumAVX2, sigmoid: sigmoidAVX2, gelu: geluAVX2, addGeluGrad: addGeluGradAVX2,
		expSum: expSumAVX2, dot: dotAVX2, sum: sumAVX2, largest: largestAVX2,
	}
	if !cpu.X86.HasAVX512F {
		return []kernelSet{narrow}
	}
	wide := narrow
	wide.name, wide.addMatrixProduct = "AVX-512", tiling{tileAVX512, 8, widestTile}.addProduct
	return []kernelSet{wide, narrow}
}

// A tiling covers a matrix product with tiles that fit the registers.
type tiling struct {
	tile       func(c, a, b *float32, rows, depth, cRow, aRow, aCol, bRow int)
	rows, cols int
}

// Blocks of this many rows and this depth keep the operands in the cache.
const (
	blockRows  = 192
	blockDepth = 128
)

func (t tiling) addProduct(c, a, b view) {
	for inner := 0; inner < a.cols; inner += blockDepth {
		depth := min(blockDepth, a.cols-inner)
		for row := 0; row < c.rows; row += blockRows {
			rows := min(blockRows, c.rows-row)
			left := a.block(row, inner, rows, depth)
			for col := 0; col < c.cols; col += t.cols {
				cols := min(t.cols, c.cols-col)
				if cols == t.cols {
					t.addPanel(c.block(row, col, rows, cols), left, b.block(inner, col, depth, cols))
				} else {
					t.addNarrowPanel(c.block(row, col, rows, cols), left, b.block(inner, col, depth, cols))
				}
			}
		}
	}
}

func (t tiling) addPanel(c, a, b view) {
	for row := 0; row < c.rows; row += t.rows {
		t.tile(&c.data[row*c.rowStride], &a.data[row*a.rowStride], &b.data[0],
			min(t.rows, c.rows-row), a.cols, c.rowStride, a.rowStride, a.colStride, b.rowStride)
	}
}

type panels struct {
	b [blockDepth * widestTile]float32
	c [blockRows * widestTile]float32
}

var panelPool = sync.Pool{New: func() any { return new(panels) }}

// addNarrowPanel works on padded copies, because a tile always reads and writes its whole width.
func (t tiling) addNarrowPanel(c, a, b view) {
	padded := panelPool.Get().(*panels)
	defer panelPool.Put(padded)
	wideB, wideC := newView(padded.b[:], b.rows, t.cols), newView(padded.c[:], c.rows, t.cols)
	clear(wideB.data)
	clear(wideC.data)
	for row := range b.rows {
		copy(wideB.row(row), b.row(row))
	}
	t.addPanel(wideC, a, wideB)
	for row := range c.rows {
		addScaledAVX2(c.row(row), wideC.row(row), 1)
	}
}
