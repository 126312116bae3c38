package trainers

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"

	"solward/lab/learn"
	"solward/models/quantum"

	"gonum.org/v1/gonum/floats"
)

// QNN returns the shape of the quantum neural network: three blocks.
func QNN(qubits int) quantum.Ansatz {
	return quantum.Ansatz{Reuploads: true, Qubits: qubits, Layers: 3}
}

// VQC returns the shape of the variational quantum classifier: ten qubits and two layers.
func VQC() quantum.Ansatz { return quantum.Ansatz{Qubits: 10, Layers: 2} }

// Training holds the settings of TrainVariational.
type Training struct {
	// An epoch is Steps batches of Batch rows, drawn in proportion to their weights.
	Epochs, Steps, Batch int
	// Decay multiplies the learning rate after each epoch.
	LearningRate, Decay float64
	L2                  float64
	// Dropout is the chance that a feature of a training row is replaced by one half, which encodes as no turn.
	Dropout float64
	// Dense trains a linear layer from all features to each encoding angle. Without it each encoding rotation
	// turns by pi times one feature.
	Dense bool
	Seed  uint64
	// AfterEpoch, if set, sees the model as it trains. Epochs count from 1.
	AfterEpoch func(epoch int, model *quantum.Variational)
}

// TrainVariational fits a QNN or VQC by Adam on the cross-entropy, with adjoint gradients.
func TrainVariational(ansatz quantum.Ansatz, data learn.Data, settings Training) (*quantum.Variational, error) {
	if err := errors.Join(ansatz.Check(), data.Check()); err != nil {
		return nil, err
	}
	if min(settings.Epochs, settings.Steps, settings.Batch) < 1 {
		return nil, fmt.Errorf("cannot train %d epochs of %d batches of %d rows", settings.Epochs, settings.Steps, settings.Batch)
	}
	random := rand.New(rand.NewPCG(settings.Seed, 0))
	model, err := initialVariational(ansatz, data.Width(), settings.Dense, random)
	if err != nil {
		return nil, err
	}
	trainer := newTrainer(model, data, settings, random)
	rate := settings.LearningRate
	for epoch := 1; epoch <= settings.Epochs; epoch++ {
		for range settings.Steps {
			trainer.step(rate)
		}
		rate *= settings.Decay
		if settings.AfterEpoch != nil {
			settings.AfterEpoch(epoch, model)
		}
	}
	return model, nil
}

// initialVariational starts near the identity, where gradients are large: random angles would average them away.
func initialVariational(ansatz quantum.Ansatz, width int, dense bool, random *rand.Rand) (*quantum.Variational, error) {
	const spread = 0.05
	circuit, encoders := ansatz.Circuit()
	model := &quantum.Variational{Ansatz: ansatz, Offsets: make([]float64, circuit.Rotations()), Encoding: make([]float64, len(encoders)*width)}
	if err := model.Prepare(width); err != nil {
		return nil, err
	}
	// The identity gives <Z0> = 1, a maximum. A quarter turn of one qubit that Z0 depends on moves it to the slope.
	for slot := len(encoders) - 1; slot >= 0; slot-- {
		model.Offsets[encoders[slot]] = math.Pi / 2
		if model.Program().Expectation(model.Offsets) < 0.5 {
			break
		}
		model.Offsets[encoders[slot]] = 0
	}
	for i := range model.Offsets {
		model.Offsets[i] += spread * random.NormFloat64()
	}
	for slot := range encoders {
		weights := model.Encoding[slot*width:][:width]
		if !dense {
			weights[slot%width] = math.Pi
			continue
		}
		for i := range weights {
			weights[i] = spread * random.NormFloat64()
		}
	}
	return model, nil
}

// A trainer holds the optimiser's state and the memory of one batch.
type trainer struct {
	model    *quantum.Variational
	data     learn.Data
	settings Training
	sampler  sampler
	encoders []int

	rows                       []int
	centred, angles, gradients [][]float64
	margins                    []float64

	offsetGradient, encodingGradient []float64
	offsetAdam, encodingAdam         *adam
}

func newTrainer(model *quantum.Variational, data learn.Data, settings Training, random *rand.Rand) *trainer {
	perRow := func(width int) [][]float64 {
		table := make([][]float64, settings.Batch)
		for i := range table {
			table[i] = make([]float64, width)
		}
		return table
	}
	angles, weights := len(model.Offsets), len(model.Encoding)
	_, encoders := model.Ansatz.Circuit()
	return &trainer{
		model: model, data: data, settings: settings, sampler: newSampler(data, random), encoders: encoders,
		rows: make([]int, settings.Batch), margins: make([]float64, settings.Batch),
		centred: perRow(data.Width()), angles: make([][]float64, settings.Batch), gradients: perRow(angles),
		offsetGradient: make([]float64, angles), encodingGradient: make([]float64, weights),
		offsetAdam: newAdam(angles), encodingAdam: newAdam(weights),
	}
}

func (t *trainer) drawBatch() {
	for i, row := range t.sampler.fill(t.rows) {
		input := t.centred[i]
		for feature, value := range t.data.Rows[row] {
			if input[feature] = value; t.sampler.random.Float64() < t.settings.Dropout {
				input[feature] = 0.5
			}
		}
		t.angles[i] = t.model.Angles(input)
		floats.AddConst(-0.5, input)
	}
}

func (t *trainer) step(rate float64) {
	t.drawBatch()
	t.model.Program().Gradients(t.angles, t.gradients, t.margins)
	width := t.data.Width()
	for i, row := range t.rows {
		slope := lossSlope(t.margins[i], t.data.Labels[row]) / float64(len(t.rows))
		floats.AddScaled(t.offsetGradient, slope, t.gradients[i])
		if t.settings.Dense {
			for slot, angle := range t.encoders {
				floats.AddScaled(t.encodingGradient[slot*width:][:width], slope*t.gradients[i][angle], t.centred[i])
			}
		}
	}
	floats.AddScaled(t.offsetGradient, t.settings.L2, t.model.Offsets)
	t.offsetAdam.step(t.model.Offsets, t.offsetGradient, rate)
	if t.settings.Dense {
		floats.AddScaled(t.encodingGradient, t.settings.L2, t.model.Encoding)
		t.encodingAdam.step(t.model.Encoding, t.encodingGradient, rate)
	}
}

// certainty scales the margin, so that a wrong label at the pole has a finite loss and gradient.
const certainty = 0.99

func signOf(label bool) float64 {
	if label {
		return 1
	}
	return -1
}

// Loss returns the cross-entropy of a margin between -1 and 1.
func Loss(margin float64, label bool) float64 {
	return -math.Log((1 + certainty*signOf(label)*margin) / 2)
}

func lossSlope(margin float64, label bool) float64 {
	direction := certainty * signOf(label)
	return -direction / (1 + direction*margin)
}
