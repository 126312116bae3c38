package evm

import "slices"

// RunsOnce reports whether the entry point turns one of the event's own conditions false for every later
// caller, as an initializer does.
func (e *Event) RunsOnce() bool {
	if e.Entry.gates == nil {
		e.Entry.gates = newGates(e.Entry)
	}
	for condition := range e.Conditions.All() {
		if e.Entry.gates.closes(condition.Term) {
			return true
		}
	}
	return false
}

// gates knows which conditions an entry point's own writes close for good.
type gates struct {
	lastWrites map[field]*Write
	closed     map[*Term]bool
}

type field struct {
	address *Term
	offset  int
}

func newGates(entry *Entry) *gates {
	g := &gates{lastWrites: map[field]*Write{}, closed: map[*Term]bool{}}
	for _, write := range entry.Writes {
		if !write.KeyedBy(^FromHash) {
			g.lastWrites[field{write.Address, write.Offset}] = write
		}
	}
	return g
}

func (g *gates) closes(condition *Term) bool {
	// An alternative that a caller can meet keeps the gate open.
	if condition.From(FromCaller | FromInput | FromCallValue | FromClock | FromCall) {
		return false
	}
	closed, known := g.closed[condition]
	switch {
	case known:
		return closed
	case condition.IsLogical():
		closed = slices.ContainsFunc(condition.Args, g.closes)
	default:
		closed = g.closesLiteral(condition)
	}
	g.closed[condition] = closed
	return closed
}

func (g *gates) closesLiteral(literal *Term) bool {
	value, nonZero := literal.Tested()
	for place := range literal.Places() {
		write := g.lastWrites[field{place.Address, place.Offset}]
		if write == nil {
			continue
		}
		closes := !nonZero && value.Bare().Op == Stored && !write.Value.Is(0) || write.sharedReplay().Refutes(literal)
		if closes && !isReopened(write, literal) {
			return true
		}
	}
	return false
}

// sharedReplay keeps one replay for each write, since many events ask about the same conditions.
func (w *Write) sharedReplay() *Replay {
	if w.replay == nil {
		w.replay = w.Replay()
	}
	return w.replay
}

// isReopened reports whether another function sets a flag back, which makes it a switch and no initializer's mark.
func isReopened(closing *Write, condition *Term) bool {
	return closing.Bits <= 8 && slices.ContainsFunc(closing.Writes, func(other *Write) bool {
		return other.Entry != closing.Entry && other.Entry.Kind == External && other.Value.Op == Const && other.sharedReplay().Value(condition).Is(1)
	})
}
