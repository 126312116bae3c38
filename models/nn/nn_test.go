package nn

import (
	"context"
	"errors"
	"math/rand/v2"
	"path/filepath"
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

func noisyTraining(checkpoint string) Training {
	params := NewParams(1)
	dense := params.Linear("dense", 4, 4)
	return Training{Params: params, Steps: 250, Rate: 0.01, Checkpoint: checkpoint, Loss: func(tape *Tape, random *rand.Rand) *Tensor {
		x := tape.Zeros(3, 4)
		fill(x.Data, func(int) float32 { return random.Float32() })
		return tape.SquaredError(dense.Apply(tape, tape.Dropout(x, 0.2)), x)
	}}
}

func TestResumedTrainingEqualsUnbroken(t *testing.T) {
	checkpoint := filepath.Join(t.TempDir(), "checkpoint")
	ctx, cancel := context.WithCancel(t.Context())
	broken, resumed, unbroken := noisyTraining(checkpoint), noisyTraining(checkpoint), noisyTraining("")
	broken.Report = func(int, float64) { cancel() }
	if err := broken.Run(ctx); !errors.Is(err, context.Canceled) {
		t.Fatalf("a cancelled run returned %v", err)
	}
	var reported []int
	resumed.Report = func(step int, _ float64) { reported = append(reported, step) }
	if err := errors.Join(resumed.Run(t.Context()), unbroken.Run(t.Context())); err != nil {
		t.Fatal(err)
	}
	if !slices.Equal(reported, []int{200, 250}) || !slices.Equal(resumed.Params.tensors[0].Data, unbroken.Params.tensors[0].Data) {
		t.Errorf("resumed through steps %v to %v, want %v", reported, resumed.Params.tensors[0].Data, unbroken.Params.tensors[0].Data)
	}
	other := noisyTraining(checkpoint)
	other.Rate *= 2
	if other.Run(t.Context()) == nil {
		t.Error("a run with other settings resumed from the checkpoint")
	}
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
