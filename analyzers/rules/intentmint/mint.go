package intentmint

import (
	"slices"

	"solward/analyzers/evm"
	"solward/analyzers/facts"
	"solward/analyzers/facts/token"
	"solward/analyzers/rule"
)

func (t detector) findMints() []rule.Candidate {
	var found []rule.Candidate
	for _, move := range t.Dictated() {
		message := "Each transfer lets another contract set the sender's balance, so whoever controls that contract can create any number of tokens"
		found = append(found, rule.Candidate{Kind: uncapped, Strength: rule.Likely, Event: &move.Event, Message: message})
	}
	found = append(found, t.mints()...)
	for _, ledger := range t.Ledgers() {
		found = append(found, t.leaks(ledger)...)
	}
	return found
}

// leaks finds where a transfer creates tokens: it credits more than it debits, or lets a debit wrap around.
func (t detector) leaks(l *token.Ledger) (found []rule.Candidate) {
	report := func(write *evm.Write, message string) {
		if write != nil {
			found = append(found, rule.Candidate{Kind: uncapped, Strength: rule.Likely, Event: &write.Event, Message: message})
		}
	}
	report(l.UnbackedCredit(), "Some senders are never debited, so their transfers create any number of tokens")
	report(l.DoubleCredit(), "Some transfers credit the amount twice, so they create any number of tokens")
	report(l.UncheckedDebit(), "Some senders can send more than they hold, so their transfers create any number of tokens")
	return found
}

const uncapped = "uncapped"

// maxMints bounds how many unbacked credits of one function are looked into. Only one is reported.
const maxMints = 16

// mints finds the balances that can grow while no other shrinks.
func (t detector) mints() (found []rule.Candidate) {
	for _, entry := range t.Entries {
		if entry.Kind != evm.External {
			continue
		}
		unbacked := 0
		for _, write := range entry.Writes {
			if !t.Balances[write.Variable] || !t.isCredit(write) {
				continue
			}
			strength := t.mintStrength(write)
			if strength == 0 {
				continue
			}
			if t.RunsOnce(&write.Event) == "" {
				found = append(found, t.describeMint(write, strength))
			}
			if unbacked++; unbacked == maxMints {
				break
			}
		}
	}
	return found
}

func (t detector) isCredit(write *evm.Write) bool {
	if direction := facts.TrendOf(write); direction != facts.Replaced {
		return direction == facts.Raised
	}
	if f := t.FlowOf(write.Entry); f != nil && f.Holder(write.Place) == token.Sender && (f.HasAmount(write.Value) || write.Value.Reads(write.Variable)) {
		return false
	}
	// A reflecting token copies a balance between its two ledgers.
	return !slices.ContainsFunc(facts.PlacesIn(write.Value), func(place *evm.Place) bool {
		return t.Balances[place.Variable] && place.Variable != write.Variable
	})
}

func (t detector) mintStrength(credit *evm.Write) float64 {
	added, _ := credit.Change()
	growth := facts.Alongside(&credit.Event, func(write *evm.Write) bool {
		grown, _ := write.Change()
		return t.Supply[write.Variable] && grown != nil && added != nil && added.Contains(grown)
	})
	isAdmin, f := t.Access(&credit.Event) == facts.Admin, t.FlowOf(credit.Entry)
	switch debits := facts.Alongside(&credit.Event, t.IsDebit); {
	case f == nil && (t.isDeposit(credit) || added != nil && slices.ContainsFunc(debits, takes(added))):
		return 0
	case len(growth) > 0 && isAdmin:
		return rule.Textbook
	case len(growth) > 0:
		return rule.Arguable
	case f != nil && len(debits) > 0 && t.isGift(f, credit, debits):
		return rule.Likely
	case len(debits) > 0:
		return 0
	case !isAdmin && f == nil && !facts.IsDisguised(&credit.Event):
		if amountOf(credit).Bare().Op == evm.Input && len(credit.Entry.Calls) == 0 && !t.drawsOnReserve(credit, added) {
			return rule.Likely
		}
		return 0
	case t.drawsOnReserve(credit, added):
		return rule.Doubtful
	}
	return rule.Textbook
}

func takes(amount *evm.Term) func(*evm.Write) bool {
	return func(debit *evm.Write) bool {
		_, taken := debit.Change()
		return taken == amount
	}
}

// isGift reports whether a transfer credits a sum that has nothing to do with its amount and that no debit covers:
// for a privileged account, or in a size that someone picks.
func (t detector) isGift(f *token.Flow, credit *evm.Write, debits []*evm.Write) bool {
	gift := amountOf(credit).Bare()
	isCovered := slices.ContainsFunc(debits, func(debit *evm.Write) bool {
		_, taken := debit.Change()
		return taken != nil && facts.IsSummand(gift, taken) || debit.Value.Is(0)
	})
	if f.HasAmount(gift) || isCovered || gift.Op == evm.Const && token.IsDust(gift) {
		return false
	}
	return t.Access(&credit.Event) == facts.Admin && !t.Balances.ReadBy(gift) || gift.Op == evm.Stored && slices.ContainsFunc(t.Setters(gift.Place.Variable), t.RaisesFreely)
}

// drawsOnReserve reports whether the credited amount is taken off some other record, such as a locked balance.
func (t detector) drawsOnReserve(credit *evm.Write, added *evm.Term) bool {
	return added != nil && len(facts.Alongside(&credit.Event, func(write *evm.Write) bool {
		_, taken := write.Change()
		return taken != nil && added.Contains(taken) || write.Value.Is(0) && added.Reads(write.Variable)
	})) > 0
}

// isDeposit reports whether the new tokens are a receipt for assets, which their holders can redeem.
func (t detector) isDeposit(credit *evm.Write) bool {
	isMeasured := t.Access(&credit.Event) != facts.Admin && slices.ContainsFunc(credit.Entry.Writes, func(write *evm.Write) bool {
		return t.Balances[write.Variable] && write.Value.From(evm.FromCall)
	})
	return (isMeasured || t.TakesPayment(&credit.Event)) && slices.ContainsFunc(t.Entries, func(entry *evm.Entry) bool {
		paysOut := slices.ContainsFunc(entry.Calls, func(call *evm.Call) bool {
			payment, pays := facts.PaymentOf(call)
			return pays && payment.From == nil && payment.To.From(evm.FromCaller|evm.FromInput)
		})
		burns := slices.ContainsFunc(entry.Writes, t.IsDebit) && !slices.ContainsFunc(entry.Writes, func(write *evm.Write) bool {
			return t.Balances[write.Variable] && facts.TrendOf(write) == facts.Raised && write.KeyedBy(evm.FromThis)
		})
		return t.FlowOf(entry) == nil && paysOut && burns
	})
}

// amountOf returns what a credit adds, or else the balance that it sets.
func amountOf(credit *evm.Write) *evm.Term {
	if added, _ := credit.Change(); added != nil {
		return added
	}
	return credit.Value
}

func (t detector) describeMint(credit *evm.Write, strength float64) rule.Candidate {
	candidate := rule.Candidate{Kind: "limited", Strength: strength, Event: &credit.Event}
	amount := amountOf(credit)
	switch {
	case t.isCapped(credit, amount):
		candidate.Message = t.Power(candidate.Event, "create tokens up to a limit")
	case t.Access(&credit.Event) != facts.Admin && t.TakesPayment(&credit.Event):
		candidate.Message = t.Power(candidate.Event, "create tokens in return for a payment")
	case t.Access(&credit.Event) != facts.Admin && !amount.From(evm.FromInput) && !facts.IsDisguised(&credit.Event):
		candidate.Message = t.Power(candidate.Event, "create tokens in an amount that the contract works out")
	default:
		candidate.Kind = uncapped
		candidate.Message = t.Power(candidate.Event, "create any number of tokens")
	}
	return candidate
}

// isCapped looks for a check that keeps a running total of the amounts under a limit, or the amount under what is left.
func (t detector) isCapped(credit *evm.Write, amount *evm.Term) bool {
	totals := facts.Variables{}
	for _, write := range credit.Entry.Writes {
		totals[write.Variable] = !t.Balances[write.Variable] && facts.TrendOf(write) >= facts.Raised
	}
	return slices.ContainsFunc(t.BoundsAt(&credit.Event).Orderings, func(order facts.Ordering) bool {
		isOverflowCheck := facts.IsTypeLimit(order.High) || order.High.Op != evm.Const && (order.High.Contains(order.Low) || amount.Op != evm.Const && order.High.Contains(amount.Bare()))
		canBeRaised := slices.ContainsFunc(t.SettersOf(order.High), func(setter *evm.Write) bool {
			return facts.StoresArgument(setter) && facts.TrendOf(setter) != facts.Lowered && setter.Entry != credit.Entry && t.RunsOnce(&setter.Event) == ""
		})
		if isOverflowCheck || canBeRaised || order.High.Op != evm.Const && !order.High.From(evm.FromStorage|evm.FromImmutable) {
			return false
		}
		// A check of the old total alone lets the last call create any number.
		coversAmount := !amount.From(evm.FromInput) || token.SharesInput(order.Low, amount)
		return totals.ReadBy(order.Low) && coversAmount || totals.ReadBy(order.High) && order.Low.Contains(amount.Bare())
	})
}
