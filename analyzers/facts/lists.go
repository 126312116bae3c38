package facts

import (
	"slices"

	"solward/analyzers/evm"
)

// fewRounds is a number of iterations that fits a transaction, for a loop that refuses to start above it.
const fewRounds = 1024

// LoopCount returns the stored number that says how often a loop runs, given the branch that ends it, or nil.
// It also says whether the loop can start where an earlier call stopped.
func (c *Contract) LoopCount(branch *evm.Branch) (count *evm.Place, resumes bool) {
	for literal := range branch.Condition.Literals() {
		start, stop := TripCount(literal, branch.Leaves)
		if count = StoredCount(stop); count == nil && (stop == nil || stop.Op == evm.Const) {
			count = StoredCount(start)
		}
		if count != nil && !c.IsFew(stop, &branch.Event) {
			return count, start.From(evm.FromStorage|evm.FromInput) && stop.From(evm.FromStorage)
		}
	}
	return nil, false
}

// IsFew reports whether a stored number, or another contract's, is checked to be a count of rounds that fits a transaction.
func (c *Contract) IsFew(count *evm.Term, event *evm.Event) bool {
	return count.From(evm.FromStorage|evm.FromCall) && c.BoundsAt(event).Max(count).LtUint64(fewRounds)
}

// Growths returns the writes that add to a count again and again, with no limit.
func (c *Contract) Growths(count *evm.Variable) []*evm.Write {
	return slices.DeleteFunc(slices.Clone(count.Writes), func(write *evm.Write) bool {
		added, _ := write.Change()
		return added == nil || added.Op != evm.Const || write.Entry.Kind == evm.Constructor || c.isLimited(write)
	})
}

// isLimited reports whether a count can only grow once, from nothing, or while it is below a limit.
func (c *Contract) isLimited(growth *evm.Write) bool {
	isRefilled := slices.ContainsFunc(growth.Writes, func(reset *evm.Write) bool {
		return reset.Entry == growth.Entry && reset.Value.Is(0) && reset.Same(growth.Place) && reset.Dominates(&growth.Event)
	})
	// A list under a number that the same call has just drawn is new.
	isNew := len(growth.Keys) > 0 && slices.ContainsFunc(growth.Entry.Writes, func(draw *evm.Write) bool {
		added, _ := draw.Change()
		return added.Is(1) && len(draw.Keys) == 0 && draw.Loop == nil && growth.Keys[0].Reads(draw.Variable) && GoesWith(&growth.Event, &draw.Event)
	})
	return isRefilled || isNew || growth.Loop == nil && c.RunsOnce(&growth.Event) != "" || c.Initializer(growth.Entry) != nil ||
		c.Consults(&growth.Event, func(l Literal) bool { return capsGrowth(l, growth) })
}

func capsGrowth(l Literal, growth *evm.Write) bool {
	test, holds := l.Value, l.Holds
	if test.Op != evm.Less && test.Op != evm.Equal || IsOverflowCheck(test) || test.From(evm.FromLoop) && growth.Loop == nil {
		return false
	}
	count, limit := test.Args[0], test.Args[1]
	if test.Op == evm.Equal {
		return limit.Op == evm.Const && count.Reads(growth.Variable)
	}
	if !holds {
		count, limit = limit, count
	}
	isFirm := !limit.Reads(growth.Variable) && !limit.From(evm.FromInput|evm.FromLoop) && (limit.Op != evm.Const || limit.Bits < 32)
	return isFirm && count.Reads(growth.Variable)
}
