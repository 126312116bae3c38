package intents

import (
	"fmt"
	"slices"

	"solward/analyzers/evm"
	"solward/models/intent"
)

// sellTraps finds tokens that can be bought while they cannot be sold.
func (t *token) sellTraps(refusals []refusal) (found []Evidence) {
	// Routers sell with transferFrom, whatever transfer does.
	selling := t.flows[len(t.flows)-1]
	for _, r := range refusals {
		if r.flow != selling && selling.Err == nil {
			continue
		}
		if evidence := t.sellTrap(r, refusals); evidence.Strength > 0 {
			evidence.Intent, evidence.Effect = intent.Honeypot, r.check
			found = append(found, evidence)
		}
	}
	return found
}

func (t *token) sellTrap(r refusal, all []refusal) (evidence Evidence) {
	sparesSome := r.has(unprivileged, sender) || r.has(unlisted, sender)
	switch cause := r.cause; {
	case cause.kind == listed && cause.party == sender && t.marksEveryBuyer(cause.variable):
		evidence.Strength, evidence.Setter = likely, &t.marking(cause.variable).Event
		evidence.Message = fmt.Sprintf("Buying enters an account in `%s`, which bars it from selling", cause.variable.Name())
	case cause.kind == tooLate:
		evidence.Strength = strong
		evidence.Message = fmt.Sprintf("Buying sets a deadline in `%s`, after which the buyer cannot sell", cause.variable.Name())
	case !r.singlesOutSales(all) || r.isConditional():
	case t.stopsOnlySales(r, all):
		return salesStoppedBy(t.closer(cause))
	case cause.kind == obstacle:
		evidence.Strength, evidence.Message = strong, "Sales revert, while buying goes on, once "+cause.reason
		if cause.variable != nil {
			evidence.Setter = &t.setters(cause.variable)[0].Event
		}
	case cause.kind == tooLarge && isDust(cause.limit):
		for _, each := range slices.Concat(r.own, r.context) {
			if each.kind == switched && t.closer(each) != nil {
				return salesStoppedBy(t.closer(each))
			}
		}
		evidence.Strength, evidence.Message = strong, "Anyone can buy this token, but a sale of more than dust reverts"
	case cause.kind == unlisted && cause.party == sender && t.marking(cause.variable) != nil:
		// Buying is what puts an account on this list.
	case cause.kind == listed && cause.party == sender && len(t.setters(cause.variable)) > 0:
		evidence.Strength, evidence.Setter = doubtful, &t.setters(cause.variable)[0].Event
		evidence.Message = power(evidence.Setter, "keep any buyer from selling by entering it in `%s`", cause.variable.Name())
	case cause.kind <= market && cause.kind >= unprivileged && sparesSome:
		evidence.Strength, evidence.Message = firm, "Anyone can buy this token, but only privileged accounts can sell it"
		// A check that does not itself spare anyone may only keep tokens from some wallet.
		if len(r.own) == 1 && cause.kind == market && !t.namesPool(cause) {
			evidence.Strength = doubtful
		}
		if pool := r.pool(); pool != nil && len(t.setters(pool)) > 0 {
			evidence.Setter = &t.setters(pool)[0].Event
			evidence.Message = fmt.Sprintf("Only privileged accounts can send tokens to `%s`, so buyers cannot sell there", pool.Name())
		}
	case cause.kind == market && t.namesPool(cause):
		evidence.Strength, evidence.Message = firm, "Anyone can buy this token, but every sale to its pool reverts"
	}
	return evidence
}

func salesStoppedBy(setter *evm.Write) Evidence {
	return Evidence{Strength: strong, Setter: &setter.Event, Message: power(&setter.Event, "stop all sales, while buying goes on, by setting `%s`", setter.Name())}
}

// stopsOnlySales reports whether a refusal's cause is a switch that someone can close for sales alone.
func (t *token) stopsOnlySales(r refusal, all []refusal) bool {
	return r.cause.kind == switched && r.singlesOutSales(all) && !r.isConditional() && t.closer(r.cause) != nil
}

func isDust(limit *evm.Term) bool {
	const dust = 1000
	number, isFixed := fixedValue(limit)
	return isFixed && number <= dust
}

// pool returns the variable that names the market of a refused sale, or nil.
func (r refusal) pool() *evm.Variable {
	for _, each := range slices.Concat(r.own, r.context) {
		if each.kind == market && each.party == recipient {
			return each.variable
		}
	}
	return nil
}

// marksEveryBuyer tells a trap from a defence against snipers, which marks only those who buy in the first blocks.
func (t *token) marksEveryBuyer(list *evm.Variable) bool {
	marking := t.marking(list)
	if marking == nil {
		return false
	}
	f := t.flowOf(marking.Entry)
	if f.holder(marking.Place) != recipient || marking.Access() == evm.Admin || marking.KeyedBy(evm.FromClock) {
		return false
	}
	for condition := range marking.Conditions.All() {
		if isChoice(condition) && (condition.Term.From(evm.FromClock) || t.classify(f, literalOf(condition.Term)).kind == unknown) {
			return false
		}
	}
	return true
}
