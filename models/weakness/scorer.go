// Package weakness scores the candidates of the weakness rules with embedded, trained quantum circuits,
// which are simulated on the CPU.
package weakness

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/ethereum/go-ethereum/core/vm"
)

// A Candidate is what the models know of one possible weakness.
type Candidate struct {
	Rule string
	// Opcodes holds the OpcodeFeatures values of the function.
	Opcodes []float64
	// Evidence holds values between 0 and 1. The first is the strength, the rule's own verdict.
	Evidence []float64
	// EvidenceNames names the evidence. A model that was trained on other names refuses the candidate.
	EvidenceNames []string
}

// A Score is a model's judgement of a candidate.
type Score struct {
	// Confidence estimates the probability that the weakness is real.
	Confidence float64
	// Shown says whether the confidence reaches the rule's threshold.
	Shown bool
}

// An Influence is how far one input moved a confidence, compared with that input's typical value.
type Influence struct {
	Name   string
	Effect float64
}

// A Scorer applies one model to candidates of every rule. It is safe for concurrent use.
type Scorer struct {
	bundle *Bundle
	model  Model
}

// Load returns the embedded model of that name, or the default one for "". The first call decodes the weights.
func Load(name string) (*Scorer, error) {
	bundle, err := Embedded()
	if err != nil {
		return nil, err
	}
	return bundle.Scorer(name)
}

// Scorer returns the bundle's model of that name, or its default one for "".
func (b *Bundle) Scorer(name string) (*Scorer, error) {
	index := slices.Index(Names, cmp.Or(name, b.Default.String()))
	if index < 0 {
		return nil, fmt.Errorf("unknown model %q: choose from %s", name, strings.Join(Names, ", "))
	}
	return &Scorer{bundle: b, model: Model(index)}, nil
}

// For returns the scorer of a rule. One that no model is trained for yet is scored by its evidence alone.
func (s *Scorer) For(rule string) *Scorer {
	if _, err := s.bundle.Rule(rule); err != nil {
		return &Scorer{bundle: s.bundle, model: Evidence}
	}
	return s
}

// Name says which of Names the scorer applies.
func (s *Scorer) Name() string { return s.model.String() }

// Score judges a candidate.
func (s *Scorer) Score(candidate Candidate) (Score, error) {
	rule, err := s.modelsFor(candidate)
	if err != nil {
		return Score{}, err
	}
	if s.model == Evidence {
		return Score{Confidence: candidate.Evidence[0], Shown: candidate.Evidence[0] >= Verdict}, nil
	}
	return s.score(rule, candidate.Evidence, Shares(candidate.Opcodes)), nil
}

func (s *Scorer) score(rule *RuleModels, evidence, shares []float64) Score {
	return rule.Calibrations[s.model].Score(rule.Margin(s.model, rule.Inputs.Row(evidence, shares)))
}

// modelsFor checks a candidate and finds its rule's models. The evidence alone needs none.
func (s *Scorer) modelsFor(candidate Candidate) (rule *RuleModels, err error) {
	if err := candidate.check(); err != nil {
		return nil, fmt.Errorf("cannot score a candidate of %s: %w", candidate.Rule, err)
	}
	if s.model == Evidence {
		return rule, nil
	}
	if rule, err = s.bundle.Rule(candidate.Rule); err != nil {
		return nil, err
	}
	if !slices.Equal(rule.Inputs.Evidence, candidate.EvidenceNames) {
		return nil, fmt.Errorf("the model for %s was trained on the evidence %q, not %q: run `solward-lab quantum train`",
			rule.Rule, rule.Inputs.Evidence, candidate.EvidenceNames)
	}
	return rule, nil
}

// Explain lists the evidence and opcodes that moved the candidate's confidence, strongest first.
// It scores once more for each of some twenty inputs, so call it only for what is shown.
func (s *Scorer) Explain(candidate Candidate) ([]Influence, error) {
	rule, err := s.modelsFor(candidate)
	if err != nil {
		return nil, err
	}
	if s.model == Evidence {
		return []Influence{{Name: verdictName, Effect: candidate.Evidence[0] - Verdict}}, nil
	}
	evidence, shares := slices.Clone(candidate.Evidence), Shares(candidate.Opcodes)
	confidence := s.score(rule, evidence, shares).Confidence
	var influences []Influence
	try := func(name string, input *float64, typical float64) {
		actual := *input
		*input = typical
		if effect := confidence - s.score(rule, evidence, shares).Confidence; effect != 0 {
			influences = append(influences, Influence{Name: name, Effect: effect})
		}
		*input = actual
	}
	for i := range evidence {
		try(candidate.describe(i), &evidence[i], rule.Inputs.Typical[i])
	}
	for i, feature := range rule.Inputs.Opcodes.Features {
		try(vm.OpCode(feature).String()+" share", &shares[feature], rule.Inputs.Opcodes.Means[i])
	}
	slices.SortStableFunc(influences, func(a, b Influence) int { return cmp.Compare(math.Abs(b.Effect), math.Abs(a.Effect)) })
	return influences, nil
}

// verdictName is how an explanation names the strength.
const verdictName = "rule evidence"

// describe names a piece of evidence as it is found in this candidate.
func (c Candidate) describe(index int) string {
	switch {
	case index == 0:
		return verdictName
	case c.Evidence[index] == 0:
		return "not " + c.EvidenceNames[index]
	}
	return c.EvidenceNames[index]
}
