package malicious

import (
	"bytes"
	"context"
	"encoding/gob"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"solward/lab/corpus"
	"solward/lab/stages"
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

func (l *Lab) run(ctx context.Context, stage string, training stages.Training) error {
	return stages.Train(ctx, stage, l.cached(stage+".checkpoint"), l.Log, training)
}

func saveValue(path string, value any) error {
	var encoded bytes.Buffer
	if err := gob.NewEncoder(&encoded).Encode(value); err != nil {
		return err
	}
	return os.WriteFile(path, encoded.Bytes(), 0o600)
}

func sortedKeys[V any](table map[string]V) []string { return slices.Sorted(maps.Keys(table)) }
