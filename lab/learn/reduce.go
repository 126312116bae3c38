package learn

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"sort"

	"solward/models/classical"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"
)

// Varying lists the features whose variance exceeds the threshold.
func Varying(data Data, threshold float64) []int {
	var kept []int
	for feature := range data.Width() {
		if stat.PopVariance(data.Column(feature), data.Weights) > threshold {
			kept = append(kept, feature)
		}
	}
	return kept
}

// MutualInformation estimates, in nats, what a feature tells of the label. Values are grouped into eight quantiles.
func MutualInformation(data Data, feature int) float64 {
	const bins = 8
	column := data.Column(feature)
	cuts := quantileCuts(column, bins)
	var joint [2 * bins]float64
	var byBin [bins]float64
	var byLabel [2]float64
	for i, value := range column {
		bin, label := sort.SearchFloat64s(cuts, value), int(data.Target(i))
		joint[2*bin+label] += data.Weight(i)
		byBin[bin] += data.Weight(i)
		byLabel[label] += data.Weight(i)
	}
	entropy := func(weights []float64) float64 {
		floats.Scale(1/floats.Sum(weights), weights)
		return stat.Entropy(weights)
	}
	return max(0, entropy(byBin[:])+entropy(byLabel[:])-entropy(joint[:]))
}

// Best returns up to count of the features, those of the highest merit first.
func Best(features []int, count int, merit func(feature int) float64) []int {
	merits := make(map[int]float64, len(features))
	for _, feature := range features {
		merits[feature] = merit(feature)
	}
	ranked := slices.Clone(features)
	slices.SortStableFunc(ranked, func(a, b int) int { return cmp.Compare(merits[b], merits[a]) })
	return ranked[:min(count, len(ranked))]
}

// quantileCuts returns ascending values that split a column into at most that many bins of similar size.
// A value belongs to the bin of the first cut that is not below it. NaN is ignored.
func quantileCuts(column []float64, bins int) []float64 {
	sorted := slices.DeleteFunc(slices.Clone(column), math.IsNaN)
	slices.Sort(sorted)
	distinct := len(slices.Compact(slices.Clone(sorted)))
	var cuts []float64
	binStart := 0
	for next := 1; next < len(sorted) && len(cuts) < bins-1; next++ {
		// Sharing out what is left keeps a frequent value, such as zero, from using up the bins.
		full := (next-binStart)*(bins-len(cuts)) >= len(sorted)-binStart
		if sorted[next] != sorted[next-1] && (full || distinct <= bins) {
			cuts = append(cuts, between(sorted[next-1], sorted[next]))
			binStart = next
		}
	}
	return cuts
}

// between returns the midpoint, or low where rounding or an infinity leaves no midpoint below high.
func between(low, high float64) float64 {
	if middle := low/2 + high/2; middle < high {
		return middle
	}
	return low
}

// FitPCA finds that many principal components of the chosen features.
func FitPCA(data Data, features []int, components int) (*classical.PCA, error) {
	if err := data.Check(); err != nil {
		return nil, err
	}
	if len(features) == 0 || components < 1 {
		return nil, fmt.Errorf("cannot take %d principal components of %d features", components, len(features))
	}
	pca := &classical.PCA{Features: features, Means: make([]float64, len(features))}
	var eigen mat.EigenSym
	if !eigen.Factorize(covariance(pca, data), true) {
		return nil, errors.New("the principal components did not converge")
	}
	var vectors mat.Dense
	eigen.VectorsTo(&vectors)
	variances := eigen.Values(nil)
	for rank := range components {
		component := make([]float64, len(features))
		// The eigenvalues ascend.
		if column := len(features) - 1 - rank; column >= 0 && variances[column] > 1e-12 {
			mat.Col(component, column, &vectors)
			floats.Scale(1/math.Sqrt(variances[column]), component)
		}
		pca.Components = append(pca.Components, component)
	}
	return pca, nil
}

// covariance sets the means, and returns the weighted population covariance of the chosen features.
func covariance(p *classical.PCA, data Data) *mat.SymDense {
	total := 0.0
	for i := range data.Rows {
		total += data.Weight(i)
	}
	centred := mat.NewDense(len(p.Features), len(data.Rows), nil)
	for position, feature := range p.Features {
		column := data.Column(feature)
		p.Means[position] = stat.Mean(column, data.Weights)
		for i, value := range column {
			centred.Set(position, i, (value-p.Means[position])*math.Sqrt(data.Weight(i)))
		}
	}
	var product mat.SymDense
	product.SymOuterK(1/total, centred)
	return &product
}
