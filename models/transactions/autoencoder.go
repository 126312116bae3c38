package transactions

import (
	"math"

	"solward/models/nn"
)

// EncodedFeatures are the auto-encoder's inputs. Prices are not among them: they follow the date,
// and would make all of a later year unusual. Ordinary transactions with receipts were not at hand.
var EncodedFeatures = [...]Feature{Gas, GasDigits, TipShare, Nonce, Position, Value, ValueDigits, Words, KnownWords, KnownSelector}

// CodeSize is the length of the auto-encoder's code.
const CodeSize = 4

// An Autoencoder squeezes a row through a short code. It restores ordinary transactions best, having learned only those.
type Autoencoder struct {
	// Scale holds each input's mean in its first row, and its deviation in the second.
	Scale                          *nn.Tensor
	widen, squeeze, expand, narrow *nn.Linear
}

// NewAutoencoder adds the weights of an auto-encoder to params.
func NewAutoencoder(params *nn.Params) *Autoencoder {
	const inputs, hidden = len(EncodedFeatures), 32
	a := &Autoencoder{
		params.Constant("scale", 2, inputs, 0),
		params.Linear("widen", inputs, hidden), params.Linear("squeeze", hidden, CodeSize),
		params.Linear("expand", CodeSize, hidden), params.Linear("narrow", hidden, inputs),
	}
	a.Scale.Learns = false
	return a
}

// Compress shrinks a feature's long tail.
func Compress(value float64) float64 { return math.Log1p(math.Abs(value)) }

// Run returns the codes of the rows, and the error in each restored input. A missing input is the mean, and has no error.
func (a *Autoencoder) Run(tape *nn.Tape, rows []Row) (codes, errors *nn.Tensor) {
	inputs, present := tape.Zeros(len(rows), len(EncodedFeatures)), tape.Zeros(len(rows), len(EncodedFeatures))
	for index, row := range rows {
		for column, feature := range EncodedFeatures {
			if !math.IsNaN(row[feature]) {
				inputs.Row(index)[column] = (float32(Compress(row[feature])) - a.Scale.Row(0)[column]) / a.Scale.Row(1)[column]
				present.Row(index)[column] = 1
			}
		}
	}
	codes = a.squeeze.Apply(tape, tape.GELU(a.widen.Apply(tape, inputs)))
	restored := a.narrow.Apply(tape, tape.GELU(a.expand.Apply(tape, codes)))
	return codes, tape.Multiply(tape.AddScaled(restored, inputs, -1), present)
}

// Error returns the summed squared error of one row, and the feature that has the largest part in it.
func (a *Autoencoder) Error(row Row) (total float64, worst Feature) {
	tape := nn.Infer()
	defer tape.Release()
	_, errors := a.Run(tape, []Row{row})
	largest := 0.0
	for column, difference := range errors.Data {
		square := float64(difference) * float64(difference)
		if total += square; square > largest {
			largest, worst = square, EncodedFeatures[column]
		}
	}
	return total, worst
}
