package facts

import (
	"github.com/ethereum/go-ethereum/core/vm"

	"solward/analyzers/evm"
)

// IsOverflowCheck reports whether a comparison only makes sure that a value fits its type, whoever wrote the check.
func IsOverflowCheck(test *evm.Term) bool {
	value, _ := test.Tested()
	if value.Op == evm.Less || value.Op == evm.Equal && !value.From(evm.FromCaller) && value.Args[0].Bits > 64 && value.Args[0].Op != evm.Stored {
		if IsTypeLimit(value.Args[0]) || IsTypeLimit(value.Args[1]) {
			return true
		}
	}
	return len(CheckedOperands(test)) > 0
}

// CheckedOperands returns the operands of the sum or product that a comparison keeps from wrapping.
func CheckedOperands(condition *evm.Term) []*evm.Term {
	test, _ := condition.Tested()
	if test.Op != evm.Less && test.Op != evm.Equal {
		return nil
	}
	for i, side := range test.Args {
		side, other := side.Bare(), test.Args[1-i].Bare()
		switch {
		case side.Op == evm.Add && i == 0 && test.Op == evm.Less && IsSummand(other, side):
			return side.Args
		case side.Op == evm.Add && (side.Args[0].Bare() == other || side.Args[1].Bare() == other):
			return side.Args
		case (side.Op == evm.Sub || side.Op == evm.Div) && IsTypeLimit(side.Args[0]):
			return []*evm.Term{side.Args[1], other}
		case side.Op == evm.Op(vm.NOT):
			return []*evm.Term{side.Args[0], other}
		case side.Op == evm.Div && side.Args[0].Op == evm.Mul && test.Op == evm.Equal:
			return side.Args[0].Args
		}
	}
	return nil
}

// isUnderflowCheck reports whether a comparison makes sure that a stored amount covers what is taken from it.
func isUnderflowCheck(test *evm.Term) bool {
	order, isOrder := LiteralOf(test).Ordering()
	return isOrder && !order.IsStrict && test.From(evm.FromStorage|evm.FromCallValue|evm.FromCall|evm.FromBalance) && !IsOverflowCheck(test)
}

// IsTypeLimit recognises the bounds of overflow checks and narrowing conversions, which are next to a large power of two.
func IsTypeLimit(limit *evm.Term) bool {
	if limit.Op != evm.Const || limit.Bits < 64 {
		return false
	}
	value := &limit.Value
	above, below := value.Clone().AddUint64(value, 1), value.Clone().SubUint64(value, 1)
	return above.And(above, value).IsZero() || below.And(below, value).IsZero()
}
