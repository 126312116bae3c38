package nn

import (
	"fmt"
	"slices"
)

// starts returns the first row of each sequence in x.
func starts(x *Tensor, lengths []int) []int {
	first, rows := make([]int, len(lengths)), 0
	for index, length := range lengths {
		first[index] = rows
		rows += length
	}
	if rows != x.Rows {
		panic(fmt.Sprintf("nn: sequences of %d rows in a tensor of %d", rows, x.Rows))
	}
	return first
}

// Positions numbers the rows of each sequence from 0, for a position embedding.
func Positions(lengths []int) []int {
	var positions []int
	for _, length := range lengths {
		for position := range length {
			positions = append(positions, position)
		}
	}
	return positions
}

// MeanPool returns one row per sequence, the mean of its rows. An empty sequence gives zeros.
func (t *Tape) MeanPool(x *Tensor, lengths []int) *Tensor {
	first, out := starts(x, lengths), t.Zeros(len(lengths), x.Cols)
	for sequence, length := range lengths {
		for row := range length {
			kernels.addScaled(out.Row(sequence), x.Row(first[sequence]+row), 1/float32(length))
		}
	}
	return t.derive(out, func(grad *Tensor) {
		total := t.Grad(x)
		for sequence, length := range lengths {
			for row := range length {
				kernels.addScaled(total.Row(first[sequence]+row), grad.Row(sequence), 1/float32(length))
			}
		}
	}, x)
}

// MaxPool returns one row per sequence, with the largest value of each column. An empty sequence gives zeros.
func (t *Tape) MaxPool(x *Tensor, lengths []int) *Tensor {
	first, out := starts(x, lengths), t.Zeros(len(lengths), x.Cols)
	for sequence, length := range lengths {
		if length > 0 {
			copy(out.Row(sequence), x.Row(first[sequence]))
		}
		for row := 1; row < length; row++ {
			kernels.maximum(out.Row(sequence), x.Row(first[sequence]+row))
		}
	}
	return t.derive(out, func(grad *Tensor) {
		total := t.Grad(x)
		for sequence, length := range lengths {
			// Of equal values only the first gets the gradient.
			unspent, largest := slices.Clone(grad.Row(sequence)), out.Row(sequence)
			for row := first[sequence]; row < first[sequence]+length; row++ {
				for col, value := range x.Row(row) {
					if value == largest[col] {
						total.Row(row)[col] += unspent[col]
						unspent[col] = 0
					}
				}
			}
		}
	}, x)
}
