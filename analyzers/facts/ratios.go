package facts

import (
	"slices"

	"github.com/ethereum/go-ethereum/core/vm"

	"solward/analyzers/evm"
)

// Plain is like Bare. It also reads a mulDiv of full precision as the quotient that it stands for, and an answer that
// is taken for zero when its call fails as that answer.
func Plain(value *evm.Term) *evm.Term {
	for {
		if value = value.Bare(); value.Op != evm.Choice && value.Op != evm.Mul {
			return value
		}
		switch x, y := value.Args[0], value.Args[1]; {
		case value.Op == evm.Mul && x.Bits == 1 && y.Op == evm.Result, value.Op == evm.Choice && isWideQuotient(x):
			value = y
		case value.Op == evm.Mul && y.Bits == 1 && x.Op == evm.Result, value.Op == evm.Choice && isWideQuotient(y):
			value = x
		case value.Op == evm.Choice && y.Is(0) && LiteralOf(value.Detail).Value.Op == evm.ResultSize:
			value = x
		default:
			return value
		}
	}
}

// isWideQuotient matches the division of a 512-bit product, which multiplies by the divisor's inverse modulo 2^256.
// That comes from steps of Newton's method, x * (2 - d * x), or is a constant.
func isWideQuotient(value *evm.Term) bool {
	const inverseBits = 230
	isCorrection := func(factor *evm.Term) bool { return factor.Op == evm.Sub && factor.Args[0].Is(2) }
	return value.Op == evm.Mul && slices.ContainsFunc(value.Args, func(inverse *evm.Term) bool {
		return inverse.Op == evm.Const && inverse.Bits > inverseBits || inverse.Op == evm.Mul && slices.ContainsFunc(inverse.Args, isCorrection)
	})
}

// IsQuotient reports whether a term is a division, signed or not.
func IsQuotient(value *evm.Term) bool { return value.Op == evm.Div || value.Op == evm.Op(vm.SDIV) }

// A Factor is a value that a product is multiplied or divided by.
type Factor struct {
	*evm.Term
	// Division is the innermost quotient that makes it a divisor, or nil for a multiplier.
	Division *evm.Term
}

// Factors takes a value apart along products, quotients and choices. Of a sum or a difference it lists the whole, and
// then the factors of its operands.
func Factors(value *evm.Term) (factors []Factor) {
	type visit struct {
		term      *evm.Term
		isDivisor bool
	}
	seen := map[visit]bool{}
	var walk func(value, division *evm.Term)
	walk = func(value, division *evm.Term) {
		value = Plain(value)
		if seen[visit{value, division != nil}] {
			return
		}
		seen[visit{value, division != nil}] = true
		switch {
		case IsQuotient(value) && division == nil:
			walk(value.Args[0], nil)
			walk(value.Args[1], value)
		case IsQuotient(value):
			walk(value.Args[0], division)
			walk(value.Args[1], nil)
		case value.Op == evm.Add, value.Op == evm.Sub:
			factors = append(factors, Factor{value, division})
			fallthrough
		case value.Op == evm.Mul, value.Op == evm.Choice, value.Op == evm.Carried:
			for _, operand := range Inflows(value) {
				walk(operand, division)
			}
		default:
			factors = append(factors, Factor{value, division})
		}
	}
	walk(value, nil)
	return factors
}

// DivisionOf returns the event of an entry point that works out a quotient, or nil.
func DivisionOf(entry *evm.Entry, quotient *evm.Term) *evm.Operation {
	return first(entry.Operations, func(operation *evm.Operation) bool { return operation.Result == quotient })
}

// Alternatives returns, once each, the values among which some choices pick.
func Alternatives(value *evm.Term) (leaves []*evm.Term) {
	seen := map[*evm.Term]bool{}
	for work := []*evm.Term{value}; len(work) > 0; work = work[1:] {
		switch next := Plain(work[0]); {
		case seen[next]:
		case next.Op == evm.Choice:
			seen[next], work = true, append(work, next.Args...)
		default:
			seen[next], leaves = true, append(leaves, next)
		}
	}
	return leaves
}
