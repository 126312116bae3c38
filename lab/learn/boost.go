package learn

import (
	"fmt"
	"math"
	"math/rand/v2"
	"sort"

	"gonum.org/v1/gonum/floats"

	"solward/models/classical"
)

// Boosting holds the settings of FitTrees. Each means what XGBoost's setting of the name in brackets means.
type Boosting struct {
	Rounds         int     // [n_estimators]
	Depth          int     // [max_depth]
	Bins           int     // [max_bin], at most 255
	LearningRate   float64 // [eta]
	L2             float64 // [lambda]
	MinChildWeight float64 // [min_child_weight]
	RowShare       float64 // [subsample]
	FeatureShare   float64 // [colsample_bytree]
	Seed           uint64
}

// DefaultBoosting returns settings that suit a few thousand rows.
func DefaultBoosting() Boosting {
	return Boosting{Rounds: 100, Depth: 6, Bins: 255, LearningRate: 0.1, L2: 1, MinChildWeight: 1, RowShare: 1, FeatureShare: 1}
}

func (b Boosting) valid() bool {
	isShare := func(share float64) bool { return share > 0 && share <= 1 }
	return b.Rounds > 0 && b.Depth > 0 && b.Bins > 1 && b.Bins <= missingBin && b.LearningRate > 0 && b.L2 > 0 &&
		isShare(b.RowShare) && isShare(b.FeatureShare)
}

// missingBin holds the rows whose value is NaN.
const missingBin = 255

// A binnedFeature is a column with each value replaced by the number of its quantile.
type binnedFeature struct {
	index int
	cuts  []float64
	bins  []uint8
}

func binFeature(data Data, index, bins int) binnedFeature {
	column := data.Column(index)
	feature := binnedFeature{index: index, cuts: quantileCuts(column, bins), bins: make([]uint8, len(column))}
	for row, value := range column {
		if math.IsNaN(value) {
			feature.bins[row] = missingBin
		} else {
			feature.bins[row] = uint8(sort.SearchFloat64s(feature.cuts, value))
		}
	}
	return feature
}

// FitTrees boosts trees on the logistic loss, with splits found on histograms. Each split learns on which side
// missing values belong.
func FitTrees(data Data, settings Boosting) (*classical.Trees, error) {
	if err := data.checkShape(); err != nil {
		return nil, err
	}
	if !settings.valid() {
		return nil, fmt.Errorf("the boosting settings are out of range: %+v", settings)
	}
	if data.Width() > math.MaxUint16 {
		return nil, fmt.Errorf("the trees take at most %d features, not %d", math.MaxUint16, data.Width())
	}
	features := make([]binnedFeature, data.Width())
	rows := make([]int32, len(data.Rows))
	for index := range features {
		features[index] = binFeature(data, index, settings.Bins)
	}
	for row := range rows {
		rows[row] = int32(row)
	}
	trees := &classical.Trees{Width: data.Width(), Base: priorLogOdds(data), Gains: make([]float64, data.Width())}
	grower := grower{settings: settings, trees: trees, slopes: make([]slope, len(rows))}
	boosted := make([]float64, len(rows))
	random := rand.New(rand.NewPCG(settings.Seed, 0))
	for range settings.Rounds {
		for row := range rows {
			probability, weight := classical.Sigmoid(trees.Base+boosted[row]), data.Weight(row)
			grower.slopes[row] = slope{weight * (probability - data.Target(row)), weight * probability * (1 - probability)}
		}
		root := grower.growTree(drawShare(rows, settings.RowShare, random), drawShare(features, settings.FeatureShare, random))
		for row, values := range data.Rows {
			boosted[row] += trees.LeafValue(root, values)
		}
	}
	return trees, nil
}

func priorLogOdds(data Data) float64 {
	// The start keeps the odds finite when a class is absent.
	weights := [2]float64{1e-6, 1e-6}
	for row := range data.Rows {
		weights[int(data.Target(row))] += data.Weight(row)
	}
	return math.Log(weights[1] / weights[0])
}

// drawShare copies a random share of the items, at least one, in their order.
func drawShare[T any](items []T, share float64, random *rand.Rand) []T {
	wanted := max(1, int(share*float64(len(items))))
	drawn := make([]T, 0, wanted)
	for i, item := range items {
		if random.IntN(len(items)-i) < wanted-len(drawn) {
			drawn = append(drawn, item)
		}
	}
	return drawn
}

// Importance returns each feature's share of the loss that all splits removed.
func Importance(t *classical.Trees) []float64 {
	shares := make([]float64, t.Width)
	if total := floats.Sum(t.Gains); total > 0 {
		floats.ScaleTo(shares, 1/total, t.Gains)
	}
	return shares
}
