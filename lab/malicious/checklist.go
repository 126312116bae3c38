package malicious

import (
	"cmp"
	"math"
	"slices"

	"solward/lab/learn"
	model "solward/models/malicious"
)

// checklistItems is the number of patterns that each kind's trees may ask for.
const checklistItems = 800

var checklistBoosting = learn.Boosting{
	Rounds: 200, Depth: 5, Bins: 32, LearningRate: 0.08, L2: 5, MinChildWeight: 0.1, RowShare: 1, FeatureShare: 0.15, Seed: 1,
}

func fitChecklist(contracts []*contract) (*model.Checklist, error) {
	checklist := &model.Checklist{Version: model.Version, Opcodes: commonCommands(contracts)}
	for kind := range model.Kinds {
		informative := where(contracts, func(e *Example) bool { return e.informs(kind) })
		items := mapped(informative, func(c *contract) []uint32 { return model.Items(c.bags) })
		data := learn.Data{Labels: labelsOf(informative), Weights: kindWeights(informative)}
		checklist.Buckets[kind] = tellingBuckets(items, data)
		for index, c := range informative {
			data.Rows = append(data.Rows, checklist.Row(kind, c.code, items[index]))
		}
		var err error
		if checklist.Trees[kind], err = learn.FitTrees(data, checklistBoosting); err != nil {
			return nil, err
		}
	}
	return checklist, nil
}

// commonCommands returns the commands that at least one contract in two hundred has.
func commonCommands(contracts []*contract) (commands []byte) {
	var users [256]int
	for _, c := range contracts {
		for op, count := range (model.Code{Opcodes: c.code.Commands()}).Counts() {
			users[op] += min(count, 1)
		}
	}
	for op, count := range users {
		if 200*count >= len(contracts) {
			commands = append(commands, byte(op))
		}
	}
	return commands
}

// tellingBuckets returns the patterns whose shares in the two classes lie farthest apart.
func tellingBuckets(items [][]uint32, data learn.Data) []uint32 {
	// The prior keeps out the patterns of a single family of contracts.
	const prior = 0.02
	var totals [2]float64
	having := make([][2]float64, model.Buckets)
	for index, own := range items {
		class := rank(data.Labels[index])
		totals[class] += data.Weight(index)
		for _, bucket := range own {
			having[bucket][class] += data.Weight(index)
		}
	}
	buckets, gaps := make([]uint32, model.Buckets), make([]float64, model.Buckets)
	for bucket, weights := range having {
		buckets[bucket] = uint32(bucket)
		gaps[bucket] = math.Abs(math.Sqrt(prior+weights[1]/totals[1]) - math.Sqrt(prior+weights[0]/totals[0]))
	}
	slices.SortStableFunc(buckets, func(a, b uint32) int { return cmp.Compare(gaps[b], gaps[a]) })
	return buckets[:checklistItems]
}
