package evm

import (
	"slices"

	"github.com/ethereum/go-ethereum/core/vm"
	"github.com/ethereum/go-ethereum/params"
)

const (
	selectorBytes  = 4
	lastPrecompile = 0x100
	ecrecover      = 1
)

// A Call runs other code: one of the four call opcodes, CREATE or CREATE2.
type Call struct {
	Event
	Op vm.OpCode
	// Target and Gas are nil for a creation.
	Target, Value, Gas *Term
	// Selector is set if HasSelector is.
	Selector    uint32
	HasSelector bool
	// Data is made of the whole input, and is the constant 0 if there is none.
	Data *Term
	// Success is the status that the opcode leaves, or the new address.
	Success *Term
	*Usage

	input callInput
	// arguments holds the input as it was decoded for a signature, and callee is set once it is resolved.
	arguments map[string][]Argument
	callee    *callee
	// returned is set if the callee was interpreted too.
	returned *callInput
}

// A callInput is a range of memory at some moment.
type callInput struct {
	memory *memory
	start  address
	size   *Term
}

// Usage says whether the code looks at the outcome of a call.
type Usage struct {
	SuccessUsed bool
	// ResultUsed leaves out the compiler's validation of the returned data.
	ResultUsed bool
	// receiver is the last function that the outcome was returned to.
	receiver *frame
}

// ReceivingDepth returns the depth in the call's trail of the function that is left with its outcome.
func (c *Call) ReceivingDepth() int {
	trail := c.Trail()
	for depth, level := range slices.Backward(trail) {
		if level.frame == c.receiver {
			return depth
		}
	}
	return len(trail) - 1
}

// IsStatic reports whether the call cannot change any state.
func (c *Call) IsStatic() bool { return c.Op == vm.STATICCALL || c.IsPrecompile() }

// IsPrecompile reports whether the callee is built into the chain.
func (c *Call) IsPrecompile() bool {
	if c.Target == nil {
		return false
	}
	address, ok := c.Target.Small()
	return ok && address > 0 && address <= lastPrecompile
}

// IsDelegate reports whether the callee runs on this contract's storage.
func (c *Call) IsDelegate() bool { return c.Op == vm.DELEGATECALL || c.Op == vm.CALLCODE }

// SendsEther reports whether the call's value can be above zero.
func (c *Call) SendsEther() bool { return !c.Value.Is(0) }

// IsRecovery reports whether the call is ecrecover.
func (c *Call) IsRecovery() bool { return c.Target.Is(ecrecover) }

// HasOnlyStipend reports whether the callee gets too little gas to write storage, as with transfer and send.
func (c *Call) HasOnlyStipend() bool { return c.Gas != nil && isStipend(c.Gas) }

func isStipend(gas *Term) bool {
	switch {
	case gas.Op == Mul && gas.Args[0].Bits == 1:
		return isStipend(gas.Args[1])
	case gas.Op == Choice:
		return isStipend(gas.Args[0]) && isStipend(gas.Args[1])
	}
	return gas.Op == Const && gas.Value.LtUint64(params.CallStipend+1)
}

// Result returns one word of what the call returned.
func (c *Call) Result(index int) *Term {
	b := c.Entry.Contract.builder
	return b.result(c, b.number(index*wordBytes))
}

type callSite struct {
	frame       *frame
	instruction int
}

// newCall records a call. A loop's body may run twice, and both runs share what is known of the call's use.
func (m *machine) newCall(op vm.OpCode) *Call {
	site := callSite{m.node.frame, m.instruction}
	if m.usages[site] == nil {
		m.usages[site] = &Usage{}
	}
	call := &Call{Event: m.event(), Op: op, Value: m.zero, Data: m.zero, Usage: m.usages[site]}
	call.Success = m.fresh(Success, FromCall, 1)
	call.Success.Call = call
	m.entry.Calls = append(m.entry.Calls, call)
	if op != vm.STATICCALL {
		m.state.lastPayment = call.Success.id
	}
	return call
}

func (m *machine) create(op vm.OpCode) {
	call := m.newCall(op)
	call.Value = m.pop()
	call.Data = m.mix(m.popRange()...)
	if op == vm.CREATE2 {
		m.drop(1)
	}
	call.Success.Bits = addressBits
	m.state.lastCall = call
	m.state.storage = &storage{previous: m.state.storage, call: call.Success}
	m.push(call.Success)
}

func (m *machine) call(op vm.OpCode) {
	call := m.newCall(op)
	call.Gas, call.Target = m.pop(), m.pop()
	if op == vm.CALL || op == vm.CALLCODE {
		call.Value = m.pop()
	}
	call.input = m.popInput()
	output, outputSize := m.pop(), m.pop()
	if size := sizeOf(call.input.size); size > 0 {
		call.Data = m.mix(m.parts(call.input.memory, call.input.start, size)...)
		if size >= selectorBytes && !call.IsPrecompile() {
			call.Selector, call.HasSelector = m.selectorIn(m.read(call.input.memory, call.input.start).Bare())
		}
	}
	m.state.lastCall = call
	m.copyIn(output, outputSize, func(distance *Term) *Term { return m.result(call, distance) })
	if !call.IsStatic() && !call.HasOnlyStipend() {
		m.state.storage = &storage{previous: m.state.storage, call: call.Success}
	}
	m.push(call.Success)
}

// popInput takes an address and a size from the stack.
func (m *machine) popInput() callInput {
	start := m.locate(m.pop())
	return callInput{*m.memoryFor(start), start, m.pop()}
}

// result returns the word at a position of what a call returned.
func (b *builder) result(call *Call, position *Term) *Term {
	if call == nil {
		return b.unknown()
	}
	if call.returned != nil {
		return b.reader(call.returned.memory, call.returned.start.term)(position)
	}
	if call.IsPrecompile() && !call.IsRecovery() {
		return b.hash([]*Term{call.Data, position}, 0)
	}
	index := Computed
	if offset, isFixed := position.Small(); isFixed {
		index = offset / wordBytes
	}
	t := b.intern(termKey{op: Result, variant: index, detail: call.Success})
	t.Call, t.Sources, t.Index = call, FromCall, index
	if call.IsRecovery() {
		t.Sources |= FromSigner
	}
	return t
}

func (b *builder) resultSize(call *Call) *Term {
	if call == nil {
		return b.zero
	}
	if call.returned != nil {
		return call.returned.size
	}
	t := b.intern(termKey{op: ResultSize, detail: call.Success})
	t.Call, t.Sources = call, FromCall
	return t
}

// markUsed notes that the code acts on the value, and so on the status, and perhaps the results, of the calls behind it.
func (t *Term) markUsed(results bool) {
	for part := range t.Parts(FromCall) {
		switch {
		case part.Op == Success:
			part.Call.SuccessUsed = true
		case part.Op == Result && results:
			part.Call.ResultUsed = true
		}
	}
}
