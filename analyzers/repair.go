package analyzers

import (
	"context"
	"slices"

	"solward/analyzers/diag"
	"solward/analyzers/fix"
	"solward/analyzers/rule"
	"solward/solc"
)

// A RepairSearch holds the proposed repairs of one finding. It shares nothing with its Analysis but syntax.
type RepairSearch struct {
	finding diag.Finding
	before  *Report
	text    string
	// proposals holds alternatives, the best first, each with its variants from the smallest change to the largest.
	proposals [][]fix.Fix
	// accusation is set if the finding has a proof, which a repair must stop.
	accusation *rule.Accusation
}

// An Inspector analyses the finding's file as if it held the given text.
type Inspector func(ctx context.Context, text string) (*Inspection, error)

// Repairs proposes those of one of the inspection's findings.
func (i *Inspection) Repairs(finding diag.Finding) *RepairSearch {
	search := &RepairSearch{finding: finding, before: i.Report}
	if i.Analysis == nil {
		return search
	}
	i.Analysis.mutex.Lock()
	defer i.Analysis.mutex.Unlock()
	candidates := i.Analysis.candidatesFor(finding)
	index := slices.IndexFunc(candidates, func(c *rule.Candidate) bool { return c.Dropped == "" })
	if index < 0 {
		return search
	}
	candidate := candidates[index]
	var steps []solc.Span
	for _, step := range candidate.Related {
		steps = append(steps, step.Span)
	}
	if at, isInFunction := fix.Locate(i.Unit, candidate.Contract, candidate.Span, steps); isInFunction {
		search.text = at.Source.Text
		for _, propose := range candidate.Rule.Repairs {
			search.proposals = append(search.proposals, propose(at)...)
		}
	}
	if finding.Proof != nil {
		search.accusation = candidate.Accusation()
	}
	return search
}

// Run returns the repairs that work, the best first. Each is compiled and analysed, and must end the finding and its proof.
func (s *RepairSearch) Run(ctx context.Context, inspect Inspector) ([]fix.Fix, error) {
	var repairs []fix.Fix
	for _, variants := range s.proposals {
		for _, variant := range variants {
			after, err := inspect(ctx, variant.Apply(s.text))
			if err != nil {
				return nil, err
			}
			if !cures(s.finding, s.before, after.Report) {
				continue
			}
			if isHarmful, err := s.isStillHarmful(ctx, after.Analysis); err != nil {
				return nil, err
			} else if !isHarmful {
				repairs = append(repairs, variant)
				break
			}
		}
	}
	return repairs, nil
}

// isStillHarmful searches the repaired code for the same harm, whatever the rules now say of it.
func (s *RepairSearch) isStillHarmful(ctx context.Context, repaired *Analysis) (bool, error) {
	if s.accusation == nil || repaired == nil {
		return false, nil
	}
	for _, contract := range repaired.Contracts {
		for _, accused := range s.accusation.In(contract) {
			task := accused.Prepare()
			if task == nil {
				continue
			}
			// The first search found the harm soon, and this one is in the way of a menu.
			task.Budget /= 4
			if result, err := task.Run(ctx, repaired.library); err != nil || result.Proof != nil {
				return true, err
			}
		}
	}
	return false, nil
}

// cures reports whether the finding went, with no new weakness and no more code left out of the analysis.
func cures(finding diag.Finding, before, after *Report) bool {
	if len(after.Problems) > len(before.Problems) {
		return false
	}
	// A function that was left out has no findings, which proves nothing.
	if slices.ContainsFunc(after.Problems, func(problem diag.Problem) bool {
		return problem.Contract == finding.Contract && problem.Function == finding.Function
	}) {
		return false
	}
	type kind struct{ rule, contract, function string }
	change := map[kind]int{}
	for _, old := range before.Findings {
		change[kind{old.Rule, old.Contract, old.Function}]--
	}
	for _, left := range after.Findings {
		// An owner's power is worth knowing of, but is no reason to leave a function open to all.
		if left.Severity != diag.Info || left.Rule == finding.Rule {
			change[kind{left.Rule, left.Contract, left.Function}]++
		}
	}
	for _, growth := range change {
		if growth > 0 {
			return false
		}
	}
	return change[kind{finding.Rule, finding.Contract, finding.Function}] < 0
}
