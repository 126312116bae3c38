// Package trainers fits the quantum classifiers of solward/models/quantum.
package trainers

import (
	"math"
	"math/rand/v2"
	"sort"

	"gonum.org/v1/gonum/floats"

	"solward/lab/learn"
)

// A sampler draws rows with replacement, in proportion to their weights.
type sampler struct {
	cumulative []float64
	random     *rand.Rand
}

func newSampler(data learn.Data, random *rand.Rand) sampler {
	weights := make([]float64, len(data.Rows))
	for row := range weights {
		weights[row] = data.Weight(row)
	}
	return sampler{floats.CumSum(weights, weights), random}
}

func (s sampler) fill(rows []int) []int {
	for i := range rows {
		rows[i] = sort.SearchFloat64s(s.cumulative, s.random.Float64()*s.cumulative[len(s.cumulative)-1])
	}
	return rows
}

// adam is the Adam optimiser, with its usual constants, for one vector of parameters.
type adam struct {
	mean, square []float64
	steps        float64
}

func newAdam(size int) *adam {
	return &adam{mean: make([]float64, size), square: make([]float64, size)}
}

// step moves the parameters against the gradient, and clears the gradient.
func (a *adam) step(parameters, gradient []float64, rate float64) {
	const meanDecay, squareDecay = 0.9, 0.999
	a.steps++
	rate *= math.Sqrt(1-math.Pow(squareDecay, a.steps)) / (1 - math.Pow(meanDecay, a.steps))
	for i, slope := range gradient {
		a.mean[i] = meanDecay*a.mean[i] + (1-meanDecay)*slope
		a.square[i] = squareDecay*a.square[i] + (1-squareDecay)*slope*slope
		parameters[i] -= rate * a.mean[i] / (math.Sqrt(a.square[i]) + 1e-8)
	}
	clear(gradient)
}
