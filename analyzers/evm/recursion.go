package evm

import "slices"

// A function that calls itself is unfolded twice: once on its real arguments, and once on arguments that stand for
// any deeper call. A third call is skipped, and returns unknown values.

// A skippedCall is a node whose call is not unfolded, with the stack under the call's return address.
type skippedCall struct {
	node   *node
	labels []uint64
}

// call unfolds an internal call, unless two of the same function are in progress.
func (g *graph) call(n *node, callee *block, base int, labels []uint64) {
	outer := n.frame.callOf(callee)
	if outer == nil || outer.outer == nil {
		f := g.enter(n, callee, base)
		if f.outer = outer; outer != nil {
			outer.recurses = true
		}
		n.next[0] = g.nodeFor(callee, f, labels)
		return
	}
	n.skipped = &frame{base: base, function: g.functionAt(callee)}
	call := skippedCall{n, slices.Clone(labels[:base])}
	if count, known := g.results[callee]; known {
		g.resumeAfter(call, count)
	} else {
		g.waiting[callee] = append(g.waiting[callee], call)
	}
}

// callOf returns the innermost call of a function that is in progress, or nil.
func (f *frame) callOf(callee *block) *frame {
	for f != nil && f.callee != callee {
		f = f.parent
	}
	return f
}

func (g *graph) noteResults(callee *block, count int) {
	if _, known := g.results[callee]; known || count < 0 {
		return
	}
	g.results[callee] = count
	for _, call := range g.waiting[callee] {
		g.resumeAfter(call, count)
	}
}

func (g *graph) resumeAfter(call skippedCall, results int) {
	call.node.next[0] = g.nodeFor(g.following(call.node.block), call.node.frame, append(call.labels, make([]uint64, results)...))
}

// enterFrame makes the arguments that differ between the first two calls of a recursion stand for any.
func (m *machine) enterFrame(f *frame) {
	if !f.recurses && f.outer == nil {
		return
	}
	arguments := m.state.stack[min(f.base+1, len(m.state.stack)):]
	if f.recurses {
		m.arguments[f] = slices.Clone(arguments)
		return
	}
	for i, first := range m.arguments[f.outer] {
		if i < len(arguments) && arguments[i] != first && !arguments[i].From(fromPointer|FromHash) {
			arguments[i] = m.mix(arguments[i], m.unknown())
		}
	}
}

// skipCall goes on after a call that is not unfolded. What was written before it may have been changed by it.
func (m *machine) skipCall(call *frame, height int) {
	if f := call.function; f == nil || f.Mutability != "pure" && f.Mutability != "view" {
		m.state.storage = &storage{previous: m.state.storage, call: m.unknown()}
	}
	m.forgetResults(call.base, height, slices.Clone(m.state.stack[min(call.base+1, len(m.state.stack)):]))
}
