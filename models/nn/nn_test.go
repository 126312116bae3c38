package nn

import (
	"errors"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

func TestMatrixProductOfAnyShape(t *testing.T) {
	withEachKernel(t, rapid.MakeCheck(func(t *rapid.T) {
		size := rapid.SampledFrom([]int{1, 2, 5, 7, 8, 16, 31, 32, 33, 70, 200})
		rows, depth, cols := size.Draw(t, "rows"), size.Draw(t, "depth"), size.Draw(t, "cols")
		params := NewParams(1)
		a, b, c := params.Normal("a", rows, depth, 1).view(), params.Normal("b", depth, cols, 1), params.Normal("c", rows+1, cols+1, 1)
		if rapid.Bool().Draw(t, "transposed") {
			a = params.Normal("a", depth, rows, 1).view().transposed()
		}
		want := slices.Clone(c.Data)
		for row := range rows {
			for inner := range depth {
				for col, factor := range b.Row(inner) {
					want[row*c.Cols+col] += a.data[row*a.rowStride+inner*a.colStride] * factor
				}
			}
		}
		addMatrixProduct(c.view().block(0, 0, rows, cols), a, b.view())
		expectClose(t, "product and its untouched border", c.Data, want)
	}))
}

func TestSequencesOfABatchDoNotMix(t *testing.T) {
	params := NewParams(1)
	stack, reader := params.Transformer("stack", Shape{Layers: 1, Width: 8, Heads: 2, FeedForward: 8}), params.BiLSTM("lstm", 8, 3)
	table := params.Normal("table", 40, 8, 1)
	rapid.Check(t, func(t *rapid.T) {
		tape := Infer()
		defer tape.Release()
		run := func(lengths ...int) *Tensor {
			return reader.Apply(tape, stack.Apply(tape, tape.Gather(table, Positions(lengths)), lengths), lengths)
		}
		lengths := rapid.SliceOfN(rapid.IntRange(0, table.Rows), 0, 4).Draw(t, "lengths")
		together := run(lengths...)
		for index, length := range lengths {
			expectClose(t, "final state", together.Row(index), run(length).Data)
		}
	})
}

func TestStoredWeights(t *testing.T) {
	saved, loaded, wider := NewParams(1), EmptyParams(), EmptyParams()
	want, got := saved.Linear("dense", 3, 5), loaded.Linear("dense", 3, 5)
	wider.Linear("dense", 3, 6)
	data, err := saved.MarshalBinary()
	if err := errors.Join(err, loaded.UnmarshalBinary(data)); err != nil {
		t.Fatal(err)
	}
	for index, value := range want.Weight.Data {
		if ratio := got.Weight.Data[index] / value; ratio < 0.996 || ratio > 1.004 {
			t.Errorf("%g came back as %g", value, got.Weight.Data[index])
		}
	}
	if wider.UnmarshalBinary(data) == nil || EmptyParams().UnmarshalBinary(data) == nil || loaded.UnmarshalBinary(data[:len(data)-1]) == nil {
		t.Error("weights loaded into another model, or from a cut file")
	}
}

func BenchmarkTransformer(b *testing.B) {
	params := NewParams(1)
	stack := params.Transformer("stack", Shape{Layers: 2, Width: 128, Heads: 4, FeedForward: 256})
	lengths := slices.Repeat([]int{80}, 8)
	x := params.Normal("x", 640, 128, 1)
	for b.Loop() {
		tape := Record(nil)
		tape.Backward(stack.Apply(tape, x, lengths))
		tape.Release()
	}
}
