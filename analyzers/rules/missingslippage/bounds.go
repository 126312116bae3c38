package missingslippage

import (
	"cmp"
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
	if amount := facts.Argument(trade, standards.Amount); len(bounds) == 0 && facts.Does(trade, standards.Liquidity) && facts.Argument(trade, standards.To) != nil && amount.From(evm.FromCall) {
		// A concentrated pool takes whatever some liquidity costs, so the size of that is all that bounds it.
		bounds = append(bounds, bound{standards.Amount, amount})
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

// isOpen reports whether a bound lets any price through, whichever way the code goes.
func (b bound) isOpen() bool {
	return !slices.ContainsFunc(facts.Alternatives(b.value), func(value *evm.Term) bool { return !isOpen(b.role, value) })
}

// isQuoted reports whether a bound is open or follows the pool's price, whichever way the code goes.
func (b bound) isQuoted(spot *facts.Spot) bool {
	return !slices.ContainsFunc(facts.Alternatives(b.value), func(value *evm.Term) bool { return !isOpen(b.role, value) && !spot.IsIn(value) })
}

func isOpen(role standards.Role, value *evm.Term) bool {
	const anyAmountBits = 128
	switch value = cmp.Or(facts.FixedValue(value), value); {
	case role == standards.Maximum && facts.IsOwnBalance(value):
		return true
	case value.Op == evm.Mix && role == standards.Limit:
		// Balancer encodes the kind of a join, its amounts and then the least number of shares.
		const leastAt = 2
		return len(value.Pieces()) > leastAt && value.Pieces()[leastAt].Is(0)
	case value.Op == evm.Mix:
		// An array of unknown length runs on into the bytes after it, which are one piece.
		return role == standards.Minimum && !slices.ContainsFunc(value.Pieces(), func(piece *evm.Term) bool { return piece.Op != evm.Mix && piece.Bare().Sources != 0 })
	case value.Op != evm.Const:
		return false
	case role == standards.Minimum:
		return value.Bits <= 1
	case role == standards.Maximum:
		return value.Bits >= anyAmountBits
	}
	return value.Bits <= lowestPriceBits || value.Bits >= highestPriceBits
}

// isExact reports whether a trade names the very amounts that a pair is to pay out.
func isExact(trade *evm.Call) bool {
	return facts.Does(trade, standards.Swap) && len(facts.InRole(trade, standards.Minimum)) == 2
}

// depthOfZero returns the level of a trade's trail that gives the zero: a helper that passes on its own parameter is not at fault.
func depthOfZero(trade *evm.Call) int {
	trail := trade.Trail()
	for depth := len(trail) - 2; depth >= 0; depth-- {
		arguments, parameters := trail[depth].Node.All("arguments"), trail[depth+1].Owner().Child("parameters").All("parameters")
		// A library's first parameter may be the value that it is called on.
		parameters = parameters[max(len(parameters)-len(arguments), 0):]
		for i, parameter := range parameters {
			if arguments[i].Type == "int_const 0" && parameter.Type == "uint256" && isPassedOn(parameter, trail[depth+1].Node) {
				return depth
			}
		}
	}
	return rule.Innermost
}

// isPassedOn reports whether a call is given a variable, directly or in a local struct.
func isPassedOn(variable, call *solc.Node) bool {
	mentions := func(expression *solc.Node) bool {
		return slices.ContainsFunc(slices.Collect(expression.Walk()), func(node *solc.Node) bool { return node.Declaration == variable })
	}
	for node := range call.Walk() {
		local := node.Declaration
		if local == variable || local != nil && local.Role == "declarations" && local.Location == "memory" && mentions(local.Parent) {
			return true
		}
	}
	return false
}
