package trainers

import (
	"math"
	"math/rand/v2"

	"solward/lab/learn"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// annealSVM solves the dual in the form that a quantum annealer takes. Each multiplier is a number of a few bits,
// and a squared penalty stands in for the constraint that the signed multipliers sum to zero.
func annealSVM(problem learn.SVMProblem, random *rand.Rand) []float64 {
	const digits, penalty = 3, 0.1
	size := digits * len(problem.Signs)
	// worth is what a bit adds to its multiplier. All of a multiplier's bits add up to its bound.
	worth := make([]float64, size)
	for bit := range worth {
		worth[bit] = problem.Bounds[bit/digits] * float64(int(1)<<(bit%digits)) / (1<<digits - 1)
	}
	qubo := mat.NewDense(size, size, nil)
	qubo.Apply(func(a, b int, _ float64) float64 {
		rowA, rowB := a/digits, b/digits
		entry := worth[a] * worth[b] * problem.Signs[rowA] * problem.Signs[rowB] * (problem.Kernel.At(rowA, rowB)/2 + penalty)
		if a == b {
			entry -= worth[a]
		}
		return entry
	}, qubo)
	multipliers := make([]float64, len(problem.Signs))
	for bit, value := range anneal(qubo, random) {
		multipliers[bit/digits] += value * worth[bit]
	}
	return multipliers
}

// anneal seeks the vector q of zeros and ones that minimises qᵀQq for a symmetric Q, by simulated annealing.
func anneal(qubo *mat.Dense, random *rand.Rand) []float64 {
	const sweeps, hottest, coldest = 400, 1.0, 1e-3
	size, _ := qubo.Dims()
	// fields holds Qq, so that the cost of a flip is known without a sum.
	values, fields := make([]float64, size), make([]float64, size)
	for _, temperature := range floats.LogSpan(make([]float64, sweeps), hottest, coldest) {
		for bit, value := range values {
			change := 1 - 2*value
			cost := 2*change*fields[bit] + qubo.At(bit, bit)
			if cost < 0 || random.Float64() < math.Exp(-cost/temperature) {
				values[bit] += change
				floats.AddScaled(fields, change, qubo.RawRowView(bit))
			}
		}
	}
	return values
}
