package intenthoneypot

import (
	"fmt"
	"slices"

	"github.com/ethereum/go-ethereum/core/vm"

	"solward/analyzers/evm"
	"solward/analyzers/facts"
	"solward/analyzers/rule"
)

// An etherGame is a contract that is no token.
type etherGame struct{ *facts.Contract }

// etherTraps finds a function that offers the contract's Ether to a caller who first sends some,
// where the offer cannot be taken up or the deployer can change its terms.
func (t etherGame) etherTraps() (found []rule.Candidate) {
	for _, entry := range t.Entries {
		for _, call := range entry.Calls {
			payment, pays := facts.PaymentOf(call)
			if entry.Kind != evm.External || !pays || payment.Token != nil || !payment.To.From(evm.FromCaller|evm.FromInput) {
				continue
			}
			traps := []func(*evm.Call) (rule.Candidate, bool){t.shadowedClaim}
			if isWholeBalance(payment.Amount) && t.Access(&call.Event) != facts.Admin {
				traps = append(traps, t.riggedPayout, silentStake)
			}
			for _, trap := range traps {
				if candidate, ok := trap(call); ok {
					found = append(found, candidate)
				}
			}
		}
	}
	return found
}

func isWholeBalance(amount *evm.Term) bool {
	amount = amount.Bare()
	if amount.Op == evm.Add {
		return slices.ContainsFunc(amount.Args, isWholeBalance)
	}
	return amount.Sources == evm.FromBalance && len(amount.Args) == 0
}

func (t etherGame) riggedPayout(payout *evm.Call) (rule.Candidate, bool) {
	candidate := rule.Candidate{Kind: "ether-trap", Strength: rule.Textbook, Event: &payout.Event}
	stakes := slices.DeleteFunc(t.BoundsAt(&payout.Event).Orderings, func(order facts.Ordering) bool { return order.High.Sources != evm.FromCallValue })
	if len(stakes) == 0 {
		return candidate, false
	}
	if slices.ContainsFunc(stakes, func(order facts.Ordering) bool { return isWholeBalance(order.Low) }) {
		candidate.Message = "The payout needs a deposit as large as the contract's balance, which already includes that deposit, so the Ether stays here"
		return candidate, true
	}
	if !t.canBeDrained() {
		return candidate, false
	}
	for condition := range payout.Conditions.All() {
		for place := range condition.Term.Places() {
			for _, write := range place.Writes {
				if facts.LiteralOf(condition.Term).IsEquality() && condition.Term.From(evm.FromInput) && write.Entry.Kind == evm.External && write.Value.From(evm.FromInput) {
					candidate.Strength, candidate.Cause = rule.Likely, &write.Event
					candidate.Message = fmt.Sprintf("A caller pays to win the whole balance, but `%s` can change the winning `%s` first, and the deposit stays here", write.Entry.Name(), place.Name())
					return candidate, true
				}
			}
		}
	}
	return candidate, false
}

// canBeDrained reports whether some one account can take all the Ether.
func (t etherGame) canBeDrained() bool {
	return slices.ContainsFunc(t.Entries, func(entry *evm.Entry) bool {
		destroys := slices.ContainsFunc(entry.Exits, func(exit *evm.Exit) bool { return exit.Op == vm.SELFDESTRUCT })
		return entry.Kind == evm.External && (destroys || slices.ContainsFunc(entry.Calls, func(call *evm.Call) bool {
			return call.SendsEther() && t.Access(&call.Event) != facts.Anyone && call.Value.From(evm.FromBalance|evm.FromInput)
		}))
	})
}

// silentStake finds a payment that buys the right to a payout, and that is kept without that right once a flag is set.
func silentStake(payout *evm.Call) (rule.Candidate, bool) {
	for condition := range payout.Conditions.All() {
		if !facts.LiteralOf(condition.Term).IsEquality() || !condition.Term.From(evm.FromInput|evm.FromCaller) {
			continue
		}
		for place := range condition.Term.Places() {
			for _, claim := range place.Writes {
				if closer := closerOfOffer(claim); closer != nil && len(place.Keys) == 0 {
					message := fmt.Sprintf("A caller pays to set `%s` and so claim the whole balance, but once `%s` has set `%s`, the payment is kept and nothing is set",
						place.Name(), closer.Entry.Name(), closer.Name())
					return rule.Candidate{Kind: "ether-trap", Strength: rule.Likely, Event: &claim.Event, Cause: &closer.Event, Message: message}, true
				}
			}
		}
	}
	return rule.Candidate{}, false
}

// closerOfOffer returns another function's write to a flag on which a paid write depends without reverting, or nil.
func closerOfOffer(claim *evm.Write) *evm.Write {
	if !isBought(claim) || slices.ContainsFunc(claim.Entry.Calls, (*evm.Call).SendsEther) {
		return nil
	}
	for condition := range claim.Conditions.All() {
		for test := range condition.Term.Literals() {
			flag := facts.LiteralOf(test)
			if !facts.IsDecision(condition) || flag.Value.Op != evm.Stored || flag.Value.Bits > 8 || len(flag.Value.Place.Keys) > 0 {
				continue
			}
			for _, write := range flag.Value.Place.Writes {
				if write.Entry.Kind == evm.External && write.Entry != claim.Entry && write.Value.Op == evm.Const && write.Value.Is(0) == flag.Holds {
					return write
				}
			}
		}
	}
	return nil
}

// isBought reports whether a write stores the caller, or something of its choice, if it sends enough Ether.
func isBought(write *evm.Write) bool {
	if write.Entry.Kind != evm.External || !write.Value.From(evm.FromInput|evm.FromCaller) {
		return false
	}
	for condition := range write.Conditions.All() {
		for test := range condition.Term.Literals() {
			stake := facts.LiteralOf(test)
			if order, isOrder := stake.Ordering(); isOrder && order.High.From(evm.FromCallValue) || stake.IsEquality() && stake.Value.From(evm.FromCallValue) {
				return true
			}
		}
	}
	return false
}

// shadowedClaim finds a payment that makes its sender the owner in name only. Before 0.6, a contract could declare a variable
// again, while its base's check went on reading the first.
func (t etherGame) shadowedClaim(payout *evm.Call) (rule.Candidate, bool) {
	guard := t.Guard(&payout.Event).Place
	if guard == nil || t.Access(&payout.Event) != facts.Admin {
		return rule.Candidate{}, false
	}
	for _, variable := range payout.Entry.Contract.Variables {
		if variable == guard.Variable || variable.Name() != guard.Name() {
			continue
		}
		for _, claim := range variable.Writes {
			if claim.Entry.Kind == evm.External && facts.IsSender(claim.Value) && len(claim.Keys) == 0 && t.Access(&claim.Event) != facts.Admin && t.RunsOnce(&claim.Event) == "" {
				message := fmt.Sprintf("A caller seems to become `%s`, but `%s` checks another variable of that name, so what it pays in stays here", guard.Name(), payout.Entry.Name())
				return rule.Candidate{Kind: "ether-trap", Strength: rule.Likely, Event: &claim.Event, Cause: &payout.Event, Message: message}, true
			}
		}
	}
	return rule.Candidate{}, false
}
