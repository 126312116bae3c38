// Package stages trains neural models in named stages that resume from checkpoints, and saves what they produce.
package stages

import (
	"context"
	"encoding"
	"fmt"
	"io"
	"os"

	"solward/lab/corpus"
)

// Train runs one stage, seeded by its name, with a checkpoint that it removes at the end.
func Train(ctx context.Context, stage, checkpoint string, log io.Writer, training Training) error {
	training.Checkpoint, training.Seed = checkpoint, corpus.Draw("train", stage)
	training.Report = func(step int, loss float64) {
		if step%500 == 0 || step == training.Steps {
			fmt.Fprintf(log, "%s: step %d of %d, loss %.4f\n", stage, step, training.Steps, loss)
		}
	}
	if err := training.Run(ctx); err != nil {
		return err
	}
	return os.Remove(checkpoint)
}

// Save writes a model's file.
func Save(path string, content encoding.BinaryMarshaler) error {
	data, err := content.MarshalBinary()
	if err != nil {
		return err
	}
	return os.WriteFile(path, data, 0o600)
}
