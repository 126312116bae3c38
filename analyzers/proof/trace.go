package proof

import (
	"math/big"

	"github.com/ethereum/go-ethereum/common"
	"github.com/ethereum/go-ethereum/core/tracing"
	"github.com/ethereum/go-ethereum/core/vm"
	"github.com/holiman/uint256"

	"solward/analyzers/proof/sandbox"
)

const (
	// maxHints is how many of a step's last comparisons are kept.
	maxHints = 48
	// featureBits sizes the table of what a search has seen.
	featureBits = 16
)

// A hint is a pair of words that the code compared: putting one in the other's place may change the path.
type hint [2]uint256.Int

// A hit is one execution of the faulty instruction in the key step's own frame.
type hit struct {
	// top is the top of the stack: for a write, the slot.
	top uint256.Int
	// The rest describe a call.
	callee       common.Address
	paid, failed bool
	// reentered is true if the attacker completed a call into the contract meanwhile.
	reentered bool
}

// A store is one SSTORE to the contract's storage.
type store struct {
	pc   uint64
	slot common.Hash
	// own is false for a library's code, or other code that the contract delegates to.
	own bool
}

// An outcome is what one step did.
type outcome struct {
	sandbox.Receipt
	hints []hint
	// These are kept for the key step alone.
	hits    []hit
	stores  []store
	changes []change
	// wrap is the arithmetic that wrapped and was not undone, or nil.
	wrap *wrap
	// guessed is true if a stand-in made up an answer.
	guessed bool
}

// A watcher follows the key step for a goal. The stack's top is its last word.
type watcher func(o *outcome, pc uint64, op vm.OpCode, stack []uint256.Int)

type frame struct {
	// own is true while the contract's own code runs.
	own bool
	// atFault marks the call that the faulty instruction made.
	atFault bool
}

// A tracer is the observer of one step after another.
type tracer struct {
	*world
	outcome *outcome
	key     bool
	// context tells apart the coverage of the key step and of the steps before and after it.
	context uint64
	frames  []frame
	// calling is true between the faulty instruction and the frame that it opens.
	calling bool

	seen [1 << featureBits]bool
	// discoveries counts the features that were seen for the first time.
	discoveries int
}

func (t *tracer) begin(o *outcome, key bool, context uint64) {
	t.outcome, t.key, t.context, t.frames, t.calling = o, key, context, t.frames[:0], false
}

// note records that a run has some feature, which is any list of small numbers.
func (t *tracer) note(parts ...uint64) {
	const goldenRatio = 0x9e3779b97f4a7c15
	hash := t.context
	for _, part := range parts {
		hash = (hash<<7 ^ hash>>31 ^ part + 1) * goldenRatio
	}
	if index := hash >> (64 - featureBits); !t.seen[index] {
		t.seen[index] = true
		t.discoveries++
	}
}

func bit(set bool) uint64 {
	if set {
		return 1
	}
	return 0
}

func (t *tracer) Step(pc uint64, op vm.OpCode, scope tracing.OpContext, depth int) bool {
	own := t.frames[len(t.frames)-1].own
	if op == vm.SSTORE && t.key && scope.Address() == target() {
		stack := scope.StackData()
		t.outcome.stores = append(t.outcome.stores, store{pc, stack[len(stack)-1].Bytes32(), own})
	}
	if !own {
		return true
	}
	if t.key && depth == 1 {
		t.followKey(pc, op, scope)
	}
	switch op {
	case vm.JUMPI, vm.SSTORE:
		stack := scope.StackData()
		t.note(pc, bit(stack[len(stack)-2].IsZero()), bit(depth > 1), bit(t.outcome.wrap != nil))
	case vm.LT, vm.GT, vm.SLT, vm.SGT, vm.EQ, vm.SUB:
		stack := scope.StackData()
		t.outcome.suggest(stack[len(stack)-1], stack[len(stack)-2])
	case vm.EXTCODESIZE:
		stack := scope.StackData()
		t.outcome.suggest(stack[len(stack)-1], wordOf(standInAt(0)))
	}
	return pc >= uint64(len(t.stubs)) || !t.stubs[pc]
}

func (t *tracer) followKey(pc uint64, op vm.OpCode, scope tracing.OpContext) {
	if t.calling = pc == t.faultPC; t.calling {
		found := hit{}
		if stack := scope.StackData(); len(stack) > 0 {
			found.top = stack[len(stack)-1]
		}
		t.outcome.hits = append(t.outcome.hits, found)
	}
	if t.policy.watch != nil {
		t.policy.watch(t.outcome, pc, op, scope.StackData())
	}
}

// suggest keeps a comparison of two different words.
func (o *outcome) suggest(a, b uint256.Int) {
	if a == b {
		return
	}
	if len(o.hints) == maxHints {
		o.hints = o.hints[:copy(o.hints, o.hints[maxHints/2:])]
	}
	o.hints = append(o.hints, hint{a, b})
}

func (t *tracer) Enter(op vm.OpCode, to common.Address, input []byte, value *big.Int) {
	entered := frame{own: to == target() && op != vm.SELFDESTRUCT, atFault: t.calling}
	if t.calling {
		last := &t.outcome.hits[len(t.outcome.hits)-1]
		last.callee, last.paid, t.calling = to, value != nil && value.Sign() > 0, false
	}
	if t.isStandIn(to) && len(input) > 0 && !isTokenCall(input) {
		t.outcome.guessed = true
	}
	if len(input) > 0 {
		t.touched[to] = true
	}
	t.frames = append(t.frames, entered)
}

func (t *tracer) Exit(failed bool) {
	left := t.frames[len(t.frames)-1]
	t.frames = t.frames[:len(t.frames)-1]
	switch {
	case left.atFault:
		last := &t.outcome.hits[len(t.outcome.hits)-1]
		last.failed, last.reentered = failed, last.reentered && !failed
	case left.own && !failed && len(t.frames) > 1 && t.frames[1].atFault:
		t.outcome.hits[len(t.outcome.hits)-1].reentered = true
	}
}

// A constructorTracer follows a deployment, whose code has none of the deployed code's stubs.
type constructorTracer struct{ *tracer }

func (t constructorTracer) Step(pc uint64, op vm.OpCode, scope tracing.OpContext, depth int) bool {
	t.tracer.Step(pc, op, scope, depth)
	return true
}
