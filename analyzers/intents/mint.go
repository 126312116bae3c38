package intents

import (
	"slices"

	"solward/analyzers/evm"
	"solward/models/intent"
)

// maxMints bounds how many unbacked credits of one function are looked into. Only one is reported.
const maxMints = 16

// mints finds the balances that can grow while no other shrinks.
func (t *token) mints() (found []Evidence) {
	for _, entry := range t.Entries {
		if entry.Kind != evm.External {
			continue
		}
		unbacked := 0
		for _, write := range entry.Writes {
			if !t.balances[write.Variable] || !t.isCredit(write) {
				continue
			}
			strength := t.mintStrength(write)
			if strength == 0 {
				continue
			}
			if !isInitializing(write) {
				found = append(found, t.describeMint(write, strength))
			}
			if unbacked++; unbacked == maxMints {
				break
			}
		}
	}
	return found
}

func (t *token) isCredit(write *evm.Write) bool {
	if direction := trendOf(write); direction != replaced {
		return direction == raised
	}
	if f := t.flowOf(write.Entry); f != nil && f.holder(write.Place) == sender && (f.hasAmount(write.Value) || write.Value.Reads(write.Variable)) {
		return false
	}
	// A reflecting token copies a balance between its two ledgers.
	return !slices.ContainsFunc(placesIn(write.Value), func(place *evm.Place) bool {
		return t.balances[place.Variable] && place.Variable != write.Variable
	})
}

// alongside returns the writes that can happen in the same call as the given one.
func alongside(event *evm.Event, keep func(*evm.Write) bool) (writes []*evm.Write) {
	for _, other := range event.Entry.Writes {
		if keep(other) && !other.Conditions.Contradicts(event.Conditions) {
			writes = append(writes, other)
		}
	}
	return writes
}

func (t *token) isDebit(write *evm.Write) bool {
	if !t.balances[write.Variable] {
		return false
	}
	f, change := t.flowOf(write.Entry), trendOf(write)
	return change == lowered || change == replaced && f != nil && f.holder(write.Place) == sender && f.hasAmount(write.Value)
}

func (t *token) mintStrength(credit *evm.Write) float64 {
	added, _ := credit.Change()
	growth := alongside(&credit.Event, func(write *evm.Write) bool {
		grown, _ := write.Change()
		return t.supply[write.Variable] && grown != nil && added != nil && added.Contains(grown)
	})
	isAdmin, f := credit.Access() == evm.Admin, t.flowOf(credit.Entry)
	switch debits := alongside(&credit.Event, t.isDebit); {
	case f == nil && (t.isDeposit(credit) || added != nil && slices.ContainsFunc(debits, takes(added))):
		return 0
	case len(growth) > 0 && isAdmin:
		return firm
	case len(growth) > 0:
		return likely
	case f != nil && len(debits) > 0 && t.isGift(f, credit, debits):
		return strong
	case len(debits) > 0:
		return 0
	case !isAdmin && f == nil && !isSecretlyGuarded(&credit.Event):
		if amountOf(credit).Bare().Op == evm.Input && len(credit.Entry.Calls) == 0 && !t.drawsOnReserve(credit, added) {
			return strong
		}
		return 0
	case t.drawsOnReserve(credit, added):
		return doubtful
	}
	return firm
}

func takes(amount *evm.Term) func(*evm.Write) bool {
	return func(debit *evm.Write) bool {
		_, taken := debit.Change()
		return taken == amount
	}
}

// isGift reports whether a transfer credits a sum that has nothing to do with its amount and that no debit covers:
// for a privileged account, or in a size that someone picks.
func (t *token) isGift(f *flow, credit *evm.Write, debits []*evm.Write) bool {
	gift := amountOf(credit).Bare()
	isCovered := slices.ContainsFunc(debits, func(debit *evm.Write) bool {
		_, taken := debit.Change()
		return taken != nil && isSummand(gift, taken, 0) || debit.Value.Is(0)
	})
	if f.hasAmount(gift) || isCovered || gift.Op == evm.Const && isDust(gift) {
		return false
	}
	return credit.Access() == evm.Admin && !t.balances.readBy(gift) || gift.Op == evm.Stored && slices.ContainsFunc(t.setters(gift.Place.Variable), raisesFreely)
}

// drawsOnReserve reports whether the credited amount is taken off some other record, such as a locked balance.
func (t *token) drawsOnReserve(credit *evm.Write, added *evm.Term) bool {
	return added != nil && len(alongside(&credit.Event, func(write *evm.Write) bool {
		_, taken := write.Change()
		return taken != nil && added.Contains(taken) || write.Value.Is(0) && added.Reads(write.Variable)
	})) > 0
}

func isPaidFor(credit *evm.Write) bool {
	return credit.Value.From(evm.FromCallValue) || slices.ContainsFunc(credit.Entry.Calls, func(call *evm.Call) bool {
		payment, pays := call.Payment()
		return pays && payment.From != nil
	})
}

// isDeposit reports whether the new tokens are a receipt for assets, which their holders can redeem.
func (t *token) isDeposit(credit *evm.Write) bool {
	isMeasured := credit.Access() != evm.Admin && slices.ContainsFunc(credit.Entry.Writes, func(write *evm.Write) bool {
		return t.balances[write.Variable] && write.Value.From(evm.FromCall)
	})
	return (isMeasured || isPaidFor(credit)) && slices.ContainsFunc(t.Entries, func(entry *evm.Entry) bool {
		paysOut := slices.ContainsFunc(entry.Calls, func(call *evm.Call) bool {
			payment, pays := call.Payment()
			return pays && payment.From == nil && payment.To.From(evm.FromCaller|evm.FromInput)
		})
		burns := slices.ContainsFunc(entry.Writes, t.isDebit) && !slices.ContainsFunc(entry.Writes, func(write *evm.Write) bool {
			return t.balances[write.Variable] && trendOf(write) == raised && write.KeyedBy(evm.FromThis)
		})
		return t.flowOf(entry) == nil && paysOut && burns
	})
}

// amountOf returns what a credit adds, or else the balance that it sets.
func amountOf(credit *evm.Write) *evm.Term {
	if added, _ := credit.Change(); added != nil {
		return added
	}
	return credit.Value
}

func (t *token) describeMint(credit *evm.Write, strength float64) Evidence {
	evidence := Evidence{Intent: intent.Mint, Strength: strength, Effect: &credit.Event}
	amount := amountOf(credit)
	switch {
	case t.isCapped(credit, amount):
		evidence.Message = power(evidence.Effect, "create tokens up to a limit")
	case credit.Access() != evm.Admin && isPaidFor(credit):
		evidence.Message = power(evidence.Effect, "create tokens in return for a payment")
	case credit.Access() != evm.Admin && !amount.From(evm.FromInput) && !isSecretlyGuarded(&credit.Event):
		evidence.Message = power(evidence.Effect, "create tokens in an amount that the contract works out")
	default:
		evidence.Uncapped = true
		evidence.Message = power(evidence.Effect, "create any number of tokens")
	}
	return evidence
}

// isCapped looks for a check that keeps a running total of the amounts under a limit, or the amount under what is left.
func (t *token) isCapped(credit *evm.Write, amount *evm.Term) bool {
	totals := variables{}
	for _, write := range credit.Entry.Writes {
		totals[write.Variable] = !t.balances[write.Variable] && trendOf(write) >= raised
	}
	return slices.ContainsFunc(orderingsAround(&credit.Event), func(order ordering) bool {
		isOverflowCheck := isTypeLimit(order.high) || order.high.Op != evm.Const && (order.high.Contains(order.low) || amount.Op != evm.Const && order.high.Contains(amount.Bare()))
		canBeRaised := slices.ContainsFunc(t.settersOf(order.high), func(setter *evm.Write) bool {
			return isChosen(setter) && trendOf(setter) != lowered && setter.Entry != credit.Entry && !isInitializing(setter)
		})
		if isOverflowCheck || canBeRaised || order.high.Op != evm.Const && !order.high.From(evm.FromStorage|evm.FromImmutable) {
			return false
		}
		// A check of the old total alone lets the last call create any number.
		coversAmount := !amount.From(evm.FromInput) || sharesInput(order.low, amount)
		return totals.readBy(order.low) && coversAmount || totals.readBy(order.high) && order.low.Contains(amount.Bare())
	})
}
