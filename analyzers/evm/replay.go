package evm

import "slices"

// A Replay evaluates terms as a new call into the contract would see them at some point of an earlier call.
type Replay struct {
	builder *builder
	event   *Event
	known   map[*Term]*Term
	// aim, if set, is the only thing that the new call has in common with the earlier one.
	aim       *Place
	forgotten []*Variable
}

// Replay starts from the storage as it is at the event. Both calls have the same caller and arguments.
func (e *Event) Replay() *Replay {
	return &Replay{builder: e.Entry.Contract.builder, event: e, known: map[*Term]*Term{}}
}

// ReplayAimedAt is like Replay, but the new call keeps only the keys of one place. It may pass other arguments
// and, if the place has no keys, come from another account.
func (e *Event) ReplayAimedAt(place *Place) *Replay {
	replay := e.Replay()
	replay.aim = place
	return replay
}

// differs reports whether the new call can use another value for a key than the earlier call did.
func (r *Replay) differs(key *Term) bool {
	switch {
	case r.Value(key) != key:
		return true
	case r.aim == nil || slices.ContainsFunc(r.aim.Keys, func(kept *Term) bool { return kept.Contains(key.Bare()) }):
		return false
	}
	return key.From(FromInput) || key.From(FromCaller) && len(r.aim.Keys) == 0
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
	case t.Op == Stored && t.Detail == nil && !slices.ContainsFunc(t.Place.Keys, r.differs):
		word := b.load(r.event.storage, slotQuery{address: t.Place.Address, transient: t.Place.Transient, exact: true})
		if value := b.field(word, t.Place.Offset, t.Place.Bits); value != t {
			return r.resolve(value, maxResolveDepth)
		}
	case t.Op == Choice:
		return b.choice(b.truthy(r.Value(t.Detail)), r.Value(t.Args[0]), r.Value(t.Args[1]))
	case t.Op == IsZero:
		return b.unary(IsZero, r.Value(t.Args[0]))
	case t.Op < Const && t.Op != Hash && len(t.Args) == 2:
		return b.binary(t.Op, r.Value(t.Args[0]), r.Value(t.Args[1]))
	}
	return t
}

// maxResolveDepth is enough for a flag that is toggled and a counter that is bumped, with their masks.
const maxResolveDepth = 4

// resolve simplifies a value that the earlier call wrote by what that call's conditions imply.
func (r *Replay) resolve(t *Term, depth int) *Term {
	b, known := r.builder, r.event.Conditions
	if t.Op == Const || depth == 0 {
		return t
	}
	switch truth := b.decide(b.truthy(t), known, decisionDepth); {
	case truth == b.zero, truth == b.one && t.Bits == 1:
		return truth
	case t.Op == Choice:
		if taken := b.decide(t.Detail, known, decisionDepth); taken == b.one {
			return r.resolve(t.Args[0], depth)
		} else if taken == b.zero {
			return r.resolve(t.Args[1], depth)
		}
	case (t.Op == Add || t.Op == And) && t.Args[1].Op == Const:
		return b.binary(t.Op, r.resolve(t.Args[0], depth-1), t.Args[1])
	case t.Op == Stored:
		for condition := range known.All() {
			if test := condition.Term; test.Op == Equal && test.Args[0] == t && test.Args[1].Op == Const {
				return test.Args[1]
			}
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
