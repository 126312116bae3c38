package evm

import (
	"slices"

	"github.com/ethereum/go-ethereum/core/vm"
	"github.com/holiman/uint256"
)

// A state is what is known at one point of an entry point, on all paths that lead there.
type state struct {
	stack         []*Term
	heap, scratch *memory
	free          *Term
	storage       *storage
	conditions    *Condition
	lastCall      *Call
	// lastPayment identifies the newest call that can move Ether.
	lastPayment int
	// jumpTarget is where the last JUMP went.
	jumpTarget *Term
}

func (s *state) clone() *state {
	copied := *s
	copied.stack = append(make([]*Term, 0, len(s.stack)+8), s.stack...)
	return &copied
}

// A machine interprets one entry point.
type machine struct {
	*builder
	*graph
	entry *Entry
	// inputSize is what CALLDATASIZE gives; pushed caches each PUSH's term.
	inputSize *Term
	pushed    []*Term
	usages    map[callSite]*Usage
	// missing is the condition under which a stub returns.
	missing *Term
	// invocations describes each call through "this", and arguments holds those of each call that goes on to recurse.
	invocations map[*frame]*invocation
	arguments   map[*frame][]*Term
	// departures lists the states that left the loops in progress.
	departures []departure
	runs       int

	state       *state
	node        *node
	instruction int
	// lastRead and its word let a mask that follows an SLOAD narrow the read to one field.
	lastRead *Read
	lastWord *Term
	// keepMask is the newest negated constant, with which a packed write clears its field.
	keepMask *Term
}

func (m *machine) push(t *Term) { m.state.stack = append(m.state.stack, t) }
func (m *machine) drop(n int)   { m.state.stack = m.state.stack[:len(m.state.stack)-n] }
func (m *machine) top() *Term   { return m.state.stack[len(m.state.stack)-1] }

func (m *machine) pop() *Term {
	t := m.top()
	m.drop(1)
	return t
}

func (m *machine) event() Event {
	return Event{
		Entry: m.entry, Conditions: m.state.conditions, Loop: m.node.loop,
		node: m.node, instruction: m.instruction, storage: m.state.storage,
	}
}

func (m *machine) inGeneratedCode() bool {
	return len(m.code.Map) > 0 && m.instructions[m.instruction].Span.Source == nil
}

// step executes one instruction other than a jump.
func (m *machine) step(in *Instruction) {
	stack, effect := m.state.stack, m.effects[in.Op]
	switch op := in.Op; {
	case op.IsPush():
		m.push(m.operand(in))
	case isDup(op):
		m.push(stack[len(stack)-effect.pops])
	case isSwap(op):
		stack[len(stack)-1], stack[len(stack)-effect.pops] = stack[len(stack)-effect.pops], stack[len(stack)-1]
	case op == vm.POP:
		m.recordDiscard(in, m.pop())
	case op == vm.JUMPDEST:
	case op >= vm.LOG0 && op <= vm.LOG4:
		m.log(int(op - vm.LOG0))
	case m.stepInvoked(op) || m.stepMemory(op) || m.stepWorld(op):
	default:
		m.compute(Op(op), effect)
	}
}

func (m *machine) operand(in *Instruction) *Term {
	if t := m.pushed[m.instruction]; t != nil {
		return t
	}
	t := m.constant(new(uint256.Int).SetBytes(in.Operand))
	declaration := m.code.Immutables[in.PC+1]
	if declaration == nil {
		declaration = m.code.Libraries[in.PC+1]
	}
	if declaration != nil {
		t = m.immutable(declaration)
	}
	m.pushed[m.instruction] = t
	return t
}

// compute executes the opcodes that only make a value.
func (m *machine) compute(op Op, effect stackEffect) {
	switch {
	case effect.pushes == 0:
		m.drop(effect.pops)
		return
	case effect.pops == 0:
		m.push(m.atom(op))
	case effect.pops == 1:
		m.push(m.unary(op, m.pop()))
		if op == Op(vm.NOT) {
			m.keepMask = m.top()
		}
	case effect.pops == 2:
		m.computeBinary(op, m.pop(), m.pop())
	default:
		m.push(m.mix(m.pop(), m.pop(), m.pop()))
	}
	if ownSources(op) == FromEntropy {
		m.record(&Operation{Op: op, Result: m.top()})
	}
}

func (m *machine) computeBinary(op Op, x, y *Term) {
	if op == And && m.keepMask != nil && m.keepMask.Op == Const && (x == m.keepMask && y.word || y == m.keepMask && x.word) {
		if !x.word {
			x, y = y, x
		}
		m.keepMask = nil
		m.push(m.connect(And, x, y))
		return
	}
	if selector := m.ownSelector(op, x, y); selector != nil {
		m.push(selector)
		return
	}
	result := m.binary(op, x, y)
	m.push(result)
	m.narrowRead(op, x, y)
	if result.Op != Const && !result.From(fromPointer) {
		m.recordArithmetic(op, x, y, result)
	}
}

// ownSelector returns the constant that msg.sig is in an entry point, if the operation computes msg.sig.
func (m *machine) ownSelector(op Op, mask, word *Term) *Term {
	const shift = wordBits - 8*selectorBytes
	if op != And || !m.entry.HasSelector || word.Op != Input || !word.Detail.Is(0) || mask.Op != Const {
		return nil
	}
	if mask != m.binary(Shl, m.number(shift), m.constant(lowMask(8*selectorBytes))) {
		return nil
	}
	return m.binary(Shl, m.number(shift), m.constant(uint256.NewInt(uint64(m.entry.Selector))))
}

func (m *machine) record(operation *Operation) {
	operation.Event = m.event()
	m.entry.Operations = append(m.entry.Operations, operation)
}

// stepWorld executes the opcodes that touch storage, other accounts or the call's input.
func (m *machine) stepWorld(op vm.OpCode) bool {
	switch op {
	case vm.SLOAD, vm.TLOAD:
		m.loadStorage(op == vm.TLOAD)
	case vm.SSTORE, vm.TSTORE:
		m.storeStorage(op == vm.TSTORE)
	case vm.CALL, vm.CALLCODE, vm.DELEGATECALL, vm.STATICCALL:
		m.call(op)
	case vm.CREATE, vm.CREATE2:
		m.create(op)
	case vm.CALLDATALOAD:
		m.push(m.input(m.pop()))
	case vm.CALLDATASIZE:
		m.push(m.inputSize)
	case vm.RETURNDATASIZE:
		m.push(m.resultSize(m.state.lastCall))
	case vm.SELFBALANCE:
		m.push(m.balance(m.atom(This)))
	case vm.BALANCE:
		m.push(m.balance(m.pop().Bare()))
	case vm.GAS:
		m.push(m.fresh(Op(vm.GAS), FromGas, 64))
	case vm.STOP:
		m.exit(op, nil)
	case vm.RETURN:
		m.exit(op, m.popRange())
	case vm.SELFDESTRUCT:
		m.exit(op, []*Term{m.pop()})
	default:
		return false
	}
	return true
}

// balance is a new value after each call that can move Ether.
func (m *machine) balance(account *Term) *Term {
	return m.intern(termKey{op: Balance, detail: account, variant: m.state.lastPayment})
}

func (m *machine) loadStorage(transient bool) {
	address := m.pop()
	m.lastWord = m.load(m.state.storage, slotQuery{address: address, transient: transient})
	m.lastRead = &Read{Event: m.event(), Place: m.storedWord(address, transient, nil).Place}
	m.entry.Reads = append(m.entry.Reads, m.lastRead)
	m.push(m.lastWord)
}

// narrowRead shrinks the newest read to the field that an operation cuts out of its word.
func (m *machine) narrowRead(op Op, x, y *Term) {
	if m.lastRead == nil || op != And && op != Shl && op != Mul && op != Op(vm.SIGNEXTEND) {
		return
	}
	if x.Op == Const {
		x, y = y, x
	}
	word, offset, ok := shiftedWord(x)
	if !ok || word != m.lastWord || y.Op != Const {
		return
	}
	amount, _ := y.Small()
	bits := 0
	switch {
	case op == And && y.isLowMask():
		bits = y.Bits
	case op == Op(vm.SIGNEXTEND):
		bits = 8 * (amount + 1)
	case op == Shl && offset > 0:
		bits = wordBits - amount
	case op == Mul && offset > 0 && y.Bits%8 == 1:
		bits = wordBits + 1 - y.Bits
	}
	if bits > 0 && bits%8 == 0 && offset+bits <= wordBits {
		m.lastRead.Place = m.stored(m.lastRead.Address, m.lastRead.Transient, nil, offset, bits).Place
		m.lastRead = nil
	}
}

func (m *machine) storeStorage(transient bool) {
	address, word := m.pop(), m.pop()
	old := m.load(m.state.storage, slotQuery{address: address, transient: transient})
	value, offset, bits, isPacked := m.splitWrite(old, word)
	if !isPacked {
		value, offset, bits = word, 0, wordBits
	} else if m.lastRead != nil && m.lastRead.Address == address {
		// That read only fetched the field's neighbours.
		m.entry.Reads = slices.DeleteFunc(m.entry.Reads, func(read *Read) bool { return read == m.lastRead })
	}
	m.lastRead = nil
	place := m.stored(address, transient, nil, offset, bits).Place
	m.assign(m.state, place, value)
	value.markUsed(true)
	m.entry.Writes = append(m.entry.Writes, &Write{Event: m.event(), Place: place, Value: value, Previous: m.field(old, offset, bits)})
}

// assign puts a value in a place. Its packed neighbours keep what the call wrote to them, so that a lock stays visible.
func (b *builder) assign(s *state, place *Place, value *Term) {
	old := b.load(s.storage, slotQuery{address: place.Address, transient: place.Transient, exact: true})
	word := b.pack(old, value, place.Offset, place.Bits)
	s.storage = &storage{previous: s.storage, address: place.Address, transient: place.Transient, word: word}
}

func (m *machine) log(topics int) {
	entry := &Log{Event: m.event(), Data: m.popRange()}
	for range topics {
		entry.Topics = append(entry.Topics, m.pop())
	}
	for _, value := range slices.Concat(entry.Data, entry.Topics) {
		value.markUsed(true)
	}
	m.entry.Logs = append(m.entry.Logs, entry)
}

func (m *machine) exit(op vm.OpCode, values []*Term) {
	m.mix(values...).markUsed(true)
	m.entry.Exits = append(m.entry.Exits, &Exit{Event: m.event(), Op: op, Values: values})
}
