package intents

import (
	"slices"

	"solward/analyzers/evm"
)

// maxWays bounds the ways in which one condition is taken to fail. Real checks have a handful.
const maxWays = 32

// A literal says that a value is not zero, or that it is.
type literal struct {
	value *evm.Term
	holds bool
}

func literalOf(condition *evm.Term) literal {
	value, holds := condition.Tested()
	// Newer compilers compare with zero and with true by subtracting.
	switch {
	case value.Op == evm.Sub && value.Args[0].Is(0):
		value = value.Args[1]
	case value.Op == evm.Sub && value.Args[0].Bits == 1 && value.Args[1].Is(1):
		flag := literalOf(value.Args[0])
		return literal{flag.value, flag.holds != holds}
	}
	return literal{value.Bare(), holds}
}

func (l literal) negated() literal { return literal{l.value, !l.holds} }

// isEquality reports whether a literal says that two values are equal, which the optimizer tests by subtracting.
func (l literal) isEquality() bool {
	return l.value.Op == evm.Equal && l.holds || l.value.Op == evm.Sub && !l.holds
}

// An ordering says that low is at most high.
type ordering struct{ low, high *evm.Term }

// ordering returns what a literal says about the order of two values, if anything.
func (l literal) ordering() (ordering, bool) {
	switch {
	case l.value.Op != evm.Less:
		return ordering{}, false
	case l.holds:
		return ordering{l.value.Args[0].Bare(), l.value.Args[1].Bare()}, true
	}
	return ordering{l.value.Args[1].Bare(), l.value.Args[0].Bare()}, true
}

// upperBound is like ordering, and also reads an equality with a constant.
func (l literal) upperBound() (ordering, bool) {
	switch {
	case l.value.Op == evm.Equal && l.holds && l.value.Args[1].Op == evm.Const:
		return ordering{l.value.Args[0].Bare(), l.value.Args[1]}, true
	case !l.holds && (l.value.Op == evm.Input || l.value.Op == evm.Add):
		return ordering{l.value, &evm.Term{Op: evm.Const}}, true
	}
	return l.ordering()
}

// guardsOverflow reports whether a literal says that a sum is below one of its terms.
func (l literal) guardsOverflow() bool {
	order, isOrder := l.ordering()
	return isOrder && l.holds && order.low.Op == evm.Add && isSummand(order.high, order.low, 0)
}

// unwrapped rewrites the test for an underflow, "x < x - y", as "x < y".
func (o ordering) unwrapped() ordering {
	if o.high.Op == evm.Sub && o.high.Args[0].Bare() == o.low {
		o.high = o.high.Args[1].Bare()
	}
	return o
}

// waysTo returns when a condition has an outcome, as alternatives, each a list of literals that hold together.
func waysTo(passes bool, condition *evm.Term) [][]literal {
	budget := 8 * maxWays
	var expand func(*evm.Term) [][]literal
	expand = func(part *evm.Term) (ways [][]literal) {
		if budget--; !part.IsLogical() || budget < 0 {
			passing := literalOf(part)
			return [][]literal{{{passing.value, passing.holds == passes}}}
		}
		left, right := expand(part.Args[0]), expand(part.Args[1])
		if (part.Op == evm.Or) == passes {
			ways = slices.Concat(left, right)
		} else {
			for _, first := range left {
				for _, second := range right {
					if !slices.ContainsFunc(second, func(l literal) bool { return slices.Contains(first, l.negated()) }) {
						ways = append(ways, slices.Concat(first, second))
					}
				}
			}
		}
		return ways[:min(len(ways), maxWays)]
	}
	return expand(condition)
}

// orderingsAround returns the orderings that a successful call has checked, before or after an event.
func orderingsAround(event *evm.Event) (all []ordering) {
	var conditions []*evm.Term
	for condition := range event.Conditions.All() {
		conditions = append(conditions, condition.Term)
	}
	for _, branch := range event.Entry.Branches {
		if branch.Check && !branch.Generated && event.Precedes(&branch.Event) {
			conditions = append(conditions, branch.Condition)
		}
	}
	for _, condition := range conditions {
		// A condition fails in one way for each of its operands. Where a way is one literal, its opposite is certain.
		for _, way := range waysTo(false, condition) {
			if found, ok := way[0].negated().upperBound(); ok && len(way) == 1 {
				all = append(all, found)
			}
		}
	}
	return all
}

func isChoice(condition *evm.Condition) bool {
	return condition.Branch != nil && condition.Branch.Required == nil && !condition.Branch.Generated
}

// enclosingTests returns what the if statements around an event are certain of, innermost first.
func enclosingTests(event *evm.Event) (literals []literal) {
	for condition := range event.Conditions.All() {
		if isChoice(condition) && !condition.Term.IsLogical() {
			literals = append(literals, literalOf(condition.Term))
		}
	}
	return literals
}

// sharedBranches returns the if statements that all of the writes depend on.
func sharedBranches(writes []*evm.Write) (shared []*evm.Condition) {
	if len(writes) == 0 {
		return nil
	}
	for condition := range writes[0].Conditions.All() {
		if isChoice(condition) && !slices.ContainsFunc(writes, func(write *evm.Write) bool { return !write.Conditions.Holds(condition.Term) }) {
			shared = append(shared, condition)
		}
	}
	return shared
}
