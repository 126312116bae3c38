package learn

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// An SVMProblem is the dual of a soft-margin support vector machine with a precomputed kernel.
type SVMProblem struct {
	Kernel *mat.Dense
	// Signs holds each row's label as 1 or -1.
	Signs []float64
	// Bounds holds the largest multiplier of each row: C times its weight.
	Bounds []float64
}

// Solve returns the optimal multipliers, by sequential minimal optimisation with second-order choice of pairs.
func (p SVMProblem) Solve() []float64 {
	const tolerance = 1e-3
	multipliers := make([]float64, len(p.Signs))
	// residuals[i] is row i's sign less its decision value without the bias.
	residuals := append([]float64(nil), p.Signs...)
	for range 200 * len(multipliers) {
		up, down := p.worstPair(multipliers, residuals, tolerance)
		if down < 0 {
			break
		}
		step := (residuals[up] - residuals[down]) / p.curvature(up, down)
		step = min(step, p.room(multipliers, up, 1), p.room(multipliers, down, -1))
		multipliers[up] += p.Signs[up] * step
		multipliers[down] -= p.Signs[down] * step
		floats.AddScaled(residuals, -step, p.Kernel.RawRowView(up))
		floats.AddScaled(residuals, step, p.Kernel.RawRowView(down))
	}
	return multipliers
}

// room says how far a row's signed multiplier can move in a direction.
func (p SVMProblem) room(multipliers []float64, row int, direction float64) float64 {
	if p.Signs[row] == direction {
		return p.Bounds[row] - multipliers[row]
	}
	return multipliers[row]
}

func (p SVMProblem) curvature(a, b int) float64 {
	return max(p.Kernel.At(a, a)+p.Kernel.At(b, b)-2*p.Kernel.At(a, b), 1e-12)
}

// worstPair returns the rows whose joint step gains most, or a negative down when all are optimal.
func (p SVMProblem) worstPair(multipliers, residuals []float64, tolerance float64) (up, down int) {
	up, down = -1, -1
	highest, bestGain := math.Inf(-1), 0.0
	for row, residual := range residuals {
		if residual > highest && p.room(multipliers, row, 1) > negligible {
			up, highest = row, residual
		}
	}
	for row, residual := range residuals {
		if gap := highest - residual; gap > tolerance && p.room(multipliers, row, -1) > negligible {
			if gain := gap * gap / p.curvature(up, row); gain > bestGain {
				down, bestGain = row, gain
			}
		}
	}
	return up, down
}

// Energy returns the dual objective, which the best multipliers minimise.
func (p SVMProblem) Energy(multipliers []float64) float64 {
	signed := mat.NewVecDense(len(multipliers), p.Signed(multipliers))
	return mat.Inner(signed, p.Kernel, signed)/2 - floats.Sum(multipliers)
}

// Signed returns each row's coefficient in the decision function.
func (p SVMProblem) Signed(multipliers []float64) []float64 {
	return floats.MulTo(make([]float64, len(multipliers)), multipliers, p.Signs)
}

// Bias returns the offset that minimises the hinge loss. Unlike the usual mean over free support vectors, it is
// also right for multipliers that are only nearly optimal.
func (p SVMProblem) Bias(multipliers []float64) float64 {
	signed := p.Signed(multipliers)
	// A row's loss bends where the bias equals its residual. Far to the left the slope is minus the bounds of
	// the positive rows, and each bend adds that row's bound.
	bends, order := make([]float64, len(signed)), make([]int, len(signed))
	slope := 0.0
	for row, sign := range p.Signs {
		bends[row] = sign - floats.Dot(signed, p.Kernel.RawRowView(row))
		if sign > 0 {
			slope -= p.Bounds[row]
		}
	}
	floats.Argsort(bends, order)
	for rank, row := range order[:len(order)-1] {
		switch slope += p.Bounds[row]; {
		case slope > negligible:
			return bends[rank]
		case slope > -negligible:
			return (bends[rank] + bends[rank+1]) / 2
		}
	}
	return bends[len(bends)-1]
}
