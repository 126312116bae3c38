package evm

import (
	"fmt"
	"math"
	"strings"

	"github.com/ethereum/go-ethereum/core/vm"
	"github.com/holiman/uint256"

	"solward/solc"
)

// An Op is a term's operation: an EVM opcode, or one of the constants below.
type Op uint16

// The opcodes that terms commonly hold. GT and SGT never occur: they become LT and SLT.
// On terms of one bit, And, Or and IsZero are the logical operations.
const (
	Add        = Op(vm.ADD)
	Sub        = Op(vm.SUB)
	Mul        = Op(vm.MUL)
	Div        = Op(vm.DIV)
	Mod        = Op(vm.MOD)
	Exp        = Op(vm.EXP)
	Less       = Op(vm.LT)
	SignedLess = Op(vm.SLT)
	Equal      = Op(vm.EQ)
	IsZero     = Op(vm.ISZERO)
	And        = Op(vm.AND)
	Or         = Op(vm.OR)
	Shl        = Op(vm.SHL)
	Shr        = Op(vm.SHR)
	Hash       = Op(vm.KECCAK256)
	// Balance is the Ether of the account in Detail. It is another term after each call that can move Ether.
	Balance   = Op(vm.BALANCE)
	CallValue = Op(vm.CALLVALUE)
	This      = Op(vm.ADDRESS)
	Caller    = Op(vm.CALLER)
	Origin    = Op(vm.ORIGIN)
	// Input is a word of calldata, or a constructor's argument; Detail is its offset.
	Input = Op(vm.CALLDATALOAD)
)

// The operations that no opcode has.
const (
	// Const is the number in Value.
	Const Op = 256 + iota
	// Stored is what Place held before the entry point wrote to it or, if Detail is a call's Success, after that call.
	Stored
	// Choice is Args[0] if Detail holds, and Args[1] otherwise.
	Choice
	// Carried changes from one iteration of Loop to the next. Args[0] is its first value; Args[1], if present, shows
	// what flows into it. For a local variable, Detail is its value in the next iteration.
	Carried
	// Element is some part of Args[0], read from memory at the address in Detail.
	Element
	// Mix is made of its Args in an unknown way.
	Mix
	// Immutable is the immutable variable or library in Node.
	Immutable
	// Parameter is an argument of an internal function that is analysed without its callers.
	Parameter
	// Success, Result and ResultSize are the status of Call, a word that it returned, and the size of all it returned.
	Success
	Result
	ResultSize
	// Unknown comes from code that is missing, or that the analysis cannot follow.
	Unknown
	// Missing is the condition under which a function returns whose body is not known.
	Missing
	// Cast is a narrowing conversion, and Discard a statement that drops its value. They occur in an Operation, never in a term.
	Cast
	Discard

	// pointer is the address of a fresh piece of memory.
	pointer
	// packed is the storage word Args[0] with one field replaced by Args[1].
	packed
)

// Sources is a set of places that a value comes from.
type Sources uint32

// The sources of a value. Those of a storage key, a memory address or a Choice's condition do not count.
const (
	FromCaller Sources = 1 << iota
	FromOrigin
	FromInput
	FromCallValue
	FromStorage
	FromImmutable
	FromThis
	// FromClock is the block's time or number; FromEntropy its hash, randomness, miner or gas limit.
	FromClock
	FromEntropy
	// FromBalance is the Ether that some account holds.
	FromBalance
	FromCall
	// FromSigner is the address that ecrecover returns.
	FromSigner
	FromHash
	FromGas
	FromParameter
	FromUnknown
	// FromLoop marks a value that differs between iterations, if only through a key or an address.
	FromLoop
	// FromChain is the chain's identity, its fees, or some account's code.
	FromChain
	fromPointer
	fromInputSize
)

// Computed stands for a size or an index that is not constant.
const Computed = math.MaxInt32

// A bitRange is a part of a word, counted from its low end.
type bitRange struct{ offset, bits int }

func (r bitRange) overlaps(other bitRange) bool {
	return r.offset < other.offset+other.bits && other.offset < r.offset+r.bits
}

// A Term is a symbolic value. Equal values of one contract are the same *Term, across its entry points.
type Term struct {
	Op Op
	// Args are the operands in stack order; a commutative operation has its constant last.
	Args []*Term
	// Detail is what selects the value without flowing into it.
	Detail  *Term
	Value   uint256.Int
	Sources Sources
	// Bits bounds the width of the value.
	Bits int

	Place *Place
	Call  *Call
	Loop  *Loop
	Node  *solc.Node
	// Index counts the words before a Result in all that its call returned. It is Computed if the code works it out.
	Index int
	// Size is the number of bytes under a Hash, or Computed.
	Size int

	id int
	// field is where a packed word holds its new value.
	field bitRange
	// word marks a whole storage word, from which fields may be cut.
	word bool
	// assumed is set once the term is a condition anywhere. Others need not be looked for among conditions.
	assumed         bool
	operands        [2]*Term
	truth, negation *Term
	// variables has a bit for each variable that flows into the term; several may share one.
	variables variableSet
	// visited is the last search that saw the term; literals caches Literals.
	visited  uint64
	literals []*Term
}

// From reports whether the value comes from any of the sources. A nil term comes from none.
func (t *Term) From(sources Sources) bool { return t != nil && t.Sources&sources != 0 }

// Is reports whether the term is the constant n.
func (t *Term) Is(n uint64) bool {
	return t != nil && t.Op == Const && t.Value.IsUint64() && t.Value.Uint64() == n
}

// Small returns the value of a constant that fits an offset or a size.
func (t *Term) Small() (int, bool) {
	if t.Op != Const || t.Bits > 31 {
		return 0, false
	}
	return int(t.Value.Uint64()), true
}

// Bare returns the term without the masks that clean up a narrow type, and without its trip through memory.
func (t *Term) Bare() *Term {
	for {
		switch {
		case t.Op == And && t.Args[1].isLowMask() && t.Args[1].Bits%8 == 0, t.Op == Element:
			t = t.Args[0]
		case t.Op == IsZero && t.Args[0].Op == IsZero && t.Args[0].Args[0].Op == Input:
			t = t.Args[0].Args[0]
		case t.Op == Op(vm.SIGNEXTEND):
			t = t.Args[1]
		default:
			return t
		}
	}
}

// Tested returns the value that a condition compares with zero, and whether it holds when that value is not zero.
func (t *Term) Tested() (value *Term, nonZero bool) {
	nonZero = true
	for t.Op == IsZero {
		t, nonZero = t.Args[0], !nonZero
	}
	return t, nonZero
}

// IsLogical reports whether the term is the And or the Or of two conditions.
func (t *Term) IsLogical() bool {
	return (t.Op == And || t.Op == Or) && t.Args[0].Bits <= 1 && t.Args[1].Bits <= 1
}

// Conjuncts returns the conditions that an And joins, or else the condition itself.
func (t *Term) Conjuncts() []*Term {
	var all []*Term
	for condition := range (*Condition)(nil).with(t, nil).All() {
		all = append(all, condition.Term)
	}
	return all
}

// IsInputLength reports whether the term is the length of an array in calldata: the word that an offset in calldata points to.
func (t *Term) IsInputLength() bool {
	if t.Op != Input || t.Sources != FromInput {
		return false
	}
	offset := t.Detail
	return offset.Op == Add && offset.Args[0].Op == Input && offset.Args[1].Is(selectorBytes)
}

// isLowMask reports whether the term is a constant of the form 2^n - 1.
func (t *Term) isLowMask() bool {
	if t.Op != Const || t.Bits == 0 {
		return false
	}
	var next uint256.Int
	next.AddUint64(&t.Value, 1)
	return next.And(&next, &t.Value).IsZero()
}

// powerOfTwo returns n if the term is the constant 2^n.
func (t *Term) powerOfTwo() (int, bool) {
	if t.Op != Const || t.Bits == 0 {
		return 0, false
	}
	var power uint256.Int
	return t.Bits - 1, power.Lsh(uint256.NewInt(1), uint(t.Bits-1)).Eq(&t.Value)
}

var opNames = map[Op]string{
	Choice: "choice", Carried: "carried", Element: "element", Mix: "mix", Immutable: "immutable", Parameter: "parameter",
	Success: "success", Result: "result", ResultSize: "resultsize", Unknown: "unknown", Missing: "missing", Cast: "cast", Discard: "discard",
	pointer: "pointer", packed: "packed",
}

func (op Op) String() string {
	if op < Const {
		return strings.ToLower(vm.OpCode(op).String())
	}
	return opNames[op]
}

// String writes the term for tests and debugging, to a limited depth.
func (t *Term) String() string { return t.format(7) }

func (t *Term) format(depth int) string {
	list := func(terms []*Term) string {
		texts := make([]string, len(terms))
		for i, term := range terms {
			texts[i] = term.format(depth - 1)
		}
		return strings.Join(texts, ", ")
	}
	switch {
	case t == nil:
		return "none"
	case t.Op == Const && t.Bits <= 64:
		return t.Value.Dec()
	case t.Op == Const:
		return t.Value.Hex()
	case depth == 0:
		return "…"
	case t.Op == Stored && len(t.Place.Keys) > 0:
		return fmt.Sprintf("%s[%s]", t.Place.Name(), list(t.Place.Keys))
	case t.Op == Stored:
		return t.Place.Name()
	case t.Op == Choice || t.Op == Input:
		return fmt.Sprintf("%s(%s)", t.Op, list(append([]*Term{t.Detail}, t.Args...)))
	case t.Op == Result && t.Index != Computed:
		return fmt.Sprintf("%s.%d", t.Call.Name(), t.Index)
	case t.Op == Result || t.Op == Success:
		return t.Call.Name() + "." + t.Op.String()
	case t.Op == Immutable && t.Node != nil:
		return t.Node.Name
	case len(t.Args) == 0:
		return t.Op.String()
	}
	return fmt.Sprintf("%s(%s)", t.Op, list(t.Args))
}
