package evm

import (
	"slices"
)

// An address is a position in memory. Each allocation is an object of its own, so objects never overlap.
type address struct {
	term *Term
	// object is nil for the fixed addresses, where the scratch space lies.
	object *Term
	// offset is the exact position in the object, or else the least one.
	offset int
	exact  bool
}

func (b *builder) locate(t *Term) address {
	a := address{term: t, exact: true}
	for {
		base, offset := b.split(t)
		// Offsets may be negative, which is the same in the low bits.
		a.offset += int(int32(offset.Value.Uint64()))
		switch {
		case base == nil:
			return a
		case base.Op == Carried && base.From(fromPointer):
			t = base.Args[0]
		case base.Op == Add && base.Args[0].From(fromPointer):
			t = base.Args[0]
		case base.Op == Add && base.Args[1].From(fromPointer):
			t = base.Args[1]
		default:
			a.object = base
			return a
		}
		a.exact = false
	}
}

// A memory is the history of writes to memory, newest first.
type memory struct {
	previous *memory
	// stamp is the newest term when the write happened. No later pointer can have been written before it.
	stamp int
	at    address
	size  int
	// value is the word written. For a copy, source gives the word at a distance from the start instead.
	value  *Term
	source func(distance *Term) *Term
	// origin is where a copy comes from, if that is memory.
	origin *callInput
	// condition is set instead where paths met: previous applies if it holds, and other if not.
	condition *Term
	other     *memory
	known     map[memoryQuery]*Term
	// round is set instead after a loop, and holds the objects that one of its iterations allocated.
	round *allocations
	// isFill marks what a loop wrote into each element of an array.
	isFill bool
	// read is set once the code may have loaded the value.
	read bool
}

// allocations are the objects that an iteration made: the one at the free pointer when it began, and all newer ones.
type allocations struct {
	first *Term
	stamp int
	heap  *memory
}

func (a *allocations) include(object *Term) bool {
	return a != nil && object != nil && object.Op == pointer && (object == a.first || object.id > a.stamp)
}

type memoryQuery struct {
	address *Term
	peeking bool
}

func (b *builder) joinMemory(condition *Term, yes, no *memory) *memory {
	if yes == no {
		return yes
	}
	return &memory{previous: yes, other: no, condition: condition, stamp: b.count}
}

// mayHold reports whether this write or an older one can concern the object.
func (m *memory) mayHold(object *Term) bool {
	return m != nil && (object == nil || object.Op != pointer || object.id <= m.stamp)
}

// maxPointerChoices bounds how many alternatives of a pointer are read.
const maxPointerChoices = 5

// read returns the word at an address.
func (b *builder) read(m *memory, a address) *Term { return b.readChoices(m, a, maxPointerChoices) }

// peek is like read, for a look that the code itself does not take.
func (b *builder) peek(m *memory, a address) *Term {
	defer func(before bool) { b.peeking = before }(b.peeking)
	b.peeking = true
	return b.read(m, a)
}

func (b *builder) noteRead(m *memory) { m.read = m.read || !b.peeking }

func (b *builder) readChoices(m *memory, a address, choices int) *Term {
	if value := b.lookUp(m, a); value != nil {
		return value
	}
	object := a.object
	switch {
	case object == nil:
		return b.zero
	case object.Op == Choice && choices > 0 && a.exact:
		side := func(i int) *Term {
			return b.readChoices(m, b.locate(b.binary(Add, object.Args[i], b.number(a.offset))), choices-1)
		}
		return b.choice(object.Detail, side(0), side(1))
	case object.Op == Element && object.From(fromPointer):
		// An element of an array of structs: every element looks like the one that a loop filled in.
		inner := b.locate(b.binary(Add, object.Args[0], b.number(a.offset)))
		inner.exact = inner.exact && a.exact
		return b.element(b.readChoices(m, inner, 0), a.term)
	case object.From(fromPointer):
		return b.element(b.atom(Mix), a.term)
	}
	return b.element(object, a.term)
}

// lookUp searches the writes for an address, and returns nil if none concerns it.
func (b *builder) lookUp(m *memory, a address) *Term {
	// possible is a write at a computed position, or one that a computed address may meet. It counts unless an exact one gave a real value.
	var possible *Term
	settle := func(value *Term) *Term {
		if possible != nil && (value == nil || value.Op == Const) {
			return b.element(possible, a.term)
		}
		return value
	}
	for ; m.mayHold(a.object); m = m.previous {
		switch {
		case m.condition != nil:
			return settle(b.lookUpJoin(m, a))
		case m.round.include(a.object):
			return settle(b.lookUp(m.round.heap, a))
		case m.round != nil, m.at.object != a.object:
		case m.value != nil && m.at.term == a.term && m.size == wordBytes:
			b.noteRead(m)
			return settle(m.value)
		case a.exact && m.at.exact && m.overlapsPartly(a.offset):
			b.noteRead(m)
			return settle(b.splice(m, a))
		case m.source != nil && a.offset >= m.at.offset && (!a.exact || a.offset-m.at.offset < m.size):
			if a.exact {
				return settle(m.source(b.number(a.offset - m.at.offset)))
			}
			return settle(b.element(m.source(b.zero), a.term))
		case m.value == nil || a.exact && m.at.exact:
		case a.exact && a.offset >= m.at.offset || !a.exact && m.at.offset >= a.offset:
			if b.noteRead(m); possible == nil && m.value != b.zero {
				possible = m.value
			}
			if m.isFill && a.exact {
				// What is older was left at the free pointer before the array came there.
				return settle(nil)
			}
		}
	}
	return settle(nil)
}

func (b *builder) lookUpJoin(m *memory, a address) *Term {
	key := memoryQuery{a.term, b.peeking}
	value, known := m.known[key]
	if known {
		return value
	}
	b.lookups++
	yes, no := b.lookUp(m.previous, a), b.lookUp(m.other, a)
	switch {
	case yes == nil:
		value = no
	case no == nil:
		value = yes
	default:
		value = b.choice(m.condition, yes, no)
	}
	if m.known == nil {
		m.known = map[memoryQuery]*Term{}
	}
	m.known[key] = value
	return value
}

// maxParts bounds how many writes make up one hashed, logged or returned range.
const maxParts = 64

// parts returns the values that lie in a range of memory, in order. They need not be whole or aligned words.
func (b *builder) parts(m *memory, start address, size int) []*Term {
	type part struct {
		from, to int
		value    *Term
	}
	var found []part
	from, to := start.offset, start.offset+size
	covered, history := 0, m
	for ; m.mayHold(start.object) && covered < size && len(found) < maxParts; m = m.previous {
		if m.round.include(start.object) && len(found) == 0 {
			return b.parts(m.round.heap, start, size)
		}
		if m.condition != nil || m.round != nil || m.at.object != start.object {
			continue
		}
		p := part{max(m.at.offset, from), min(m.at.offset+m.size, to), m.value}
		if !m.at.exact && m.value != nil {
			p.from, p.to = to, to+1
		}
		hidden := slices.ContainsFunc(found, func(newer part) bool { return newer.from <= p.from && p.to <= newer.to })
		if p.from >= p.to || hidden || m.value == b.zero && !m.at.exact {
			continue
		}
		if b.noteRead(m); m.origin != nil && p.to-p.from > wordBytes {
			p.value = b.mix(b.parts(m.origin.memory, b.locate(b.binary(Add, m.origin.start.term, b.number(p.from-m.at.offset))), min(p.to-p.from, m.size))...)
		} else if m.source != nil {
			p.value = m.source(b.number(p.from - m.at.offset))
		}
		covered += uncovered(p.from, min(p.to, to), func(i int) bool {
			return slices.ContainsFunc(found, func(newer part) bool { return newer.from <= i && i < newer.to })
		})
		found = append(found, p)
	}
	if object := start.object; len(found) == 0 && object.From(fromPointer) && object.Op == Element {
		return b.parts(history, b.locate(b.binary(Add, object.Args[0], b.number(start.offset))), size)
	}
	if len(found) == 0 && size > 0 {
		return []*Term{b.read(nil, start)}
	}
	slices.SortStableFunc(found, func(x, y part) int { return x.from - y.from })
	values := make([]*Term, len(found))
	for i, p := range found {
		values[i] = p.value
	}
	return values
}

// uncovered counts the bytes of a range that no newer write holds. It gives up on ranges longer than a word.
func uncovered(from, to int, isCovered func(int) bool) int {
	count := 0
	for i := from; i < to && to-from <= wordBytes; i++ {
		if !isCovered(i) {
			count++
		}
	}
	return count
}
