package evm

import (
	"errors"
	"slices"

	"github.com/ethereum/go-ethereum/core/vm"
	"github.com/ethereum/go-ethereum/params"

	"solward/solc"
)

// MaxBlocks is the step budget of one entry point: how many blocks it may have once every internal call is unfolded.
const MaxBlocks = 400_000

// stackPadding is the number of unknown values under an entry point's stack. They stand for the selector, or
// for the return address and arguments of an internal function.
const stackPadding = 20

var (
	// ErrBudget says that an entry point has more than MaxBlocks blocks.
	ErrBudget = errors.New("it exceeds the step budget of the analysis")
	// ErrUnknownJump says that part of an entry point could not be followed.
	ErrUnknownJump = errors.New("it jumps to a computed address that the analysis cannot follow")
)

// A frame is one internal call in progress.
type frame struct {
	parent *frame
	// call is the instruction that jumps to callee; resume is where the caller goes on.
	call           int
	callee, resume *block
	// base is the stack position of the return address, where the results will lie.
	base int
	// function is the innermost source function in progress: compiler helpers belong to their caller's.
	function *solc.Node
	stub     bool
	// outer is the call of the same function that is already in progress, if any. recurses marks such an outer call.
	outer    *frame
	recurses bool
	// selfCall is the innermost call through "this" that is in progress. It may be this frame.
	selfCall *frame
}

// A node is a block in one calling context.
type node struct {
	block *block
	frame *frame
	// labels mirrors the stack on entry, with zero for everything but jump labels.
	labels []uint64
	height int
	// next holds the taken jump or only successor, then a JUMPI's fall-through. Nil stands for a failure.
	next [2]*node
	// skipped is set when the block makes a call that is not unfolded: deep recursion, or a function pointer that is not known.
	skipped *frame
	// returns marks the end of an internal function that was entered directly.
	returns bool
	// lost marks a jump whose destination is not known.
	lost bool

	id, order int
	viable    bool
	loop      *Loop
	// taken records which of next the interpreter found feasible.
	taken   [2]bool
	pending []*state
}

type nodeKey struct {
	block  *block
	frame  *frame
	labels uint64
}

type frameKey struct {
	parent *frame
	call   int
	callee *block
}

// A graph is the control flow of one entry point, with internal calls unfolded.
type graph struct {
	*program
	nodes        []*node
	predecessors predecessorTable
	byKey        map[nodeKey]*node
	frames       map[frameKey]*frame
	// misses sends each selector test to its miss, for the entry points that no selector chooses.
	misses   map[*block]*block
	internal bool
	// results holds how many stack slots a function leaves. A recursive call is waiting until that is known.
	results map[*block]int
	waiting map[*block][]skippedCall
	// cases holds the made-up blocks of the calls through pointers.
	cases map[frameKey]*block
	err   error
}

// unfold builds the graph that starts at a block. It tracks nothing but jump labels.
func (p *program) unfold(start *block, function *solc.Node, internal bool, misses map[*block]*block, limit int) *graph {
	g := &graph{program: p, byKey: map[nodeKey]*node{}, frames: map[frameKey]*frame{}, misses: misses, internal: internal}
	g.results, g.waiting, g.cases = map[*block]int{}, map[*block][]skippedCall{}, map[frameKey]*block{}
	g.nodeFor(start, &frame{function: function}, make([]uint64, stackPadding))
	var stack labelStack
	for i := 0; i < len(g.nodes); i++ {
		if len(g.nodes) > limit {
			g.err = ErrBudget
			break
		}
		g.expand(g.nodes[i], &stack)
		g.nodes[i].labels = nil
	}
	g.byKey, g.frames = nil, nil
	return g
}

func (g *graph) nodeFor(b *block, f *frame, labels []uint64) *node {
	if b == nil || len(labels) > int(params.StackLimit) {
		return nil
	}
	const fnvPrime = 1099511628211
	hash := uint64(len(labels))
	for _, label := range labels {
		hash = (hash ^ label) * fnvPrime
	}
	key := nodeKey{b, f, hash}
	n := g.byKey[key]
	if n == nil {
		n = &node{block: b, frame: f, labels: slices.Clone(labels), height: len(labels), id: len(g.nodes)}
		g.byKey[key] = n
		g.nodes = append(g.nodes, n)
		f.stub = f.stub || b.stub
	}
	return n
}

// expand finds a node's successors.
func (g *graph) expand(n *node, stack *labelStack) {
	if len(n.block.pointees) > 0 {
		g.tryPointee(n)
		return
	}
	target, ok := stack.run(g.program, n)
	if !ok {
		return
	}
	labels := stack.labels()
	destination := g.destinations[target.value]
	switch op := g.instructions[n.block.last].Op; {
	case op == vm.JUMPI && g.misses[n.block] != nil:
		side := 0
		if g.misses[n.block] != destination {
			side = 1
		}
		n.next[side] = g.nodeFor(g.misses[n.block], n.frame, labels)
	case op == vm.JUMPI:
		if stack.outcome != failed {
			n.next[0] = g.nodeFor(destination, n.frame, g.markOutcome(n.block, destination, labels))
		}
		if stack.outcome != succeeded {
			n.next[1] = g.nodeFor(g.following(n.block), n.frame, stack.labels())
		}
	case op == vm.JUMP:
		g.jump(n, destination, target.known, labels)
	case n.block.selfCall != nil && g.enterSelf(n, labels):
	case (op == vm.RETURN || op == vm.STOP) && n.frame.selfCall != nil:
		call := n.frame.selfCall
		n.next[0] = g.nodeFor(call.resume, call.parent, labels[:min(call.base, len(labels))])
	case !g.halts(op):
		next := g.following(n.block)
		n.next[0] = g.nodeFor(next, n.frame, g.markOutcome(n.block, next, labels))
	}
}

// jump follows an unconditional jump. It is a call if the address right after it waits on the stack.
func (g *graph) jump(n *node, destination *block, known bool, labels []uint64) {
	for f := n.frame; f.parent != nil && f != f.selfCall; f = f.parent {
		if f.resume == destination && (len(labels) <= f.base || labels[f.base] != g.address(destination)) {
			n.next[0] = g.nodeFor(destination, f.parent, labels)
			g.noteResults(f.callee, len(labels)-f.base)
			return
		}
	}
	base := g.returnAddress(n, labels)
	switch {
	case destination != nil && base >= 0:
		g.call(n, destination, base, labels)
	case known:
		// A known address that is no JUMPDEST is how old compilers throw.
		n.next[0] = g.nodeFor(destination, n.frame, labels)
	case base >= 0:
		g.callPointer(n, base, labels)
	case g.internal && n.frame.parent == nil:
		n.returns = true
	default:
		n.lost = true
	}
}

// returnAddress returns the stack position of the address that follows a node's block, or -1.
func (g *graph) returnAddress(n *node, labels []uint64) int {
	if resume := g.following(n.block); resume != nil {
		for i, label := range slices.Backward(labels) {
			if label == g.address(resume) {
				return i
			}
		}
	}
	return -1
}

func (g *graph) address(b *block) uint64 { return uint64(g.instructions[b.first].PC) }

func (g *graph) enter(n *node, callee *block, base int) *frame {
	key := frameKey{n.frame, n.block.last, callee}
	f := g.frames[key]
	if f == nil {
		f = &frame{parent: n.frame, call: n.block.last, callee: callee, resume: g.following(n.block), base: base, function: n.frame.function, selfCall: n.frame.selfCall}
		if function := g.functionAt(callee); function != nil {
			f.function = function
		}
		g.frames[key] = f
	}
	return f
}

// functionAt returns the function whose whole definition the block's first instruction maps to.
func (p *program) functionAt(b *block) *solc.Node {
	if node := p.syntax(b.first); node != nil && node.Kind == "FunctionDefinition" {
		return node
	}
	return nil
}
