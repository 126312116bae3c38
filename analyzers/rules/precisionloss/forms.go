package precisionloss

import (
	"slices"

	"solward/analyzers/evm"
	"solward/analyzers/facts"
	"solward/solc"
)

// isSpelled reports whether the source asks for a division, which is not so where the compiler finds an element or a field.
func isSpelled(division *evm.Operation) bool {
	node := division.Syntax()
	return node != nil && (node.Operator == "/" || node.Operator == "/=" || node.Kind == "InlineAssembly" && isArithmetic(node.Enclosing("FunctionDefinition")))
}

// isScaled reports whether a dividend was multiplied first, so that the quotient has digits to spare.
func isScaled(dividend *evm.Term) bool {
	switch dividend = facts.Plain(dividend); dividend.Op {
	case evm.Mul, evm.Shl, evm.Const:
		return true
	case evm.Add, evm.Sub, evm.Choice, evm.Carried:
		return hasProduct(dividend, 0)
	}
	return facts.IsQuotient(dividend) && isScaled(dividend.Args[0])
}

func hasProduct(sum *evm.Term, depth int) bool {
	const deepest = 4
	sum = facts.Plain(sum)
	isSum := sum.Op == evm.Add || sum.Op == evm.Sub || sum.Op == evm.Choice || sum.Op == evm.Carried
	return sum.Op == evm.Mul || isSum && depth < deepest && slices.ContainsFunc(facts.Inflows(sum), func(part *evm.Term) bool { return hasProduct(part, depth+1) })
}

// exponentOf returns n for 10 ** n, which newer compilers work out in one of several ways. Else it is nil.
func exponentOf(value *evm.Term) *evm.Term {
	for _, way := range facts.Alternatives(value) {
		if way.Op == evm.Exp {
			return way.Args[1].Bare()
		}
	}
	return nil
}

// convertsDecimals matches a power whose exponent is a difference.
func convertsDecimals(divisor *evm.Term) bool {
	exponent := exponentOf(divisor)
	return exponent != nil && exponent.Op == evm.Sub
}

// isCoarse matches a ratio that is kept in percent or basis points.
func isCoarse(dividend, divisor *evm.Term) bool {
	return dividend.Op == evm.Mul && divisor.Op != evm.Const && divisor.Op != evm.Immutable && (dividend.Args[1].Is(100) || dividend.Args[1].Is(1000) || dividend.Args[1].Is(10_000)) && !isScaled(dividend.Args[0]) && facts.Plain(divisor).Op != evm.Sub
}

// isScaledLate matches a * b / c * UNIT / d, where the unit comes in only after the first quotient has lost its digits.
func isScaledLate(dividend, divisor, multiplier *evm.Term) bool {
	return multiplier.Op == evm.Const && divisor.Op != evm.Const && dividend.Op == evm.Mul && dividend.Args[1].Op != evm.Const && !isScaled(dividend.Args[0]) && !isScaled(dividend.Args[1])
}

// magnifies reports whether a multiplier is known to be large: a scale, or a number of seconds.
func magnifies(multiplier *evm.Term) bool {
	multiplier = multiplier.Bare()
	return multiplier.Op == evm.Const && multiplier.Bits >= scaleBits || multiplier.Op == evm.Sub && multiplier.From(evm.FromClock) ||
		exponentOf(multiplier) != nil && !convertsDecimals(multiplier)
}

// outsideArithmetic returns the depth of the innermost level of a trail that is not in a helper such as mulDiv.
func outsideArithmetic(event *evm.Event) int {
	trail := event.Trail()
	depth := len(trail) - 1
	for depth > 0 && isArithmetic(trail[depth].Owner()) {
		depth--
	}
	return depth
}

// isArithmetic reports whether a function is a library's pure function of a few numbers, or a pure function of one statement.
func isArithmetic(function *solc.Node) bool {
	const mostOperands = 4
	if function == nil || function.Mutability != "pure" || len(function.Child("parameters").All("parameters")) > mostOperands {
		return false
	}
	return function.Parent.Variant != "contract" || len(function.Child("body").All("statements")) == 1
}

func isAmount(value *evm.Term) bool {
	return value.Op == evm.Input || value.Op == evm.CallValue || facts.IsOwnBalance(value)
}

func hasFactor(product, divisor *evm.Term) bool {
	return slices.ContainsFunc(facts.Factors(product), func(factor facts.Factor) bool { return facts.IsSameValue(factor.Term, divisor) }) || facts.IsSameValue(product, divisor)
}

// isCount matches a time or a narrow number that is divided into steps, and a division by a small constant or a power of two.
func isCount(dividend, divisor *evm.Term) bool {
	const narrowBits, smallBits, day = 64, 4, 86400
	steps, isFixed := divisor.Small()
	isStep := isFixed && (divisor.Bits <= smallBits || steps&(steps-1) == 0 || steps%3600 == 0 && steps <= 7*day)
	return !isScaled(dividend) && (dividend.From(evm.FromClock|evm.FromHash) || divisor.From(evm.FromClock) && dividend.Op == evm.Sub || dividend.Bits <= narrowBits || isStep)
}
