package quantum

import (
	"fmt"
	"math/rand/v2"

	"gonum.org/v1/gonum/stat"

	"solward/lab/metrics"
	"solward/models/quantum"
)

// noiseLevels starts with no noise.
var noiseLevels = []float64{0, 0.01, 0.05}

func noiseAt(probability float64, seed uint64) quantum.Noise {
	return quantum.Noise{Probability: probability, Trajectories: 32, Random: rand.New(rand.NewPCG(seed, 3))}
}

// rescaled undoes the shrinking of a noisy margin by a line that is fitted to the exact margins of training rows.
// A QSVM needs it, because noise shrinks its kernel and not its bias.
func rescaled(noisy func([]float64) float64, exact decider, rows [][]float64) func([]float64) float64 {
	var measured, wanted []float64
	for _, row := range rows {
		measured, wanted = append(measured, noisy(row)), append(wanted, exact.Decide(row))
	}
	offset, slope := stat.LinearRegression(wanted, measured, nil, false)
	return func(row []float64) float64 { return (noisy(row) - offset) / slope }
}

// A noiseTrial holds one scoreboard for each of noiseLevels.
type noiseTrial []*scoreboard

func newNoiseTrial() noiseTrial {
	var trial noiseTrial
	for range noiseLevels {
		trial = append(trial, newScoreboard())
	}
	return trial
}

func (n noiseTrial) String() string {
	headings := []string{"Model", "Accuracy without noise"}
	for _, level := range noiseLevels[1:] {
		headings = append(headings, fmt.Sprintf("p = %v", level), "Share lost")
	}
	table := newTable(headings...)
	cells := func(model string) []string {
		accuracies := func(board *scoreboard) []float64 {
			return measure(board.confusions(model, board.classes...), metrics.Confusion.Accuracy)
		}
		row := []string{spread(accuracies(n[0]))}
		for _, board := range n[1:] {
			lost := 1 - stat.Mean(accuracies(board), nil)/stat.Mean(accuracies(n[0]), nil)
			row = append(row, spread(accuracies(board)), fmt.Sprintf("%.1f%%", 100*lost))
		}
		return row
	}
	for _, row := range byModel(n[0].models, cells) {
		table.add(row...)
	}
	return table.String()
}
