package rules

import (
	"slices"

	"github.com/ethereum/go-ethereum/core/vm"

	"solward/analyzers/evm"
)

// openDoors returns the entry points that the callee can run to their end, the calling one first.
func (p *pass) openDoors(call *evm.Call, late *evm.Write) []*evm.Entry {
	// A lock for each account or item does not protect what they all share.
	replay := call.ReplayAimedAt(late.Place)
	forgetBrokenLocks(call, replay)
	tripwires := tripwiresOf(call)
	var doors []*evm.Entry
	for _, entry := range p.Entries {
		if entry.Kind != evm.External && entry != call.Entry {
			continue
		}
		touches := slices.ContainsFunc(entry.Reads, func(read *evm.Read) bool { return read.Variable == late.Variable })
		trips := slices.ContainsFunc(entry.Writes, func(write *evm.Write) bool { return slices.Contains(tripwires, write.Variable) })
		if !touches || trips || !canFinish(entry, replay) || entry != call.Entry && entry.Access() == evm.Admin {
			continue
		}
		doors = append(doors, entry)
		if entry == call.Entry {
			doors[0], doors[len(doors)-1] = entry, doors[0]
		}
	}
	return doors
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

func otherWriter(doors []*evm.Entry, late *evm.Write) *evm.Entry {
	for _, write := range late.Writes {
		if write.Entry != late.Entry && slices.Contains(doors, write.Entry) {
			return write.Entry
		}
	}
	return nil
}

// tornReader finds a door that computes one value from the stale variable and from something that has already changed.
func tornReader(doors []*evm.Entry, call *evm.Call, stale *evm.Variable, reach reach) (door *evm.Entry, partner string) {
	for _, door := range doors {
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
					return door, partner
				}
			}
		}
	}
	return nil, ""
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
func (p *pass) tornPair(doors []*evm.Entry, call *evm.Call, late *evm.Write) (door *evm.Entry, partner string) {
	step := stepOf(late)
	i := slices.IndexFunc(doors, func(door *evm.Entry) bool { return publishes(door, late.Variable) })
	if i < 0 || len(late.Keys) > 0 || step == nil || step.Op == evm.Const {
		return nil, ""
	}
	for _, early := range call.Entry.Writes {
		other := stepOf(early)
		together := other != nil && other.Op != evm.Const && (step.Contains(other) || other.Contains(step))
		if together && len(early.Keys) == 0 && early.Variable != late.Variable && early.Precedes(&call.Event) &&
			slices.ContainsFunc(p.Entries, func(view *evm.Entry) bool { return publishes(view, early.Variable) }) {
			return doors[i], quoteVariable(early.Variable)
		}
	}
	return nil, ""
}

func publishes(entry *evm.Entry, variable *evm.Variable) bool {
	return entry.Kind == evm.External && !entry.ChangesState() &&
		slices.ContainsFunc(resultsOf(entry), func(result *evm.Term) bool { return result.Reads(variable) })
}
