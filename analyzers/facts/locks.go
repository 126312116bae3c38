package facts

import (
	"cmp"
	"slices"

	"solward/analyzers/evm"
)

// IsLock reports whether an entry point sets a variable and later sets it back, as it does a lock or the context of a callback.
func (c *Contract) IsLock(entry *evm.Entry, variable *evm.Variable) bool {
	key := entryVariable{entry, variable}
	isLock, known := c.locks[key]
	if !known {
		isLock = releaseOf(entry, variable) != nil
		c.locks[key] = isLock
	}
	return isLock
}

// releaseOf returns the write that undoes an entry point's first write to a variable, or nil.
func releaseOf(entry *evm.Entry, variable *evm.Variable) *evm.Write {
	var taken *evm.Write
	for _, write := range variable.Writes {
		switch {
		case write.Entry != entry:
		case taken == nil:
			taken = write
		case write.Same(taken.Place) && write.Value != taken.Value && taken.Precedes(&write.Event) && undoes(write, taken):
			return write
		}
	}
	return nil
}

func undoes(release, taken *evm.Write) bool {
	up, _ := taken.Change()
	_, down := release.Change()
	isAmount := taken.Value.From(evm.FromStorage) && taken.Bits > FlagBits
	return release.Value.Op == evm.Const && !isAmount || release.Value.Bare() == taken.Previous.Bare() && len(release.Keys) == 0 ||
		up.Is(1) && down.Is(1) && len(release.Keys) == 0
}

// RestingValue returns the constant that a variable holds between transactions, if every entry point that sets it sets it back.
func (c *Contract) RestingValue(variable *evm.Variable) (resting *evm.Term) {
	for _, write := range variable.Writes {
		switch {
		case write.Entry.Kind != evm.External:
		case c.IsLock(write.Entry, variable) && releaseOf(write.Entry, variable).Value.Op == evm.Const:
			resting = releaseOf(write.Entry, variable).Value
		case !write.Value.Is(0) && !variable.Transient && !c.closesGate(&write.Event):
			return nil
		}
	}
	if resting == nil && variable.Transient && len(variable.Writes) > 0 {
		return c.Number(0)
	}
	return resting
}

// IsContext reports whether a write only leaves a note for a callback: a call follows it, and the function that reads it clears it.
func (c *Contract) IsContext(write *evm.Write) bool {
	isFollowed := slices.ContainsFunc(write.Entry.Calls, func(call *evm.Call) bool { return !IsView(call) && write.Precedes(&call.Event) })
	return write.Transient || c.IsLock(write.Entry, write.Variable) || isFollowed && len(write.Keys) == 0 && slices.ContainsFunc(write.Writes, func(clearing *evm.Write) bool {
		reads := func(read *evm.Read) bool { return read.Entry == clearing.Entry }
		return clearing.Value.Is(0) && clearing.Entry != write.Entry && len(clearing.Entry.Calls) > 0 && slices.ContainsFunc(write.Reads, reads)
	})
}

// LastingWrites returns an entry point's writes, less those to its locks.
func (c *Contract) LastingWrites(entry *evm.Entry) []*evm.Write {
	return slices.DeleteFunc(slices.Clone(entry.Writes), func(write *evm.Write) bool { return write.Transient || c.IsLock(entry, write.Variable) })
}

// A Reentry answers whether a call back into the contract can succeed while one of its own calls is in progress.
type Reentry struct {
	*StateAt
	call *evm.Call
	// counters are bumped before the call and must be unchanged after it, so no call in between may write them.
	counters []*evm.Variable
}

// ReentryAt starts from the storage as it is during a call. If aim is set, the new call has only that place's keys in
// common with the first: a lock for each account or item does not protect what they all share.
func (c *Contract) ReentryAt(call *evm.Call, aim *evm.Place) *Reentry {
	r := &Reentry{StateAt: c.StateAt(&call.Event, aim), call: call}
	for _, branch := range call.Entry.Branches {
		if test := branch.Condition; branch.Check && test.Op == evm.Equal && call.Precedes(&branch.Event) {
			for i, side := range test.Args {
				for side.Op == evm.Choice {
					// Another way to the check makes no call.
					side = cmp.Or(first(side.Args, func(way *evm.Term) bool { return way.Op == evm.Stored }), side.Args[1])
				}
				if side.Op == evm.Stored && side.Detail != nil && test.Args[1-i].Reads(side.Place.Variable) {
					r.counters = append(r.counters, side.Place.Variable)
				}
			}
		}
	}
	for _, release := range call.Entry.Writes {
		if release.Value.Op == evm.Const && call.Precedes(&release.Event) && c.IsLock(call.Entry, release.Variable) && r.canFree(release) {
			r.Forget(release.Variable)
		}
	}
	return r
}

// canFree reports whether the callee can free a lock, through a function that resets it without testing it.
func (r *Reentry) canFree(release *evm.Write) bool {
	return slices.ContainsFunc(release.Writes, func(other *evm.Write) bool {
		frees := other.Same(release.Place) && (other.Value == release.Value || IsInput(other.Value))
		return frees && other.Entry != release.Entry && other.Entry.Kind == evm.External && r.contract.Initializer(other.Entry) == nil && r.contract.Access(&other.Event) < Admin &&
			r.Obstacle(&other.Event) == nil && r.Barred(other.Entry) == ""
	})
}

// Barred returns why the callee cannot run an entry point to its end with any effect that it has, if it cannot.
func (r *Reentry) Barred(entry *evm.Entry) Reason {
	if write := first(entry.Writes, func(write *evm.Write) bool { return slices.Contains(r.counters, write.Variable) }); write != nil {
		return Because("%s changes %s, which must stay as it is during the call", entry, write)
	}
	var obstacle *evm.Term
	passes := func(event *evm.Event) bool {
		found := r.Obstacle(event)
		if found != nil {
			obstacle = found
		}
		return found == nil
	}
	// A function may take the lock only on the way to what is at stake.
	isHere := func(read *evm.Read) bool { return read.Entry == entry }
	isReached := r.aim == nil || r.aim.Variable == nil || !slices.ContainsFunc(r.aim.Reads, isHere) ||
		slices.ContainsFunc(r.aim.Reads, func(read *evm.Read) bool { return isHere(read) && passes(&read.Event) })
	if isReached && slices.ContainsFunc(entry.Exits, func(exit *evm.Exit) bool { return passes(&exit.Event) }) &&
		(len(entry.Writes) == 0 || slices.ContainsFunc(entry.Writes, func(write *evm.Write) bool { return passes(&write.Event) })) {
		return ""
	}
	if places := PlacesIn(obstacle); len(places) > 0 {
		return Because("%s keeps %s from running during the call", places[0], entry)
	}
	return Because("%s cannot succeed during the call", entry)
}
