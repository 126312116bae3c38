package token

import (
	"slices"

	"solward/analyzers/evm"
	"solward/analyzers/facts"
	"solward/analyzers/standards"
)

// AsksAbout reports whether a call names a party to a contract that this token chose, and pays nothing.
func (t *Token) AsksAbout(f *Flow, call *evm.Call, side Party) bool {
	// A call that only looks like a transferFrom passes on both parties.
	payment, pays := facts.PaymentOf(call)
	if pays && (payment.From == nil || f.party(payment.From) != Sender || f.party(payment.To) != Recipient) || call.Target == nil || call.Target.Bare().Op == evm.This || call.Target.From(evm.FromInput|evm.FromCaller|evm.FromCall) || t.ReportsBalance(f, call) {
		return false
	}
	return slices.ContainsFunc(facts.Words(call), func(arg *evm.Term) bool { return f.party(arg) == side })
}

// isAnswerAbout reports whether a value holds what another contract says of a party.
func (t *Token) isAnswerAbout(f *Flow, value *evm.Term, sides ...Party) bool {
	return slices.ContainsFunc(facts.CallsBehind(value), func(call *evm.Call) bool {
		return slices.ContainsFunc(sides, func(side Party) bool { return t.AsksAbout(f, call, side) })
	})
}

// isOutsideSetting reports whether a value comes from another contract, and is no balance or price.
func isOutsideSetting(value *evm.Term) bool {
	calls := facts.CallsBehind(value)
	return len(calls) > 0 && !slices.ContainsFunc(calls, func(call *evm.Call) bool {
		return !facts.IsView(call) || call.Target.From(evm.FromThis) || facts.Does(call, standards.Holdings, standards.Supply, standards.SpotPrice)
	})
}

// ReportsBalance matches a call such as setBalance(holder, balanceOf(holder)).
func (t *Token) ReportsBalance(f *Flow, call *evm.Call) bool {
	if call.IsStatic() || call.ResultUsed || len(facts.Words(call)) < 2 || f.party(facts.Words(call)[0]) == Nobody {
		return false
	}
	return slices.ContainsFunc(facts.PlacesIn(facts.Words(call)[1]), func(place *evm.Place) bool {
		return t.Balances[place.Variable] && f.Holder(place) == f.party(facts.Words(call)[0])
	})
}

// Dictated returns the writes with which a transfer takes the sender's balance from another contract.
func (t *Token) Dictated() (moves []*evm.Write) {
	for _, f := range t.Flows {
		moves = append(moves, slices.DeleteFunc(t.moves(f, Sender), func(move *evm.Write) bool { return !t.isDictated(f, move) })...)
	}
	return moves
}

// isDictated reports whether a new balance is another contract's answer about its holder, less any amounts.
func (t *Token) isDictated(f *Flow, move *evm.Write) bool {
	value := move.Value.Bare()
	for value.Op == evm.Sub {
		value = value.Args[0].Bare()
	}
	if _, taken := move.Change(); taken != nil && taken.Bare().Op == evm.Sub && t.isAnswerAbout(f, taken.Bare().Args[1], Sender) {
		return true
	}
	return (value.Op == evm.Result || value.Op == evm.Choice && !f.HasAmount(value)) && t.isAnswerAbout(f, value, Sender)
}
