package nn

import "math"

// Affine returns x·weight + bias. The bias is one row, or nil.
func (t *Tape) Affine(x, weight, bias *Tensor) *Tensor {
	out := t.blank(x.Rows, weight.Cols)
	if bias == nil {
		clear(out.Data)
	} else {
		bias.mustBe(1, out.Cols)
		for row := range out.Rows {
			copy(out.Row(row), bias.Data)
		}
	}
	addMatrixProduct(out.view(), x.view(), weight.view())
	return t.derive(out, func(grad *Tensor) {
		if x.Learns {
			addMatrixProduct(t.Grad(x).view(), grad.view(), t.transpose(weight.view()))
		}
		if weight.Learns {
			addMatrixProduct(t.Grad(weight).view(), x.view().transposed(), grad.view())
		}
		if bias != nil && bias.Learns {
			total := t.Grad(bias).Data
			for row := range grad.Rows {
				kernels.addScaled(total, grad.Row(row), 1)
			}
		}
	}, x, weight, bias)
}

// Transpose swaps rows and columns, as an output layer that shares the embeddings needs.
func (t *Tape) Transpose(x *Tensor) *Tensor {
	out := &Tensor{Rows: x.Cols, Cols: x.Rows, Data: t.transpose(x.view()).data}
	return t.derive(out, func(grad *Tensor) {
		kernels.addScaled(t.Grad(x).Data, t.transpose(grad.view()).data, 1)
	}, x)
}

// Add returns x + y.
func (t *Tape) Add(x, y *Tensor) *Tensor { return t.AddScaled(x, y, 1) }

// AddScaled returns x + scale·y.
func (t *Tape) AddScaled(x, y *Tensor, scale float32) *Tensor {
	y.mustBe(x.Rows, x.Cols)
	out := t.blank(x.Rows, x.Cols)
	copy(out.Data, x.Data)
	kernels.addScaled(out.Data, y.Data, scale)
	return t.derive(out, func(grad *Tensor) {
		kernels.addScaled(t.Grad(x).Data, grad.Data, 1)
		kernels.addScaled(t.Grad(y).Data, grad.Data, scale)
	}, x, y)
}

// Multiply returns the product of x and y, element by element.
func (t *Tape) Multiply(x, y *Tensor) *Tensor {
	y.mustBe(x.Rows, x.Cols)
	out := t.blank(x.Rows, x.Cols)
	kernels.multiply(out.Data, x.Data, y.Data)
	return t.derive(out, func(grad *Tensor) {
		if x.Learns {
			kernels.addProduct(t.Grad(x).Data, grad.Data, y.Data)
		}
		if y.Learns {
			kernels.addProduct(t.Grad(y).Data, grad.Data, x.Data)
		}
	}, x, y)
}

// Dropout zeroes a share of the elements and scales up the others, on a tape that has a source of randomness.
func (t *Tape) Dropout(x *Tensor, rate float32) *Tensor {
	if t.random == nil || rate == 0 {
		return x
	}
	mask := t.Zeros(x.Rows, x.Cols)
	for index := range mask.Data {
		if t.random.Float32() >= rate {
			mask.Data[index] = 1 / (1 - rate)
		}
	}
	return t.Multiply(x, mask)
}

// GELU applies the Gaussian error linear unit in its tanh form.
func (t *Tape) GELU(x *Tensor) *Tensor {
	out := t.blank(x.Rows, x.Cols)
	kernels.gelu(out.Data, x.Data)
	return t.derive(out, func(grad *Tensor) { kernels.addGeluGrad(t.Grad(x).Data, x.Data, grad.Data) }, x)
}

// Gather returns the given rows of a table, in that order. It is the embedding layer.
func (t *Tape) Gather(table *Tensor, rows []int) *Tensor { return t.GatherSum([]*Tensor{table}, rows) }

// GatherSum adds up what Gather returns for each table and its list of rows.
func (t *Tape) GatherSum(tables []*Tensor, rows ...[]int) *Tensor {
	out := t.Zeros(len(rows[0]), tables[0].Cols)
	for which, table := range tables {
		table.mustBe(table.Rows, out.Cols)
		for index, row := range rows[which] {
			kernels.addScaled(out.Row(index), table.Row(row), 1)
		}
	}
	return t.derive(out, func(grad *Tensor) {
		for which, table := range tables {
			total := t.Grad(table)
			for index, row := range rows[which] {
				kernels.addScaled(total.Row(row), grad.Row(index), 1)
			}
		}
	}, tables...)
}

// Join puts the columns of right after those of left.
func (t *Tape) Join(left, right *Tensor) *Tensor {
	right.mustBe(left.Rows, right.Cols)
	out := t.blank(left.Rows, left.Cols+right.Cols)
	for row := range out.Rows {
		copy(out.Row(row), left.Row(row))
		copy(out.Row(row)[left.Cols:], right.Row(row))
	}
	return t.derive(out, func(grad *Tensor) {
		leftGrad, rightGrad := t.Grad(left), t.Grad(right)
		for row := range out.Rows {
			kernels.addScaled(leftGrad.Row(row), grad.Row(row), 1)
			kernels.addScaled(rightGrad.Row(row), grad.Row(row)[left.Cols:], 1)
		}
	}, left, right)
}

// Normalize is layer normalization: each row gets mean 0 and variance 1, then a gain and a bias per column.
func (t *Tape) Normalize(x, gain, bias *Tensor) *Tensor {
	const epsilon = 1e-5
	gain.mustBe(1, x.Cols)
	bias.mustBe(1, x.Cols)
	width := float32(x.Cols)
	standard, out, scales := t.blank(x.Rows, x.Cols), t.blank(x.Rows, x.Cols), t.blank(x.Rows, 1).Data
	for row := range x.Rows {
		centred := standard.Row(row)
		kernels.affine(centred, x.Row(row), 1, -kernels.sum(x.Row(row))/width)
		scales[row] = float32(1 / math.Sqrt(float64(kernels.dot(centred, centred)/width+epsilon)))
		kernels.affine(centred, centred, scales[row], 0)
		copy(out.Row(row), bias.Data)
		kernels.addProduct(out.Row(row), centred, gain.Data)
	}
	return t.derive(out, func(grad *Tensor) {
		xGrad, gainGrad, biasGrad, inner := t.Grad(x), t.Grad(gain).Data, t.Grad(bias).Data, t.blank(1, x.Cols).Data
		for row := range x.Rows {
			kernels.addScaled(biasGrad, grad.Row(row), 1)
			kernels.addProduct(gainGrad, grad.Row(row), standard.Row(row))
			kernels.multiply(inner, grad.Row(row), gain.Data)
			along := kernels.dot(inner, standard.Row(row)) / width
			kernels.affine(inner, inner, 1, -kernels.sum(inner)/width)
			kernels.addScaled(inner, standard.Row(row), -along)
			kernels.addScaled(xGrad.Row(row), inner, scales[row])
		}
	}, x, gain, bias)
}
