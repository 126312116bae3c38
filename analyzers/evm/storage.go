package evm

import "slices"

// A storage is the history of a call's writes, newest first. Slots with different terms are taken to differ.
type storage struct {
	previous *storage
	// address and word describe a write.
	address, word *Term
	transient     bool
	// call is set instead when outside code ran here.
	call *Term
	// condition is set instead where paths met: previous applies if it holds, and other if not.
	condition *Term
	other     *storage
	known     map[slotQuery]*Term
}

type slotQuery struct {
	address   *Term
	transient bool
	// exact ignores what outside code may have done.
	exact bool
	since *Term
}

// load returns a slot's word. What was written before an external call is not trusted after it, so that
// no branch is pruned that a callback could enable.
func (b *builder) load(s *storage, q slotQuery) *Term {
	for ; s != nil; s = s.previous {
		switch {
		case s.condition != nil:
			if s.known[q] == nil {
				if s.known == nil {
					s.known = map[slotQuery]*Term{}
				}
				s.known[q] = b.choice(s.condition, b.load(s.previous, q), b.load(s.other, q))
			}
			return s.known[q]
		case s.call != nil && q.since == nil && !q.exact:
			q.since = s.call
		case s.address == q.address && s.transient == q.transient && q.since != nil:
			return b.storedWord(q.address, q.transient, q.since)
		case s.address == q.address && s.transient == q.transient:
			return s.word
		}
	}
	return b.storedWord(q.address, q.transient, nil)
}

func joinStorage(condition *Term, yes, no *storage) *storage {
	if yes == no {
		return yes
	}
	return &storage{previous: yes, other: no, condition: condition}
}

// A Replay evaluates terms as a new call into the contract would see them at some point of an earlier call.
type Replay struct {
	builder *builder
	event   *Event
	known   map[*Term]*Term
	// stranger is set when the new call comes from another account, which the keyed writes do not concern.
	stranger  bool
	forgotten []*Variable
}

// Replay starts from the storage as it is at the event. Both calls have the same caller and arguments.
func (e *Event) Replay() *Replay {
	return &Replay{builder: e.Entry.Contract.builder, event: e, known: map[*Term]*Term{}}
}

// ReplayAsStranger is like Replay, but the new call has another caller and other arguments.
func (e *Event) ReplayAsStranger() *Replay {
	replay := e.Replay()
	replay.stranger = true
	return replay
}

// Forget makes the replay ignore the earlier call's writes to a variable.
func (r *Replay) Forget(variable *Variable) {
	r.forgotten = append(r.forgotten, variable)
	clear(r.known)
}

// Value returns the term with the earlier call's writes applied.
func (r *Replay) Value(t *Term) *Term {
	if !t.From(FromStorage) {
		return t
	}
	if r.known[t] == nil {
		r.known[t] = r.rebuild(t)
	}
	return r.known[t]
}

func (r *Replay) rebuild(t *Term) *Term {
	b := r.builder
	switch {
	case t.Op == Stored && slices.Contains(r.forgotten, t.Place.Variable):
		return t
	case t.Op == Stored && t.Detail == nil && (!r.stranger || !t.Place.KeyedBy(FromCaller|FromInput)):
		word := b.load(r.event.storage, slotQuery{address: t.Place.Address, transient: t.Place.Transient, exact: true})
		return r.resolve(b.field(word, t.Place.Offset, t.Place.Bits))
	case t.Op == Choice:
		return b.choice(b.truthy(r.Value(t.Detail)), r.Value(t.Args[0]), r.Value(t.Args[1]))
	case t.Op == IsZero:
		return b.unary(IsZero, r.Value(t.Args[0]))
	case t.Op < Const && t.Op != Hash && len(t.Args) == 2:
		return b.binary(t.Op, r.Value(t.Args[0]), r.Value(t.Args[1]))
	}
	return t
}

// resolve picks the side of a choice that the event's conditions imply.
func (r *Replay) resolve(t *Term) *Term {
	for t.Op == Choice {
		switch r.builder.decide(t.Detail, r.event.Conditions, decisionDepth) {
		case r.builder.one:
			t = t.Args[0]
		case r.builder.zero:
			t = t.Args[1]
		default:
			return t
		}
	}
	return t
}

// Refutes reports whether the earlier call's writes make a condition false.
func (r *Replay) Refutes(condition *Term) bool {
	value := r.Value(condition)
	return value != condition && value == r.builder.zero
}

// Blocks reports whether the earlier call's writes keep a new call from reaching the event.
func (r *Replay) Blocks(event *Event) bool {
	for condition := range event.Conditions.All() {
		if r.Refutes(condition.Term) {
			return true
		}
	}
	return false
}
