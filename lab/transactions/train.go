package transactions

import (
	"bytes"
	"context"
	"encoding/gob"
	"errors"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"

	"gonum.org/v1/gonum/stat"

	"solward/lab/corpus"
	"solward/lab/metrics"
	"solward/lab/stages"
	"solward/models/nn"
	model "solward/models/transactions"
)

// flaggedShare is the share of mainnet's calls that each kind may flag.
const flaggedShare = 0.0025

// Train fits a detector for each kind on all its groups, with a threshold from cross-validation, and the auto-encoder.
func (l *Lab) Train(ctx context.Context) error {
	stored := model.Stored{Version: model.Version}
	for _, k := range kinds {
		examples := l.training(k)
		unseen, err := crossValidate(examples, true)
		if err != nil {
			return err
		}
		detector, err := fitDetector(examples, true)
		if err != nil {
			return err
		}
		detector.Kind, detector.Resembles, detector.Threshold = k.name, k.resembles, l.threshold(unseen)
		l.logf("%s: %d transactions, threshold %.2f", k.name, len(examples), detector.Threshold)
		stored.Detectors = append(stored.Detectors, detector)
	}
	if err := l.trainAutoencoder(ctx, &stored); err != nil {
		return err
	}
	var encoded bytes.Buffer
	if err := gob.NewEncoder(&encoded).Encode(stored); err != nil {
		return err
	}
	return errors.Join(
		os.WriteFile(filepath.Join(l.Weights, model.ModelFile), encoded.Bytes(), 0o600),
		os.WriteFile(filepath.Join(l.Weights, model.SelectorsFile), append([]byte(model.SelectorsHeader), l.known...), 0o600))
}

// mainnet returns the ordinary calls of whole blocks. A few recipients get thousands, so they are capped too.
func (l *Lab) mainnet() []*example { return capped(l.class(false, blocks)) }

func (l *Lab) threshold(unseen crossValidated) float64 {
	return metrics.CutOff(unseen.logits(l.mainnet(), model.Row.WithoutReceipt), flaggedShare)
}

// heldOut is the fold of recipients that the auto-encoder does not train on.
const heldOut = 0

func (l *Lab) trainAutoencoder(ctx context.Context, stored *model.Stored) (err error) {
	const batch, quantiles = 64, 1000
	training := corpus.Filter(l.mainnet(), func(e *example) bool { return e.fold() != heldOut })
	params := nn.NewParams(1)
	autoencoder := model.NewAutoencoder(params)
	for column, feature := range model.EncodedFeatures {
		values := slices.DeleteFunc(mapped(training, func(e *example) float64 { return model.Compress(e.row[feature]) }), math.IsNaN)
		mean, deviation := stat.MeanStdDev(values, nil)
		autoencoder.Scale.Row(0)[column], autoencoder.Scale.Row(1)[column] = float32(mean), float32(deviation)
	}
	err = stages.Training{
		Params: params, Steps: 6000, Rate: 5e-3, Seed: 1,
		Loss: func(tape *nn.Tape, random *rand.Rand) *nn.Tensor {
			rows := make([]model.Row, batch)
			for index := range rows {
				rows[index] = training[random.IntN(len(training))].row
			}
			_, differences := autoencoder.Run(tape, rows)
			return tape.SquaredError(differences, tape.Zeros(differences.Rows, differences.Cols))
		},
	}.Run(ctx)
	if err != nil {
		return err
	}
	if stored.Weights, err = params.MarshalBinary(); err != nil {
		return err
	}
	// The quantiles must be those of the weights as they are stored, which is with fewer digits.
	if err := params.UnmarshalBinary(stored.Weights); err != nil {
		return err
	}
	unseen := errorsOf(autoencoder, corpus.Filter(l.mainnet(), func(e *example) bool { return e.fold() == heldOut }), model.Row.WithoutReceipt)
	slices.Sort(unseen)
	for index := range quantiles {
		stored.Errors = append(stored.Errors, unseen[index*len(unseen)/quantiles])
	}
	return nil
}

func errorsOf(autoencoder *model.Autoencoder, examples []*example, view func(model.Row) model.Row) []float64 {
	return mapped(examples, func(e *example) float64 {
		total, _ := autoencoder.Error(view(e.row))
		return total
	})
}
