package transactions

import (
	"bytes"
	"context"
	_ "embed"
	"encoding/json"
	"fmt"
	"math"
	"os"
	"os/exec"
	"slices"
	"time"

	"solward/lab/corpus"
	"solward/lab/learn"
)

//go:embed oracle.py
var xgboostScript string

type xgboostResult struct {
	Scores []float64
	// Single and Batched are the seconds for one row, alone and as a part of all.
	Single, Batched float64
	Version         string
}

// CompareXGBoost gives both libraries the same tables and settings, fold by fold. No features are sampled,
// since the two would draw different ones.
func (l *Lab) CompareXGBoost(ctx context.Context, python string) error {
	settings := boosting()
	settings.FeatureShare = 1
	l.logf("| Kind | Our AUC | XGBoost's | Our time for a row | XGBoost's | XGBoost's in a batch | Its version |\n|---|---|---|---|---|---|---|")
	for _, k := range kinds {
		var tested []*example
		var ours, theirs []float64
		var fastest time.Duration = math.MaxInt64
		var peer xgboostResult
		for fold := range folds {
			data, lists := table(corpus.Filter(l.training(k), func(e *example) bool { return e.fold() != fold }), true)
			test := corpus.Filter(l.training(k), func(e *example) bool { return e.fold() == fold })
			rows := mapped(test, func(e *example) []float64 {
				row := lists.Complete(e.row, e.words).WithoutReceipt()
				return row[:]
			})
			trees, err := learn.FitTrees(data, settings)
			if err != nil {
				return err
			}
			if peer, err = runXGBoost(ctx, python, settings, data, rows); err != nil {
				return err
			}
			// The fastest hundred rows are those that no other process interrupted.
			for chunk := range slices.Chunk(rows, 100) {
				start := time.Now()
				for _, row := range chunk {
					ours = append(ours, trees.Predict(row))
				}
				fastest = min(fastest, time.Since(start)/time.Duration(len(chunk)))
			}
			tested, theirs = append(tested, test...), append(theirs, peer.Scores...)
		}
		l.logf("| %s | %.4f | %.4f | %.1f µs | %.0f µs | %.1f µs | %s |", k.name, matchedCurve(tested, ours).Area(), matchedCurve(tested, theirs).Area(),
			fastest.Seconds()*1e6, peer.Single*1e6, peer.Batched*1e6, peer.Version)
	}
	return nil
}

func runXGBoost(ctx context.Context, python string, settings learn.Boosting, data learn.Data, test [][]float64) (result xgboostResult, err error) {
	job, err := json.Marshal(map[string]any{
		"Settings": settings, "Training": withNulls(data.Rows), "Labels": data.Labels, "Weights": data.Weights, "Test": withNulls(test),
	})
	if err != nil {
		return result, err
	}
	command := exec.CommandContext(ctx, python, "-c", xgboostScript)
	command.Stdin, command.Stderr = bytes.NewReader(job), os.Stderr
	output, err := command.Output()
	if err != nil {
		return result, fmt.Errorf("running XGBoost: %w", err)
	}
	return result, json.Unmarshal(output, &result)
}

// withNulls writes missing values as JSON can hold them.
func withNulls(rows [][]float64) [][]*float64 {
	converted := make([][]*float64, len(rows))
	for index, row := range rows {
		converted[index] = make([]*float64, len(row))
		for column := range row {
			if !math.IsNaN(row[column]) {
				converted[index][column] = &row[column]
			}
		}
	}
	return converted
}
