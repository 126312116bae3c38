package evm

import (
	"github.com/ethereum/go-ethereum/core/vm"
	"github.com/holiman/uint256"

	"solward/solc"
)

const (
	wordBits    = 256
	wordBytes   = 32
	addressBits = 160
)

type termKey struct {
	op Op
	// variant tells apart terms that have the same operands, such as hashes of different sizes.
	variant      int
	a, b, detail *Term
}

// A builder makes the terms of one contract, simplified and each only once.
type builder struct {
	// lookups counts how often memory or storage was followed through a meeting of paths.
	lookups int
	// peeking is set while memory is read on behalf of the analysis, and not of the code.
	peeking bool

	count      int
	terms      map[termKey]*Term
	constants  map[uint256.Int]*Term
	fields     map[termKey]*Term
	variables  map[variableKey]*Variable
	immutables map[*solc.Node]*Term
	layouts    map[*Term]*wordLayout
	zero, one  *Term
}

func newBuilder() *builder {
	b := &builder{
		terms:      map[termKey]*Term{},
		constants:  map[uint256.Int]*Term{},
		fields:     map[termKey]*Term{},
		variables:  map[variableKey]*Variable{},
		immutables: map[*solc.Node]*Term{},
		layouts:    map[*Term]*wordLayout{},
	}
	b.zero, b.one = b.number(0), b.number(1)
	return b
}

// fresh returns a term that equals no other.
func (b *builder) fresh(op Op, sources Sources, bits int) *Term {
	b.count++
	return &Term{Op: op, Sources: sources, Bits: bits, id: b.count}
}

func (b *builder) unknown() *Term { return b.fresh(Unknown, FromUnknown, wordBits) }

func (b *builder) number(n int) *Term { return b.constant(uint256.NewInt(uint64(n))) }

func (b *builder) constant(value *uint256.Int) *Term {
	t := b.constants[*value]
	if t == nil {
		t = b.fresh(Const, 0, value.BitLen())
		t.Value = *value
		b.constants[*value] = t
	}
	return t
}

func lowMask(bits int) *uint256.Int {
	mask := new(uint256.Int).SetAllOne()
	return mask.Rsh(mask, uint(wordBits-bits))
}

// intern returns the term for a key as it stands, with no simplification.
func (b *builder) intern(key termKey) *Term {
	if t := b.terms[key]; t != nil {
		return t
	}
	t := b.fresh(key.op, ownSources(key.op), wordBits)
	t.Detail, t.operands = key.detail, [2]*Term{key.a, key.b}
	for i, arg := range t.operands {
		if arg != nil {
			t.Args = t.operands[:i+1]
			t.Sources |= arg.Sources
			t.variables = t.variables.union(arg.variables)
		}
	}
	if key.detail.From(FromLoop) {
		t.Sources |= FromLoop
	}
	if key.op == Hash || key.op == Mix {
		t.Sources &^= fromPointer | fromInputSize
	}
	t.Bits = t.width()
	b.terms[key] = t
	return t
}

func (b *builder) atom(op Op) *Term { return b.intern(termKey{op: op}) }

func (b *builder) immutable(declaration *solc.Node) *Term {
	if b.immutables[declaration] == nil {
		b.immutables[declaration] = b.fresh(Immutable, FromImmutable, wordBits)
		b.immutables[declaration].Node = declaration
	}
	return b.immutables[declaration]
}

func ownSources(op Op) Sources {
	if op >= Const {
		return 0
	}
	switch vm.OpCode(op) {
	case vm.CALLER:
		return FromCaller
	case vm.ORIGIN:
		return FromOrigin
	case vm.CALLDATALOAD:
		return FromInput
	case vm.CALLDATASIZE, vm.CODESIZE:
		return fromInputSize
	case vm.CALLVALUE:
		return FromCallValue
	case vm.ADDRESS:
		return FromThis
	case vm.TIMESTAMP, vm.NUMBER:
		return FromClock
	case vm.BLOCKHASH, vm.PREVRANDAO, vm.COINBASE, vm.GASLIMIT:
		return FromEntropy
	case vm.BALANCE:
		return FromBalance
	case vm.KECCAK256:
		return FromHash
	case vm.GAS:
		return FromGas
	case vm.CHAINID, vm.GASPRICE, vm.BASEFEE, vm.BLOBBASEFEE, vm.BLOBHASH, vm.EXTCODESIZE, vm.EXTCODEHASH, vm.MSIZE:
		return FromChain
	}
	return 0
}

// width bounds a term's bits by those of its operands.
func (t *Term) width() int {
	a, b := t.operands[0], t.operands[1]
	switch t.Op {
	case Less, SignedLess, Equal, IsZero:
		return 1
	case Caller, Origin, This, Op(vm.COINBASE):
		return addressBits
	case Op(vm.BYTE):
		return 8
	case And, Mod:
		return min(a.Bits, b.Bits)
	case Or, Op(vm.XOR), Choice:
		return max(a.Bits, b.Bits)
	case Add:
		return min(max(a.Bits, b.Bits)+1, wordBits)
	case Mul:
		return min(a.Bits+b.Bits, wordBits)
	case Div:
		return a.Bits
	case Shr:
		shift, _ := a.Small()
		return max(b.Bits-shift, 0)
	case Shl:
		if shift, ok := a.Small(); ok {
			return min(b.Bits+shift, wordBits)
		}
	}
	return wordBits
}

// mix returns a value that depends on all the parts.
func (b *builder) mix(parts ...*Term) *Term {
	if len(parts) == 0 {
		return b.zero
	}
	result := parts[0]
	for _, part := range parts[1:] {
		result = b.intern(termKey{op: Mix, a: result, b: part})
	}
	return result
}

// hash returns the Keccak hash of size bytes that hold the parts. The last part stays an operand of its
// own, because that is where a mapping's slot goes.
func (b *builder) hash(parts []*Term, size int) *Term {
	key := termKey{op: Hash, variant: size}
	if last := len(parts) - 1; last < 1 {
		key.a = b.mix(parts...)
	} else {
		key.a, key.b = b.mix(parts[:last]...), parts[last]
	}
	t := b.intern(key)
	t.Size = size
	return t
}

// input returns a word of calldata. One that is counted from the end is no argument: a forwarder appends the caller's
// address there, and a clone its immutable values.
func (b *builder) input(offset *Term) *Term {
	t := b.intern(termKey{op: Input, detail: offset})
	if base, _ := b.split(offset); base != nil && base.Op == Sub && base.Args[0].Op == Op(vm.CALLDATASIZE) {
		t.Sources = FromImmutable
		if base == offset && base.Args[1].Is(addressBits/8) {
			t.Sources = FromCaller
		}
	}
	return t
}

func (b *builder) element(value, address *Term) *Term {
	return b.intern(termKey{op: Element, a: value, detail: address})
}

// given resolves a choice on the very condition that is known.
func given(known, t *Term) *Term {
	switch {
	case t.Op == Choice && t.Detail == known:
		return t.Args[0]
	case t.Op == Choice && t.Detail == known.negation:
		return t.Args[1]
	}
	return t
}

// choice returns the value that is yes when the condition holds and no otherwise.
func (b *builder) choice(condition, yes, no *Term) *Term {
	if yes != no {
		otherwise := b.not(condition)
		yes, no = given(condition, yes), given(otherwise, no)
	}
	switch {
	case yes == no || condition == b.one:
		return yes
	case condition == b.zero:
		return no
	case yes.Bits <= 1 && no.Bits <= 1:
		return b.logicalChoice(condition, yes, no)
	}
	t := b.intern(termKey{op: Choice, a: yes, b: no, detail: condition})
	t.word = yes.word || no.word
	return t
}
