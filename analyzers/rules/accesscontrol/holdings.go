package accesscontrol

import (
	"slices"

	"solward/analyzers/evm"
	"solward/analyzers/facts"
	"solward/analyzers/rule"
)

// ofHoldings judges a change to what an account owns: taking from another, or creating out of nothing.
func (d detector) ofHoldings(write *evm.Write) opening {
	account := accountOf(write)
	switch trend := facts.TrendOf(write); {
	case account == nil:
		return opening{}
	case trend == facts.Lowered:
		return d.ofDebit(write, account)
	case trend == facts.Raised || facts.IsInput(write.Value):
		return d.ofCredit(write, account)
	}
	return opening{}
}

// accountOf returns the key that says whose entry a write changes.
func accountOf(write *evm.Write) *evm.Term {
	if i := slices.IndexFunc(write.Keys, facts.IsSender); i >= 0 {
		return write.Keys[i]
	}
	for _, key := range slices.Backward(write.Keys) {
		if key.Bits <= facts.AddressBits && key.Bits > 64 || len(write.Keys) == 1 {
			return key
		}
	}
	return nil
}

func (d detector) ofDebit(write *evm.Write, account *evm.Term) opening {
	event, entry := &write.Event, write.Entry
	taken := d.Apply(evm.Sub, write.Previous, write.Value)
	if step := facts.StepOf(write); step != nil {
		taken = step
	}
	gains := slices.ContainsFunc(entry.Calls, func(call *evm.Call) bool {
		payment, pays := facts.PaymentOf(call)
		return pays && payment.From == nil && d.isOutsiders(payment.To, event) && !facts.IsSameValue(payment.To, account) && d.AreRelated(payment.Amount, taken)
	})
	isFixed := !account.From(evm.FromInput|evm.FromCaller|evm.FromSigner) && !facts.HasPlace(account, func(place *evm.Place) bool { return len(place.Keys) > 0 })
	switch {
	case isFixed && d.Picks(taken, event):
		o := open("take-balance", rule.Likely, event, "take any amount from the contract's own entry in %s", write)
		return o.unless(d.Backed(taken, event), d.Priced(event), d.ration(event, d.Atom(evm.Caller), taken), d.due(facts.Payment{To: d.Atom(evm.Caller), Amount: taken}, event))
	case !d.Picks(account, event) || !gains && !d.Steers(taken, event) && !d.isSoleEffect(write):
		return opening{}
	}
	o := open("take-balance", rule.Textbook, event, "take from any account's entry in %s without its consent", write)
	return o.unless(
		d.Consent(account, event), d.spendsAllowance(event, account), d.consentOfKeys(write), facts.When(isCutOfCredit(write), "it only takes back a share of what it has just credited"),
		facts.When(!gains && d.paysAccount(entry, account), "the account itself is paid"), d.liquidation(write, taken), d.settles(event),
	)
}

// consentOfKeys says that another of a record's keys is the account, and has agreed.
func (d detector) consentOfKeys(write *evm.Write) facts.Reason {
	for _, key := range write.Keys {
		if reason := d.Consent(key, &write.Event); reason != "" {
			return reason
		}
	}
	return ""
}

// isCutOfCredit reports whether a debit only takes back a share of what the call has just credited, as a fee on a transfer does.
func isCutOfCredit(debit *evm.Write) bool {
	_, cut := debit.Change()
	return slices.ContainsFunc(debit.Entry.Writes, func(credit *evm.Write) bool {
		added, _ := credit.Change()
		return added != nil && credit.Same(debit.Place) && credit.Dominates(&debit.Event) && facts.HasPart(cut, evm.FromInput, func(part *evm.Term) bool {
			return part.Op == evm.Div && part.Args[0].Contains(added.Bare()) || part == added.Bare() && part == cut.Bare()
		})
	})
}

func (d detector) paysAccount(entry *evm.Entry, account *evm.Term) bool {
	return slices.ContainsFunc(entry.Calls, func(call *evm.Call) bool {
		return !facts.IsView(call) && (facts.IsSameValue(call.Target, account) && call.SendsEther() || slices.ContainsFunc(facts.Words(call), func(word *evm.Term) bool {
			return facts.IsSameValue(word, account)
		}))
	})
}

// liquidation says that the caller pays for what is taken from an account, as in repaying its debt, or that a price makes the account liable.
func (d detector) liquidation(debit *evm.Write, taken *evm.Term) facts.Reason {
	for _, r := range d.Receipts(debit.Entry) {
		isCallers := r.Payer != nil && facts.IsSender(r.Payer) || r.Debit != nil && r.Debit.KeyedBy(evm.FromCaller) && r.Debit.Variable != debit.Variable && d.RoleOf(r.Debit.Variable).Matters()
		if isCallers && slices.ContainsFunc(r.Amounts, func(paid *evm.Term) bool { return d.AreRelated(paid, taken) }) {
			return "the caller pays for it, as in a repayment or a liquidation"
		}
	}
	return facts.When(d.Consults(&debit.Event, func(l facts.Literal) bool {
		isTheirs := func(place *evm.Place) bool {
			return slices.ContainsFunc(debit.Keys, func(key *evm.Term) bool { return facts.HasKey(place, key) })
		}
		order, isOrder := l.Ordering()
		return isOrder && l.Value.From(evm.FromCall) && facts.HasPlace(l.Value, isTheirs) && !facts.IsOverflowCheck(l.Value) &&
			!facts.IsInput(order.Unwrapped().Low) && len(facts.OwnBalancesIn(l.Value)) == 0
	}), "the account must first be found short at another contract's price")
}

func (d detector) ofCredit(write *evm.Write, account *evm.Term) opening {
	event, amount := &write.Event, write.Value
	if step := facts.StepOf(write); step != nil {
		amount = step
	}
	o := open("mint", rule.Likely, event, "create any amount in %s", write)
	switch {
	case d.Steers(amount, event) || d.Picks(amount, event) || amount.Is(1) && write.Loop != nil && !facts.IsSender(account):
	case amount.Sources&^(evm.FromStorage|evm.FromImmutable) == 0 && !facts.HasPlace(amount, func(place *evm.Place) bool { return len(place.Keys) > 0 }) &&
		d.Picks(account, event) && d.HasAdmin():
		o = open("mint", rule.Arguable, event, "add to any account's entry in %s for nothing", write).unless(d.Priced(event), d.ServesCaller(write.Entry), d.isMoved(write))
	default:
		return opening{}
	}
	return o.unless(
		d.Backed(amount, event), d.borrowed(amount, event), d.ration(event, account, amount), d.due(facts.Payment{To: account, Amount: amount}, event), d.isLent(write, amount), d.isMoved(write),
		facts.When(d.TakesPayment(event) && amount.Is(1), "something is paid in the same call"),
	)
}

// isMoved says that a credit only moves what another entry of the same variable loses. If that entry is not the caller's
// to take from, its debit is the fault.
func (d detector) isMoved(credit *evm.Write) facts.Reason {
	return facts.When(len(facts.Alongside(&credit.Event, func(debit *evm.Write) bool {
		return debit != credit && debit.Variable == credit.Variable && facts.TrendOf(debit) == facts.Lowered &&
			(facts.StepOf(debit) == facts.StepOf(credit) || d.AreRelated(debit.Value, credit.Value))
	})) > 0, "another entry loses as much")
}

// isLent says that what is raised is a debt: the same amount is paid out.
func (d detector) isLent(credit *evm.Write, amount *evm.Term) facts.Reason {
	return facts.When(slices.ContainsFunc(credit.Entry.Calls, func(call *evm.Call) bool {
		return !facts.IsView(call) && !facts.PullsFromCaller(call) && (d.AreRelated(call.Data, amount) || d.AreRelated(call.Value, amount)) && !d.Picks(call.Target, &call.Event)
	}), "the same amount goes out to another contract, so the entry only keeps count")
}
