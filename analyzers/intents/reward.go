package intents

import (
	"fmt"
	"slices"

	"solward/analyzers/evm"
	"solward/models/intent"
)

// rewards finds payments that holders earn by their balance, made here or by a contract that is told of every balance.
func (t *token) rewards() (found []Evidence) {
	for _, entry := range t.Entries {
		if entry.Kind != evm.External {
			continue
		}
		f := t.flowOf(entry)
		for _, call := range entry.Calls {
			evidence := Evidence{Intent: intent.Reward, Strength: firm, Effect: &call.Event}
			payment, pays := call.Payment()
			switch {
			case pays && payment.From == nil && t.isDividend(call, payment):
				evidence.Message = fmt.Sprintf("Holders are paid %s in proportion to their balance through `%s`", asset(payment), entry.Name())
			case pays && f != nil && call.Loop != nil && payment.To.From(evm.FromLoop) && isFraction(payment.Amount):
				evidence.Strength = likely
				evidence.Message = fmt.Sprintf("A transfer pays %s to a list of holders, each by its share", asset(payment))
			case !pays && f != nil && t.reportsBalance(f, call):
				evidence.Message = "Each transfer reports the new balances to another contract, as a token that pays dividends does"
			default:
				continue
			}
			found = append(found, evidence)
		}
	}
	return found
}

func asset(payment evm.Payment) string {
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
func (t *token) isDividend(call *evm.Call, payment evm.Payment) bool {
	payee := payment.To.Bare()
	if !payee.From(evm.FromCaller | evm.FromInput | evm.FromLoop) {
		return false
	}
	isPayees := func(place *evm.Place) bool {
		return t.isStake(place.Variable) && slices.ContainsFunc(place.Keys, func(key *evm.Term) bool { return key.Bare() == payee })
	}
	for part := range payment.Amount.Parts(evm.FromStorage) {
		if part.Op == evm.Mul && part.Args[1].Op != evm.Const && slices.ContainsFunc(placesIn(part), isPayees) {
			redeems := alongside(&call.Event, func(write *evm.Write) bool { return t.isDebit(write) && isPayees(write.Place) })
			return len(redeems) == 0 || t.flowOf(call.Entry) != nil
		}
	}
	return false
}

// isStake reports whether a variable is a balance, or a copy of it that transfers keep up to date.
func (t *token) isStake(variable *evm.Variable) bool {
	return t.balances[variable] || slices.ContainsFunc(variable.Writes, func(write *evm.Write) bool {
		return t.flowOf(write.Entry) != nil && t.balances.readBy(write.Value)
	})
}

// reportsBalance matches a call such as setBalance(holder, balanceOf(holder)).
func (t *token) reportsBalance(f *flow, call *evm.Call) bool {
	if call.IsStatic() || call.ResultUsed || len(call.Args) < 2 || f.party(call.Args[0]) == nobody {
		return false
	}
	return slices.ContainsFunc(placesIn(call.Args[1]), func(place *evm.Place) bool {
		return t.balances[place.Variable] && f.holder(place) == f.party(call.Args[0])
	})
}
