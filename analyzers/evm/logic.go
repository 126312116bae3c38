package evm

import "github.com/ethereum/go-ethereum/core/vm"

// truthy returns the condition that a value is not zero.
func (b *builder) truthy(t *Term) *Term {
	if t.Bits <= 1 {
		return t
	}
	if t.truth == nil {
		t.truth = b.newTruth(t)
	}
	return t.truth
}

func (b *builder) newTruth(t *Term) *Term {
	switch {
	case t.Op == Const, t.Op == Caller, t.Op == Origin, t.Op == This, t.Op == pointer:
		return b.one
	case t.Op == Choice && (t.Bits <= 8 || t.Args[0].Bits == 1 || t.Args[1].Bits == 1 || isShortCircuit(t)):
		// This is how && and || compile.
		return b.logicalChoice(t.Detail, b.truthy(t.Args[0]), b.truthy(t.Args[1]))
	case t.Op == Sub && t.Args[0].Bits == addressBits, t.Op == Op(vm.XOR):
		// The optimizer tests addresses for inequality by subtracting them, and Vyper tests all values with XOR.
		return b.not(b.binary(Equal, t.Args[0], t.Args[1]))
	}
	return b.not(b.intern(termKey{op: IsZero, a: t}))
}

// isShortCircuit reports whether a choice tests one of its own values, as `a.ok() || b.ok()` does with whole words.
func isShortCircuit(choice *Term) bool {
	tested, _ := choice.Detail.Tested()
	return tested.Op == Result && (tested == choice.Args[0] || tested == choice.Args[1])
}

// not negates a condition. Negations stand only on comparisons, never on an And or an Or.
func (b *builder) not(t *Term) *Term {
	if t.negation != nil {
		return t.negation
	}
	switch {
	case t == b.zero:
		t.negation = b.one
	case t == b.one:
		t.negation = b.zero
	case t.Op == IsZero && t.Args[0].Bits == 1:
		t.negation = t.Args[0]
	case t.IsLogical() && t.Op == And:
		t.negation = b.connect(Or, b.not(t.Args[0]), b.not(t.Args[1]))
	case t.IsLogical():
		t.negation = b.connect(And, b.not(t.Args[0]), b.not(t.Args[1]))
	default:
		t.negation = b.intern(termKey{op: IsZero, a: t})
	}
	t.negation.negation = t
	return t.negation
}

func (b *builder) connect(op Op, x, y *Term) *Term { return b.intern(termKey{op: op, a: x, b: y}) }

func (b *builder) and(x, y *Term) *Term {
	switch {
	case x == b.one || y == b.zero || x == y:
		return y
	case y == b.one || x == b.zero:
		return x
	case x == b.not(y):
		return b.zero
	}
	return b.connect(And, x, y)
}

func (b *builder) or(x, y *Term) *Term { return b.not(b.and(b.not(x), b.not(y))) }

func (b *builder) logicalChoice(condition, yes, no *Term) *Term {
	otherwise := b.not(condition)
	switch {
	case yes == no:
		return yes
	case yes == b.one || yes == condition:
		return b.or(condition, b.assuming(otherwise, no))
	case no == b.one || no == otherwise:
		return b.or(otherwise, b.assuming(condition, yes))
	}
	return b.or(b.and(condition, yes), b.and(otherwise, no))
}

// assuming simplifies a condition that is the known one or its negation.
func (b *builder) assuming(known, condition *Term) *Term {
	switch condition {
	case known:
		return b.one
	case b.not(known):
		return b.zero
	}
	return condition
}
