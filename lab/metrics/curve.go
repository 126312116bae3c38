package metrics

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/integrate"
	"gonum.org/v1/gonum/stat"
)

// A Curve is a receiver operating characteristic, from the highest threshold to the lowest.
type Curve struct{ FalsePositiveRates, TruePositiveRates, Thresholds []float64 }

// ROC returns the curve of weighted examples.
func ROC(scores []float64, labels []bool, weights []float64) (curve Curve) {
	scores, labels, weights = slices.Clone(scores), slices.Clone(labels), slices.Clone(weights)
	stat.SortWeightedLabeled(scores, labels, weights)
	curve.TruePositiveRates, curve.FalsePositiveRates, curve.Thresholds = stat.ROC(nil, scores, labels, weights)
	// Rounding can make a sum of weights step back.
	slices.Sort(curve.FalsePositiveRates)
	return curve
}

// Area returns the area under the curve.
func (c Curve) Area() float64 {
	return integrate.Trapezoidal(c.FalsePositiveRates, c.TruePositiveRates)
}

// Match weighs examples so that both classes count the same within each stratum, such as a period, which then tells
// nothing of the label. A stratum counts as much as its smaller class, whose examples keep the weight 1.
func Match[S comparable](strata []S, labels []bool) []float64 {
	counts := map[bool]map[S]float64{false: {}, true: {}}
	for index, label := range labels {
		counts[label][strata[index]]++
	}
	weights := make([]float64, len(labels))
	for index, label := range labels {
		own, other := counts[label][strata[index]], counts[!label][strata[index]]
		weights[index] = min(own, other) / own
	}
	return weights
}

// CutOff returns the lowest value that at most the given share of the scores reach.
func CutOff(scores []float64, share float64) float64 {
	sorted := slices.Sorted(slices.Values(scores))
	return math.Nextafter(sorted[len(sorted)-1-int(share*float64(len(sorted)))], math.Inf(1))
}
