package facts

import (
	"slices"

	"solward/analyzers/evm"
)

// IsPayable reports whether a call of an entry point can succeed with Ether.
func IsPayable(entry *evm.Entry) bool {
	if entry.Function != nil && entry.Function.Mutability != "payable" || entry.Function == nil && entry.Kind == evm.External && entry.Contract.RefusesEther() {
		return false
	}
	none := entry.Contract.Not(entry.Contract.Atom(evm.CallValue))
	return slices.ContainsFunc(entry.Exits, func(exit *evm.Exit) bool { return !exit.Conditions.Holds(none) })
}

// PriceIn returns the amount that a test needs msg.value to equal or reach, or nil.
func PriceIn(test *evm.Term) *evm.Term {
	isSent := func(value *evm.Term) bool { return value.Bare().Op == evm.CallValue }
	l := LiteralOf(test)
	price := l.Equates(isSent)
	if order, isOrder := l.Ordering(); isOrder && isSent(order.Unwrapped().High) {
		price = order.Unwrapped().Low
	}
	if price == nil || price.Is(0) || price.From(evm.FromCallValue) {
		return nil
	}
	return price
}
