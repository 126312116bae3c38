package evm

import "slices"

// maxRerunDepth is the deepest loop whose body runs twice, as each level doubles the work.
const maxRerunDepth = 4

// steering are the sources whose appearance in a loop's variable is worth a second run.
const steering = FromCaller | FromInput | FromStorage | FromCall | FromClock | FromEntropy | FromHash | FromCallValue

// An iteration is the outcome of one run of a loop's body.
type iteration struct {
	// start is the state at the header, and end the one that returns there. End is nil if none does.
	start, end *state
	writes     []*Write
	// memory holds the writes to objects that are older than the loop.
	memory []*memory
	// stamp is the newest term before the run.
	stamp int
}

// runLoop runs a loop's body on values that stand for any iteration. The first run only knows which
// stack slots change; if it finds that memory or storage changes too, a second run replaces it.
func (m *machine) runLoop(loop *Loop, entering *state) {
	events, departed := *m.entry, len(m.departures)
	start := entering.clone()
	for slot, changes := range loop.changes {
		if changes {
			start.stack[slot] = m.carry(loop, entering.stack[slot], nil)
		}
	}
	run := m.iterate(loop, start)
	if widened := m.widen(loop, entering, run); widened != nil && loop.depth() <= maxRerunDepth && m.runs <= maxRuns {
		for _, d := range m.departures[departed:] {
			d.to.pending = slices.DeleteFunc(d.to.pending, func(s *state) bool { return s == d.state })
		}
		*m.entry, m.departures, m.lastRead = events, m.departures[:departed], nil
		run = m.iterate(loop, widened)
	}
	leaving := slices.DeleteFunc(m.departures[departed:], func(d departure) bool { return loop.Contains(d.to.loop) })
	m.departures = m.departures[:departed+len(leaving)]
	loop.exits = loop.exits[:0]
	for _, d := range leaving {
		loop.exits = append(loop.exits, d.to)
		m.keepFills(d.state, run)
	}
}

func (l *Loop) depth() int {
	if l == nil {
		return 0
	}
	return 1 + l.Parent.depth()
}

func (m *machine) iterate(loop *Loop, start *state) iteration {
	run := iteration{start: start, stamp: m.count}
	written := len(m.entry.Writes)
	loop.header.pending = []*state{start.clone()}
	m.runAll(loop.body, loop)
	if len(loop.header.pending) > 0 {
		run.end = m.merge(loop.header.pending)
		loop.Repeats = run.end.conditions
	}
	loop.header.pending = nil
	for slot, changes := range loop.changes {
		if changes && run.end != nil {
			start.stack[slot].Detail = run.end.stack[slot]
		}
	}
	run.writes = slices.Clone(m.entry.Writes[written:])
	run.memory = run.oldObjectWrites()
	return run
}

func (b *builder) carry(loop *Loop, first, next *Term) *Term {
	t := b.fresh(Carried, first.Sources|FromLoop, wordBits)
	t.Loop, t.operands = loop, [2]*Term{first, next}
	t.Args, t.variables = t.operands[:1], first.variables
	if next != nil {
		t.Args, t.variables = t.operands[:], first.variables.union(next.variables)
		t.Sources |= next.Sources & steering
	}
	return t
}

// widen returns the header's state for a second run, or nil if the first run's was general enough.
func (m *machine) widen(loop *Loop, entering *state, run iteration) *state {
	if run.end == nil {
		return nil
	}
	s, needed := run.start.clone(), false
	for slot, changes := range loop.changes {
		if first, next := entering.stack[slot], run.end.stack[slot]; changes && !first.From(fromPointer) {
			s.stack[slot] = m.carry(loop, first, next)
			needed = needed || next.From(steering&^first.Sources)
		}
	}
	for _, write := range run.writes {
		if !write.Address.From(FromLoop) {
			word := m.load(s.storage, slotQuery{address: write.Address, transient: write.Transient})
			if first := m.field(word, write.Offset, write.Bits); first.Loop != loop {
				m.assign(s, write.Place, m.carry(loop, first, write.Value))
			}
			needed = true
		}
	}
	for _, cell := range run.memory {
		// What lies at the free pointer belongs to one iteration.
		if cell.at.exact && cell.value != nil && cell.at.object != s.free {
			value := m.carry(loop, m.peek(run.start.heap, cell.at), cell.value)
			s.heap = &memory{previous: s.heap, stamp: m.count, at: cell.at, size: cell.size, value: value}
			needed = true
		}
	}
	if !needed {
		return nil
	}
	return s
}

// oldObjectWrites returns the run's writes to memory that was allocated before the loop.
func (run iteration) oldObjectWrites() []*memory {
	if run.end == nil {
		return nil
	}
	var writes []*memory
	seen := map[*memory]bool{nil: true, run.start.heap: true}
	for work := []*memory{run.end.heap}; len(work) > 0; work = work[1:] {
		cell := work[0]
		if seen[cell] {
			continue
		}
		seen[cell] = true
		work = append(work, cell.previous, cell.other)
		if cell.condition == nil && cell.round == nil && cell.at.object.id <= run.stamp && !cell.at.object.From(FromLoop) {
			writes = append(writes, cell)
		}
	}
	return writes
}

// keepFills lets the code after a loop see the arrays that the loop filled or copied.
func (m *machine) keepFills(s *state, run iteration) {
	keepsPointers := slices.ContainsFunc(run.memory, func(cell *memory) bool { return !cell.at.exact && cell.value.From(fromPointer) })
	if keepsPointers && run.end.free != run.start.free && s.free == run.start.free {
		// An array of structs points to them.
		s.heap = &memory{previous: s.heap, stamp: m.count, round: &allocations{run.start.free, run.stamp, run.end.heap}}
		s.free = m.newPointer()
	}
	for _, cell := range slices.Backward(run.memory) {
		if cell.at.exact || cell.value == nil {
			continue
		}
		fill := &memory{at: cell.at, size: cell.size, value: cell.value, isFill: cell.value.From(FromLoop) && cell.value.From(FromStorage)}
		copied := cell.value
		if copied.Op == And && copied.Args[1].isLowMask() {
			copied = copied.Args[0]
		}
		if copied.Op == Element && copied.Detail.From(FromLoop) {
			if from := m.locate(copied.Detail); from.object != nil {
				fill = m.copyOf(run.start.heap, m.binary(Add, from.object, m.number(max(from.offset, 0))), cell.at, Computed)
			}
		}
		fill.previous, fill.stamp, s.heap = s.heap, m.count, fill
	}
}
