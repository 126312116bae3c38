package intentmaxtx

import (
	"fmt"
	"slices"

	"solward/analyzers/evm"
	"solward/analyzers/facts"
	"solward/analyzers/facts/token"
	"solward/analyzers/rule"
)

func (t detector) findCaps() (found []rule.Candidate) {
	for _, r := range t.Refusals {
		if candidate, isLimit := Describe(t.Token, r, "transfer"); isLimit && !t.SinglesOutSales(r) {
			found = append(found, candidate)
		}
	}
	return found
}

// Describe words a refusal that limits the size or the pace of each transfer or sale.
func Describe(t *token.Token, r token.Refusal, subject string) (candidate rule.Candidate, isLimit bool) {
	candidate = rule.Candidate{Kind: "size", Strength: rule.Arguable, Event: r.Check}
	switch limit := r.Cause.Limit; {
	case r.Cause.Kind == token.TooSoon:
		candidate.Kind = "pace"
		candidate.Message = fmt.Sprintf("An account must wait before its next %s, by the time kept in `%s`", subject, r.Cause.Variable.Name())
	case r.Cause.Kind != token.TooLarge:
		return candidate, false
	case limit.From(evm.FromCall):
		candidate.Message = fmt.Sprintf("The cap on each %s comes from another contract", subject)
	case t.Balances.ReadBy(limit) && len(t.SettersOf(limit)) == 0 && !t.IsScaled(limit):
		candidate.Strength, candidate.Message = rule.Doubtful, fmt.Sprintf("Each %s is capped at a share of a balance", subject)
	case r.Cause.Party == token.Recipient:
		candidate = DescribeCap(t, r, limit, "what one account may hold")
		candidate.Kind, candidate.Strength = "holding", rule.Likely
	default:
		candidate = DescribeCap(t, r, limit, "each "+subject)
	}
	return candidate, true
}

// DescribeCap says who can change a limit on the subject, and how far.
func DescribeCap(t *token.Token, r token.Refusal, limit *evm.Term, subject string) rule.Candidate {
	candidate := rule.Candidate{Kind: "size", Strength: rule.Textbook, Event: r.Check}
	setters := t.SettersOf(limit)
	if len(setters) == 0 {
		candidate.Strength = rule.Likely
		candidate.Message = fmt.Sprintf("There is a cap on %s, which no account can change", subject)
		return candidate
	}
	setter := setters[0]
	candidate.Cause = &setter.Event
	hasFloor := slices.ContainsFunc(t.BoundsAt(&setter.Event).Orderings, func(order facts.Ordering) bool {
		return !order.Low.From(evm.FromInput) && !facts.IsTypeLimit(order.Low) && token.SharesInput(order.High, setter.Value)
	})
	switch {
	case !setter.Value.From(evm.FromInput):
		candidate.Message = t.Power(candidate.Cause, "switch the cap on %s, `%s`, to a preset value", subject, setter.Name())
	case hasFloor:
		candidate.Message = t.Power(candidate.Cause, "change the cap on %s, `%s`, above a floor", subject, setter.Name())
	default:
		candidate.Message = t.Power(candidate.Cause, "lower the cap on %s, `%s`, to nothing", subject, setter.Name())
	}
	return candidate
}
