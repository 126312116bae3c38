package intent

import (
	"math/rand/v2"

	"solward/internal/lab/corpus"
	model "solward/models/intent"
	"solward/models/nn"
)

// An example is one labelled contract, as written or renamed.
type example struct {
	// functions indexes the set's distinct functions.
	functions []int
	labels    model.Scores
}

// A trainingSet stores each distinct function once.
type trainingSet struct {
	functions []model.Sequence
	known     map[string]int
	examples  []example
	// positives lists the examples that have each intent.
	positives [model.Count][]int
}

func (s *trainingSet) add(sequences []model.Sequence, labels model.Scores) {
	added := example{labels: labels}
	for _, sequence := range sequences {
		key := sequence.Key()
		if _, known := s.known[key]; !known {
			s.known[key] = len(s.functions)
			s.functions = append(s.functions, sequence)
		}
		added.functions = append(added.functions, s.known[key])
	}
	for intent, label := range labels {
		if label == 1 {
			s.positives[intent] = append(s.positives[intent], len(s.examples))
		}
	}
	s.examples = append(s.examples, added)
}

func (l *Lab) trainingSet(tokenizer *model.Tokenizer) (*trainingSet, error) {
	set := &trainingSet{known: map[string]int{}}
	for _, record := range l.tokens(corpus.Train)[:5000] {
		token, err := readToken(record, 0)
		if err != nil {
			return nil, err
		}
		set.add(token.encode(tokenizer), byKeywords(token))
	}
	return set, nil
}

// A sampler draws the examples of one shard.
type sampler func(*rand.Rand) []example

func (s *trainingSet) uniform(random *rand.Rand) []example {
	batch := make([]example, model.Count)
	for index := range batch {
		batch[index] = s.examples[random.IntN(len(s.examples))]
	}
	return batch
}

// balanced draws one contract for each intent, as the paper's second round does.
func (s *trainingSet) balanced(random *rand.Rand) []example {
	batch := s.uniform(random)
	for intent, positives := range s.positives {
		if len(positives) > 0 {
			batch[intent] = s.examples[positives[random.IntN(len(positives))]]
		}
	}
	return batch
}

// contractLoss is the focal loss of a classifier, given a way to get the vectors of functions.
func contractLoss(classifier *model.Classifier, draw sampler, vectors func(*nn.Tape, []int) *nn.Tensor) func(*nn.Tape, *rand.Rand) *nn.Tensor {
	return func(tape *nn.Tape, random *rand.Rand) *nn.Tensor {
		var functions, counts []int
		var labels [][]float32
		for _, drawn := range draw(random) {
			functions, counts = append(functions, drawn.functions...), append(counts, len(drawn.functions))
			labels = append(labels, drawn.labels[:])
		}
		return tape.FocalLoss(classifier.Logits(tape, vectors(tape, functions), counts), tape.Stack(labels, int(model.Count)), focalGamma)
	}
}

func pick[T any](all []T, indices []int) []T {
	picked := make([]T, len(indices))
	for position, index := range indices {
		picked[position] = all[index]
	}
	return picked
}
