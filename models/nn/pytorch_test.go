package nn

import (
	"encoding/json"
	"math"
	"os"
	"testing"
)

// The sizes of testdata/record.py.
const recordedRows, recordedWidth = 15, 12

var recordedLengths = []int{5, 1, 9}

type recording struct {
	Weights, Grads map[string][]float32
	Output, Probe  []float32
}

func recorded(t *testing.T, name string) recording {
	t.Helper()
	data, err := os.ReadFile("testdata/pytorch.json")
	if err != nil {
		t.Fatal(err)
	}
	var all map[string]recording
	if err := json.Unmarshal(data, &all); err != nil {
		t.Fatal(err)
	}
	return all[name]
}

type layer func(*Tape, *Tensor) *Tensor

func overSequences(apply func(*Tape, *Tensor, []int) *Tensor) layer {
	return func(t *Tape, x *Tensor) *Tensor { return apply(t, x, recordedLengths) }
}

func recordedStack(p *Params, mask Mask) *Transformer {
	return p.Transformer("stack", Shape{Layers: 1, Width: recordedWidth, Heads: 2, FeedForward: 10, Mask: mask})
}

var recordedLayers = map[string]func(*Params) layer{
	"linear":    func(p *Params) layer { return p.Linear("dense", recordedWidth, 7).Apply },
	"norm":      func(p *Params) layer { return p.Norm("norm", recordedWidth).Apply },
	"gelu":      func(*Params) layer { return (*Tape).GELU },
	"mean pool": func(*Params) layer { return overSequences((*Tape).MeanPool) },
	"max pool":  func(*Params) layer { return overSequences((*Tape).MaxPool) },
	"encoder":   func(p *Params) layer { return overSequences(recordedStack(p, Bidirectional).Apply) },
	"bilstm":    func(p *Params) layer { return overSequences(p.BiLSTM("lstm", recordedWidth, 5).Apply) },
	"adapted decoder": func(p *Params) layer {
		return overSequences(p.AdaptTransformer("lora", recordedStack(p, Causal), 2).Apply)
	},
	"tied embedding": func(*Params) layer {
		return func(t *Tape, x *Tensor) *Tensor { return t.Affine(t.Gather(x, []int{3, 0, 3}), t.Transpose(x), nil) }
	},
	"cross-entropy": func(*Params) layer {
		return func(t *Tape, x *Tensor) *Tensor { return t.CrossEntropy(x, Positions([]int{x.Cols, x.Rows - x.Cols})) }
	},
	"focal loss": func(*Params) layer {
		targets := NewTensor(recordedRows, recordedWidth)
		fill(targets.Data, func(index int) float32 { return float32(index%3 - 1) })
		return func(t *Tape, x *Tensor) *Tensor { return t.FocalLoss(x, targets, 2) }
	},
}

func TestLayersMatchPyTorch(t *testing.T) {
	withEachKernel(t, func(t *testing.T) {
		for name, build := range recordedLayers {
			want, params := recorded(t, name), EmptyParams()
			apply, x := build(params), params.Constant("x", recordedRows, recordedWidth, 0)
			for index, weight := range params.tensors {
				copy(weight.Data, want.Weights[params.names[index]])
			}
			tape := Record(nil)
			out := apply(tape, x)
			expectClose(t, name, out.Data, want.Output)
			tape.Backward(tape.Multiply(out, &Tensor{Rows: out.Rows, Cols: out.Cols, Data: want.Probe}))
			for index, weight := range params.tensors {
				expectClose(t, name+": gradient of "+params.names[index], tape.Grad(weight).Data, want.Grads[params.names[index]])
			}
			tape.Release()
		}
	})
}

func withEachKernel(t *testing.T, test func(*testing.T)) {
	t.Helper()
	defer func(fastest kernelSet) { kernels = fastest }(kernels)
	for _, kernels = range append(acceleratedKernels(), portableKernels()) {
		t.Run(kernels.name, test)
	}
}

func expectClose(t interface{ Fatalf(string, ...any) }, what string, got, want []float32) {
	if len(got) != len(want) {
		t.Fatalf("%s: %d values, want %d", what, len(got), len(want))
	}
	for index, value := range want {
		if gap := math.Abs(float64(got[index] - value)); gap > 1e-4*(1+math.Abs(float64(value))) || math.IsNaN(gap) {
			t.Fatalf("%s[%d] = %g, want %g", what, index, got[index], value)
		}
	}
}
