// Package nn is a small library for neural networks: matrices of float32, reverse-mode differentiation,
// and the layers of solward's models.
//
// A batch of sequences is never padded. Its rows are stacked in one Tensor, and the operations
// that mix rows take the length of each sequence.
package nn

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"sync"
)

// A Tensor is a matrix, stored by rows. One that an operation returned lives until its tape is released.
type Tensor struct {
	Rows, Cols int
	Data       []float32
	// Learns says that gradients flow to this tensor. Clear it to freeze a weight.
	Learns bool
}

// NewTensor returns a matrix of zeros that belongs to no tape.
func NewTensor(rows, cols int) *Tensor {
	return &Tensor{Rows: rows, Cols: cols, Data: make([]float32, rows*cols)}
}

// Row returns one row, without copying it.
func (x *Tensor) Row(index int) []float32 { return x.Data[index*x.Cols : (index+1)*x.Cols] }

// Accumulate adds a tensor of the same shape to x, in place.
func (x *Tensor) Accumulate(other *Tensor) { kernels.addScaled(x.Data, other.Data, 1) }

// SumOfSquares returns the square of the Euclidean norm.
func (x *Tensor) SumOfSquares() float32 { return kernels.dot(x.Data, x.Data) }

func (x *Tensor) view() view { return newView(x.Data, x.Rows, x.Cols) }

func (x *Tensor) mustBe(rows, cols int) {
	if x.Rows != rows || x.Cols != cols {
		panic(fmt.Sprintf("nn: a tensor is %dx%d, not %dx%d", x.Rows, x.Cols, rows, cols))
	}
}

// A Tape runs operations for one goroutine and owns their memory and all gradients.
// It never writes to weights, so many tapes may use one model at once.
type Tape struct {
	recording bool
	random    *rand.Rand
	steps     []func()
	grads     map[*Tensor]*Tensor

	chunks      [][]float32
	chunk, used int
}

const chunkFloats = 1 << 19

var tapePool = sync.Pool{New: func() any { return &Tape{grads: map[*Tensor]*Tensor{}} }}

// Infer returns a tape that records nothing and drops nothing out.
func Infer() *Tape { return tapePool.Get().(*Tape) }

// Record returns a tape for Backward. Dropout draws from random, and is off if that is nil.
func Record(random *rand.Rand) *Tape {
	tape := Infer()
	tape.recording, tape.random = true, random
	return tape
}

// Release gives the tape's memory back. Copy the results that must outlive it first.
func (t *Tape) Release() {
	clear(t.steps)
	clear(t.grads)
	*t = Tape{steps: t.steps[:0], grads: t.grads, chunks: t.chunks}
	tapePool.Put(t)
}

// Zeros returns a matrix in the tape's memory.
func (t *Tape) Zeros(rows, cols int) *Tensor {
	zeros := t.blank(rows, cols)
	clear(zeros.Data)
	return zeros
}

// Stack copies rows of the given width into a matrix in the tape's memory.
func (t *Tape) Stack(rows [][]float32, width int) *Tensor {
	stacked := t.Zeros(len(rows), width)
	for index, row := range rows {
		copy(stacked.Row(index), row)
	}
	return stacked
}

// blank returns a matrix with stale contents.
func (t *Tape) blank(rows, cols int) *Tensor {
	const cacheLine = 16
	size := rows * cols
	if t.chunk < len(t.chunks) && t.used > 0 && t.used+size > len(t.chunks[t.chunk]) {
		t.chunk, t.used = t.chunk+1, 0
	}
	if t.chunk == len(t.chunks) {
		t.chunks = append(t.chunks, nil)
	}
	if t.used+size > len(t.chunks[t.chunk]) {
		t.chunks[t.chunk] = make([]float32, (size/chunkFloats+1)*chunkFloats)
	}
	data := t.chunks[t.chunk][t.used : t.used+size : t.used+size]
	t.used += (size + cacheLine - 1) / cacheLine * cacheLine
	return &Tensor{Rows: rows, Cols: cols, Data: data}
}

// Grad returns the gradient that Backward left for x, or zeros.
func (t *Tape) Grad(x *Tensor) *Tensor {
	if t.grads[x] == nil {
		t.grads[x] = t.Zeros(x.Rows, x.Cols)
	}
	return t.grads[x]
}

// Backward differentiates the sum of the tensor's elements. Call it once for a tape.
func (t *Tape) Backward(loss *Tensor) {
	fill(t.Grad(loss).Data, func(int) float32 { return 1 })
	for _, step := range slices.Backward(t.steps) {
		step()
	}
}

// derive records how the gradient of out reaches the inputs, if any of them learns, and returns out.
func (t *Tape) derive(out *Tensor, backward func(grad *Tensor), inputs ...*Tensor) *Tensor {
	if t.recording && slices.ContainsFunc(inputs, func(x *Tensor) bool { return x != nil && x.Learns }) {
		out.Learns = true
		t.steps = append(t.steps, func() { backward(t.Grad(out)) })
	}
	return out
}

// transpose copies a matrix into the form that a product needs of its right operand.
func (t *Tape) transpose(source view) view {
	flipped := t.blank(source.cols, source.rows).view()
	flipped.copyTransposed(source)
	return flipped
}
