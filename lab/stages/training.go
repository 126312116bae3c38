package stages

import (
	"bytes"
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"math/rand/v2"
	"os"
	"sync"

	"solward/models/nn"
)

// Shards is the number of parts of a batch, which run side by side.
// It is fixed, so that the result does not depend on the number of cores.
const Shards = 2

const (
	checkpointVersion = 1
	reportEvery       = 100
	maxGradientNorm   = 1
)

// A Training runs AdamW with clipped gradients. The rate rises over the first twentieth of the steps, then falls linearly.
type Training struct {
	Params      *nn.Params
	Steps       int
	Rate, Decay float64
	Seed        uint64
	// Loss returns the loss of one shard of a batch, which it draws with random. It is called from several goroutines.
	Loss func(tape *nn.Tape, random *rand.Rand) *nn.Tensor
	// Checkpoint is a file that holds the progress, or empty. A resumed run ends with the same weights as an unbroken one.
	Checkpoint string
	// Report, if set, receives the mean loss of every hundred steps.
	Report func(step int, loss float64)
}

// progress is what a checkpoint holds.
type progress struct {
	Version int
	// Run describes the settings and the starting weights, so that no other run resumes from here.
	Run                         string
	Step                        int
	Weights, Momentum, Variance [][]float32
}

// Run trains until the last step. When ctx ends, it saves its progress and returns the cause.
func (t Training) Run(ctx context.Context) error {
	state, err := t.resume()
	if err != nil {
		return err
	}
	total, counted := 0.0, 0
	for state.Step < t.Steps {
		if ctx.Err() != nil {
			return errors.Join(context.Cause(ctx), t.save(state))
		}
		total += t.step(state)
		if counted++; math.IsNaN(total) || math.IsInf(total, 0) {
			return fmt.Errorf("training diverged at step %d", state.Step)
		}
		if state.Step%reportEvery != 0 && state.Step != t.Steps {
			continue
		}
		if t.Report != nil {
			t.Report(state.Step, total/float64(counted))
		}
		total, counted = 0, 0
		if err := t.save(state); err != nil {
			return err
		}
	}
	return nil
}

func (t Training) step(state *progress) float64 {
	var (
		tapes  [Shards]*nn.Tape
		losses [Shards]float32
		group  sync.WaitGroup
	)
	for shard := range Shards {
		random := rand.New(rand.NewPCG(t.Seed, uint64(state.Step*Shards+shard)))
		tapes[shard] = nn.Record(random)
		group.Go(func() {
			loss := t.Loss(tapes[shard], random)
			losses[shard] = loss.Data[0]
			tapes[shard].Backward(loss)
		})
	}
	group.Wait()

	grads, squares := make([][]float32, len(t.Params.Tensors())), 0.0
	for index, weight := range t.Params.Tensors() {
		if !weight.Learns {
			continue
		}
		grad := tapes[0].Grad(weight)
		for _, tape := range tapes[1:] {
			grad.Accumulate(tape.Grad(weight))
		}
		grads[index], squares = grad.Data, squares+float64(grad.SumOfSquares())
	}
	state.Step++
	t.update(state, grads, float32(1/max(Shards, math.Sqrt(squares)/maxGradientNorm)))
	for _, tape := range tapes {
		tape.Release()
	}
	var total float32
	for _, loss := range losses {
		total += loss
	}
	return float64(total) / Shards
}

func (t Training) update(state *progress, grads [][]float32, scale float32) {
	const momentumDecay, varianceDecay, epsilon = 0.9, 0.999, 1e-8
	step, steps := float64(state.Step), float64(t.Steps)
	rate := t.Rate * min(20*step/steps, (steps-step+1)/steps)
	shrink, stride := float32(1-rate*t.Decay), float32(rate/(1-math.Pow(momentumDecay, step)))
	correction := float32(1 / (1 - math.Pow(varianceDecay, step)))
	for index, grad := range grads {
		weights, momentum, variance := state.Weights[index], state.Momentum[index], state.Variance[index]
		for element, slope := range grad {
			slope *= scale
			momentum[element] += (1 - momentumDecay) * (slope - momentum[element])
			variance[element] += (1 - varianceDecay) * (slope*slope - variance[element])
			spread := float32(math.Sqrt(float64(variance[element] * correction)))
			weights[element] = weights[element]*shrink - stride*momentum[element]/(spread+epsilon)
		}
	}
}

func (t Training) resume() (*progress, error) {
	state, squares := &progress{Version: checkpointVersion}, 0.0
	for _, weight := range t.Params.Tensors() {
		state.Weights = append(state.Weights, weight.Data)
		state.Momentum = append(state.Momentum, make([]float32, len(weight.Data)))
		state.Variance = append(state.Variance, make([]float32, len(weight.Data)))
		for _, value := range weight.Data {
			squares += float64(value) * float64(value)
		}
	}
	state.Run = fmt.Sprint(t.Steps, t.Rate, t.Decay, t.Seed, t.Params.Count(), float32(squares))
	data, err := os.ReadFile(t.Checkpoint)
	if errors.Is(err, fs.ErrNotExist) {
		return state, nil
	} else if err != nil {
		return nil, err
	}
	var saved progress
	if err := gob.NewDecoder(bytes.NewReader(data)).Decode(&saved); err != nil {
		return nil, fmt.Errorf("checkpoint %s: %w", t.Checkpoint, err)
	}
	if saved.Version != state.Version || saved.Run != state.Run {
		return nil, fmt.Errorf("checkpoint %s is of another run: remove it to start again", t.Checkpoint)
	}
	for index, weights := range state.Weights {
		copy(weights, saved.Weights[index])
	}
	saved.Weights = state.Weights
	return &saved, nil
}

func (t Training) save(state *progress) error {
	if t.Checkpoint == "" {
		return nil
	}
	var data bytes.Buffer
	if err := gob.NewEncoder(&data).Encode(state); err != nil {
		return err
	}
	if err := os.WriteFile(t.Checkpoint+".new", data.Bytes(), 0o600); err != nil {
		return err
	}
	return os.Rename(t.Checkpoint+".new", t.Checkpoint)
}
