package malicious

import (
	"bytes"
	"context"
	"encoding"
	"encoding/gob"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"solward/internal/lab/corpus"
	"solward/models/nn"
)

// A Lab holds the folders of one run.
type Lab struct {
	Folders corpus.Folders
	// Weights is the folder that training writes to and evaluation reads from.
	Weights string
	Log     io.Writer
}

func (l *Lab) cached(name string) string { return filepath.Join(l.Folders.Cache, "malicious", name) }

func (l *Lab) shipped(name string) string { return filepath.Join(l.Weights, name) }

func (l *Lab) logf(format string, values ...any) { fmt.Fprintf(l.Log, format+"\n", values...) }

// run trains with a checkpoint, which it removes at the end.
func (l *Lab) run(ctx context.Context, stage string, training nn.Training) error {
	training.Checkpoint, training.Seed = l.cached(stage+".checkpoint"), corpus.Draw("train", stage)
	training.Report = func(step int, loss float64) {
		if step%500 == 0 || step == training.Steps {
			l.logf("%s: step %d of %d, loss %.4f", stage, step, training.Steps, loss)
		}
	}
	if err := training.Run(ctx); err != nil {
		return err
	}
	return os.Remove(training.Checkpoint)
}

func save(path string, content encoding.BinaryMarshaler) error {
	data, err := content.MarshalBinary()
	if err != nil {
		return err
	}
	return os.WriteFile(path, data, 0o600)
}

func saveValue(path string, value any) error {
	var encoded bytes.Buffer
	if err := gob.NewEncoder(&encoded).Encode(value); err != nil {
		return err
	}
	return os.WriteFile(path, encoded.Bytes(), 0o600)
}

func sortedKeys[V any](table map[string]V) []string { return slices.Sorted(maps.Keys(table)) }
