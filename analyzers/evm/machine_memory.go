package evm

import (
	"cmp"
	"strings"

	"github.com/ethereum/go-ethereum/core/vm"
)

// freePointerAddress is where Solidity keeps the start of unused memory.
const freePointerAddress = 0x40

// stepMemory executes the opcodes that read or write memory alone.
func (m *machine) stepMemory(op vm.OpCode) bool {
	switch op {
	case vm.MLOAD:
		m.push(m.loadMemory(m.pop()))
	case vm.MSTORE:
		m.storeMemory(m.pop(), m.pop(), wordBytes)
	case vm.MSTORE8:
		m.storeMemory(m.pop(), m.binary(Shl, m.number(wordBits-8), m.pop()), 1)
	case vm.KECCAK256:
		size := sizeOf(m.state.stack[len(m.state.stack)-2])
		m.push(m.hash(m.popRange(), size))
		if m.top().From(FromClock | FromEntropy) {
			m.record(&Operation{Op: Hash, Result: m.top()})
		}
	case vm.MCOPY:
		to, from := m.pop(), m.pop()
		if size := sizeOf(m.pop()); size > 0 {
			m.write(m.copyOf(*m.memoryFor(m.locate(from)), from, m.locate(to), size))
		}
	case vm.CALLDATACOPY, vm.CODECOPY, vm.RETURNDATACOPY:
		to, from := m.pop(), m.pop()
		m.copyIn(to, m.pop(), m.outsideReader(op, from))
	default:
		return false
	}
	return true
}

func (m *machine) memoryFor(a address) **memory {
	if a.object == nil {
		return &m.state.scratch
	}
	return &m.state.heap
}

func (m *machine) loadMemory(at *Term) *Term {
	if at.Is(freePointerAddress) {
		return m.state.free
	}
	if call := m.state.lastCall; call != nil && at.Sources&^FromLoop == FromCall && (at.Contains(call.Success) || at.Contains(m.resultSize(call))) {
		// Assembly reads a call's answer without a branch, at an address that it computes from the outcome.
		return m.result(call, m.zero)
	}
	a := m.locate(at)
	return m.read(*m.memoryFor(a), a)
}

func (m *machine) storeMemory(at, value *Term, size int) {
	if at.Is(freePointerAddress) {
		m.state.free = m.newPointer()
		if value.From(fromPointer) {
			return
		}
	}
	if value.Op == Success || value.Op == Result {
		value.markUsed(true)
	}
	cell := &memory{at: m.locate(at), size: size, value: value}
	if cell.at.object != nil && m.assignsToCopy() {
		m.entry.CopyWrites = append(m.entry.CopyWrites, &CopyWrite{Event: m.event(), Value: value, Previous: m.peek(m.state.heap, cell.at), cell: cell})
	}
	m.write(cell)
}

// assignsToCopy reports whether the instruction is the store of an assignment to a member or an element.
func (m *machine) assignsToCopy() bool {
	node := m.syntax(m.instruction)
	if node == nil {
		return false
	}
	target := cmp.Or(node.Child("leftHandSide"), node.Child("subExpression"))
	return target != nil && (target.Kind == "MemberAccess" || target.Kind == "IndexAccess") && !strings.Contains(target.Type, " storage")
}

func (m *machine) write(cell *memory) {
	history := m.memoryFor(cell.at)
	cell.previous, cell.stamp = *history, m.count
	*history = cell
}

func (m *machine) copyIn(to, size *Term, source func(distance *Term) *Term) {
	if bytes := sizeOf(size); bytes > 0 {
		m.write(&memory{at: m.locate(to), size: bytes, source: source})
	}
}

func (b *builder) copyOf(history *memory, from *Term, to address, size int) *memory {
	return &memory{at: to, size: size, source: b.reader(history, from), origin: &callInput{memory: history, start: b.locate(from)}}
}

func (b *builder) newPointer() *Term { return b.fresh(pointer, fromPointer, 64) }

func (b *builder) reader(history *memory, from *Term) func(*Term) *Term {
	return func(distance *Term) *Term { return b.read(history, b.locate(b.binary(Add, from, distance))) }
}

func (m *machine) outsideReader(op vm.OpCode, from *Term) func(*Term) *Term {
	b, call := m.builder, m.state.lastCall
	switch {
	case op == vm.RETURNDATACOPY:
		return func(distance *Term) *Term { return b.result(call, b.binary(Add, from, distance)) }
	case from.From(fromInputSize) && len(from.Args) == 0:
		// Copying from past the end is how solc fills memory with zeros.
		return func(*Term) *Term { return b.zero }
	case op == vm.CODECOPY && m.entry.Kind != Constructor:
		return func(*Term) *Term { return b.element(from, nil) }
	}
	return func(distance *Term) *Term { return b.input(b.binary(Add, from, distance)) }
}

// popRange takes an address and a size from the stack, and returns what lies there.
func (m *machine) popRange() []*Term {
	start, size := m.locate(m.pop()), sizeOf(m.pop())
	return m.parts(*m.memoryFor(start), start, size)
}

func sizeOf(t *Term) int {
	if size, ok := t.Small(); ok {
		return size
	}
	return Computed
}
