package facts

import (
	"slices"

	"solward/analyzers/evm"
	"solward/analyzers/standards"
)

// RunsOnce returns why an event can happen in one call only, if that is so.
func (c *Contract) RunsOnce(event *evm.Event) Reason {
	if closing := c.Gate(event); closing != nil {
		return Because("it runs only once, since it sets %s", closing)
	}
	if guard := c.Guard(event).Place; guard != nil && c.Access(event) == Admin && retires(event.Entry, guard) {
		return Because("it runs only once, since it clears %s for good", guard)
	}
	return When(slices.ContainsFunc(event.Entry.Calls, func(call *evm.Call) bool {
		return Does(call, standards.CreatePool) && !call.Data.From(evm.FromInput) && call.Dominates(event)
	}), "it runs only once, since a factory creates each pool only once")
}

// retires reports whether an entry point clears the account that alone may call it, and nothing can name another.
func retires(entry *evm.Entry, guard *evm.Place) bool {
	return len(guard.Keys) == 0 && slices.ContainsFunc(guard.Writes, func(write *evm.Write) bool { return write.Entry == entry }) &&
		!slices.ContainsFunc(guard.Writes, func(write *evm.Write) bool { return write.Entry.Kind == evm.External && !write.Value.Is(0) })
}

// Gate returns the write with which an entry point turns one of an event's own conditions false for every later outsider, or nil.
func (c *Contract) Gate(event *evm.Event) *evm.Write {
	g := c.gates[event.Entry]
	if g == nil {
		g = newGates(c, event.Entry)
		c.gates[event.Entry] = g
	}
	for condition := range event.Conditions.All() {
		if closing := g.closerOf(condition.Term); closing != nil && !isOptional(closing, event) {
			return closing
		}
	}
	// An inherited initializer may test and close the gate after the heir has done its part.
	for _, later := range g.tests {
		if closing := g.closerOf(later.Required); event.Precedes(&later.Event) && GoesWith(event, &later.Event) && !isOptional(closing, event) {
			return closing
		}
	}
	return nil
}

func (c *Contract) closesGate(event *evm.Event) bool { return c.Gate(event) != nil }

// isOptional reports whether the caller's arguments can skip a write and keep an event.
func isOptional(skipped *evm.Write, kept *evm.Event) bool {
	for condition := range skipped.Conditions.All() {
		if IsDecision(condition) && condition.Branch.Leaves == nil && condition.Term.From(evm.FromInput) && !kept.Conditions.Holds(condition.Term) {
			return true
		}
	}
	return false
}

// Initializer returns the gate of an entry point that runs only once and sets the contract up, or nil.
func (c *Contract) Initializer(entry *evm.Entry) *evm.Write {
	var gate *evm.Write
	for _, write := range c.LastingWrites(entry) {
		closing := c.Gate(&write.Event)
		isOwnNote := write.KeyedBy(evm.FromCaller) && c.RoleOf(write.Variable).Admits == nil
		if closing != nil && !closing.Value.Is(0) && !isOwnNote && (closing.Variable != write.Variable || write.Bits == AddressBits) && len(write.Reads) > 0 && StepOf(write) == nil && !write.Value.Is(0) {
			gate = closing
		}
	}
	return gate
}

// IsDisabled reports whether the constructor closes a gate, so that only a proxy or a clone can get through it.
func (c *Contract) IsDisabled(gate *evm.Write) bool {
	return slices.ContainsFunc(gate.Writes, func(write *evm.Write) bool { return write.Entry.Kind == evm.Constructor && !write.Value.Is(0) })
}

// IsFirstCome reports whether a write only takes an entry that is still free.
func (c *Contract) IsFirstCome(write *evm.Write) bool {
	return len(write.Keys) > 0 && c.Requires(&write.Event, func(l Literal) bool {
		return !l.Holds && l.Value.Op == evm.Stored && l.Value.Place.Slot == write.Slot && slices.EqualFunc(l.Value.Place.Keys, write.Keys, IsSameValue)
	})
}

// gates knows which conditions an entry point's own writes close for good.
type gates struct {
	contract   *Contract
	lastWrites map[field]*evm.Write
	closers    map[*evm.Term]*evm.Write
	// tests are the checks that are closed.
	tests []*evm.Branch
}

type field struct {
	address *evm.Term
	offset  int
}

func newGates(c *Contract, entry *evm.Entry) *gates {
	g := &gates{c, map[field]*evm.Write{}, map[*evm.Term]*evm.Write{}, nil}
	for _, write := range entry.Writes {
		if !write.KeyedBy(^evm.FromHash) && !write.Transient {
			g.lastWrites[field{write.Address, write.Offset}] = write
		}
	}
	for _, branch := range entry.Branches {
		if branch.Required != nil && !branch.Generated && g.closerOf(branch.Required) != nil {
			g.tests = append(g.tests, branch)
		}
	}
	return g
}

func (g *gates) closerOf(condition *evm.Term) *evm.Write {
	closer, known := g.closers[condition]
	switch {
	case known || !condition.From(evm.FromStorage) || len(g.lastWrites) == 0:
		return closer
	case !condition.IsLogical():
		closer = g.closerOfTest(condition)
	case condition.Op == evm.And || !slices.ContainsFunc(condition.Args, g.staysOpen):
		for _, side := range condition.Args {
			if found := g.closerOf(side); found != nil {
				closer = found
			}
		}
	}
	g.closers[condition] = closer
	return closer
}

// staysOpen reports whether an alternative may hold in a later call, also by state that the entry point does not set.
func (g *gates) staysOpen(alternative *evm.Term) bool {
	return canBeMet(alternative) || !alternative.From(evm.FromCaller) && HasPlace(alternative, func(place *evm.Place) bool {
		return g.lastWrites[field{place.Address, place.Offset}] == nil
	})
}

// canBeMet reports whether an alternative is one that an outsider may meet later, which keeps a gate open.
func canBeMet(alternative *evm.Term) bool {
	if other := LiteralOf(alternative).Equates(IsSender); other != nil {
		return other.From(evm.FromInput)
	}
	return alternative.From(evm.FromCaller | evm.FromInput | evm.FromCallValue | evm.FromClock | evm.FromCall | evm.FromBalance)
}

func (g *gates) closerOfTest(test *evm.Term) *evm.Write {
	if canBeMet(test) {
		return nil
	}
	value, nonZero := test.Tested()
	for place := range test.Places() {
		write := g.lastWrites[field{place.Address, place.Offset}]
		if write == nil || g.contract.IsLock(write.Entry, write.Variable) {
			continue
		}
		closes := !nonZero && value.Bare().Op == evm.Stored && !write.Value.Is(0) || g.stateAfter(write).In(test).Is(0)
		if closes && !g.isReopened(write, test) {
			return write
		}
	}
	return nil
}

func (g *gates) stateAfter(write *evm.Write) *evm.Substitution {
	return g.contract.StateAt(&write.Event, nil).Substitution
}

// isReopened reports whether another function sets a flag back, which makes it a switch and no initializer's mark.
func (g *gates) isReopened(closing *evm.Write, test *evm.Term) bool {
	return closing.Bits <= FlagBits && slices.ContainsFunc(closing.Writes, func(other *evm.Write) bool {
		return other.Entry != closing.Entry && other.Entry.Kind == evm.External && other.Value.Op == evm.Const && g.stateAfter(other).In(test).Is(1)
	})
}

// HoldsBack reports whether a write marks an event as done, so that a test on the way to it stops or delays the next one.
// A nonce or a digest that the caller picks afresh does not, and neither does a wait of no time.
func (c *Contract) HoldsBack(mark *evm.Write, event *evm.Event) bool {
	if slices.ContainsFunc(mark.Keys, func(key *evm.Term) bool { return key.From(evm.FromHash) && c.Steers(key, event) }) {
		return false
	}
	return c.Consults(event, func(l Literal) bool {
		order, isOrder := l.Ordering()
		isInstant := isOrder && !order.IsStrict && order.Low.Op == evm.Stored && IsSameValue(order.High, mark.Value) && mark.Value.Sources == evm.FromClock
		return HasPlace(l.Value, mark.Same) && !IsOverflowCheck(l.Value) && l.Equates(IsInput) == nil && !isInstant
	})
}
