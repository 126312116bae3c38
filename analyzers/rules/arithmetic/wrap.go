package arithmetic

import (
	"slices"

	"github.com/ethereum/go-ethereum/core/vm"
	"github.com/holiman/uint256"

	"solward/analyzers/evm"
	"solward/analyzers/facts"
)

// canWrap reports whether no check, bound or conserved total keeps an operation within its type.
func (d detector) canWrap(operation *evm.Operation) bool {
	if isCheckedAfterwards(operation) {
		return false
	}
	bounds := d.BoundsAt(&operation.Event).Realistic()
	if operation.Op != evm.Cast {
		bounds.AssumePayments(operation.Entry)
	}
	bounds = bounds.Without(operation.Result)
	left, right := operation.Left, operation.Right
	valueBits := operation.Bits
	if operation.Signed {
		valueBits--
	}
	// A narrow type or a long product can overflow even on realistic amounts, but then the caller does not steer it there.
	isFree := func(operand *evm.Term) bool {
		if operation.Bits < 256 {
			return operand.From(evm.FromInput|evm.FromCallValue) && isCappedByConstant(bounds, operand)
		}
		for part := range operand.Parts(evm.FromInput) {
			if part.Op == evm.Input && bounds.Max(part).BitLen() > 128 {
				return true
			}
		}
		return false
	}
	exceeds := func(result *uint256.Int, overflow bool) bool {
		return (overflow || result.BitLen() > valueBits) && (isFree(left) || isFree(right))
	}
	switch operation.Op {
	case evm.Add:
		return exceeds(new(uint256.Int).AddOverflow(bounds.Max(left), bounds.Max(right))) && !isPartOfCheckedTotal(operation)
	case evm.Mul:
		return exceeds(new(uint256.Int).MulOverflow(bounds.Max(left), bounds.Max(right)))
	case evm.Sub:
		return !operation.Signed && !bounds.AtMost(right, left) && !isTotalOfBalances(operation, bounds)
	case evm.Cast:
		return exceeds(bounds.Max(left), false)
	}
	return bounds.Max(left).BitLen()*int(min(bounds.Max(right).Uint64(), 256)) > valueBits && right.From(evm.FromInput) && len(bounds.Above(right)) == 0
}

// isCappedByConstant reports whether all that limits a value are constants, which its maximum already reflects.
func isCappedByConstant(bounds *facts.Bounds, value *evm.Term) bool {
	return !slices.ContainsFunc(bounds.Above(value), func(limit *evm.Term) bool { return limit.Op != evm.Const })
}

// isCheckedAfterwards reports whether some branch tests for the wrap itself, as safe-math libraries do.
func isCheckedAfterwards(operation *evm.Operation) bool {
	result := operation.Result.Bare()
	isOperand := func(t *evm.Term) bool {
		return t.Bare() == operation.Left.Bare() || operation.Right != nil && t.Bare() == operation.Right.Bare()
	}
	for _, branch := range operation.Entry.Branches {
		for literal := range branch.Condition.Literals() {
			test, _ := literal.Tested()
			if len(test.Args) != 2 {
				continue
			}
			for i, side := range test.Args {
				if !isOperand(test.Args[1-i]) {
					continue
				}
				bare := side.Bare()
				undoes := bare.Op == evm.Div || bare.Op == evm.Op(vm.SDIV) || bare.Op == evm.Sub
				switch {
				case operation.Op == evm.Cast:
					if side == operation.Result && !branch.Generated {
						return true
					}
				case bare == result && operation.Op != evm.Mul, undoes && bare.Args[0].Bare() == result:
					return true
				case undoes && operation.Op != evm.Sub && bare.Args[0].Op == evm.Const && isOperand(bare.Args[1]):
					return true
				}
			}
		}
	}
	return false
}

// isPartOfCheckedTotal reports whether the amount that is added to a record is also added, with a check, to other storage.
func isPartOfCheckedTotal(operation *evm.Operation) bool {
	record, amount := operation.Left, operation.Right
	if record.From(evm.FromInput) {
		record, amount = amount, record
	}
	return record.From(evm.FromStorage) && slices.ContainsFunc(operation.Entry.Branches, func(branch *evm.Branch) bool {
		operands := facts.CheckedOperands(branch.Condition)
		return slices.ContainsFunc(operands, func(operand *evm.Term) bool { return amount.Contains(operand.Bare()) && operand.From(evm.FromInput) }) &&
			slices.ContainsFunc(operands, func(operand *evm.Term) bool { return operand.From(evm.FromStorage) })
	})
}

// isTotalOfBalances reports whether the minuend is a total, and the amount is covered by one of the records that it sums.
func isTotalOfBalances(operation *evm.Operation, bounds *facts.Bounds) bool {
	total := operation.Left.Bare()
	return total.Op != evm.Input && slices.ContainsFunc(operation.Entry.Reads, func(read *evm.Read) bool {
		if slices.ContainsFunc(read.Writes, func(write *evm.Write) bool { return facts.IsInput(write.Value) && write.KeyedBy(evm.FromCaller) }) {
			// A limit that its owner sets at will, such as an allowance, is part of no total.
			return false
		}
		for place := range total.Places() {
			if len(place.Keys) < len(read.Keys) || !place.KeyedBy(evm.FromCaller|evm.FromInput) && len(read.Keys) > 0 {
				return slices.ContainsFunc(bounds.Above(operation.Right), func(limit *evm.Term) bool { return limit.Reads(read.Variable) })
			}
		}
		return false
	})
}
