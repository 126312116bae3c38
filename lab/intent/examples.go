package intent

import (
	"math/rand/v2"
	"slices"

	model "solward/models/intent"
	"solward/models/nn"
	"solward/solc/syntax"
)

// trainingVariants is how many forms of each contract train: as written, and renamed.
const trainingVariants = 2

// roles says, for each intent, whether it takes effect in a function, and then whether the function controls it.
type roles [2 * model.Count]float32

// A function is a distinct function, with how often it occurs and how often in each role.
type function struct {
	sequence model.Sequence
	count    float32
	roles    roles
	// statements says where it plays them.
	statements []statement
}

// A statement is a run of words or tokens that plays a role.
type statement struct{ role, start, end int }

// tokenTargets gives each token of each window the roles of its statement, as far as the majority has them.
func (f *function) tokenTargets() [][]float32 {
	rows, majority := make([][]float32, len(f.sequence)), f.targets()
	none := make([]float32, len(majority))
	for index := range rows {
		rows[index] = none
	}
	for _, each := range f.statements {
		for index := each.start; index < each.end; index++ {
			rows[index] = slices.Clone(rows[index])
			rows[index][each.role] = majority[each.role]
		}
	}
	return slices.Concat(model.Windows(rows)...)
}

// targets gives each role its majority.
func (f *function) targets() []float32 {
	targets := make([]float32, len(f.roles))
	for role, count := range f.roles {
		if 2*count > f.count {
			targets[role] = 1
		}
	}
	return targets
}

// An example is one labelled contract, as written or renamed.
type example struct {
	// functions indexes the set's distinct functions.
	functions []int
	labels    model.Scores
}

// A trainingSet stores each distinct function once.
type trainingSet struct {
	functions []*function
	known     map[string]int
	examples  []example
	// positives lists the examples that have each intent.
	positives [model.Count][]int
}

func (l *Lab) trainingSet(tokenizer *model.Tokenizer) (*trainingSet, error) {
	records, err := l.labelled("train")
	if err != nil {
		return nil, err
	}
	set := &trainingSet{known: map[string]int{}}
	for _, record := range records {
		if record.analysis == nil || record.Partial {
			continue
		}
		var played [][]statement
		for variant := range trainingVariants {
			token, err := readToken(record.Record, variant)
			if err != nil {
				return nil, err
			}
			if variant == 0 {
				played = token.statements(record.Marks)
			}
			if len(played) == len(token.Functions) {
				set.add(tokenizer, token.Functions, played, record.labels())
			}
		}
	}
	l.logf("%d examples, %d distinct functions", len(set.examples), len(set.functions))
	return set, nil
}

// statements finds, for each function, the words on which the evidence stands.
func (t *token) statements(marks []mark) [][]statement {
	played := make([][]statement, len(t.Places))
	for index, place := range t.Places {
		file := t.parts[place.Part].File
		note := func(role model.Intent, at site) {
			if at.Path != t.paths[file] || !place.Contains(at.Offset) {
				return
			}
			words := file.TokensIn(place.Range)
			start := max(0, slices.IndexFunc(words, func(word syntax.Token) bool { return word.End > at.Offset }))
			length := slices.IndexFunc(words[start:], func(word syntax.Token) bool { return word.In(file.Text) == ";" || word.In(file.Text) == "{" })
			played[index] = append(played[index], statement{int(role), start, start + length + 1})
		}
		for _, each := range marks {
			if each.Strength >= threshold {
				note(each.Intent, each.Effect)
				note(model.Count+each.Intent, each.Setter)
			}
		}
	}
	return played
}

func (s *trainingSet) add(tokenizer *model.Tokenizer, functions []model.Function, played [][]statement, labels model.Scores) {
	added := example{labels: labels}
	for index, read := range functions {
		sequence := tokenizer.Encode(read)
		key := sequence.Key()
		if _, known := s.known[key]; !known {
			s.known[key] = len(s.functions)
			s.functions = append(s.functions, &function{sequence: sequence})
		}
		shared := s.functions[s.known[key]]
		tokensBefore := func(word int) int { return len(tokenizer.Encode(model.Function{Words: read.Words[:word]})) }
		var plays roles
		for _, each := range played[index] {
			if plays[each.role] = 1; shared.roles[each.role] == 0 {
				shared.statements = append(shared.statements, statement{each.role, tokensBefore(each.start), tokensBefore(each.end)})
			}
		}
		shared.count++
		for role, value := range plays {
			shared.roles[role] += value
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

func sequencesOf(functions []*function) []model.Sequence {
	sequences := make([]model.Sequence, len(functions))
	for index, each := range functions {
		sequences[index] = each.sequence
	}
	return sequences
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
			// The order of functions means nothing, and a fixed one would let the classifier learn templates by heart.
			order := slices.Clone(drawn.functions)
			if random.IntN(2) == 0 {
				random.Shuffle(len(order), func(a, b int) { order[a], order[b] = order[b], order[a] })
			}
			functions, counts, labels = append(functions, order...), append(counts, len(order)), append(labels, drawn.labels[:])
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
