package facts

import (
	"slices"

	"solward/analyzers/evm"
)

// Behind returns all that some values depend on: what flows into them, picks them or keys them, and the same for the
// calls that answer them and the contracts that those go to.
func Behind(values ...*evm.Term) (terms []*evm.Term) {
	seen := map[*evm.Term]bool{nil: true}
	for work := slices.Clone(values); len(work) > 0; {
		value := work[len(work)-1]
		if work = work[:len(work)-1]; seen[value] {
			continue
		}
		seen[value], terms, work = true, append(terms, value), append(work, value.Args...)
		switch value.Op {
		case evm.Stored:
			work = append(work, value.Place.Keys...)
		case evm.Result:
			work = append(work, value.Call.Target, value.Call.Data)
		case evm.Choice, evm.Carried:
			work = append(work, value.Detail)
		}
	}
	return terms
}

// Dependencies returns the storage Behind some values.
func Dependencies(values ...*evm.Term) Variables {
	found := Variables{}
	for _, term := range Behind(values...) {
		if term.Op == evm.Stored {
			found[term.Place.Variable] = true
		}
	}
	return found
}

// Sharing returns a test for the same variable as a place's, or for bits of its word that code has packed by hand.
func Sharing(place *evm.Place) func(*evm.Place) bool {
	return func(other *evm.Place) bool {
		return other.Variable == place.Variable || other.Address == place.Address && other.Offset < place.Offset+place.Bits && place.Offset < other.Offset+other.Bits
	}
}

// IsFreshEntry reports whether a write goes to a new entry in each call, since its key is a counter that the call advances.
func IsFreshEntry(write *evm.Write) bool {
	return slices.ContainsFunc(PlacesIn(write.Keys...), func(counter *evm.Place) bool {
		return slices.ContainsFunc(counter.Writes, func(step *evm.Write) bool { return step.Entry == write.Entry && TrendOf(step) == Raised })
	})
}

// Hinders reports whether a write can make a test fail when the call is repeated. It cannot if the test still holds
// afterwards, or if the second call gets round it by passing another value for a free argument.
func (c *Contract) Hinders(write *evm.Write, test *evm.Term, isFree func(input *evm.Term) bool) bool {
	behind := Behind(test)
	if IsFreshEntry(write) || !slices.ContainsFunc(behind, func(term *evm.Term) bool {
		return term.Op == evm.Stored && Sharing(write.Place)(term.Place) && !c.marksAnother(write, term.Place)
	}) {
		return false
	}
	after := c.Substitute(evm.FromStorage, func(part *evm.Term) *evm.Term {
		if part.Op == evm.Stored && part.Place.Same(write.Place) {
			return write.Value
		}
		return nil
	})
	// Only a write of the time can leave a test true that it is there for.
	if order, isOrder := LiteralOf(after.In(test)).Ordering(); write.Value.From(evm.FromClock) && (after.In(test).Is(1) || isOrder && !order.IsStrict && order.Low == order.High) {
		return false
	}
	return !slices.ContainsFunc(behind, func(term *evm.Term) bool { return term.Op == evm.Input && term.From(evm.FromInput) && isFree(term) })
}

// marksAnother reports whether the caller's own entry is tested, while an entry of its choice is written.
func (c *Contract) marksAnother(write *evm.Write, tested *evm.Place) bool {
	for i, key := range write.Keys {
		if i < len(tested.Keys) && IsSender(tested.Keys[i]) && IsInput(key) && !c.isCaller(write.Entry, key) && c.Picks(key, &write.Event) {
			return true
		}
	}
	return false
}

// ServesOnly reports whether an entry point uses an argument for nothing but to test and write one variable.
func ServesOnly(entry *evm.Entry, input *evm.Term, variable *evm.Variable) bool {
	var others []*evm.Term
	for _, branch := range entry.Branches {
		if !branch.Generated && !branch.Condition.Reads(variable) {
			others = append(others, branch.Condition)
		}
	}
	for _, write := range entry.Writes {
		if write.Variable != variable {
			others = append(append(others, write.Value), write.Keys...)
		}
	}
	for _, call := range entry.Calls {
		others = append(others, call.Target, call.Data, call.Value)
	}
	return !slices.ContainsFunc(Behind(others...), func(term *evm.Term) bool { return term.Op == evm.Input && isSameAtom(term, input) })
}

// ReceiptsWith returns the receipts that can come with an event, and that are worth something.
func (c *Contract) ReceiptsWith(event *evm.Event) []Receipt { return c.counted(event) }
