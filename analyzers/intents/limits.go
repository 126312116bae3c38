package intents

import (
	"fmt"
	"slices"

	"solward/analyzers/evm"
	"solward/models/intent"
)

// classifyAmount tells a limit on the amount from the checks of balances, allowances and overflow.
func (t *token) classifyAmount(f *flow, l literal) test {
	if isInTokens(f, l.value, 0) {
		if l.holds {
			return test{kind: neutral}
		}
		return test{kind: routine}
	}
	order, ok := l.ordering()
	if !ok || f.hasAmount(order.low) == f.hasAmount(order.high) {
		return test{}
	}
	if order.high.Op == evm.Stored && f.holder(order.high.Place) == sender && len(t.setters(order.high.Place.Variable)) > 0 {
		// The amount has a minimum that someone picks for each account.
		return test{kind: listed, party: sender, variable: order.high.Place.Variable}
	}
	if f.hasAmount(order.low) {
		return t.classifyFrozen(f, order.high)
	}
	if !isInTokens(f, order.high, 0) || isTypeLimit(order.low) || slices.Contains(returned(t.Entry(evm.SelectorTotalSupply)), order.low) && len(t.settersOf(order.low)) == 0 {
		return test{kind: routine}
	}
	if slices.ContainsFunc(t.moves(f, sender), func(move *evm.Write) bool { return order.low.From(evm.FromCall) && move.Value.Contains(order.low) }) {
		// The sender's balance comes from another contract.
		return test{kind: routine}
	}
	if frozen := t.classifyFrozen(f, order.high, order.low); frozen.kind == listed {
		return frozen
	}
	found := test{kind: tooLarge, limit: order.low}
	if low := order.low; low.Op == evm.Stored && f.holder(low.Place) == sender && t.isSecondBalance(f, low.Place.Variable) {
		return test{kind: listed, party: sender, variable: low.Place.Variable}
	}
	isShare := order.low.Op == evm.Div && !t.scales.readBy(order.low.Args[1])
	if !isShare && !t.isSetting(order.low) && !isOutsideSetting(order.low) && !isQuote(order.low) {
		return test{kind: routine}
	}
	for _, place := range placesIn(order.high) {
		if t.balances[place.Variable] && f.holder(place) == recipient {
			found.party = recipient
		}
	}
	return found
}

// isSecondBalance reports whether transfers keep a copy of the balances, which balanceOf does not show and someone can change.
func (t *token) isSecondBalance(f *flow, variable *evm.Variable) bool {
	return !t.balances[variable] && len(t.setters(variable)) > 0 && slices.ContainsFunc(variable.Writes, func(write *evm.Write) bool {
		return write.Entry == f.Entry && f.holder(write.Place) == recipient && trendOf(write) == raised
	})
}

// classifyWorth finds a limit on what the amount is worth at an exchange.
func (t *token) classifyWorth(f *flow, l literal) test {
	order, isOrder := l.ordering()
	if isOrder && isQuote(order.high) && t.isSetting(order.low) && !isTypeLimit(order.low) && order.low.Bits > 8 &&
		slices.ContainsFunc(callsBehind(order.high), func(call *evm.Call) bool { return f.hasAmount(call.Data) }) {
		return test{kind: tooLarge, limit: order.low}
	}
	return test{}
}

func isQuote(value *evm.Term) bool {
	return value.Op == evm.Result && (value.Call.Selector == selectorGetAmountsOut || value.Call.Selector == selectorGetAmountsIn)
}

// classifyFrozen finds a part of the sender's balance that someone can lock.
func (t *token) classifyFrozen(f *flow, values ...*evm.Term) test {
	places := placesIn(values...)
	if !slices.ContainsFunc(places, func(place *evm.Place) bool { return t.balances[place.Variable] && f.holder(place) == sender }) {
		return test{}
	}
	for _, place := range places {
		if f.holder(place) == sender && !t.countsAmounts(place.Variable) && len(t.setters(place.Variable)) > 0 {
			return test{kind: listed, party: sender, variable: place.Variable}
		}
	}
	return test{}
}

// isInTokens reports whether a value is the amount, give or take a fee or a balance, and not the amount in some inner unit.
func isInTokens(f *flow, value *evm.Term, depth int) bool {
	const deepest = 6
	if value = value.Bare(); depth == deepest || !f.hasAmount(value) {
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
func (t *token) isSetting(value *evm.Term) bool {
	if value.From(evm.FromCall | evm.FromBalance | evm.FromInput | evm.FromUnknown) {
		return false
	}
	return !slices.ContainsFunc(placesIn(value), func(place *evm.Place) bool {
		if t.balances[place.Variable] || t.allowances[place.Variable] {
			return true
		}
		isCounted := slices.ContainsFunc(place.Writes, func(write *evm.Write) bool {
			f := t.flowOf(write.Entry)
			return f != nil && f.hasAmount(write.Value)
		})
		return isCounted || len(place.Keys) > 0 && place.KeyedBy(evm.FromCaller|evm.FromInput|evm.FromStorage) && len(t.setters(place.Variable)) == 0
	})
}

// settersOf returns the setters of all that flows into a value, apart from the supply.
func (t *token) settersOf(value *evm.Term) (writes []*evm.Write) {
	for _, place := range placesIn(value) {
		if !t.supply[place.Variable] && !t.scales[place.Variable] {
			writes = append(writes, t.setters(place.Variable)...)
		}
	}
	return writes
}

// limits finds caps on the size and the pace of transfers. One that holds back only sales is an intent of its own.
func (t *token) limits(refusals []refusal) (found []Evidence) {
	for _, r := range refusals {
		evidence, subject := Evidence{Intent: intent.MaxTx, Strength: firm, Effect: r.check}, "transfer"
		if r.singlesOutSales(refusals) {
			evidence.Intent, subject = intent.MaxSell, "sale"
		}
		switch {
		case r.cause.kind == tooSoon:
			evidence.Strength = likely
			evidence.Message = fmt.Sprintf("An account must wait before its next %s, by the time kept in `%s`", subject, r.cause.variable.Name())
		case r.cause.kind == tooOften && evidence.Intent == intent.MaxSell:
			evidence.Strength = strong
			evidence.Message = fmt.Sprintf("Only so many sales pass in a block or a period, by the count in `%s`", r.cause.variable.Name())
		case r.cause.kind == tooLarge && r.cause.limit.From(evm.FromCall):
			evidence.Strength, evidence.Message = likely, fmt.Sprintf("The cap on each %s comes from another contract", subject)
		case r.cause.kind == tooLarge && t.balances.readBy(r.cause.limit) && len(t.settersOf(r.cause.limit)) == 0 && !t.isScaled(r.cause.limit):
			evidence.Strength, evidence.Message = doubtful, fmt.Sprintf("Each %s is capped at a share of a balance", subject)
		case r.cause.kind == tooLarge && r.cause.party == recipient:
			evidence.Strength = strong
			t.describeCap(&evidence, r.cause.limit, "what one account may hold")
		case r.cause.kind == tooLarge:
			t.describeCap(&evidence, r.cause.limit, "each "+subject)
		default:
			continue
		}
		found = append(found, evidence)
		if limit := t.limitOnSales(r); limit != nil {
			sales := Evidence{Intent: intent.MaxSell, Strength: firm, Effect: r.check}
			t.describeCap(&sales, limit, "each sale")
			found = append(found, sales)
		}
	}
	return found
}

// limitOnSales returns the side of a choice of limits that applies to sales, or nil.
func (t *token) limitOnSales(r refusal) *evm.Term {
	limit := r.cause.limit
	if limit == nil || limit.Op != evm.Choice || limit.Detail.IsLogical() {
		return nil
	}
	for side := range limit.Args {
		reason := literalOf(limit.Detail)
		reason.holds = reason.holds == (side == 0)
		switch found := t.classify(r.flow, reason); {
		case found.kind != market && found.kind != listed:
		case found.party == recipient:
			return limit.Args[side]
		case found.kind == market:
			return limit.Args[1-side]
		}
	}
	return nil
}

func (t *token) describeCap(evidence *Evidence, limit *evm.Term, subject string) {
	setters := t.settersOf(limit)
	if len(setters) == 0 {
		evidence.Strength = strong
		evidence.Message = fmt.Sprintf("There is a cap on %s, which no account can change", subject)
		return
	}
	setter := setters[0]
	evidence.Setter = &setter.Event
	hasFloor := slices.ContainsFunc(orderingsAround(&setter.Event), func(order ordering) bool {
		return !order.low.From(evm.FromInput) && !isTypeLimit(order.low) && sharesInput(order.high, setter.Value)
	})
	switch {
	case !setter.Value.From(evm.FromInput):
		evidence.Message = power(evidence.Setter, "switch the cap on %s, `%s`, to a preset value", subject, setter.Name())
	case hasFloor:
		evidence.Message = power(evidence.Setter, "change the cap on %s, `%s`, above a floor", subject, setter.Name())
	default:
		evidence.Message = power(evidence.Setter, "lower the cap on %s, `%s`, to nothing", subject, setter.Name())
	}
}

// sharesInput reports whether one argument of the call flows into both values.
func sharesInput(first, second *evm.Term) bool {
	for part := range second.Parts(evm.FromInput) {
		if part.Op == evm.Input && first.Contains(part) {
			return true
		}
	}
	return false
}
