package token

import (
	"slices"

	"solward/analyzers/evm"
	"solward/analyzers/facts"
	"solward/analyzers/standards"
)

// classifyAmount tells a limit on the amount from the checks of balances, allowances and overflow.
func (t *Token) classifyAmount(f *Flow, l facts.Literal) Test {
	if isInTokens(f, l.Value, 0) {
		if l.Holds {
			return Test{Kind: Neutral}
		}
		return Test{Kind: Routine}
	}
	order, ok := l.Ordering()
	if !ok || f.HasAmount(order.Low) == f.HasAmount(order.High) {
		return Test{}
	}
	if order.High.Op == evm.Stored && f.Holder(order.High.Place) == Sender && len(t.Setters(order.High.Place.Variable)) > 0 {
		// The amount has a minimum that someone picks for each account.
		return Test{Kind: Listed, Party: Sender, Variable: order.High.Place.Variable}
	}
	if f.HasAmount(order.Low) {
		return t.classifyFrozen(f, order.High)
	}
	if !isInTokens(f, order.High, 0) || facts.IsTypeLimit(order.Low) || slices.Contains(facts.Returned(t.Entry(standards.TotalSupplySelector)), order.Low) && len(t.SettersOf(order.Low)) == 0 {
		return Test{Kind: Routine}
	}
	if slices.ContainsFunc(t.moves(f, Sender), func(move *evm.Write) bool { return order.Low.From(evm.FromCall) && move.Value.Contains(order.Low) }) {
		// The sender's balance comes from another contract.
		return Test{Kind: Routine}
	}
	if frozen := t.classifyFrozen(f, order.High, order.Low); frozen.Kind == Listed {
		return frozen
	}
	found := Test{Kind: TooLarge, Limit: order.Low}
	if low := order.Low; low.Op == evm.Stored && f.Holder(low.Place) == Sender && t.isSecondBalance(f, low.Place.Variable) {
		return Test{Kind: Listed, Party: Sender, Variable: low.Place.Variable}
	}
	isShare := order.Low.Op == evm.Div && !t.scales.ReadBy(order.Low.Args[1])
	if !isShare && !t.isSetting(order.Low) && !isOutsideSetting(order.Low) && !isQuote(order.Low) {
		return Test{Kind: Routine}
	}
	for _, place := range facts.PlacesIn(order.High) {
		if t.Balances[place.Variable] && f.Holder(place) == Recipient {
			found.Party = Recipient
		}
	}
	return found
}

// isSecondBalance reports whether transfers keep a copy of the balances, which balanceOf does not show and someone can change.
func (t *Token) isSecondBalance(f *Flow, variable *evm.Variable) bool {
	return !t.Balances[variable] && len(t.Setters(variable)) > 0 && slices.ContainsFunc(variable.Writes, func(write *evm.Write) bool {
		return write.Entry == f.Entry && f.Holder(write.Place) == Recipient && facts.TrendOf(write) == facts.Raised
	})
}

// classifyWorth finds a limit on what the amount is worth at an exchange.
func (t *Token) classifyWorth(f *Flow, l facts.Literal) Test {
	order, isOrder := l.Ordering()
	if isOrder && isQuote(order.High) && t.isSetting(order.Low) && !facts.IsTypeLimit(order.Low) && order.Low.Bits > 8 &&
		slices.ContainsFunc(facts.CallsBehind(order.High), func(call *evm.Call) bool { return f.HasAmount(call.Data) }) {
		return Test{Kind: TooLarge, Limit: order.Low}
	}
	return Test{}
}

func isQuote(value *evm.Term) bool {
	return value.Op == evm.Result && facts.Does(value.Call, standards.SpotPrice) && facts.Argument(value.Call, standards.Amount) != nil
}

// classifyFrozen finds a part of the sender's balance that someone can lock.
func (t *Token) classifyFrozen(f *Flow, values ...*evm.Term) Test {
	places := facts.PlacesIn(values...)
	if !slices.ContainsFunc(places, func(place *evm.Place) bool { return t.Balances[place.Variable] && f.Holder(place) == Sender }) {
		return Test{}
	}
	for _, place := range places {
		if f.Holder(place) == Sender && !t.countsAmounts(place.Variable) && len(t.Setters(place.Variable)) > 0 {
			return Test{Kind: Listed, Party: Sender, Variable: place.Variable}
		}
	}
	return Test{}
}

// isInTokens reports whether a value is the amount, give or take a fee or a balance, and not the amount in some inner unit.
func isInTokens(f *Flow, value *evm.Term, depth int) bool {
	const deepest = 6
	if value = value.Bare(); depth == deepest || !f.HasAmount(value) {
		return false
	}
	switch value.Op {
	case evm.Input:
		return true
	case evm.Sub:
		return isInTokens(f, value.Args[0], depth+1)
	case evm.Add, evm.Choice:
		return isInTokens(f, value.Args[0], depth+1) || isInTokens(f, value.Args[1], depth+1)
	}
	return false
}

// isSetting reports whether a value is made of constants and settings, and not of what transfers keep count of.
func (t *Token) isSetting(value *evm.Term) bool {
	if value.From(evm.FromCall | evm.FromBalance | evm.FromInput | evm.FromUnknown) {
		return false
	}
	return !slices.ContainsFunc(facts.PlacesIn(value), func(place *evm.Place) bool {
		if t.Balances[place.Variable] || t.allowances[place.Variable] {
			return true
		}
		isCounted := slices.ContainsFunc(place.Writes, func(write *evm.Write) bool {
			f := t.FlowOf(write.Entry)
			return f != nil && f.HasAmount(write.Value)
		})
		return isCounted || len(place.Keys) > 0 && place.KeyedBy(evm.FromCaller|evm.FromInput|evm.FromStorage) && len(t.Setters(place.Variable)) == 0
	})
}

// SettersOf returns the setters of all that flows into a value, apart from the supply.
func (t *Token) SettersOf(value *evm.Term) (writes []*evm.Write) {
	for _, place := range facts.PlacesIn(value) {
		if !t.Supply[place.Variable] && !t.scales[place.Variable] {
			writes = append(writes, t.Setters(place.Variable)...)
		}
	}
	return writes
}

// SharesInput reports whether one argument of the call flows into both values.
func SharesInput(first, second *evm.Term) bool {
	for part := range second.Parts(evm.FromInput) {
		if part.Op == evm.Input && first.Contains(part) {
			return true
		}
	}
	return false
}
