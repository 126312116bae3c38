package transactions

import (
	"math"
	"math/rand/v2"
	"slices"

	"solward/lab/corpus"
	"solward/lab/learn"
	"solward/lab/metrics"
	model "solward/models/transactions"
)

// missingShare is the chance that training hides a field, so that the trees learn what to do without it.
const missingShare = 0.03

// A kind is one sort of malicious transaction, and the set that holds it.
type kind struct {
	name, resembles, set string
	// peers is the set whose ordinary transactions come from the same source, or else have the same fields.
	peers string
}

// The phrases that the product shows.
const (
	frontRunning = "front-running"
	scamCalls    = "calls to scam contracts"
)

// kinds lists the shipped detectors.
var kinds = []kind{
	{"displacement", frontRunning, displacement, displacement},
	{"suppression", frontRunning, suppression, tokens},
	{"ponzi", scamCalls, ponzi, tokens},
}

// allKinds adds one that is measured but not shipped: a call to a scam token looks like a call to any token.
func allKinds() []kind {
	return append(slices.Clone(kinds), kind{"scam-token", scamCalls, tokens, tokens})
}

// training returns the kind's transactions and the ordinary ones.
func (l *Lab) training(k kind) []*example {
	return capped(slices.Concat(l.class(true, k.set), l.class(false, blocks, receipts, tokens, k.peers)))
}

// A vocabulary counts the groups of each class, and those among them in which each known selector occurs.
type vocabulary struct {
	groups map[bool]float64
	using  map[uint32]map[bool]float64
	// uses holds the selectors of each group and class.
	uses map[groupClass]map[uint32]bool
}

type groupClass struct {
	group     string
	malicious bool
}

func newVocabulary(examples []*example) *vocabulary {
	v := &vocabulary{map[bool]float64{}, map[uint32]map[bool]float64{}, map[groupClass]map[uint32]bool{}}
	for _, e := range examples {
		own := groupClass{e.Group, e.malicious}
		if v.uses[own] == nil {
			v.uses[own] = map[uint32]bool{}
			v.groups[e.malicious]++
		}
		for _, word := range e.knownWords {
			if v.using[word] == nil {
				v.using[word] = map[bool]float64{}
			}
			if !v.uses[own][word] {
				v.uses[own][word] = true
				v.using[word][e.malicious]++
			}
		}
	}
	return v
}

// lists sorts words into those typical of each class, as if one group were not in the data. Lists that knew
// a training row's own group would give its label away, and the trees would trust them too far.
func (v *vocabulary) lists(words []uint32, without string) *model.Detector {
	const lead = 3
	var benign, malicious []uint32
	for _, word := range words {
		share := func(class bool) float64 {
			if v.uses[groupClass{without, class}][word] {
				return (v.using[word][class] - 1) / v.groups[class]
			}
			return v.using[word][class] / v.groups[class]
		}
		if share(true) > lead*share(false) {
			malicious = append(malicious, word)
		} else if share(false) > share(true) {
			benign = append(benign, word)
		}
	}
	return &model.Detector{Benign: model.NewSelectors(benign), Malicious: model.NewSelectors(malicious)}
}

// sharedFields returns a function that hides the features that one of the classes never has.
// Their mere presence would reveal the set, and so the label.
func sharedFields(examples []*example) func(model.Row) model.Row {
	seen := map[bool]*[model.Features]bool{false: {}, true: {}}
	for _, e := range examples {
		for feature, value := range e.row {
			seen[e.malicious][feature] = seen[e.malicious][feature] || !math.IsNaN(value)
		}
	}
	return func(row model.Row) model.Row {
		for feature := range model.Words {
			if !seen[false][feature] || !seen[true][feature] {
				row[feature] = math.NaN()
			}
		}
		return row
	}
}

// periodWeights makes the date tell little: in each period the positives weigh a sixth of the negatives.
// The bound keeps the few positives of a thin period from counting for hundreds.
// A victim of displacement is the hardest to tell from the attack, and weighs as much as one.
func periodWeights(examples []*example) []float64 {
	const negativesEach, largest = 6, 5
	counts := map[bool]map[int]float64{false: {}, true: {}}
	for _, e := range examples {
		counts[e.malicious][e.period()]++
	}
	return mapped(examples, func(e *example) float64 {
		if e.malicious || e.Set == displacement {
			return min(counts[false][e.period()]/max(counts[true][e.period()], 1)/negativesEach, largest)
		}
		return 1
	})
}

// table returns the trees' training data, and a detector that has only its lists. Each example is there without
// its receipt, and again with it if both classes have receipts, so that having one tells nothing.
func table(examples []*example, calldata bool) (data learn.Data, lists *model.Detector) {
	words, shared, random := newVocabulary(examples), sharedFields(examples), rand.New(rand.NewPCG(1, 1))
	add := func(part []*example, view func(model.Row) model.Row) {
		for index, weight := range periodWeights(part) {
			e := part[index]
			row := view(shared(words.lists(e.knownWords, e.Group).Complete(e.row, e.words)))
			for feature := range row {
				if random.Float64() < missingShare || !calldata && feature >= int(model.Words) {
					row[feature] = math.NaN()
				}
			}
			data.Add(row[:], e.malicious, weight)
		}
	}
	add(examples, model.Row.WithoutReceipt)
	if informed := corpus.Filter(examples, (*example).hasReceipt); slices.Contains(labelsOf(informed), true) {
		add(informed, func(row model.Row) model.Row { return row })
	}
	return data, words.lists(slices.Concat(mapped(examples, func(e *example) []uint32 { return e.knownWords })...), "")
}

// boosting is fixed for all kinds. With some thirty groups of a kind, tuning it would fit the folds.
func boosting() learn.Boosting {
	return learn.Boosting{Rounds: 300, Depth: 5, Bins: 255, LearningRate: 0.1, L2: 10, MinChildWeight: 5, RowShare: 1, FeatureShare: 0.5, Seed: 1}
}

func fitDetector(examples []*example, calldata bool) (*model.Detector, error) {
	data, detector := table(examples, calldata)
	var err error
	detector.Trees, err = learn.FitTrees(data, boosting())
	return detector, err
}

// crossValidated holds, for each fold, a detector that did not see the fold's bots and contracts.
type crossValidated [folds]*model.Detector

func crossValidate(examples []*example, calldata bool) (detectors crossValidated, err error) {
	for fold := range detectors {
		if detectors[fold], err = fitDetector(corpus.Filter(examples, func(e *example) bool { return e.fold() != fold }), calldata); err != nil {
			break
		}
	}
	return detectors, err
}

// logits scores each example, in the given view of its row, with the detector that has not seen its group.
func (c crossValidated) logits(examples []*example, view func(model.Row) model.Row) []float64 {
	return mapped(examples, func(e *example) float64 {
		detector := c[e.fold()]
		logit, _ := detector.Logit(view(detector.Complete(e.row, e.words)))
		return logit
	})
}

// matchedCurve is the ROC curve with the classes matched for period.
func matchedCurve(examples []*example, scores []float64) metrics.Curve {
	labels := labelsOf(examples)
	return metrics.ROC(scores, labels, metrics.Match(mapped(examples, (*example).period), labels))
}
