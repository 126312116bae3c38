package intents

import (
	"slices"

	"solward/analyzers/evm"
	"solward/models/intent"
)

// gatekeepers finds the calls that tell another contract of a transfer, and let that contract revert it.
func (t *token) gatekeepers() (found []Evidence) {
	for _, f := range t.flows {
		for _, call := range f.Calls {
			if (!call.ResultUsed || t.asksAbout(f, call, recipient)) && t.asksAbout(f, call, sender) && t.describesTransfer(f, call) && mustSucceed(call) {
				found = append(found, decidedOutside(&call.Event))
			}
		}
	}
	return found
}

func decidedOutside(check *evm.Event) Evidence {
	return Evidence{Intent: intent.Blacklist, Strength: likely, Effect: check, Message: "Another contract decides which accounts may transfer"}
}

// asksAbout reports whether a call names a party to a contract that this token chose, and pays nothing.
func (t *token) asksAbout(f *flow, call *evm.Call, side party) bool {
	// A call that only looks like a transferFrom passes on both parties.
	payment, pays := call.Payment()
	if pays && (payment.From == nil || f.party(payment.From) != sender || f.party(payment.To) != recipient) || call.Target == nil || call.Target.Bare().Op == evm.This || call.Target.From(evm.FromInput|evm.FromCaller|evm.FromCall) || t.reportsBalance(f, call) {
		return false
	}
	return slices.ContainsFunc(call.Args, func(arg *evm.Term) bool { return f.party(arg) == side })
}

// describesTransfer tells a hook from bookkeeping about one account.
func (t *token) describesTransfer(f *flow, call *evm.Call) bool {
	return call.IsStatic() || call.Selector == evm.SelectorTransferFrom || t.asksAbout(f, call, recipient) && slices.ContainsFunc(call.Args, f.hasAmount)
}

func mustSucceed(call *evm.Call) bool {
	return slices.ContainsFunc(call.Entry.Branches, func(branch *evm.Branch) bool { return branch.Required == call.Success })
}

// isAnswerAbout reports whether a value holds what another contract says of a party.
func (t *token) isAnswerAbout(f *flow, value *evm.Term, sides ...party) bool {
	return slices.ContainsFunc(callsBehind(value), func(call *evm.Call) bool {
		return slices.ContainsFunc(sides, func(side party) bool { return t.asksAbout(f, call, side) })
	})
}

// The questions that tokens put to an exchange.
const (
	selectorGetReserves   = 0x0902f1ac // getReserves()
	selectorGetAmountsOut = 0xd06ca61f // getAmountsOut(uint256,address[])
	selectorGetAmountsIn  = 0x1f00ca74 // getAmountsIn(uint256,address[])
)

// isOutsideSetting reports whether a value comes from another contract, and is no balance or price.
func isOutsideSetting(value *evm.Term) bool {
	calls := callsBehind(value)
	return len(calls) > 0 && !slices.ContainsFunc(calls, func(call *evm.Call) bool {
		figures := []uint32{evm.SelectorBalanceOf, evm.SelectorTotalSupply, selectorGetReserves, selectorGetAmountsOut, selectorGetAmountsIn}
		return !call.IsStatic() && !call.DeclaredView() || call.Target.From(evm.FromThis) || slices.Contains(figures, call.Selector)
	})
}
