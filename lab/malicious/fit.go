package malicious

import (
	"math"
	"math/rand/v2"
	"sort"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/optimize"

	"solward/lab/learn"
	"solward/lab/metrics"
	"solward/models/classical"
	model "solward/models/malicious"
	"solward/models/nn"
)

// balancedDraws returns a function that draws one ordinary and one malicious example, with the eras matched.
func balancedDraws[T exampled](items []T) func(*rand.Rand) []T {
	weights := trainingWeights(items)
	var cumulative [2][]float64
	for class := range cumulative {
		own := make([]float64, len(items))
		for index, item := range items {
			if rank(item.example().Malicious) == class {
				own[index] = weights[index]
			}
		}
		cumulative[class] = floats.CumSum(own, own)
	}
	return func(random *rand.Rand) []T {
		return mapped(cumulative[:], func(sums []float64) T {
			return items[sort.SearchFloat64s(sums, (1-random.Float64())*sums[len(sums)-1])]
		})
	}
}

// informs reports whether an example says anything of a kind. A scam of one kind may well be of another too.
func (e *Example) informs(kind model.Kind) bool { return !e.Malicious || e.Kind == kind }

func kindLoss[T exampled](tape *nn.Tape, logits *nn.Tensor, batch []T) *nn.Tensor {
	targets := tape.Zeros(len(batch), int(model.Kinds))
	for row, item := range batch {
		for kind := range model.Kinds {
			targets.Row(row)[kind] = nn.Unknown
			if item.example().informs(kind) {
				targets.Row(row)[kind] = float32(rank(item.example().Malicious))
			}
		}
	}
	return tape.FocalLoss(logits, targets, 0)
}

// fitPatterns returns the model of patterns and the set that holds its weights.
func fitPatterns[T exampled](items []T) (*model.Patterns, *nn.Params, error) {
	params := nn.EmptyParams()
	patterns := model.NewPatterns(params)
	occurrences := make([]float64, model.Buckets)
	for _, item := range items {
		for _, bag := range item.example().bags {
			for _, bucket := range bag.Buckets {
				occurrences[bucket]++
			}
		}
	}
	for bucket, count := range occurrences {
		// A pattern that one contract alone has would only memorise it.
		if count > 1 {
			patterns.Rarity.Data[bucket] = float32(math.Log(float64(len(items)) / count))
		}
	}
	vectors := map[*Example][]model.Term{}
	for _, item := range items {
		vectors[item.example()] = patterns.Vector(item.example().bags)
	}
	for kind := range model.Kinds {
		informative := where(items, func(e *Example) bool { return e.informs(kind) })
		var problem sparseProblem
		for index, weight := range kindWeights(informative) {
			e := informative[index].example()
			problem = append(problem, sparseRow{vectors[e], e.Malicious, weight})
		}
		if err := problem.solve(patterns.Weights.Row(int(kind))); err != nil {
			return nil, nil, err
		}
	}
	return patterns, params, nil
}

type sparseRow struct {
	terms  []model.Term
	label  bool
	weight float64
}

// A sparseProblem is a logistic regression with too many features for Newton's method.
type sparseProblem []sparseRow

// loss returns the weighted cross-entropy plus a small penalty on the weights, and fills in its slopes.
func (p sparseProblem) loss(slopes, weights []float64) float64 {
	const l2 = 0.03
	floats.ScaleTo(slopes, l2, weights)
	total := floats.Dot(slopes, weights) / 2
	for _, row := range p {
		logit := 0.0
		for _, term := range row.terms {
			logit += float64(term.Value) * weights[term.Bucket]
		}
		target := float64(rank(row.label))
		total += row.weight * (max(logit, 0) - target*logit + math.Log1p(math.Exp(-math.Abs(logit))))
		slope := row.weight * (classical.Sigmoid(logit) - target)
		for _, term := range row.terms {
			slopes[term.Bucket] += slope * float64(term.Value)
		}
	}
	return total
}

func (p sparseProblem) solve(into []float32) error {
	// The optimiser asks for the gradient right after the value at the same point.
	slopes := make([]float64, len(into))
	result, err := optimize.Minimize(optimize.Problem{
		Func: func(weights []float64) float64 { return p.loss(slopes, weights) },
		Grad: func(gradient, _ []float64) { copy(gradient, slopes) },
	}, make([]float64, len(into)), &optimize.Settings{MajorIterations: 50, GradientThreshold: 1e-3}, &optimize.LBFGS{Store: 6})
	if err != nil {
		return err
	}
	for index, weight := range result.X {
		into[index] = float32(weight)
	}
	return nil
}

// A scored example has the opinions of models that did not train on it.
type scored struct {
	*Example
	opinions []model.Logits
}

// fitEnsemble weighs the models by a logistic regression in which each kind has its own bias.
// The thresholds undo the biases, so that each stands for the same odds.
func fitEnsemble(examples []scored) (*model.Ensemble, error) {
	var data learn.Data
	for index, weight := range trainingWeights(examples) {
		for kind := range model.Kinds {
			if e := examples[index]; e.informs(kind) {
				row := make([]float64, model.Kinds)
				row[kind] = 1
				data.Add(append(row, mapped(e.opinions, func(logits model.Logits) float64 { return logits[kind] })...), e.Malicious, weight)
			}
		}
	}
	regression, err := learn.FitLogistic(data, 1)
	if err != nil {
		return nil, err
	}
	ensemble := &model.Ensemble{Version: model.Version, Weights: regression.Weights[model.Kinds:]}
	floats.ScaleTo(ensemble.Thresholds[:], -1, regression.Weights[:model.Kinds])
	return ensemble, nil
}

// threshold returns a joint logit for a kind that at most the given share of the examples reach.
func threshold(ensemble *model.Ensemble, kind model.Kind, examples []scored, share float64) float64 {
	return metrics.CutOff(mapped(examples, func(e scored) float64 { return ensemble.Join(e.opinions)[kind] }), share)
}
