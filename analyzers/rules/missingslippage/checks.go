package missingslippage

import (
	"slices"

	"solward/analyzers/evm"
	"solward/analyzers/facts"
	"solward/analyzers/standards"
)

// proceedsOf follows what shows the outcome of a trade: its results, the holdings that are measured after it, and the
// results of the calls that may spend them.
func proceedsOf(trade *evm.Call) *facts.Trace {
	mayGiveEther := slices.ContainsFunc(trade.Entry.Calls, func(call *evm.Call) bool {
		return call == trade && !call.SendsEther() || trade.Precedes(&call.Event) && facts.Does(call, standards.Withdraw)
	})
	return facts.NewTrace(evm.FromBalance, func(part *evm.Term) bool {
		if part.Op != evm.Result {
			return part.Op == evm.Balance && mayGiveEther
		}
		return part.Call == trade || trade.Precedes(&part.Call.Event) && showsOutcome(part.Call, trade)
	})
}

// showsOutcome takes a view to measure a trade if it is about an account, or was also asked before.
func showsOutcome(call, trade *evm.Call) bool {
	if !facts.IsView(call) {
		return !facts.Does(call, standards.Transfer, standards.Approve)
	}
	isAboutAccount := slices.ContainsFunc(facts.Words(call), func(word *evm.Term) bool { return word.Bits == facts.AddressBits })
	return facts.Does(call, standards.Holdings) || facts.Known(call) == nil && isAboutAccount || slices.ContainsFunc(trade.Entry.Calls, func(earlier *evm.Call) bool {
		return facts.Known(call) == nil && earlier.Selector == call.Selector && earlier.Precedes(&trade.Event)
	})
}

// checkOfProceeds returns the check that holds the outcome against a figure from elsewhere.
func (d detector) checkOfProceeds(trade *evm.Call, spot *facts.Spot) facts.Reason {
	isQuoteTested := spot != nil && slices.ContainsFunc(facts.Comparisons(trade.Entry), func(each facts.Comparison) bool { return spot.IsIn(each.Test) && each.IsEnforced() })
	if (isExact(trade) || isQuoteTested) && facts.HasLimitArgument(trade.Entry) {
		return "the amount is checked against an argument beforehand"
	}
	proceeds := proceedsOf(trade)
	for _, branch := range trade.Entry.Branches {
		if branch.Required == nil || branch.Generated || !trade.Precedes(&branch.Event) {
			continue
		}
		for literal := range branch.Required.Literals() {
			if floor := floorIn(facts.LiteralOf(literal), proceeds); floor != nil && (spot == nil || !spot.IsIn(floor)) {
				return "the proceeds are checked afterwards"
			}
		}
	}
	return facts.When(slices.ContainsFunc(trade.Entry.Calls, func(later *evm.Call) bool {
		minimums := facts.InRole(later, standards.Minimum)
		if facts.Known(later) == nil && !facts.IsView(later) {
			minimums = slices.DeleteFunc(facts.Words(later), func(word *evm.Term) bool { return !isOnlyFor(later, word) })
		}
		return trade.Precedes(&later.Event) && proceeds.Reaches(later.Data) && slices.ContainsFunc(minimums, func(minimum *evm.Term) bool {
			return minimum.From(evm.FromInput) && !proceeds.Reaches(minimum)
		})
	}), "the proceeds go into a call that has the caller's minimum")
}

// floorIn returns the figure that a requirement holds the proceeds against, or nil. That they are not zero, fit under a cap
// or do not lower a balance says nothing of the price. An argument may bound them either way, as it does what a purchase costs.
func floorIn(l facts.Literal, proceeds *facts.Trace) *evm.Term {
	if l.Value.Op != evm.Less && l.Value.Op != evm.SignedLess || facts.IsOverflowCheck(l.Value) {
		return nil
	}
	low, high := l.Value.Args[0], l.Value.Args[1]
	if !l.Holds {
		low, high = high, low
	}
	switch isLow, isHigh := proceeds.Reaches(low), proceeds.Reaches(high); {
	case facts.IsOwnBalance(facts.Plain(low)) && facts.IsOwnBalance(facts.Plain(high)):
	case isHigh && low.Bits > 1 && (!isLow || low.From(evm.FromInput) && !low.From(evm.FromCall)):
		return low
	case isLow && !isHigh && high.Bits > 1 && (high.From(evm.FromInput|evm.FromCall|evm.FromParameter) || l.Value.Op == evm.SignedLess):
		return high
	}
	return nil
}

// isOnlyFor reports whether a word is a number that the caller passes for one call alone.
func isOnlyFor(call *evm.Call, word *evm.Term) bool {
	return word.Op == evm.Input && !slices.ContainsFunc(facts.Uses(call.Entry), func(use facts.Use) bool { return use.Call != call && use.Value.Contains(word) })
}
