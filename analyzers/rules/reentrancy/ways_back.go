package reentrancy

import (
	"slices"

	"solward/analyzers/evm"
	"solward/analyzers/facts"
)

// waysBack are the entry points through which a callee may come back to what a late write changes.
type waysBack struct {
	detector
	call *evm.Call
	late *evm.Write
	// entries read the variable. The calling one is first.
	entries []*evm.Entry
	reentry *facts.Reentry
	// locked is the first of them that would be of use but cannot run, and barred says why.
	locked *evm.Entry
	barred facts.Reason
}

func (d detector) waysBack(call *evm.Call, late *evm.Write) *waysBack {
	w := &waysBack{detector: d, call: call, late: late}
	var previous *evm.Entry
	// A variable's reads are in the order of the entry points.
	for _, read := range late.Reads {
		switch entry := read.Entry; {
		case entry == previous:
		case entry == call.Entry:
			w.entries = slices.Insert(w.entries, 0, entry)
		case entry.Kind == evm.External && !d.EntryAccess(entry).IsPrivileged():
			w.entries = append(w.entries, entry)
		}
		previous = read.Entry
	}
	return w
}

// find returns the first way that is of use and open, or nil. Whether one is open costs by far the most, so it is asked last.
func (w *waysBack) find(isOfUse func(*evm.Entry) bool) *evm.Entry {
	for _, entry := range w.entries {
		if !isOfUse(entry) {
			continue
		}
		if w.reentry == nil {
			w.reentry = w.ReentryAt(w.call, w.late.Place)
		}
		barred := w.reentry.Barred(entry)
		if barred == "" {
			return entry
		}
		if w.locked == nil {
			w.locked, w.barred = entry, barred
		}
	}
	return nil
}

// actsOn reports whether an entry point's effects depend on a variable. Only adding to it gains an attacker nothing.
func (d detector) actsOn(entry *evm.Entry, variable *evm.Variable) bool {
	if !entry.ChangesState() {
		return false
	}
	reads := func(value *evm.Term) bool {
		return value.Reads(variable) || value.From(evm.FromLoop) && slices.ContainsFunc(d.Atoms(value), func(atom *evm.Term) bool { return atom.Reads(variable) })
	}
	return slices.ContainsFunc(entry.Branches, func(branch *evm.Branch) bool {
		return !branch.Generated && reads(branch.Condition) && !facts.IsOverflowCheck(branch.Condition)
	}) || slices.ContainsFunc(entry.Calls, func(call *evm.Call) bool {
		return reads(call.Value) || reads(call.Data) || reads(call.Target)
	}) || slices.ContainsFunc(entry.Writes, func(write *evm.Write) bool {
		if added, _ := write.Change(); added != nil {
			return reads(added)
		}
		return reads(write.Value) || slices.ContainsFunc(write.Keys, reads)
	})
}

// isIdempotent reports whether running a call's entry point twice gives the caller no more than running it once:
// it only sets values, and only takes payment or makes this one call, which pays nothing, to code of the caller's choice.
func (d detector) isIdempotent(call *evm.Call) bool {
	gives := func(other *evm.Call) bool {
		notifies := other == call && call.HasSelector && !facts.Pays(call) && call.Target.From(evm.FromCaller|evm.FromInput)
		return !facts.IsView(other) && !facts.PullsFromCaller(other) && !notifies
	}
	accumulates := func(write *evm.Write) bool {
		role := d.RoleOf(write.Variable)
		isKept := role.Matters() || role.Shows != nil && len(write.Keys) > 0 || call.Precedes(&write.Event)
		return isKept && (write.Value.From(evm.FromStorage|evm.FromCall|evm.FromBalance) || write.KeyedBy(evm.FromStorage|evm.FromCall))
	}
	return !slices.ContainsFunc(call.Entry.Calls, gives) && !slices.ContainsFunc(call.Entry.Writes, accumulates)
}

func (w *waysBack) otherWriter() *evm.Entry {
	return w.find(func(entry *evm.Entry) bool {
		return entry != w.late.Entry && slices.ContainsFunc(w.late.Writes, func(write *evm.Write) bool { return write.Entry == entry })
	})
}

// halfUpdatedReader finds a way back that computes one value from the stale variable and from something that has already changed.
func (w *waysBack) halfUpdatedReader(reach facts.Reach) (wayBack *evm.Entry, changed string) {
	wayBack = w.find(func(entry *evm.Entry) bool {
		changed = w.combinedIn(entry, reach)
		return changed != ""
	})
	return wayBack, changed
}

func (w *waysBack) combinedIn(entry *evm.Entry, reach facts.Reach) string {
	stale := w.late.Variable
	for _, result := range facts.Outcomes(entry) {
		if !result.Reads(stale) || w.changedIn(result) == "" {
			continue
		}
		for part := range result.Parts(evm.FromStorage) {
			// A price is a ratio. Other sums matter where they are published, and the attacker's code surely runs.
			isPublished := (part.Op == evm.Mul || part.Op == evm.Add || part.Op == evm.Sub) && reach == facts.HandedOver && !entry.ChangesState()
			if part.Op != evm.Div && !isPublished || !part.Reads(stale) {
				continue
			}
			if changed := w.changedIn(part); changed != "" {
				return changed
			}
		}
	}
	return ""
}

// changedIn names what flows into a value and has changed by the time of the call.
func (w *waysBack) changedIn(value *evm.Term) string {
	for _, early := range w.call.Entry.Writes {
		if early.Variable != w.late.Variable && value.Reads(early.Variable) && early.Precedes(&w.call.Event) {
			return facts.Quote(early.Name())
		}
	}
	for _, measure := range facts.OwnBalancesIn(value) {
		if measure.Op == evm.Balance && w.call.SendsEther() {
			return "the contract's balance"
		}
	}
	return ""
}

// halfUpdatedTotals finds two totals that move together, one before the call and one after it, and that views publish
// one by one. Another contract that divides them gets a wrong price.
func (w *waysBack) halfUpdatedTotals() (wayBack *evm.Entry, changed string) {
	call, late := w.call, w.late
	step := facts.StepOf(late)
	if len(late.Keys) > 0 || step == nil || step.Op == evm.Const {
		return nil, ""
	}
	for _, early := range call.Entry.Writes {
		other := facts.StepOf(early)
		together := other != nil && other.Op != evm.Const && (step.Contains(other) || other.Contains(step))
		if together && len(early.Keys) == 0 && early.Variable != late.Variable && early.Precedes(&call.Event) && w.RoleOf(early.Variable).Shows != nil {
			return w.find(func(entry *evm.Entry) bool { return facts.Publishes(entry, late.Variable) }), facts.Quote(early.Name())
		}
	}
	return nil, ""
}
