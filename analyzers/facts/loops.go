package facts

import "solward/analyzers/evm"

// TripCount splits a loop's condition into the counter's two ends: the one that it starts from and the one that stops it.
func TripCount(literal *evm.Term, loop *evm.Loop) (start, stop *evm.Term) {
	test, _ := literal.Tested()
	if counter := counterOf(test, loop); counter != nil {
		return counter.Args[0], nil
	}
	if len(test.Args) == 2 {
		for i, side := range test.Args {
			if counter := counterOf(side, loop); counter != nil {
				return counter.Args[0], test.Args[1-i]
			}
		}
	}
	return nil, nil
}

// counterOf returns the term if it moves by a constant in each iteration of the loop.
func counterOf(t *evm.Term, loop *evm.Loop) *evm.Term {
	if t = t.Bare(); isStep(t) {
		t = t.Args[0].Bare()
	}
	if t.Op != evm.Carried || t.Loop != loop {
		return nil
	}
	if t.Detail == nil && len(t.Args) == 2 {
		// A counter in storage shows its step from its first value.
		if next := t.Args[1].Bare(); isStep(next) && next.Args[0].Bare() == t.Args[0] {
			return t
		}
	}
	for next := range t.Detail.Parts(evm.FromLoop) {
		if isStep(next) && next.Args[0].Bare() == t {
			return t
		}
	}
	return nil
}

func isStep(t *evm.Term) bool {
	return (t.Op == evm.Add || t.Op == evm.Sub) && t.Args[1].Op == evm.Const
}

// IsCapped reports whether a loop also ends after a fixed or chosen number of rounds, or when gas runs low.
func IsCapped(entry *evm.Entry, loop *evm.Loop) bool {
	for _, branch := range entry.Branches {
		if branch.Leaves != loop {
			continue
		}
		for literal := range branch.Condition.Literals() {
			start, stop := TripCount(literal, loop)
			if literal.From(evm.FromGas) || hasGasMeter(literal) || start != nil && !isStateBound(start) && !isStateBound(stop) {
				return true
			}
		}
	}
	return false
}

func hasGasMeter(literal *evm.Term) bool {
	for part := range literal.Parts(evm.FromLoop) {
		if part.Op == evm.Carried && part.Detail.From(evm.FromGas) {
			return true
		}
	}
	return false
}

// isStateBound reports whether one end of a counter is a stored number. The lesser of that and a limit is not.
func isStateBound(end *evm.Term) bool { return StoredCount(end) != nil }

// StoredCount returns the stored number that one end of a counter is, or nil.
func StoredCount(end *evm.Term) *evm.Place {
	if end == nil {
		return nil
	}
	switch end = end.Bare(); {
	case end.Op == evm.Stored:
		return end.Place
	case end.Op == evm.Carried && end.Detail == nil, isStep(end):
		return StoredCount(end.Args[0])
	case end.Op == evm.Add && end.Args[0].Op == evm.Hash:
		// The compiler clears an array from its first slot to the slot after its last.
		return StoredCount(end.Args[1])
	case end.Op == evm.Add && end.Args[1].Op == evm.Hash, end.Op == evm.Mul && end.Args[1].Op == evm.Const:
		return StoredCount(end.Args[0])
	}
	return nil
}
