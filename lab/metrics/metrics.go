// Package metrics scores yes-or-no predictions and says how sure the scores are.
package metrics

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"
)

// A Confusion counts predictions against labels. A ratio with nothing to count is 0.
type Confusion struct{ TruePositives, FalsePositives, FalseNegatives, TrueNegatives int }

// AtThreshold counts each score of at least the threshold as a positive prediction.
func AtThreshold(scores []float64, labels []bool, threshold float64) Confusion {
	var counts Confusion
	for i, score := range scores {
		counts.Add(score >= threshold, labels[i])
	}
	return counts
}

// Add counts one prediction.
func (c *Confusion) Add(predicted, actual bool) {
	switch {
	case predicted && actual:
		c.TruePositives++
	case predicted:
		c.FalsePositives++
	case actual:
		c.FalseNegatives++
	default:
		c.TrueNegatives++
	}
}

// Merge adds all counts of other, which gives a micro average.
func (c *Confusion) Merge(other Confusion) {
	c.TruePositives += other.TruePositives
	c.FalsePositives += other.FalsePositives
	c.FalseNegatives += other.FalseNegatives
	c.TrueNegatives += other.TrueNegatives
}

// Positives is the number of positive labels.
func (c Confusion) Positives() int { return c.TruePositives + c.FalseNegatives }

// Total is the number of predictions.
func (c Confusion) Total() int { return c.Positives() + c.FalsePositives + c.TrueNegatives }

// Precision is the share of positive predictions that are right.
func (c Confusion) Precision() float64 {
	return ratio(c.TruePositives, c.TruePositives+c.FalsePositives)
}

// Recall is the share of positive labels that are found.
func (c Confusion) Recall() float64 { return ratio(c.TruePositives, c.Positives()) }

// Accuracy is the share of all predictions that are right.
func (c Confusion) Accuracy() float64 { return ratio(c.TruePositives+c.TrueNegatives, c.Total()) }

// F1 is the harmonic mean of precision and recall.
func (c Confusion) F1() float64 {
	return ratio(2*c.TruePositives, 2*c.TruePositives+c.FalsePositives+c.FalseNegatives)
}

func (c Confusion) String() string {
	return fmt.Sprintf("F1 %.3f (P %.3f, R %.3f)", c.F1(), c.Precision(), c.Recall())
}

func ratio(part, whole int) float64 { return float64(part) / float64(max(whole, 1)) }

// AUC is the chance that a positive scores above a negative, ties counting half. It is NaN unless both occur.
func AUC(scores []float64, labels []bool) float64 {
	if !slices.Contains(labels, true) || !slices.Contains(labels, false) {
		return math.NaN()
	}
	return ROC(scores, labels, nil).Area()
}

// An Interval is an estimate with its 95% confidence bounds.
type Interval struct{ Value, Low, High float64 }

func (i Interval) String() string { return fmt.Sprintf("%.3f [%.3f, %.3f]", i.Value, i.Low, i.High) }

// Proportion returns the Wilson score interval of a share.
func Proportion(successes, trials int) Interval {
	if trials == 0 {
		return Interval{High: 1}
	}
	z := distuv.UnitNormal.Quantile(0.975)
	share, n := ratio(successes, trials), float64(trials)
	centre := share + z*z/(2*n)
	margin := z * math.Sqrt(share*(1-share)/n+z*z/(4*n*n))
	scale := 1 + z*z/n
	return Interval{share, max(0, (centre-margin)/scale), min(1, (centre+margin)/scale)}
}

// Mean returns Student's interval for the mean of repeated runs, such as one score per seed.
func Mean(values []float64) Interval {
	mean, deviation := stat.MeanStdDev(values, nil)
	if len(values) < 2 {
		return Interval{mean, mean, mean}
	}
	n := float64(len(values))
	margin := distuv.StudentsT{Sigma: 1, Nu: n - 1}.Quantile(0.975) * deviation / math.Sqrt(n)
	return Interval{mean, mean - margin, mean + margin}
}

// McNemar returns the exact two-sided p-value for the claim that two models are right equally often on the same examples.
func McNemar(firstRight, secondRight []bool) float64 {
	var agreement Confusion
	for i, right := range firstRight {
		agreement.Add(right, secondRight[i])
	}
	onlyFirst, onlySecond := agreement.FalsePositives, agreement.FalseNegatives
	if onlyFirst == onlySecond {
		return 1
	}
	coin := distuv.Binomial{N: float64(onlyFirst + onlySecond), P: 0.5}
	return min(1, 2*coin.CDF(float64(min(onlyFirst, onlySecond))))
}
