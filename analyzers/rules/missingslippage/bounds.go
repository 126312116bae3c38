package missingslippage

import (
	"slices"

	"solward/analyzers/evm"
	"solward/analyzers/facts"
	"solward/analyzers/rule"
	"solward/analyzers/standards"
	"solward/solc"
)

// The square roots of a concentrated pool's extreme prices have 33 and 160 bits. Those of real prices lie well between.
const lowestPriceBits, highestPriceBits = 34, 158

// A bound is an argument with which a trade limits its price.
type bound struct {
	role  standards.Role
	value *evm.Term
}

// boundsOf returns nothing unless a call is a trade.
func boundsOf(trade *evm.Call) (bounds []bound) {
	if !facts.Trades(trade) {
		return boundsByForm(trade)
	}
	for _, role := range []standards.Role{standards.Minimum, standards.Maximum, standards.Limit} {
		for _, value := range facts.InRole(trade, role) {
			bounds = append(bounds, bound{role, value})
		}
	}
	return bounds
}

// boundsByForm knows the trade of an exchange that no standard describes by its arguments: an amount, then a zero, and then
// a deadline. Without a deadline, it names two tokens, was approved, and returns what it gave.
func boundsByForm(call *evm.Call) (bounds []bound) {
	if facts.Known(call) != nil || !call.HasSelector || facts.IsView(call) || call.IsDelegate() {
		return nil
	}
	tokens, hasAmount, hasDeadline := 0, false, false
	for _, argument := range facts.Flattened(call.Arguments()) {
		switch value := argument.Value; {
		case argument.Type == "address" && !facts.IsThis(value) && !facts.IsSender(value):
			tokens++
		case argument.Type != "uint256" || hasDeadline:
		case value.Sources == evm.FromClock:
			hasDeadline = true
		case value.Is(0) && hasAmount:
			bounds = append(bounds, bound{standards.Minimum, value})
		case len(bounds) > 0:
			// This may be the real bound, or a deadline that the caller gives.
			return nil
		default:
			hasAmount = hasAmount || value.Op != evm.Const
		}
	}
	isApproved := slices.ContainsFunc(call.Entry.Calls, func(approval *evm.Call) bool {
		return facts.Does(approval, standards.Approve) && facts.IsSameValue(facts.Argument(approval, standards.To), call.Target)
	})
	if syntax := call.Syntax(); hasDeadline && tokens > 0 || tokens == 2 && isApproved && syntax != nil && syntax.Type == "uint256" && !hasStruct(call) {
		return bounds
	}
	return nil
}

func hasStruct(call *evm.Call) bool {
	return len(call.Arguments()) != len(facts.Flattened(call.Arguments()))
}

// isOpen reports whether a bound lets any price through.
func (b bound) isOpen() bool {
	const anyAmountBits = 128
	value := b.value.Bare()
	if fixed := facts.FixedValue(value); fixed != nil {
		value = fixed
	}
	switch {
	case value.Op == evm.Choice:
		return bound{b.role, value.Args[0]}.isOpen() && bound{b.role, value.Args[1]}.isOpen()
	case b.role == standards.Maximum && facts.IsOwnBalance(value):
		return true
	case value.Op != evm.Const:
		return false
	case b.role == standards.Minimum:
		return value.Bits <= 1
	case b.role == standards.Maximum:
		return value.Bits >= anyAmountBits
	}
	return value.Bits <= lowestPriceBits || value.Bits >= highestPriceBits
}

// isQuoted reports whether a bound follows the pool's price, whichever way the code goes.
func (b bound) isQuoted(spot *facts.Spot) bool {
	if value := facts.Plain(b.value); value.Op == evm.Choice && spot.IsIn(value) {
		return !slices.ContainsFunc(value.Args, func(side *evm.Term) bool {
			return !bound{b.role, side}.isOpen() && !bound{b.role, side}.isQuoted(spot)
		})
	}
	return spot.IsIn(b.value)
}

// proceedsOf follows what shows the outcome of a trade: its results, those of the calls that it feeds, and what is measured after it.
func proceedsOf(trade *evm.Call) *facts.Trace {
	return facts.NewTrace(evm.FromBalance, func(part *evm.Term) bool {
		if part.Op == evm.Balance {
			return !slices.ContainsFunc(trade.Entry.Branches, func(branch *evm.Branch) bool {
				return branch.Precedes(&trade.Event) && branch.Condition.Contains(part)
			}) && !trade.Value.Contains(part)
		}
		return part.Op == evm.Result && (part.Call == trade || trade.Precedes(&part.Call.Event) && !facts.Does(part.Call, standards.Description, standards.Authority, standards.Right, standards.Transfer, standards.Approve))
	})
}

// checkOfProceeds returns the check that holds the outcome against a figure from elsewhere.
func (d detector) checkOfProceeds(trade *evm.Call) facts.Reason {
	proceeds, spot := proceedsOf(trade), d.SpotIn(trade.Entry, d.pools)
	if isExact(trade) && facts.HasLimitArgument(trade.Entry) {
		return "the amount is checked against an argument beforehand"
	}
	for _, each := range facts.Comparisons(trade.Entry) {
		other := each.Against(proceeds)
		if other != nil && other.Bits > 1 && trade.Precedes(&each.Event) && each.IsEnforced() && (spot == nil || !spot.IsIn(other)) {
			return "the proceeds are checked afterwards"
		}
		if spot != nil && spot.IsIn(each.Test) && each.IsEnforced() && facts.HasLimitArgument(trade.Entry) {
			return "the quote is checked against an argument"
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

// isOnlyFor reports whether a word is a number that the caller passes for one call alone.
func isOnlyFor(call *evm.Call, word *evm.Term) bool {
	return word.Op == evm.Input && !slices.ContainsFunc(facts.Uses(call.Entry), func(use facts.Use) bool { return use.Call != call && use.Value.Contains(word) })
}

// isExact reports whether a trade names the very amounts that a pair is to pay out.
func isExact(trade *evm.Call) bool {
	return facts.Does(trade, standards.Swap) && len(facts.InRole(trade, standards.Minimum)) == 2
}

// checkOfPrice returns the check that keeps the pool near a price which no trade moves.
func (d detector) checkOfPrice(trade *evm.Call) facts.Reason {
	if spot := d.SpotIn(trade.Entry, d.pools); spot != nil {
		return spot.Checked()
	}
	return ""
}

// depthOfZero returns the level of a trade's trail that gives the zero: a helper that passes on its own parameter is not at fault.
func depthOfZero(trade *evm.Call) int {
	trail := trade.Trail()
	for depth := len(trail) - 2; depth >= 0; depth-- {
		arguments, parameters := trail[depth].Node.All("arguments"), trail[depth+1].Owner().Child("parameters").All("parameters")
		// A library's first parameter may be the value that it is called on.
		parameters = parameters[max(len(parameters)-len(arguments), 0):]
		for i, parameter := range parameters {
			if arguments[i].Type == "int_const 0" && parameter.Type == "uint256" && isPassedOn(parameter, trail[depth+1:]) {
				return depth
			}
		}
	}
	return rule.Innermost
}

// isPassedOn reports whether the first call of a trail is given a variable, directly or in a local struct.
func isPassedOn(variable *solc.Node, trail []evm.Level) bool {
	var mentions func(expression *solc.Node) bool
	mentions = func(expression *solc.Node) bool {
		for node := range expression.Walk() {
			declared := node.Declaration
			if declared == variable || declared != nil && declared.Role == "declarations" && declared.Location == "memory" && mentions(declared.Parent.Child("initialValue")) {
				return true
			}
		}
		return false
	}
	return mentions(trail[0].Node)
}
