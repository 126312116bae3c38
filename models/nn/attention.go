package nn

import "math"

// A Mask says which rows of its own sequence a row attends to.
type Mask int

// The masks of an encoder and of a decoder.
const (
	Bidirectional Mask = iota
	Causal
)

// A head locates one attention head of one sequence.
type head struct {
	start, length int
	col, width    int
}

// The parts of a row of Attend's input.
const (
	queries = iota
	keys
	values
)

func (h head) output(x *Tensor) view { return x.view().block(h.start, h.col, h.length, h.width) }

func (h head) input(x *Tensor, part int) view {
	return x.view().block(h.start, part*x.Cols/3+h.col, h.length, h.width)
}

func (h head) scale() float32 { return float32(1 / math.Sqrt(float64(h.width))) }

func wholeTiles(length int) int { return (length + widestTile - 1) / widestTile * widestTile }

// pairs multiplies every row of left with every row of right. The result lies in square, and flipped is scratch.
func (h head) pairs(left, right view, square, flipped []float32) view {
	padded := wholeTiles(h.length)
	columns, products := newView(flipped, h.width, padded), newView(square, h.length, padded)
	clear(columns.data)
	clear(products.data)
	columns.copyTransposed(right)
	addMatrixProduct(products, left, columns)
	return products.block(0, 0, h.length, h.length)
}

// weights says how much each row attends to each other row.
func (h head) weights(x *Tensor, mask Mask, square, flipped []float32) view {
	weights := h.pairs(h.input(x, queries), h.input(x, keys), square, flipped)
	for index := range h.length {
		row := weights.row(index)
		if mask == Causal {
			clear(row[index+1:])
			row = row[:index+1]
		}
		softmax(row, h.scale())
	}
	return weights
}

// Attend is multi-head scaled dot-product attention within each sequence.
// A row of x holds the queries, then the keys, then the values of all heads.
func (t *Tape) Attend(x *Tensor, lengths []int, heads int, mask Mask) *Tensor {
	width := x.Cols / 3 / heads
	x.mustBe(x.Rows, 3*heads*width)
	all, longest := make([]head, 0, len(lengths)*heads), 0
	for sequence, start := range starts(x, lengths) {
		longest = max(longest, wholeTiles(lengths[sequence]))
		for index := 0; index < heads && lengths[sequence] > 0; index++ {
			all = append(all, head{start, lengths[sequence], index * width, width})
		}
	}
	out := t.Zeros(x.Rows, heads*width)
	square, flipped := t.blank(longest, longest).Data, t.blank(width, longest).Data
	for _, h := range all {
		addMatrixProduct(h.output(out), h.weights(x, mask, square, flipped), h.input(x, values))
	}
	return t.derive(out, func(grad *Tensor) {
		total, secondSquare := t.Grad(x), t.blank(longest, longest).Data
		for _, h := range all {
			// Computing the weights again costs little, and keeps memory linear in the length.
			weights := h.weights(x, mask, square, flipped)
			addMatrixProduct(h.input(total, values), weights.transposed(), h.output(grad))
			scores := h.pairs(h.output(grad), h.input(x, values), secondSquare, flipped)
			for index := range h.length {
				row := scores.row(index)
				kernels.affine(row, row, h.scale(), -h.scale()*kernels.dot(row, weights.row(index)))
				kernels.multiply(row, row, weights.row(index))
			}
			addMatrixProduct(h.input(total, queries), scores, h.input(x, keys))
			addMatrixProduct(h.input(total, keys), scores.transposed(), h.input(x, queries))
		}
	}, x)
}
