package intentreward

import (
	"fmt"
	"slices"

	"solward/analyzers/evm"
	"solward/analyzers/facts"
	"solward/analyzers/rule"
)

// rewards finds payments that holders earn by their balance, made here or by a contract that is told of every balance.
func (t detector) rewards() (found []rule.Candidate) {
	for _, entry := range t.Entries {
		if entry.Kind != evm.External {
			continue
		}
		f := t.FlowOf(entry)
		for _, call := range entry.Calls {
			candidate := rule.Candidate{Kind: "dividend", Strength: rule.Textbook, Event: &call.Event}
			payment, pays := facts.PaymentOf(call)
			switch {
			case pays && payment.From == nil && t.isDividend(call, payment):
				candidate.Message = fmt.Sprintf("Holders are paid %s in proportion to their balance through `%s`", asset(payment), entry.Name())
			case pays && f != nil && call.Loop != nil && payment.To.From(evm.FromLoop) && isFraction(payment.Amount):
				candidate.Strength = rule.Arguable
				candidate.Message = fmt.Sprintf("A transfer pays %s to a list of holders, each by its share", asset(payment))
			case !pays && f != nil && t.ReportsBalance(f, call):
				candidate.Message = "Each transfer reports the new balances to another contract, as a token that pays dividends does"
			default:
				continue
			}
			found = append(found, candidate)
		}
	}
	return found
}

func asset(payment facts.Payment) string {
	if payment.Token == nil {
		return "Ether"
	}
	return "another token"
}

func isFraction(value *evm.Term) bool {
	for part := range value.Parts(evm.FromStorage | evm.FromCall) {
		if part.Op == evm.Div && part.Args[1].Op != evm.Const {
			return true
		}
	}
	return false
}

// isDividend reports whether an account is paid a multiple of its balance, and keeps that balance.
func (t detector) isDividend(call *evm.Call, payment facts.Payment) bool {
	payee := payment.To.Bare()
	if !payee.From(evm.FromCaller | evm.FromInput | evm.FromLoop) {
		return false
	}
	isPayees := func(place *evm.Place) bool {
		return t.isStake(place.Variable) && slices.ContainsFunc(place.Keys, func(key *evm.Term) bool { return key.Bare() == payee })
	}
	for part := range payment.Amount.Parts(evm.FromStorage) {
		if part.Op == evm.Mul && part.Args[1].Op != evm.Const && slices.ContainsFunc(facts.PlacesIn(part), isPayees) {
			redeems := facts.Alongside(&call.Event, func(write *evm.Write) bool { return t.IsDebit(write) && isPayees(write.Place) })
			return len(redeems) == 0 || t.FlowOf(call.Entry) != nil
		}
	}
	return false
}

// isStake reports whether a variable is a balance, or a copy of it that transfers keep up to date.
func (t detector) isStake(variable *evm.Variable) bool {
	return t.Balances[variable] || slices.ContainsFunc(variable.Writes, func(write *evm.Write) bool {
		return t.FlowOf(write.Entry) != nil && t.Balances.ReadBy(write.Value)
	})
}
