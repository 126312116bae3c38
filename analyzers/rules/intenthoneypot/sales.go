package intenthoneypot

import (
	"fmt"
	"slices"

	"solward/analyzers/evm"
	"solward/analyzers/facts"
	"solward/analyzers/facts/token"
	"solward/analyzers/rule"
)

// sellTraps finds tokens that can be bought while they cannot be sold.
func (t detector) sellTraps() (found []rule.Candidate) {
	// Routers sell with transferFrom, whatever transfer does.
	selling := t.Flows[len(t.Flows)-1]
	for _, r := range t.Refusals {
		if r.Flow != selling && selling.Err == nil {
			continue
		}
		if candidate := t.sellTrap(r); candidate.Strength > 0 {
			candidate.Kind, candidate.Event = "unsellable", r.Check
			candidate.Drop(t.grantedElsewhere(r))
			found = append(found, candidate)
		}
	}
	return found
}

// grantedElsewhere says that holders may approve a router after all: the code behind the fallback shares the storage.
func (t detector) grantedElsewhere(r token.Refusal) facts.Reason {
	forwards := slices.ContainsFunc(t.External, func(entry *evm.Entry) bool {
		return !entry.HasSelector && slices.ContainsFunc(entry.Calls, (*evm.Call).IsDelegate)
	})
	for _, test := range r.Own {
		for _, place := range facts.PlacesIn(test.Value) {
			if forwards && len(place.Writes) == 0 && len(place.Keys) > 1 && place.KeyedBy(evm.FromCaller) {
				return facts.Because("the approvals in %s are kept by the extension behind the fallback", place)
			}
		}
	}
	return ""
}

func (t detector) sellTrap(r token.Refusal) (candidate rule.Candidate) {
	sparesSome := r.Has(token.Unprivileged, token.Sender) || r.Has(token.Unlisted, token.Sender)
	switch cause := r.Cause; {
	case cause.Kind == token.Listed && cause.Party == token.Sender && t.marksEveryBuyer(cause.Variable):
		candidate.Strength, candidate.Cause = rule.Arguable, &t.Marking(cause.Variable).Event
		candidate.Message = fmt.Sprintf("Buying enters an account in `%s`, which bars it from selling", cause.Variable.Name())
	case cause.Kind == token.TooLate:
		candidate.Strength = rule.Likely
		candidate.Message = fmt.Sprintf("Buying sets a deadline in `%s`, after which the buyer cannot sell", cause.Variable.Name())
	case !t.SinglesOutSales(r) || r.IsConditional():
	case t.StopsOnlySales(r):
		return t.salesStoppedBy(t.Closer(cause))
	case cause.Kind == token.Obstacle:
		candidate.Strength, candidate.Message = rule.Likely, "Sales revert, while buying goes on, once "+cause.Reason
		if cause.Variable != nil {
			candidate.Cause = &t.Setters(cause.Variable)[0].Event
		}
	case cause.Kind == token.TooLarge && token.IsDust(cause.Limit):
		for _, each := range slices.Concat(r.Own, r.Context) {
			if each.Kind == token.Switched && t.Closer(each) != nil {
				return t.salesStoppedBy(t.Closer(each))
			}
		}
		candidate.Strength, candidate.Message = rule.Likely, "Anyone can buy this token, but a sale of more than dust reverts"
	case cause.Kind == token.Unlisted && cause.Party == token.Sender && t.Marking(cause.Variable) != nil:
		// Buying is what puts an account on this list.
	case cause.Kind == token.Listed && cause.Party == token.Sender && len(t.Setters(cause.Variable)) > 0:
		candidate.Strength, candidate.Cause = rule.Doubtful, &t.Setters(cause.Variable)[0].Event
		candidate.Message = t.Power(candidate.Cause, "keep any buyer from selling by entering it in `%s`", cause.Variable.Name())
	case cause.Kind <= token.Market && cause.Kind >= token.Unprivileged && sparesSome:
		candidate.Strength, candidate.Message = rule.Textbook, "Anyone can buy this token, but only privileged accounts can sell it"
		// A check that does not itself spare anyone may only keep tokens from some wallet.
		if len(r.Own) == 1 && cause.Kind == token.Market && !t.NamesPool(cause) {
			candidate.Strength = rule.Doubtful
		}
		if pool := r.Pool(); pool != nil && len(t.Setters(pool)) > 0 {
			candidate.Cause = &t.Setters(pool)[0].Event
			candidate.Message = fmt.Sprintf("Only privileged accounts can send tokens to `%s`, so buyers cannot sell there", pool.Name())
		}
	case cause.Kind == token.Market && t.NamesPool(cause):
		candidate.Strength, candidate.Message = rule.Textbook, "Anyone can buy this token, but every sale to its pool reverts"
	}
	return candidate
}

func (t detector) salesStoppedBy(setter *evm.Write) rule.Candidate {
	return rule.Candidate{Strength: rule.Likely, Cause: &setter.Event, Message: t.Power(&setter.Event, "stop all sales, while buying goes on, by setting `%s`", setter.Name())}
}

// marksEveryBuyer tells a trap from a defence against snipers, which marks only those who buy in the first blocks.
func (t detector) marksEveryBuyer(list *evm.Variable) bool {
	marking := t.Marking(list)
	if marking == nil {
		return false
	}
	f := t.FlowOf(marking.Entry)
	if f.Holder(marking.Place) != token.Recipient || t.Access(&marking.Event) == facts.Admin || marking.KeyedBy(evm.FromClock) {
		return false
	}
	for condition := range marking.Conditions.All() {
		if facts.IsDecision(condition) && (condition.Term.From(evm.FromClock) || t.Classify(f, facts.LiteralOf(condition.Term)).Kind == token.Unknown) {
			return false
		}
	}
	return true
}
