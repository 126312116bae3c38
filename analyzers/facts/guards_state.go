package facts

import (
	"slices"

	"solward/analyzers/evm"
	"solward/analyzers/standards"
)

// guardOfState classifies a test that fails between transactions: a flag is up only while another function runs,
// or an owner is missing only until the constructor has run.
func (c *Contract) guardOfState(entry *evm.Entry, test *evm.Term) Guard {
	l := LiteralOf(test)
	for _, place := range PlacesIn(test) {
		if len(place.Keys) > 0 {
			continue
		}
		if !l.Holds && l.Value.Op == evm.Stored && place.Bits == AddressBits && c.isSetAtDeployment(place.Variable) && comparesWithSender(entry, l.Value) {
			return c.guardOfNamed(place)
		}
		if !l.Holds && l.Value.Op == evm.Stored && isLatch(place) {
			return Guard{isSetUp: true}
		}
		resting := c.RestingValue(place.Variable)
		if resting == nil || c.IsLock(entry, place.Variable) || c.isHeldForOutsiders(place.Variable) {
			continue
		}
		atRest := c.Substitute(evm.FromStorage, func(part *evm.Term) *evm.Term {
			if part.Op == evm.Stored && part.Detail == nil && part.Place.Same(place) {
				return resting
			}
			return nil
		})
		if atRest.In(test).Is(0) {
			return Guard{Access: Holder, Place: place, Reason: Because("it runs only while another function holds %s", place)}
		}
	}
	return Guard{}
}

// isLatch reports whether a flag is raised for good.
func isLatch(flag *evm.Place) bool {
	return flag.Bits <= FlagBits && len(flag.Writes) > 0 && !slices.ContainsFunc(flag.Writes, func(write *evm.Write) bool { return !write.Value.Is(1) })
}

// isHeldForOutsiders reports whether some function that holds a lock takes a contract of its caller's choice for a pool.
func (c *Contract) isHeldForOutsiders(lock *evm.Variable) bool {
	return slices.ContainsFunc(lock.Writes, func(taken *evm.Write) bool {
		return slices.ContainsFunc(taken.Entry.Calls, func(call *evm.Call) bool {
			return Does(call, standards.Swap, standards.FlashLoan) && taken.Precedes(&call.Event) && c.Picks(call.Target, &call.Event)
		})
	})
}

// isSetAtDeployment takes for granted what runtime code alone does not show.
func (c *Contract) isSetAtDeployment(variable *evm.Variable) bool {
	return c.Definition == nil || slices.ContainsFunc(variable.Writes, func(write *evm.Write) bool {
		return write.Entry.Kind == evm.Constructor && !write.Value.Is(0)
	})
}

func comparesWithSender(entry *evm.Entry, account *evm.Term) bool {
	return slices.ContainsFunc(entry.Branches, func(branch *evm.Branch) bool {
		for literal := range branch.Condition.Literals() {
			if _, other, ok := ComparedWithSender(LiteralOf(literal).Value); ok && other.Bare() == account {
				return true
			}
		}
		return false
	})
}

// keepsNoSettings reports whether storage holds no account, and decides nothing about any call.
func (c *Contract) keepsNoSettings() bool {
	return !slices.ContainsFunc(c.Entries, func(entry *evm.Entry) bool {
		return slices.ContainsFunc(entry.Calls, func(call *evm.Call) bool {
			return call.Target.From(evm.FromStorage) || call.Data.From(evm.FromStorage) || call.Value.From(evm.FromStorage)
		}) || slices.ContainsFunc(entry.Branches, func(branch *evm.Branch) bool {
			return HasPlace(branch.Condition, func(place *evm.Place) bool { return place.Bits == AddressBits })
		})
	})
}
