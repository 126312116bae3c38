package weakness

import (
	"slices"
	"strings"
	"time"

	"solward/analyzers"
	"solward/analyzers/diag"
	"solward/analyzers/rule"
	"solward/lab/peers"
	"solward/solc"
)

// askSolward returns the weakness warnings on the subject's own files, each once, as the product would show them
// if it ignored suppression comments.
func (l *Lab) askSolward(compiled *subject) Outcome {
	var outcome Outcome
	start := time.Now()
	type identity struct {
		rule, function string
		location       diag.Location
	}
	seen := map[identity]bool{}
	for _, compilation := range compiled.compilations {
		analysis := analyzers.Analyse(compilation.Unit, l.options.Model)
		for _, problem := range analysis.Problems {
			outcome.Problems = append(outcome.Problems, problem.Message)
		}
		for _, finding := range analysis.Findings {
			if id := (identity{finding.Rule, finding.Function, finding.Location}); slices.Contains(Rules, finding.Rule) && finding.Severity != diag.Info && !seen[id] {
				seen[id] = true
				outcome.Warnings = append(outcome.Warnings, compiled.warning(finding))
			}
		}
	}
	outcome.Seconds = time.Since(start).Seconds()
	return outcome
}

func (s *subject) warning(finding diag.Finding) Warning {
	warning := Warning{
		Rule: finding.Rule, Place: peers.Place{File: s.Name(finding.Path), Line: finding.Line},
		Function: qualified(finding.Contract, finding.Function), Message: finding.Message, Confidence: finding.Confidence,
	}
	for _, step := range finding.Related {
		warning.Path = append(warning.Path, peers.Place{File: s.Name(step.Path), Line: step.Line})
	}
	return warning
}

// A Candidate is a rule's unscored candidate, as plain data.
type Candidate struct {
	Warning
	// Evidence is named by the rule's Evidence, and starts with the rule's own verdict.
	Opcodes, Evidence []float64
}

// Strong reports whether the evidence alone would show the candidate.
func (c Candidate) Strong() bool { return c.Evidence[0] >= 0.5 }

// candidatesOf returns the strongest candidate of each rule at each statement, for several contracts may inherit one.
func candidatesOf(compiled *subject) []Candidate {
	var candidates []Candidate
	compiled.origins = map[origin]*rule.Candidate{}
	for _, compilation := range compiled.compilations {
		for _, found := range analyzers.Analyse(compilation.Unit, "evidence").Candidates {
			if !slices.Contains(Rules, found.Rule.Name) {
				continue
			}
			candidate := compiled.candidate(found)
			i := slices.IndexFunc(candidates, func(other Candidate) bool { return other.Rule == candidate.Rule && other.Place == candidate.Place })
			switch {
			case i < 0:
				candidates = append(candidates, candidate)
			case candidate.Evidence[0] > candidates[i].Evidence[0]:
				candidates[i] = candidate
			default:
				continue
			}
			compiled.origins[origin{candidate.Rule, candidate.Place}] = found
		}
	}
	return candidates
}

func (s *subject) candidate(found *rule.Candidate) Candidate {
	warning := Warning{Rule: found.Rule.Name, Place: s.place(found.Span), Function: qualified(found.Names(found.Contract)), Message: found.Message}
	return Candidate{Warning: warning, Opcodes: found.Opcodes()[:], Evidence: found.Evidence()}
}

func (s *subject) place(span solc.Span) peers.Place {
	if span.Source == nil {
		return peers.Place{}
	}
	return peers.Place{File: s.Name(span.Source.Path), Line: 1 + strings.Count(span.Source.Text[:span.Start], "\n")}
}
