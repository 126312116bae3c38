package proof

import (
	"fmt"
	"math/big"
	"slices"

	"github.com/ethereum/go-ethereum/core/vm"
	"github.com/holiman/uint256"

	"solward/analyzers/evm"
	"solward/analyzers/facts"
)

// A wrapGoal wants an outsider's call to wrap the operation, succeed, and leave its mark.
type wrapGoal struct {
	op     evm.Op
	bits   int
	signed bool
	// faultPC is the operation's instruction. For a cast it is the one that yields the value.
	faultPC uint64
	// storePC is the write that takes the result, if there is one.
	storePC uint64
}

// A wrap is an operation whose true result does not fit its type.
type wrap struct {
	left, right *big.Int
	// result is the word that the EVM computed.
	result uint256.Int
}

// Wrap is met when an outsider's call makes an operation wrap, and succeeds. Use is the event that takes the result.
func Wrap(operation *evm.Operation, use *evm.Event) *Goal {
	return plainly(&wrapGoal{op: operation.Op, bits: operation.Bits, signed: operation.Signed, faultPC: uint64(operation.PC()), storePC: uint64(use.PC())})
}

func (g *wrapGoal) policy() policy {
	yielded := false
	return policy{callers: outsiders, trust: paying, watch: func(o *outcome, pc uint64, op vm.OpCode, stack []uint256.Int) {
		top := len(stack) - 1
		switch {
		case yielded && top >= 0:
			g.watchCast(o, &stack[top])
		case pc == g.faultPC && g.op != evm.Cast:
			g.watchOperation(o, &stack[top], &stack[top-1])
		case o.wrap != nil && undoes(op, g.op, &o.wrap.result, stack):
			o.wrap = nil
		}
		yielded = pc == g.faultPC && g.op == evm.Cast
	}}
}

// undoes reports whether an instruction wraps a result back, as the addition in "a - b + c" may.
func undoes(op vm.OpCode, wrapped evm.Op, result *uint256.Int, stack []uint256.Int) bool {
	if op != vm.ADD && op != vm.SUB {
		return false
	}
	left, right := &stack[len(stack)-1], &stack[len(stack)-2]
	if op == vm.SUB {
		return wrapped == evm.Add && left.Eq(result) && left.Lt(right)
	}
	_, carries := new(uint256.Int).AddOverflow(left, right)
	return wrapped == evm.Sub && carries && (left.Eq(result) || right.Eq(result))
}

// number reads a word as a value of the operation's type.
func (g *wrapGoal) number(word *uint256.Int, bits int) *big.Int {
	clean, spare := new(uint256.Int).Lsh(word, uint(256-bits)), uint(256-bits)
	if g.signed && clean.Sign() < 0 {
		magnitude := clean.Neg(clean.SRsh(clean, spare)).ToBig()
		return magnitude.Neg(magnitude)
	}
	return clean.Rsh(clean, spare).ToBig()
}

// limit returns the least number above the type's range.
func (g *wrapGoal) limit() *big.Int {
	if g.signed {
		return new(big.Int).Lsh(big.NewInt(1), uint(g.bits-1))
	}
	return new(big.Int).Lsh(big.NewInt(1), uint(g.bits))
}

func (g *wrapGoal) fits(number *big.Int) bool {
	return number.Cmp(g.limit()) < 0 && (number.Sign() >= 0 || g.signed && number.CmpAbs(g.limit()) <= 0)
}

func (g *wrapGoal) watchCast(o *outcome, word *uint256.Int) {
	if value := g.number(word, 256); !g.fits(value) {
		o.wrap = &wrap{left: value, result: *word}
	} else {
		o.suggest(*word, wordFrom(g.limit().Add(g.limit(), value)))
	}
}

func (g *wrapGoal) watchOperation(o *outcome, leftWord, rightWord *uint256.Int) {
	left, right := g.number(leftWord, g.bits), g.number(rightWord, g.bits)
	exact := new(big.Int)
	switch g.op {
	case evm.Add:
		exact.Add(left, right)
	case evm.Sub:
		exact.Sub(left, right)
	case evm.Mul:
		exact.Mul(left, right)
	default:
		// Any base above 1 overflows at this exponent, and a larger one would take too long.
		exact.Exp(left, big.NewInt(int64(min(right.Uint64(), 256)|256*bit(!right.IsUint64()))), nil)
	}
	if !g.fits(exact) {
		o.wrap = &wrap{left, right, wordFrom(exact)}
		return
	}
	if g.op != evm.Sub && g.op != evm.Exp {
		o.suggest(*leftWord, g.wrapping(right))
	}
	o.suggest(*rightWord, g.wrapping(left))
}

// wrapping returns the least operand that makes the operation wrap with the other one.
func (g *wrapGoal) wrapping(other *big.Int) uint256.Int {
	one, least := big.NewInt(1), g.limit()
	switch {
	case g.op == evm.Add:
		least.Sub(least, other)
	case g.op == evm.Sub:
		least.Add(other, one)
	case g.op == evm.Mul && other.Sign() > 0:
		least.Add(least.Div(least.Sub(least, one), other), one)
	default:
		least.SetInt64(int64(g.bits))
	}
	return wordFrom(least)
}

// wordFrom reduces a number modulo 2^256.
func wordFrom(number *big.Int) uint256.Int {
	word, _ := uint256.FromBig(number)
	return *word
}

func (g *wrapGoal) judge(w *world, r *run) conclusion {
	if r.key.wrap == nil {
		return nil
	}
	s := r.scenario
	var mark gauge
	if changes := r.key.changes; len(changes) > 0 {
		changed := changes[max(0, slices.IndexFunc(changes, func(c change) bool { return c.pc == g.storePC }))]
		mark = w.storageGauge(changed.slot, changed.field)
	} else {
		funds := w.fundGauges()
		after, before := readAll(funds), w.readings(funds, s[:s.keyIndex()])
		moved := 0
		for moved < len(funds) && after[moved].Eq(before[moved]) {
			moved++
		}
		if moved == len(funds) {
			return nil
		}
		mark = funds[moved]
	}
	return quickly(func() *Proof { return w.proveChange(s, mark, true, g.summary(r.key.wrap)) })
}

func (g *wrapGoal) summary(wrapped *wrap) string {
	format := func(number *big.Int) string {
		magnitude := wordFrom(new(big.Int).Abs(number))
		if number.Sign() < 0 {
			return "-" + magnitude.Dec()
		}
		return formatNumber(&magnitude)
	}
	result := format(g.number(&wrapped.result, g.bits))
	if g.op == evm.Cast {
		return fmt.Sprintf("The conversion turns %s into %s, and the transaction succeeds.", facts.Quote(format(wrapped.left)), facts.Quote(result))
	}
	operand := func(number *big.Int) string {
		if text := format(number); slices.Contains([]byte(text), '*') {
			return "(" + text + ")"
		}
		return format(number)
	}
	operator := map[evm.Op]string{evm.Add: " + ", evm.Sub: " - ", evm.Mul: " * ", evm.Exp: " ** "}[g.op]
	return fmt.Sprintf("%s wraps to %s, and the transaction succeeds.", facts.Quote(operand(wrapped.left)+operator+operand(wrapped.right)), facts.Quote(result))
}
