package facts

import (
	"slices"

	"solward/analyzers/evm"
)

// maxWays bounds the ways in which one condition is taken to fail. Real checks have a handful.
const maxWays = 32

// A Literal says that a value is not zero, or that it is.
type Literal struct {
	Value *evm.Term
	Holds bool
}

// LiteralOf returns what a condition that is no And and no Or says.
func LiteralOf(condition *evm.Term) Literal {
	value, holds := condition.Tested()
	// Newer compilers compare with zero and with true by subtracting.
	switch {
	case value.Op == evm.Sub && value.Args[0].Is(0):
		value = value.Args[1]
	case value.Op == evm.Sub && value.Args[0].Bits == 1 && value.Args[1].Is(1):
		flag := LiteralOf(value.Args[0])
		return Literal{flag.Value, flag.Holds != holds}
	}
	return Literal{value.Bare(), holds}
}

// Negated returns the opposite literal.
func (l Literal) Negated() Literal { return Literal{l.Value, !l.Holds} }

// IsEquality reports whether a literal says that two values are equal, which the optimizer tests by subtracting.
func (l Literal) IsEquality() bool {
	return l.Value.Op == evm.Equal && l.Holds || l.Value.Op == evm.Sub && !l.Holds
}

// Equates returns the other side of an equality, if one side matches. Else it is nil.
func (l Literal) Equates(matches func(*evm.Term) bool) *evm.Term {
	for i := 0; i < 2 && l.IsEquality(); i++ {
		if matches(l.Value.Args[i]) {
			return l.Value.Args[1-i]
		}
	}
	return nil
}

// An Ordering says that Low is at most High, or below it.
type Ordering struct {
	Low, High *evm.Term
	IsStrict  bool
}

// Ordering returns what a literal says about the order of two unsigned values, if anything.
func (l Literal) Ordering() (Ordering, bool) {
	switch {
	case l.Value.Op != evm.Less:
		return Ordering{}, false
	case l.Holds:
		return Ordering{l.Value.Args[0].Bare(), l.Value.Args[1].Bare(), true}, true
	}
	return Ordering{l.Value.Args[1].Bare(), l.Value.Args[0].Bare(), false}, true
}

// Unwrapped rewrites a test for an underflow, which compares x with x - y, as one that compares x with y.
func (o Ordering) Unwrapped() Ordering {
	switch {
	case o.High.Op == evm.Sub && IsSameValue(o.High.Args[0], o.Low):
		o.High = o.High.Args[1].Bare()
	case o.Low.Op == evm.Sub && !o.IsStrict && IsSameValue(o.Low.Args[0], o.High):
		o.Low = o.Low.Args[1].Bare()
	}
	return o
}

// WaysTo returns when a condition has an outcome, as alternatives, each a list of literals that hold together.
func WaysTo(passes bool, condition *evm.Term) [][]Literal {
	budget := 8 * maxWays
	var expand func(*evm.Term) [][]Literal
	expand = func(part *evm.Term) (ways [][]Literal) {
		if budget--; !part.IsLogical() || budget < 0 {
			passing := LiteralOf(part)
			return [][]Literal{{{passing.Value, passing.Holds == passes}}}
		}
		left, right := expand(part.Args[0]), expand(part.Args[1])
		if (part.Op == evm.Or) == passes {
			ways = slices.Concat(left, right)
		} else {
			for _, one := range left {
				for _, other := range right {
					if !slices.ContainsFunc(other, func(l Literal) bool { return slices.Contains(one, l.Negated()) }) {
						ways = append(ways, slices.Concat(one, other))
					}
				}
			}
		}
		return ways[:min(len(ways), maxWays)]
	}
	return expand(condition)
}
