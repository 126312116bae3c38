package intents

import (
	"fmt"
	"slices"

	"github.com/ethereum/go-ethereum/core/vm"

	"solward/analyzers/evm"
	"solward/models/intent"
)

// etherTraps finds a function that offers the contract's Ether to a caller who first sends some,
// where the offer cannot be taken up or the deployer can change its terms.
func etherTraps(contract *evm.Contract) (found []Evidence) {
	for _, entry := range contract.Entries {
		for _, call := range entry.Calls {
			payment, pays := call.Payment()
			if entry.Kind != evm.External || !pays || payment.Token != nil || !payment.To.From(evm.FromCaller|evm.FromInput) {
				continue
			}
			traps := []func(*evm.Call) (Evidence, bool){shadowedClaim}
			if isWholeBalance(payment.Amount) && call.Access() != evm.Admin {
				traps = append(traps, riggedPayout, silentStake)
			}
			for _, trap := range traps {
				if evidence, ok := trap(call); ok {
					found = append(found, evidence)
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

func riggedPayout(payout *evm.Call) (Evidence, bool) {
	evidence := Evidence{Intent: intent.Honeypot, Strength: firm, Effect: &payout.Event}
	stakes := slices.DeleteFunc(orderingsAround(&payout.Event), func(order ordering) bool { return order.high.Sources != evm.FromCallValue })
	if len(stakes) == 0 {
		return evidence, false
	}
	if slices.ContainsFunc(stakes, func(order ordering) bool { return isWholeBalance(order.low) }) {
		evidence.Message = "The payout needs a deposit as large as the contract's balance, which already includes that deposit, so the Ether stays here"
		return evidence, true
	}
	if !canBeDrained(payout.Entry.Contract) {
		return evidence, false
	}
	for condition := range payout.Conditions.All() {
		for place := range condition.Term.Places() {
			for _, write := range place.Writes {
				if literalOf(condition.Term).isEquality() && condition.Term.From(evm.FromInput) && write.Entry.Kind == evm.External && write.Value.From(evm.FromInput) {
					evidence.Strength, evidence.Setter = strong, &write.Event
					evidence.Message = fmt.Sprintf("A caller pays to win the whole balance, but `%s` can change the winning `%s` first, and the deposit stays here", write.Entry.Name(), place.Name())
					return evidence, true
				}
			}
		}
	}
	return evidence, false
}

// canBeDrained reports whether some one account can take all the Ether.
func canBeDrained(contract *evm.Contract) bool {
	return slices.ContainsFunc(contract.Entries, func(entry *evm.Entry) bool {
		destroys := slices.ContainsFunc(entry.Exits, func(exit *evm.Exit) bool { return exit.Op == vm.SELFDESTRUCT })
		return entry.Kind == evm.External && (destroys || slices.ContainsFunc(entry.Calls, func(call *evm.Call) bool {
			return call.SendsEther() && call.Access() != evm.Anyone && call.Value.From(evm.FromBalance|evm.FromInput)
		}))
	})
}

// silentStake finds a payment that buys the right to a payout, and that is kept without that right once a flag is set.
func silentStake(payout *evm.Call) (Evidence, bool) {
	for condition := range payout.Conditions.All() {
		if !literalOf(condition.Term).isEquality() || !condition.Term.From(evm.FromInput|evm.FromCaller) {
			continue
		}
		for place := range condition.Term.Places() {
			for _, claim := range place.Writes {
				if closer := closerOfOffer(claim); closer != nil && len(place.Keys) == 0 {
					message := fmt.Sprintf("A caller pays to set `%s` and so claim the whole balance, but once `%s` has set `%s`, the payment is kept and nothing is set",
						place.Name(), closer.Entry.Name(), closer.Name())
					return Evidence{Intent: intent.Honeypot, Strength: strong, Effect: &claim.Event, Setter: &closer.Event, Message: message}, true
				}
			}
		}
	}
	return Evidence{}, false
}

// closerOfOffer returns another function's write to a flag on which a paid write depends without reverting, or nil.
func closerOfOffer(claim *evm.Write) *evm.Write {
	if !isBought(claim) || slices.ContainsFunc(claim.Entry.Calls, (*evm.Call).SendsEther) {
		return nil
	}
	for condition := range claim.Conditions.All() {
		for test := range condition.Term.Literals() {
			flag := literalOf(test)
			if !isChoice(condition) || flag.value.Op != evm.Stored || flag.value.Bits > 8 || len(flag.value.Place.Keys) > 0 {
				continue
			}
			for _, write := range flag.value.Place.Writes {
				if write.Entry.Kind == evm.External && write.Entry != claim.Entry && write.Value.Op == evm.Const && write.Value.Is(0) == flag.holds {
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
			stake := literalOf(test)
			if order, isOrder := stake.ordering(); isOrder && order.high.From(evm.FromCallValue) || stake.isEquality() && stake.value.From(evm.FromCallValue) {
				return true
			}
		}
	}
	return false
}

// shadowedClaim finds a payment that makes its sender the owner in name only. Before 0.6, a contract could declare a variable
// again, while its base's check went on reading the first.
func shadowedClaim(payout *evm.Call) (Evidence, bool) {
	guard := adminGuard(&payout.Event)
	if guard == nil {
		return Evidence{}, false
	}
	for _, variable := range payout.Entry.Contract.Variables {
		if variable == guard.Variable || variable.Name() != guard.Name() {
			continue
		}
		for _, claim := range variable.Writes {
			if claim.Entry.Kind == evm.External && claim.Value.IsSender() && len(claim.Keys) == 0 && claim.Access() != evm.Admin && !claim.RunsOnce() {
				message := fmt.Sprintf("A caller seems to become `%s`, but `%s` checks another variable of that name, so what it pays in stays here", guard.Name(), payout.Entry.Name())
				return Evidence{Intent: intent.Honeypot, Strength: strong, Effect: &claim.Event, Setter: &payout.Event, Message: message}, true
			}
		}
	}
	return Evidence{}, false
}
