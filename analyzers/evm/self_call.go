package evm

import (
	"slices"
	"strings"

	"github.com/ethereum/go-ethereum/core/vm"

	"solward/solc"
)

// A call such as this.settle(id) runs known code on the same storage. So it is unfolded like an internal call, with
// a caller, an input and a value of its own.

// An invocation is a call through "this" in progress.
type invocation struct {
	input callInput
	// output and outputSize say where the results go. free is the caller's free pointer.
	value, output, outputSize, free *Term
}

// calledThroughThis returns the function that an instruction calls in its own contract, or nil.
func (p *program) calledThroughThis(instruction int) *solc.Node {
	in := &p.instructions[instruction]
	if in.Op != vm.CALL && in.Op != vm.STATICCALL || !strings.Contains(in.Span.Text(), "this") {
		return nil
	}
	member := CalledExpression(p.syntax(instruction))
	receiver := member.Child("expression")
	for receiver != nil && receiver.Variant == "typeConversion" {
		receiver = receiver.Child("arguments")
	}
	if receiver == nil || receiver.Kind != "Identifier" || receiver.Name != "this" {
		return nil
	}
	return member.Declaration
}

// enterSelf unfolds a call through "this". It declines one that the dispatcher does not answer, or that is in progress.
func (g *graph) enterSelf(n *node, labels []uint64) bool {
	selector := Selector(Signature(n.block.selfCall))
	i := slices.IndexFunc(g.routes, func(r route) bool { return r.selector == selector })
	if i < 0 || n.frame.callOf(g.routes[i].match) != nil {
		return false
	}
	f := g.enter(n, g.routes[i].match, len(labels))
	f.selfCall = f
	// The dispatcher leaves the selector on the stack.
	n.next[0] = g.nodeFor(f.callee, f, append(slices.Clip(labels), 0))
	if g.syntax(n.block.last).Role == "externalCall" {
		n.next[1] = g.nodeFor(f.resume, n.frame, labels)
	}
	return true
}

// stepSelfCall executes a block's last instruction if that starts or ends a call through "this".
func (m *machine) stepSelfCall(n *node, op vm.OpCode) bool {
	switch next := n.next[0]; {
	case next == nil:
		return false
	case n.block.selfCall != nil && next.frame != n.frame:
		m.invoke(n, op)
	case op == vm.RETURN || op == vm.STOP:
		m.finishInvocation(n, op)
	default:
		return false
	}
	return true
}

func (m *machine) invoke(n *node, op vm.OpCode) {
	s, call := m.state, &invocation{value: m.zero, free: m.state.free}
	if m.drop(2); op == vm.CALL {
		call.value = m.pop()
	}
	call.input, call.output, call.outputSize = m.popInput(), m.pop(), m.pop()
	m.invocations[n.next[0].frame] = call
	if n.next[1] != nil {
		// A try statement catches the failure, which undoes all that the callee did.
		caught, succeeds := s.clone(), m.fresh(Unknown, FromUnknown, 1)
		branch := m.recordBranch(n, [2]*Term{succeeds, m.not(succeeds)}, [2]bool{true, true})
		caught.stack, caught.lastCall = append(caught.stack, m.zero), nil
		caught.conditions, s.conditions = s.conditions.with(m.not(succeeds), branch), s.conditions.with(succeeds, branch)
		m.pass(n, 1, caught)
	}
	s.stack, s.free = append(s.stack, m.one, m.unknown()), m.newPointer()
	m.pass(n, 0, s)
}

func (m *machine) finishInvocation(n *node, op vm.OpCode) {
	s, call := m.state, m.invocations[n.frame.selfCall]
	returned := callInput{start: m.locate(m.zero), size: m.zero}
	if op == vm.RETURN {
		returned = m.popInput()
	}
	s.stack, s.free, s.lastCall = s.stack[:n.next[0].height], call.free, &Call{returned: &returned, Success: m.one}
	m.copyIn(call.output, call.outputSize, m.reader(returned.memory, returned.start.term))
	m.pass(n, 0, s)
}

// stepInvoked executes the opcodes that mean something else inside a call through "this".
func (m *machine) stepInvoked(op vm.OpCode) bool {
	if m.node.frame.selfCall == nil {
		return false
	}
	call := m.invocations[m.node.frame.selfCall]
	switch op {
	case vm.CALLER:
		m.push(m.atom(This))
	case vm.CALLVALUE:
		m.push(call.value)
	case vm.CALLDATASIZE:
		m.push(call.input.size)
	case vm.CALLDATALOAD:
		m.push(m.reader(call.input.memory, call.input.start.term)(m.pop()))
	case vm.CALLDATACOPY:
		to, from := m.pop(), m.pop()
		m.copyIn(to, m.pop(), m.reader(call.input.memory, m.binary(Add, call.input.start.term, from)))
	default:
		return false
	}
	return true
}
