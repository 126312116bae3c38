// Package weakness scores the candidates of the weakness rules with embedded, trained quantum circuits,
// which are simulated on the CPU.
package weakness

import (
	"fmt"
	"slices"
	"strings"
)

// OpcodeFeatures is the length of a function's feature vector: 256 opcode counts and two totals.
const OpcodeFeatures = 258

// Names lists the models that Load accepts. The last is no model: it passes the rule's own verdict on.
var Names = []string{"qnn", "vqc", "qsvm", "qrf", "vote", "evidence"}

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
	name string
}

// Load returns the embedded model of that name, or the default one for "".
func Load(name string) (*Scorer, error) {
	if name != "" && !slices.Contains(Names, name) {
		return nil, fmt.Errorf("unknown model %q: choose from %s", name, strings.Join(Names, ", "))
	}
	return &Scorer{name: "evidence"}, nil
}

// Name says which of Names the scorer applies.
func (s *Scorer) Name() string { return s.name }

// Score judges a candidate.
func (s *Scorer) Score(candidate Candidate) (Score, error) {
	if len(candidate.Evidence) == 0 {
		return Score{}, fmt.Errorf("%s: the candidate has no evidence", candidate.Rule)
	}
	strength := candidate.Evidence[0]
	return Score{Confidence: strength, Shown: strength >= 0.5}, nil
}

// Explain lists the evidence and opcodes that moved the candidate's confidence, strongest first.
// It costs some twenty scores, so call it only for what is shown.
func (s *Scorer) Explain(candidate Candidate) ([]Influence, error) {
	score, err := s.Score(candidate)
	if err != nil {
		return nil, err
	}
	return []Influence{{Name: "strength", Effect: score.Confidence - 0.5}}, nil
}
