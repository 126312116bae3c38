package intentmaxsell

import (
	"fmt"

	"solward/analyzers/evm"
	"solward/analyzers/facts"
	"solward/analyzers/facts/token"
	"solward/analyzers/rule"
	"solward/analyzers/rules/intentmaxtx"
)

func (t detector) findSaleCaps() (found []rule.Candidate) {
	for _, r := range t.Refusals {
		candidate, isLimit := intentmaxtx.Describe(t.Token, r, "sale")
		switch {
		case !t.SinglesOutSales(r):
		case isLimit:
			found = append(found, candidate)
		case r.Cause.Kind == token.TooOften:
			message := fmt.Sprintf("Only so many sales pass in a block or a period, by the count in `%s`", r.Cause.Variable.Name())
			found = append(found, rule.Candidate{Kind: "pace", Strength: rule.Likely, Event: r.Check, Message: message})
		}
		if limit := t.limitOnSales(r); isLimit && limit != nil {
			found = append(found, intentmaxtx.DescribeCap(t.Token, r, limit, "each sale"))
		}
	}
	return found
}

// limitOnSales returns the side of a choice of limits that applies to sales, or nil.
func (t detector) limitOnSales(r token.Refusal) *evm.Term {
	limit := r.Cause.Limit
	if limit == nil || limit.Op != evm.Choice || limit.Detail.IsLogical() {
		return nil
	}
	for side := range limit.Args {
		reason := facts.LiteralOf(limit.Detail)
		reason.Holds = reason.Holds == (side == 0)
		switch found := t.Classify(r.Flow, reason); {
		case found.Kind != token.Market && found.Kind != token.Listed:
		case found.Party == token.Recipient:
			return limit.Args[side]
		case found.Kind == token.Market:
			return limit.Args[1-side]
		}
	}
	return nil
}
