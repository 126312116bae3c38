package stages

import (
	"context"
	"encoding/json"
	"errors"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"solward/models/nn"
)

func noisyTraining(checkpoint string) Training {
	params := nn.NewParams(1)
	dense := params.Linear("dense", 4, 4)
	return Training{Params: params, Steps: 250, Rate: 0.01, Checkpoint: checkpoint, Loss: func(tape *nn.Tape, random *rand.Rand) *nn.Tensor {
		x := tape.Zeros(3, 4)
		for index := range x.Data {
			x.Data[index] = random.Float32()
		}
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
	if !slices.Equal(reported, []int{200, 250}) || !slices.Equal(resumed.Params.Tensors()[0].Data, unbroken.Params.Tensors()[0].Data) {
		t.Errorf("resumed through steps %v to %v, want %v", reported, resumed.Params.Tensors()[0].Data, unbroken.Params.Tensors()[0].Data)
	}
	other := noisyTraining(checkpoint)
	other.Rate *= 2
	if other.Run(t.Context()) == nil {
		t.Error("a run with other settings resumed from the checkpoint")
	}
}

func TestOptimizerMatchesPyTorch(t *testing.T) {
	var recorded struct {
		AdamW struct {
			Weights map[string][]float32
			Output  []float32
		}
	}
	data, err := os.ReadFile("../../models/nn/testdata/pytorch.json")
	if err := errors.Join(err, json.Unmarshal(data, &recorded)); err != nil {
		t.Fatal(err)
	}
	want, params := recorded.AdamW, nn.EmptyParams()
	x := params.Constant("x", 15, 12, 0)
	copy(x.Data, want.Weights["x"])
	training := Training{Params: params, Steps: 40, Rate: 0.02, Decay: 0.1, Loss: func(tape *nn.Tape, _ *rand.Rand) *nn.Tensor {
		return tape.AddScaled(tape.Zeros(1, 1), tape.SquaredError(x, tape.Zeros(x.Rows, x.Cols)), 20)
	}}
	if err := training.Run(t.Context()); err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(want.Output, x.Data, cmpopts.EquateApprox(1e-4, 1e-4)); diff != "" {
		t.Error(diff)
	}
}
