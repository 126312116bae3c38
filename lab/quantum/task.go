package quantum

import (
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"solward/lab/learn"
	"solward/models/weakness"
)

// A task is one rule's data as rows that any model can learn from.
//
// Labels are scarce and noisy, so each model also learns from anchors: made-up rows that carry the rule's own
// verdict as their label. Where the data says nothing, a model then falls back on the rule.
type task struct {
	rule   RuleData
	inputs weakness.Inputs
	// labelled and anchors are for training.
	labelled, anchors learn.Data
	validation        learn.Data
	seed              uint64
}

func newTask(rule RuleData, seed uint64) (*task, error) {
	inputs, err := fitInputs(rule)
	if err != nil {
		return nil, err
	}
	t := &task{rule: rule, inputs: inputs, seed: seed}
	random := rand.New(rand.NewPCG(seed, 1))
	for i, weight := range balancedWeights(rule.Train) {
		example := rule.Train[i]
		// Half of the weight goes to a copy with other opcodes, so that the evidence has to suffice.
		t.labelled.Add(t.row(example), example.Positive, weight/2)
		t.labelled.Add(withRandomOpcodes(example.Evidence, random), example.Positive, weight/2)
	}
	for i, weight := range familyWeights(rule.Validation) {
		t.validation.Add(t.row(rule.Validation[i]), rule.Validation[i].Positive, weight)
	}
	t.drawAnchors(random)
	return t, nil
}

func (t *task) row(example Example) []float64 {
	return t.inputs.Row(example.Evidence, weakness.Shares(example.Opcodes))
}

func withRandomOpcodes(evidence []float64, random *rand.Rand) []float64 {
	return slices.Concat(evidence, uniformRow(opcodeComponents, random))
}

// drawAnchors makes as many anchors of each verdict. Half have the evidence of real candidates, if there are any.
func (t *task) drawAnchors(random *rand.Rand) {
	const anchors = 2000
	seen := map[bool][]Example{}
	for _, example := range t.rule.Train {
		seen[example.verdict()] = append(seen[example.verdict()], example)
	}
	for i := range anchors {
		verdict := i%2 == 0
		evidence := randomEvidence(len(t.rule.Evidence), verdict, random)
		if real := seen[verdict]; len(real) > 0 && random.IntN(2) == 0 {
			evidence = real[random.IntN(len(real))].Evidence
		}
		t.anchors.Add(withRandomOpcodes(evidence, random), verdict, 1.0/anchors)
	}
}

// randomEvidence draws mostly zeros and ones, as rules do, and a strength that is clearly on one side.
func randomEvidence(width int, verdict bool, random *rand.Rand) []float64 {
	const gap = 0.1
	evidence := make([]float64, width)
	for i := range evidence {
		evidence[i] = min(1, max(0, 3*random.Float64()-1))
	}
	evidence[0] = (weakness.Verdict - gap) * random.Float64()
	if verdict {
		evidence[0] = 1 - evidence[0]
	}
	return evidence
}

// training returns the labelled rows and the anchors, which get that share of the weight. The weights sum to the
// number of rows.
func (t *task) training(anchorShare float64) learn.Data {
	var data learn.Data
	add := func(part learn.Data, share float64) {
		total := floats.Sum(part.Weights)
		for i := 0; i < len(part.Rows) && share > 0; i++ {
			data.Add(part.Rows[i], part.Labels[i], share*part.Weights[i]/total)
		}
	}
	add(t.labelled, 1-anchorShare)
	add(t.anchors, anchorShare)
	floats.Scale(float64(len(data.Rows))/floats.Sum(data.Weights), data.Weights)
	return data
}
