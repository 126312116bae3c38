package evm

import (
	"github.com/ethereum/go-ethereum/core/vm"
	"github.com/holiman/uint256"
)

func (b *builder) unary(op Op, x *Term) *Term {
	switch {
	case op == IsZero:
		return b.not(b.truthy(x))
	case op == Op(vm.NOT) && x.Op == Const:
		return b.constant(new(uint256.Int).Not(&x.Value))
	case op == Op(vm.EXTCODESIZE) || op == Op(vm.EXTCODEHASH) || op == Op(vm.BLOCKHASH):
		return b.intern(termKey{op: op, detail: x})
	}
	return b.intern(termKey{op: op, a: x})
}

// binary applies an opcode to the top of the stack, x, and the value under it, y.
func (b *builder) binary(op Op, x, y *Term) *Term {
	switch vm.OpCode(op) {
	case vm.GT:
		op, x, y = Less, y, x
	case vm.SGT:
		op, x, y = SignedLess, y, x
	case vm.ADD, vm.MUL, vm.AND, vm.OR, vm.XOR, vm.EQ:
		if x.Op == Const || y.Op != Const && x.id > y.id {
			x, y = y, x
		}
	}
	if x.Op == Const && y.Op == Const {
		if value := fold(vm.OpCode(op), &x.Value, &y.Value); value != nil {
			return b.constant(value)
		}
	}
	if simpler := b.simplify(op, x, y); simpler != nil {
		return simpler
	}
	return b.intern(termKey{op: op, a: x, b: y})
}

func (b *builder) simplify(op Op, x, y *Term) *Term {
	switch vm.OpCode(op) {
	case vm.ADD:
		return b.simplifyAdd(x, y)
	case vm.SUB:
		return b.simplifySub(x, y)
	case vm.MUL, vm.DIV:
		return b.simplifyScale(op, x, y)
	case vm.AND:
		return b.simplifyAnd(x, y)
	case vm.OR:
		if y == b.zero || x == y {
			return x
		}
		if x.Bits <= 1 && y.Bits <= 1 {
			return b.or(x, y)
		}
	case vm.SHL, vm.SHR:
		return b.simplifyShift(op, x, y)
	case vm.SIGNEXTEND:
		if size, ok := x.Small(); ok && size < wordBytes-1 {
			if field := b.cutField(y, 8*(size+1)); field != nil {
				return b.intern(termKey{op: op, a: x, b: field})
			}
		} else if ok {
			return y
		}
	case vm.EQ, vm.LT:
		return b.simplifyComparison(op, x, y)
	}
	return nil
}

// split separates a sum's constant from the rest, which is nil for a constant.
func (b *builder) split(t *Term) (base, offset *Term) {
	switch {
	case t.Op == Const:
		return nil, t
	case t.Op == Add && t.Args[1].Op == Const:
		return t.Args[0], t.Args[1]
	}
	return t, b.zero
}

// simplifyAdd moves constants outwards, so that addresses and slots compare equal however they were summed.
func (b *builder) simplifyAdd(x, y *Term) *Term {
	if y == b.zero {
		return x
	}
	xBase, xOffset := b.split(x)
	yBase, yOffset := b.split(y)
	switch {
	case yBase == nil && xOffset != b.zero:
		return b.binary(Add, xBase, b.binary(Add, xOffset, y))
	case yBase != nil && (xOffset != b.zero || yOffset != b.zero) && (x.From(fromPointer) || y.From(fromPointer)):
		return b.binary(Add, b.binary(Add, xBase, yBase), b.binary(Add, xOffset, yOffset))
	}
	return nil
}

func (b *builder) simplifySub(x, y *Term) *Term {
	xBase, xOffset := b.split(x)
	yBase, yOffset := b.split(y)
	switch {
	case y == b.zero:
		return x
	case xBase == yBase:
		return b.binary(Sub, xOffset, yOffset)
	case y.Op == Sub && y.Args[0] == x && x.From(fromInputSize):
		// This is the length of a slice at the end of calldata.
		return y.Args[1]
	case yBase == nil && x.From(fromPointer):
		return b.binary(Add, x, b.binary(Sub, b.zero, y))
	}
	return nil
}

func (b *builder) simplifyScale(op Op, x, y *Term) *Term {
	switch {
	case y == b.one:
		return x
	case x == b.zero || y == b.zero:
		return b.zero
	}
	if shift, ok := y.powerOfTwo(); ok && op == Mul {
		return b.alignField(x, shift)
	}
	return nil
}

func (b *builder) simplifyShift(op Op, amount, x *Term) *Term {
	if amount == b.zero || x == b.zero {
		return x
	}
	if shift, ok := amount.Small(); ok && op == Shl {
		return b.alignField(x, shift)
	}
	// Assembly cleans an address by shifting it up and down again.
	if shift, ok := amount.Small(); ok && shift < wordBits && x.Op == Shl && x.Args[0] == amount {
		return b.binary(And, x.Args[1], b.constant(lowMask(wordBits-shift)))
	}
	return nil
}

func (b *builder) simplifyAnd(x, y *Term) *Term {
	switch {
	case y == b.zero || x == y:
		return y
	case x.Bits <= 1 && y.Bits <= 1:
		return b.and(x, y)
	case y.Op != Const:
		return nil
	case x.Op == And && x.Args[1].Op == Const:
		return b.binary(And, x.Args[0], b.binary(And, x.Args[1], y))
	case x.Op == Or && x.Args[1].Op == Const && b.binary(And, x.Args[1], y) == y:
		return y
	case !y.isLowMask():
		return nil
	case x.Bits <= y.Bits:
		return x
	}
	return b.cutField(x, y.Bits)
}

func (b *builder) simplifyComparison(op Op, x, y *Term) *Term {
	switch {
	case op == Equal && x == y:
		return b.one
	case op == Equal && y == b.zero, op == Less && y == b.one:
		return b.unary(IsZero, x)
	case op == Equal && y == b.one && x.Bits == 1:
		return x
	case op == Less && (x == y || y == b.zero):
		return b.zero
	case op == Less && y.Bits == 1 && x != b.zero:
		// Assembly writes "y and not x" that way.
		return b.connect(And, y, b.not(b.truthy(x)))
	case op == Less && x == b.zero:
		return b.truthy(y)
	case op == Equal && y.Op == Const && x.Op == Choice && x.Bits <= 8:
		// An enum that is computed from state and then compared says something about that state.
		key := termKey{op: Equal, a: x, b: y}
		if b.fields[key] == nil {
			b.fields[key] = b.choice(x.Detail, b.binary(Equal, x.Args[0], y), b.binary(Equal, x.Args[1], y))
		}
		return b.fields[key]
	}
	return nil
}

// fold computes an opcode on constants, or returns nil if it does not know the opcode.
func fold(op vm.OpCode, x, y *uint256.Int) *uint256.Int {
	z := new(uint256.Int)
	shift := uint(wordBits)
	if x.LtUint64(wordBits) {
		shift = uint(x.Uint64())
	}
	flag := func(holds bool) *uint256.Int {
		if holds {
			return z.SetOne()
		}
		return z
	}
	switch op {
	case vm.ADD:
		return z.Add(x, y)
	case vm.SUB:
		return z.Sub(x, y)
	case vm.MUL:
		return z.Mul(x, y)
	case vm.DIV:
		return z.Div(x, y)
	case vm.SDIV:
		return z.SDiv(x, y)
	case vm.MOD:
		return z.Mod(x, y)
	case vm.SMOD:
		return z.SMod(x, y)
	case vm.EXP:
		return z.Exp(x, y)
	case vm.SIGNEXTEND:
		return z.ExtendSign(y, x)
	case vm.AND:
		return z.And(x, y)
	case vm.OR:
		return z.Or(x, y)
	case vm.XOR:
		return z.Xor(x, y)
	case vm.BYTE:
		return z.Set(y).Byte(x)
	case vm.SHL:
		return z.Lsh(y, shift)
	case vm.SHR:
		return z.Rsh(y, shift)
	case vm.SAR:
		return z.SRsh(y, shift)
	case vm.LT:
		return flag(x.Lt(y))
	case vm.SLT:
		return flag(x.Slt(y))
	case vm.EQ:
		return flag(x.Eq(y))
	}
	return nil
}
