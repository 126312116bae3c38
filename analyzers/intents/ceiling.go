package intents

import (
	"math"

	"solward/analyzers/evm"
)

// ceilingOf returns the most that a rate can be. Bounded is true if a check limits it, even one whose number is not known.
func ceilingOf(value *evm.Term, checked []ordering, depth int) (ceiling float64, bounded bool) {
	const deepest = 8
	ceiling = math.Inf(1)
	if value.Bits <= 16 {
		ceiling = math.Exp2(float64(value.Bits)) - 1
	}
	if number, ok := fixedValue(value); ok {
		return number, true
	}
	value = value.Bare()
	isKnown := false
	for _, order := range checked {
		if !isSummand(value, order.low, 0) || order.high.From(evm.FromInput) || order.high.Contains(value) || isTypeLimit(order.high) {
			continue
		}
		bounded = true
		if number, ok := fixedValue(order.high); ok {
			ceiling, isKnown = min(ceiling, number), true
		}
	}
	if bounded && !isKnown {
		return math.Inf(1), true
	}
	if bounded || depth == deepest {
		return ceiling, bounded
	}
	switch value.Op {
	case evm.Stored:
		// A sibling in a sum of rates is judged by its own setter.
		return ceiling, depth > 0
	case evm.Add, evm.Mul, evm.Choice:
		left, leftBounded := ceilingOf(value.Args[0], checked, depth+1)
		right, rightBounded := ceilingOf(value.Args[1], checked, depth+1)
		combined := map[evm.Op]float64{evm.Add: left + right, evm.Mul: left * right, evm.Choice: max(left, right)}[value.Op]
		return min(ceiling, combined), leftBounded && rightBounded || isMinimum(value)
	}
	return ceiling, false
}

// isMinimum matches a choice between the two sides of a comparison, as in "x > limit ? limit : x".
func isMinimum(value *evm.Term) bool {
	if value.Op != evm.Choice {
		return false
	}
	order, ok := literalOf(value.Detail).ordering()
	return ok && order.low == value.Args[0].Bare() && order.high == value.Args[1].Bare()
}

// isSummand reports whether a value is the total, or one of the terms that add up to it.
func isSummand(value, total *evm.Term, depth int) bool {
	const deepest = 12
	if total = total.Bare(); total == value {
		return true
	}
	isSum := total.Op == evm.Add || total.Op == evm.Mul && total.Args[1].Op == evm.Const
	return isSum && depth < deepest && (isSummand(value, total.Args[0], depth+1) || isSummand(value, total.Args[1], depth+1))
}

// fractionOf returns the constant that a value multiplies a whole by.
func fractionOf(value *evm.Term, isWhole func(*evm.Term) bool) (float64, bool) {
	value = value.Bare()
	if value.Op != evm.Div && value.Op != evm.Mul {
		return 1, isWhole(value)
	}
	number, isFixed := fixedValue(value.Args[1])
	fraction, found := fractionOf(value.Args[0], isWhole)
	if value.Op == evm.Div {
		number = 1 / number
	}
	return fraction * number, isFixed && found
}
