package weakness

import (
	"context"

	"solward/lab/peers"
	"solward/solc"
)

// confirmationBudget is a small part of the product's, since most training candidates are no faults and would use it all.
const confirmationBudget = 600_000

// An origin identifies a candidate within its program.
type origin struct {
	rule string
	peers.Place
}

// confirms reports whether execution shows the harm of one of the subject's candidates.
func (s *subject) confirms(ctx context.Context, candidate Candidate) bool {
	task := s.origins[origin{candidate.Rule, candidate.Place}].Prepare()
	if task == nil {
		return false
	}
	task.Budget = confirmationBudget
	result, _ := task.Run(ctx, s.library) // It fails only with the context, which ends the whole run.
	return result.Proof != nil
}

func (s *subject) library(_ context.Context, definition *solc.Node) *solc.Contract {
	for _, compilation := range s.compilations {
		for _, contract := range compilation.Unit.Contracts {
			if contract.Definition == definition {
				return contract
			}
		}
	}
	return nil
}
