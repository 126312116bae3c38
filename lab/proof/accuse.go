package proof

import (
	"context"
	"fmt"

	"solward/analyzers"
	"solward/analyzers/evm"
	"solward/analyzers/facts"
	"solward/analyzers/rule"
	"solward/analyzers/rules/reentrancy"
	"solward/lab/weakness"
	"solward/solc"
)

// accuseLookAlikes tests the judge of reentrancy alone. The rule finds hardly any candidate in code that is labelled
// sound, so this makes one up for every call there, with each mapping or array that its function writes.
func (m *measurement) accuseLookAlikes(ctx context.Context, compiled weakness.Compiled, analysis *analyzers.Analysis) error {
	for _, contract := range analysis.Contracts {
		for _, entry := range contract.Entries {
			for _, candidate := range madeUp(contract, entry) {
				place, task := compiled.Place(candidate.Span), candidate.Prepare()
				if !task.CanStart() || !labelled(compiled, reentrancy.Rule.Name, place, false) {
					continue
				}
				result, err := task.Run(ctx, func(context.Context, *solc.Node) *solc.Contract { return nil })
				if err != nil {
					return err
				}
				if m.accused++; result.Proof != nil {
					m.convicted++
					fmt.Fprintf(m.out, "%s %s:%d, labelled sound: %s %v\n", compiled.ID, place.File, place.Line, result.Proof.Summary, result.Proof.Steps)
				}
			}
		}
	}
	return nil
}

func madeUp(contract *facts.Contract, entry *evm.Entry) []*rule.Candidate {
	var candidates []*rule.Candidate
	for _, call := range entry.Calls {
		if call.IsStatic() || call.HasOnlyStipend() {
			continue
		}
		position, _ := rule.Place(&call.Event, 0, "")
		seen := map[*evm.Variable]bool{}
		for _, write := range entry.Writes {
			if !seen[write.Variable] && len(write.Keys) > 0 {
				seen[write.Variable] = true
				candidates = append(candidates, &rule.Candidate{Rule: reentrancy.Rule, Contract: contract, Position: position, Event: &call.Event, Variable: write.Variable})
			}
		}
	}
	return candidates
}
