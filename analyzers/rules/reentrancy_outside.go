package rules

import (
	"fmt"
	"slices"

	"solward/analyzers/evm"
)

// checkOutsideState reports reentrancy on state that another contract keeps: the caller's record there is read
// before the call and settled after it, or a balance is measured across the call.
func (p *pass) checkOutsideState(call *evm.Call, reach reach) {
	entry := call.Entry
	for _, query := range entry.Calls {
		if !query.IsStatic() && !query.DeclaredView() || query.IsPrecompile() || len(query.Args) == 0 || !query.Precedes(&call.Event) {
			continue
		}
		c := Candidate{Kind: "outside-state", Event: &call.Event}
		var late string
		if settlement := lateSettlement(query, call); settlement != nil && reach == handedOver {
			c.Cause, late = &settlement.Event, "the caller's record in the other contract is settled here, too late"
			c.Message = "The caller's record in another contract is read before this call and settled only after it, so the callee can enter %s again and use it twice."
		} else if write := creditedDifference(query, call); write != nil {
			c.Cause, c.Variable, late = &write.Event, write.Variable, "the difference is credited here"
			c.Message = "A balance is measured across this call, so the callee can enter %s again and have one payment counted twice."
		}
		if c.Cause == nil || !canFinish(entry, call.Replay()) || len(tripwiresOf(call)) > 0 {
			continue
		}
		c.Message = fmt.Sprintf(c.Message, quoteEntry(entry))
		c.Position, c.Related = Place(c.Event, partingDepth(c.Event, &query.Event), "the call that can come back")
		c.Related = append(c.Related, StepAt(c.Cause, late))
		strength := arguable
		if call.Access() == evm.Admin {
			strength = unlikely
		} else if reach == handedOver {
			strength = likely
		}
		payment, _ := call.Payment()
		p.report(c, strength, evidence{
			"callee-is-chosen": reach == handedOver, "moves-token": payment.Token != nil, "sends-ether": call.SendsEther(),
			"stale-value-sizes-call": true, "same-function": true, "admin-only": strength == unlikely,
		})
	}
}

// lateSettlement returns the call that changes, after a payout, the caller's record whose reading allowed that payout.
func lateSettlement(query, payout *evm.Call) *evm.Call {
	if !slices.ContainsFunc(query.Args, (*evm.Term).IsSender) || query.Target.From(evm.FromInput) {
		return nil
	}
	sizes := answers(query, payout.Value) || answers(query, payout.Data)
	if !sizes && !requires(&payout.Event, func(r requirement) bool { return answers(query, r.Term) }) {
		return nil
	}
	settles := func(call *evm.Call) bool {
		changes := call.Target == query.Target && !call.IsStatic() && !call.DeclaredView()
		return changes && slices.ContainsFunc(call.Args, (*evm.Term).IsSender) && (!makesPayment(call) || pullsPayment(call))
	}
	if i := slices.IndexFunc(payout.Entry.Calls, settles); i >= 0 && payout.Precedes(&payout.Entry.Calls[i].Event) {
		return payout.Entry.Calls[i]
	}
	return nil
}

// creditedDifference returns the write that adds to an account what the contract's token balance gained across a call.
func creditedDifference(before, call *evm.Call) *evm.Write {
	if before.Selector != evm.SelectorBalanceOf || before.Args[0].Bare().Op != evm.This || !pullsPayment(call) {
		return nil
	}
	for _, write := range call.Entry.Writes {
		added, _ := write.Change()
		if len(write.Keys) == 0 || !call.Precedes(&write.Event) {
			continue
		}
		for part := range added.Parts(evm.FromCall) {
			if part.Op == evm.Sub && answers(before, part.Args[1]) && part.Args[0].From(evm.FromCall) && !answers(before, part.Args[0]) {
				return write
			}
		}
	}
	return nil
}

// answers reports whether what a call returned flows into a value.
func answers(call *evm.Call, value *evm.Term) bool {
	for part := range value.Parts(evm.FromCall) {
		if part.Op == evm.Result && part.Call == call {
			return true
		}
	}
	return false
}
