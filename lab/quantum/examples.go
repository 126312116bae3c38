// Package quantum trains the scorers of the weakness rules, and runs the experiments of docs/measurements/quantum.md.
package quantum

import (
	"math/rand/v2"

	"solward/models/weakness"
)

// An Example is a candidate, or for the paper's experiment a function, with its label.
type Example struct {
	Opcodes, Evidence []float64
	Positive          bool
	// Family is shared by near-copies.
	Family string
	// Modern is set for code compiled with solc 0.8 or later.
	Modern bool
}

// verdict is what the evidence alone says.
func (e Example) verdict() bool { return e.Evidence[0] >= weakness.Verdict }

// A Site is a labelled function or file of a test set. It counts as reported when any of its candidates is shown.
type Site struct {
	Faulty     bool
	Candidates []Example
}

// RuleData is all that is known of one rule.
type RuleData struct {
	Rule string
	// Evidence names the values of each example's evidence.
	Evidence          []string
	Train, Validation []Example
	Test              []Site
}

// doubtedPositive discounts a true candidate that its rule doubts. These were sought out, by planting a fault in
// every project or by executing the code, while most sound near misses have no label. At full weight they would
// teach the models to show the near misses of sound code.
const doubtedPositive = 0.1

// familyWeights lets each family count once for each label, so that a template copied a thousand times is one voice.
func familyWeights(examples []Example) []float64 {
	type voice struct {
		family   string
		positive bool
	}
	sizes := map[voice]float64{}
	for _, example := range examples {
		sizes[voice{example.Family, example.Positive}]++
	}
	weights := make([]float64, len(examples))
	for i, example := range examples {
		weights[i] = 1 / sizes[voice{example.Family, example.Positive}]
		if example.Positive && !example.verdict() {
			weights[i] *= doubtedPositive
		}
	}
	return weights
}

// balancedWeights scales familyWeights so that both labels weigh the same in old code, and also in modern code.
// The compiler's age then says nothing of the label. A label that is very rare is only raised so far.
func balancedWeights(examples []Example) []float64 {
	const mostRaised = 5
	type cell struct{ modern, positive bool }
	weights, totals := familyWeights(examples), map[cell]float64{}
	for i, example := range examples {
		totals[cell{example.Modern, example.Positive}] += weights[i]
	}
	for i, example := range examples {
		own, other := totals[cell{example.Modern, example.Positive}], totals[cell{example.Modern, !example.Positive}]
		weights[i] *= min((own+other)/2, mostRaised*own, mostRaised*max(other, 1)) / own
	}
	return weights
}

// subsample returns up to count items in a random order.
func subsample[T any](items []T, count int, random *rand.Rand) []T {
	drawn := make([]T, min(count, len(items)))
	for i, index := range random.Perm(len(items))[:len(drawn)] {
		drawn[i] = items[index]
	}
	return drawn
}

func uniformRow(width int, random *rand.Rand) []float64 {
	row := make([]float64, width)
	for i := range row {
		row[i] = random.Float64()
	}
	return row
}
