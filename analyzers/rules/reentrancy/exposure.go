package reentrancy

import (
	"cmp"
	"slices"

	"solward/analyzers/evm"
	"solward/analyzers/facts"
)

// A staleUse says what the code before a call did with a value that it updates after the call.
type staleUse int

const (
	unused staleUse = iota
	consulted
	// guarding values decide that the call happens; sizing values flow into it or overwrite the state afterwards.
	guarding
	sizing
)

// An exposure is a late write together with a way back in that sees the old value.
type exposure struct {
	write *evm.Write
	// against is what the call is wrongly ordered against: the write, or the check of a batch.
	against *evm.Event
	use     staleUse
	// wayBack is the entry point through which the callee uses the old value. If barred is set, a lock closes it.
	wayBack *evm.Entry
	barred  facts.Reason
	// changed is set when the harm is that the way back combines the old value with this one, which is already updated.
	changed string
	// isLost is set when the harm is that the late write wipes out what the way back added.
	isLost bool
}

func (e exposure) outranks(other exposure) bool {
	if (e.barred == "") != (other.barred == "") {
		return e.barred == ""
	}
	return e.changed == "" && !e.isLost && (e.use > other.use || other.changed != "" || other.isLost)
}

func (d detector) worstExposure(call *evm.Call, reach facts.Reach) (worst exposure, found bool) {
	seen := map[*evm.Term]bool{}
	for _, write := range call.Entry.Writes {
		e := exposure{write: write, against: &write.Event}
		overrun := overrunCap(call, reach, write)
		switch {
		case seen[write.Address] && write.Bits == facts.WordBits:
			continue
		case overrun != nil:
			e.use, e.against = guarding, &overrun.Event
		case !call.Precedes(&write.Event) || d.IsLock(call.Entry, write.Variable) || isSettledBefore(call, write):
			continue
		default:
			e.use = d.staleUseOf(call, write)
		}
		seen[write.Address] = true
		isOpen := found && worst.barred == ""
		if isOpen && !e.outranks(worst) {
			continue
		}
		d.findWayBack(&e, call, reach, !isOpen)
		if e.wayBack != nil && (!found || e.outranks(worst)) {
			worst, found = e, true
		}
	}
	return worst, found
}

// findWayBack tries the harms from the gravest. The lesser ones are only looked for if nothing else was found.
func (d detector) findWayBack(e *exposure, call *evm.Call, reach facts.Reach, triesLesser bool) {
	ways := d.waysBack(call, e.write)
	if e.use != unused {
		e.wayBack = ways.find(func(entry *evm.Entry) bool {
			return d.actsOn(entry, e.write.Variable) && (entry != call.Entry || !d.isIdempotent(call))
		})
	}
	if e.wayBack == call.Entry && e.use == sizing && paysIn(call) {
		// Paying in twice gains nothing, but taking out what the old value then restores does.
		e.wayBack = cmp.Or(ways.find(func(entry *evm.Entry) bool { return entry != call.Entry && lowers(entry, e.write.Variable) }), e.wayBack)
	}
	if e.wayBack == nil && triesLesser && e.use == sizing && reach == facts.HandedOver && facts.StepOf(e.write) == nil {
		e.wayBack = ways.otherWriter()
		e.isLost = e.wayBack != nil
	}
	if e.wayBack == nil && triesLesser && reach >= facts.Hooked {
		e.wayBack, e.changed = ways.halfUpdatedReader(reach)
	}
	if e.wayBack == nil && triesLesser && reach == facts.HandedOver {
		e.wayBack, e.changed = ways.halfUpdatedTotals()
	}
	if e.wayBack == nil {
		e.wayBack, e.barred, e.changed = ways.locked, ways.barred, ""
	}
}

func lowers(entry *evm.Entry, variable *evm.Variable) bool {
	return slices.ContainsFunc(variable.Writes, func(write *evm.Write) bool { return write.Entry == entry && facts.TrendOf(write) == facts.Lowered })
}

// overrunCap returns the check of a batch that tests a count once, and then raises it and calls out item by item.
// The later items are the late writes.
func overrunCap(call *evm.Call, reach facts.Reach, write *evm.Write) *evm.Branch {
	if reach != facts.HandedOver || call.Loop == nil || !call.Loop.Contains(write.Loop) {
		return nil
	}
	if added, _ := write.Change(); !added.Is(1) || write.Address.From(evm.FromLoop) {
		return nil
	}
	for condition := range call.Conditions.All() {
		check := condition.Branch
		if check != nil && check.Check && !check.Generated && !call.Loop.Contains(check.Loop) && condition.Term.From(evm.FromInput) &&
			condition.Term.Reads(write.Variable) && !facts.IsOverflowCheck(condition.Term) {
			return check
		}
	}
	return nil
}

// isSettledBefore reports whether the late write only follows up one made before the call: it frees a lock,
// or restores a balance when the call failed.
func isSettledBefore(call *evm.Call, late *evm.Write) bool {
	earlier := 0
	for _, early := range late.Writes {
		// What is only changed before the call, and cleared after it, is still there in between.
		if early.Entry != call.Entry || !early.Same(late.Place) || !early.Precedes(&call.Event) || late.Value.Is(0) && early.Value.Op != evm.Const {
			continue
		}
		// Two writes are taken to be the two sides of a branch.
		if earlier++; earlier > 1 || early.Dominates(&call.Event) {
			return true
		}
	}
	return false
}

func (d detector) staleUseOf(call *evm.Call, late *evm.Write) staleUse {
	// A loop that rewrites a list may write any of its elements.
	isRewritten := len(late.Keys) == 1 && late.Keys[0].Bare().Op == evm.Carried && !late.Loop.Contains(call.Loop) && d.ReachOf(call) == facts.HandedOver
	isLate := func(place *evm.Place) bool {
		return place.Same(late.Place) || isRewritten && place.Variable == late.Variable
	}
	holds := func(value *evm.Term) bool {
		return value != nil && slices.ContainsFunc(d.Atoms(value), func(atom *evm.Term) bool { return atom.Op == evm.Stored && isLate(atom.Place) })
	}
	var readBefore, readAfter bool
	for _, read := range late.Reads {
		if read.Entry == call.Entry && isLate(read.Place) {
			readBefore = readBefore || read.Precedes(&call.Event)
			readAfter = readAfter || call.Precedes(&read.Event) && read.Precedes(&late.Event)
		}
	}
	gives := facts.Pays(call) || !d.IsChosen(call.Target)
	switch {
	case !readBefore || d.isCheckedAgain(call, late):
		return unused
	case holds(call.Value) || holds(call.Data) && (gives && !paysIn(call) || !readAfter) || holds(call.Target) || holds(late.Value) && !readAfter:
		return sizing
	case readAfter && !isRewritten && facts.StepOf(late) == nil && late.Value.Reads(late.Variable) && late.Value.Bare().Op != evm.Or:
		// The code reads the value afresh and builds the new one from that, so the earlier look is not what it acts on.
		return unused
	}
	for condition := range call.Conditions.All() {
		if condition.Branch != nil && !condition.Branch.Generated && holds(condition.Term) {
			return guarding
		}
	}
	return consulted
}

// isCheckedAgain reports whether a value is read afresh and must pass a test between the call and the write, so that
// of two nested calls one fails. That does not help if the old value is what the call pays.
func (d detector) isCheckedAgain(call *evm.Call, late *evm.Write) bool {
	if facts.Pays(call) && (call.Value.Reads(late.Variable) || call.Data.Reads(late.Variable)) {
		return false
	}
	between := func(event *evm.Event) bool { return call.Precedes(event) && event.Precedes(&late.Event) }
	if facts.StepOf(late) == nil && slices.ContainsFunc(call.Entry.Rechecks, func(check *evm.Branch) bool {
		return check.Required != nil && check.Condition.Reads(late.Variable) && between(&check.Event)
	}) {
		return true
	}
	isReadAgain := slices.ContainsFunc(late.Reads, func(read *evm.Read) bool {
		return read.Entry == call.Entry && read.Same(late.Place) && between(&read.Event)
	})
	return isReadAgain && !facts.Pays(call) && slices.ContainsFunc(call.Entry.Branches, func(check *evm.Branch) bool {
		return check.Required != nil && !check.Generated && check.Condition.Reads(late.Variable) && !facts.IsOverflowCheck(check.Condition) && between(&check.Event)
	})
}
