package evm

import "slices"

// RunsOnce reports whether the entry point turns one of the event's own conditions false for every later
// caller, as an initializer does.
func (e *Event) RunsOnce() bool {
	a := e.Entry.Contract.authority
	once, known := a.once[e]
	if !known {
		once = e.closesOwnGate()
		a.once[e] = once
	}
	return once
}

func (e *Event) closesOwnGate() bool {
	type field struct {
		address *Term
		offset  int
	}
	lastWrites := map[field]*Write{}
	for _, write := range e.Entry.Writes {
		if !write.KeyedBy(^FromHash) {
			lastWrites[field{write.Address, write.Offset}] = write
		}
	}
	for condition := range e.Conditions.All() {
		// An alternative that a caller can meet keeps the gate open.
		if condition.Term.From(FromCaller | FromInput | FromCallValue | FromClock | FromCall) {
			continue
		}
		for literal := range condition.Term.Literals() {
			for place := range literal.Places() {
				write := lastWrites[field{place.Address, place.Offset}]
				if write == nil {
					continue
				}
				value, nonZero := literal.Tested()
				closes := !nonZero && value.Bare().Op == Stored && !write.Value.Is(0) || write.Replay().Refutes(literal)
				if closes && !isReopened(write, literal) {
					return true
				}
			}
		}
	}
	return false
}

// isReopened reports whether another function sets a flag back, which makes it a switch and no initializer's mark.
func isReopened(closing *Write, condition *Term) bool {
	return closing.Bits <= 8 && slices.ContainsFunc(closing.Writes, func(other *Write) bool {
		return other.Entry != closing.Entry && other.Entry.Kind == External && other.Value.Op == Const && other.Replay().Value(condition).Is(1)
	})
}
