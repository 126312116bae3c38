package rules

import (
	"slices"

	"github.com/ethereum/go-ethereum/core/vm"

	"solward/analyzers/evm"
)

// doors are the entry points through which a callee may come back to what a late write changes.
type doors struct {
	call *evm.Call
	late *evm.Write
	// entries read the variable. The calling one is first.
	entries []*evm.Entry
	replay  *evm.Replay
}

func (p *pass) doorsTo(call *evm.Call, late *evm.Write) *doors {
	d := &doors{call: call, late: late}
	var previous *evm.Entry
	// A variable's reads are in the order of the entry points.
	for _, read := range late.Reads {
		switch entry := read.Entry; {
		case entry == previous:
		case entry == call.Entry:
			d.entries = slices.Insert(d.entries, 0, entry)
		case entry.Kind == evm.External && p.accessOf(entry) != evm.Admin:
			d.entries = append(d.entries, entry)
		}
		previous = read.Entry
	}
	return d
}

// find returns the first door that is of use and open, or nil. Whether one is open costs by far the most, so it is asked last.
func (d *doors) find(isOfUse func(*evm.Entry) bool) *evm.Entry {
	for _, entry := range d.entries {
		if isOfUse(entry) && d.isOpen(entry) {
			return entry
		}
	}
	return nil
}

// isOpen reports whether the callee can run an entry point to its end.
func (d *doors) isOpen(entry *evm.Entry) bool {
	if d.replay == nil {
		// A lock for each account or item does not protect what they all share.
		d.replay = d.call.ReplayAimedAt(d.late.Place)
		forgetBrokenLocks(d.call, d.replay)
	}
	tripwires := tripwiresOf(d.call)
	trips := slices.ContainsFunc(entry.Writes, func(write *evm.Write) bool { return slices.Contains(tripwires, write.Variable) })
	return !trips && canFinish(entry, d.replay)
}

// forgetBrokenLocks drops each lock that the callee can free, through a function that resets it without testing it.
func forgetBrokenLocks(call *evm.Call, replay *evm.Replay) {
	for _, release := range call.Entry.Writes {
		if release.Value.Op != evm.Const || !call.Precedes(&release.Event) || !isRestored(call.Entry, release.Variable) {
			continue
		}
		if slices.ContainsFunc(release.Writes, func(other *evm.Write) bool {
			frees := other.Same(release.Place) && (other.Value == release.Value || isInput(other.Value))
			return frees && other.Entry != call.Entry && other.Entry.Kind == evm.External && other.Access() < evm.Admin &&
				!replay.Blocks(&other.Event) && canFinish(other.Entry, replay)
		}) {
			replay.Forget(release.Variable)
		}
	}
}

// canFinish reports whether a call can succeed, with an effect if the entry point has any, despite the locks that are held.
func canFinish(entry *evm.Entry, replay *evm.Replay) bool {
	return slices.ContainsFunc(entry.Exits, func(exit *evm.Exit) bool { return !replay.Blocks(&exit.Event) }) &&
		(len(entry.Writes) == 0 || slices.ContainsFunc(entry.Writes, func(write *evm.Write) bool { return !replay.Blocks(&write.Event) }))
}

// tripwiresOf returns the counters that are bumped before a call and must be unchanged after it.
func tripwiresOf(call *evm.Call) []*evm.Variable {
	var counters []*evm.Variable
	for _, branch := range call.Entry.Branches {
		if test := branch.Condition; branch.Check && test.Op == evm.Equal && call.Precedes(&branch.Event) {
			for i, side := range test.Args {
				if side.Op == evm.Stored && side.Detail != nil && test.Args[1-i].Reads(side.Place.Variable) {
					counters = append(counters, side.Place.Variable)
				}
			}
		}
	}
	return counters
}

// actsOn reports whether an entry point's effects depend on a variable. Only adding to it gains an attacker nothing.
func actsOn(entry *evm.Entry, variable *evm.Variable) bool {
	if !entry.ChangesState() {
		return false
	}
	return slices.ContainsFunc(entry.Branches, func(branch *evm.Branch) bool {
		return !branch.Generated && branch.Condition.Reads(variable) && !isOverflowCheck(branch.Condition)
	}) || slices.ContainsFunc(entry.Calls, func(call *evm.Call) bool {
		return call.Value.Reads(variable) || call.Data.Reads(variable) || call.Target.Reads(variable)
	}) || slices.ContainsFunc(entry.Writes, func(write *evm.Write) bool {
		if added, _ := write.Change(); added != nil {
			return added.Reads(variable)
		}
		return write.Value.Reads(variable) || slices.ContainsFunc(write.Keys, func(key *evm.Term) bool { return key.Reads(variable) })
	})
}

// isIdempotent reports whether running a call's entry point twice gives the caller no more than running it once:
// it only sets values, and only takes payment or makes this one call, which pays nothing, to code of the caller's choice.
func isIdempotent(call *evm.Call) bool {
	gives := func(other *evm.Call) bool {
		notifies := other == call && call.HasSelector && !makesPayment(call) && call.Target.From(evm.FromCaller|evm.FromInput)
		return !other.IsStatic() && !other.DeclaredView() && !pullsPayment(other) && !notifies
	}
	accumulates := func(write *evm.Write) bool {
		return write.Value.From(evm.FromStorage|evm.FromCall|evm.FromBalance) || write.KeyedBy(evm.FromStorage|evm.FromCall)
	}
	return !slices.ContainsFunc(call.Entry.Calls, gives) && !slices.ContainsFunc(call.Entry.Writes, accumulates)
}

func (d *doors) otherWriter() *evm.Entry {
	return d.find(func(entry *evm.Entry) bool {
		return entry != d.late.Entry && slices.ContainsFunc(entry.Writes, func(write *evm.Write) bool { return write.Variable == d.late.Variable })
	})
}

// tornReader finds a door that computes one value from the stale variable and from something that has already changed.
func (d *doors) tornReader(reach reach) (door *evm.Entry, partner string) {
	door = d.find(func(entry *evm.Entry) bool {
		partner = tornPartner(entry, d.call, d.late.Variable, reach)
		return partner != ""
	})
	return door, partner
}

func tornPartner(door *evm.Entry, call *evm.Call, stale *evm.Variable, reach reach) string {
	for _, result := range resultsOf(door) {
		if !result.Reads(stale) || changedPart(result, call, stale) == "" {
			continue
		}
		for part := range result.Parts(evm.FromStorage) {
			// A price is a ratio. Other sums matter where they are published, and the attacker's code surely runs.
			isPublished := (part.Op == evm.Mul || part.Op == evm.Add || part.Op == evm.Sub) && reach == handedOver && !door.ChangesState()
			if part.Op != evm.Div && !isPublished || !part.Reads(stale) {
				continue
			}
			if partner := changedPart(part, call, stale); partner != "" {
				return partner
			}
		}
	}
	return ""
}

func resultsOf(entry *evm.Entry) []*evm.Term {
	var results []*evm.Term
	for _, exit := range entry.Exits {
		results = append(results, exit.Values...)
	}
	for _, write := range entry.Writes {
		results = append(results, write.Value)
	}
	for _, call := range entry.Calls {
		results = append(results, call.Value)
	}
	return results
}

func changedPart(value *evm.Term, call *evm.Call, stale *evm.Variable) string {
	for _, early := range call.Entry.Writes {
		if early.Variable != stale && value.Reads(early.Variable) && early.Precedes(&call.Event) {
			return quoteVariable(early.Variable)
		}
	}
	for part := range value.Parts(evm.FromBalance) {
		if part.Op == evm.Op(vm.BALANCE) && part.Detail.Op == evm.This && call.SendsEther() {
			return "the contract's balance"
		}
	}
	return ""
}

// tornPair finds two totals that move together, one before the call and one after it, and that views publish
// one by one. Another contract that divides them gets a wrong price.
func (d *doors) tornPair() (door *evm.Entry, partner string) {
	call, late := d.call, d.late
	step := stepOf(late)
	if len(late.Keys) > 0 || step == nil || step.Op == evm.Const {
		return nil, ""
	}
	for _, early := range call.Entry.Writes {
		other := stepOf(early)
		together := other != nil && other.Op != evm.Const && (step.Contains(other) || other.Contains(step))
		if together && len(early.Keys) == 0 && early.Variable != late.Variable && early.Precedes(&call.Event) &&
			slices.ContainsFunc(early.Reads, func(read *evm.Read) bool { return publishes(read.Entry, early.Variable) }) {
			return d.find(func(door *evm.Entry) bool { return publishes(door, late.Variable) }), quoteVariable(early.Variable)
		}
	}
	return nil, ""
}

func publishes(entry *evm.Entry, variable *evm.Variable) bool {
	return entry.Kind == evm.External && !entry.ChangesState() &&
		slices.ContainsFunc(resultsOf(entry), func(result *evm.Term) bool { return result.Reads(variable) })
}
