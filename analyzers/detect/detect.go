// Package detect is the one driver of the rules. It takes a contract from its code to scored candidates, for the engine,
// for scan and for training alike.
package detect

import (
	"fmt"
	"slices"

	"solward/analyzers/diag"
	"solward/analyzers/evm"
	"solward/analyzers/facts"
	"solward/analyzers/rule"
	"solward/analyzers/rules"
	"solward/models/weakness"
	"solward/solc"
)

// A Result is all that the rules say of one contract. An entry point that was not fully analysed says so in its Err.
type Result struct {
	*rule.Subject
	// Candidates holds every candidate, also those that were dropped or that score too low.
	Candidates []*rule.Candidate
}

// A Verdict is a candidate that the user is told of. Its finding has no place yet.
type Verdict struct {
	Candidate *rule.Candidate
	Finding   diag.Finding
}

// Run finds and scores a contract's candidates. An empty model name means the default.
func Run(compiled *solc.Contract, model string) (result *Result, verdicts []Verdict, err error) {
	defer func() {
		// A fault of ours in one contract must neither hide the others nor pass as clean.
		if cause := recover(); cause != nil {
			err = fmt.Errorf("internal error: %v", cause)
		}
	}()
	result = Candidates(evm.Analyse(compiled), rules.All)
	verdicts, err = result.Score(model)
	return result, verdicts, err
}

// Candidates runs some rules on an interpreted contract.
func Candidates(contract *evm.Contract, chosen []*rule.Rule) *Result {
	result := &Result{Subject: rule.NewSubject(facts.Of(contract))}
	for _, each := range chosen {
		result.Candidates = append(result.Candidates, each.Run(result.Subject)...)
	}
	result.lowerConsequences()
	if result.Token != nil {
		for _, flow := range result.Token.Flows {
			if flow.IsExhausted() && flow.Err == nil {
				flow.Err = facts.ErrTooHard
			}
		}
	}
	// The other entry points have been seen in code with a better source map, unless they may call a rescued function.
	isInternal := func(function *solc.Node) bool { return function.Visibility != "external" }
	if len(contract.Rescues) > 0 && !slices.ContainsFunc(contract.Rescues, isInternal) {
		isSeen := func(c *rule.Candidate) bool {
			return !c.Rule.IsIntent && !slices.Contains(contract.Rescues, c.Event.Entry.Function)
		}
		result.Candidates, result.Suspicions = slices.DeleteFunc(result.Candidates, isSeen), slices.DeleteFunc(result.Suspicions, isSeen)
	}
	return result
}

// Score has the models judge the candidates that no fact dropped.
func (r *Result) Score(model string) (verdicts []Verdict, err error) {
	if verdicts, err = scoreAll(r.Candidates, model); err != nil {
		return verdicts, err
	}
	intents, err := r.scoreIntents()
	return append(verdicts, intents...), err
}

// ScoreWeakness turns a candidate into a finding, and says whether the model would show it.
func ScoreWeakness(candidate *rule.Candidate, model string) (finding diag.Finding, isShown bool, err error) {
	scorer, err := weakness.Load(model)
	if err != nil {
		return finding, false, err
	}
	scorer = scorer.For(candidate.Rule.Name)
	input := weakness.Candidate{
		Rule: candidate.Rule.Name, Opcodes: candidate.Opcodes()[:], Evidence: candidate.Evidence(), EvidenceNames: candidate.Rule.EvidenceNames(),
	}
	score, err := scorer.Score(input)
	if err != nil {
		return finding, false, err
	}
	finding = findingOf(candidate, score.Confidence, scorer.Name())
	if !score.Shown {
		return finding, false, nil
	}
	influences, err := scorer.Explain(input)
	for _, influence := range influences {
		finding.Influences = append(finding.Influences, diag.Influence(influence))
	}
	return finding, true, err
}

func findingOf(c *rule.Candidate, confidence float64, model string) diag.Finding {
	return diag.Finding{Rule: c.Rule.Name, Kind: c.Kind, Severity: c.Severity, Confidence: confidence, Model: model, Message: c.Message}
}
