package accesscontrol

import (
	"slices"

	"solward/analyzers/evm"
	"solward/analyzers/facts"
	"solward/analyzers/rule"
	"solward/analyzers/standards"
)

// ofPayout judges a call that gives the contract's own funds away, lets someone take them, or mints for someone.
func (d detector) ofPayout(call *evm.Call, payment facts.Payment) opening {
	event, amount := &call.Event, payment.Amount
	asset := "Ether"
	if payment.Token != nil {
		asset = "tokens"
	}
	o := open("drain", rule.Textbook, event, "take the contract's %s", asset)
	switch {
	case !d.isOutsiders(payment.To, event):
		if !d.Picks(amount, event) && !d.Picks(payment.Token, event) || !d.HasAdmin() {
			return opening{}
		}
		o = open("drain", rule.Arguable, event, "send the contract's %s away", asset).unless(d.ServesCaller(call.Entry), d.Priced(event))
	case d.isRepeatable(call, payment):
		return open("repeat-payout", rule.Likely, event, "collect the same payment again and again, since nothing records it")
	case facts.Does(call, standards.Mint):
		o = open("mint", rule.Likely, event, "have this contract mint tokens for them").unless(d.ration(event, payment.To, amount))
		o.Drop(facts.When(!d.Steers(amount, event) && d.TakesPayment(event), "something is paid in the same call"))
	case facts.Does(call, standards.Approve) && facts.IsTypeLimit(amount) && d.Picks(payment.To, event):
		o = open("drain", rule.Likely, event, "have this contract approve any account to spend all its tokens")
		return o.unless(facts.When(!d.HoldsValue(), "the contract holds neither funds nor approvals"), d.actsForOwner(event))
	case !d.Picks(amount, event) && !isWholeBalance(amount):
		o.Strength = rule.Likely
		o.Drop(d.Priced(event), d.ration(event, payment.To, amount), d.bounty(call, payment), d.ServesCaller(call.Entry))
	}
	return o.unless(
		d.BackedFor(payment.To, amount, event), d.due(payment, event), d.borrowed(amount, event), d.paidInCallback(call), d.passesOwnPaymentOn(call, payment), d.loan(call), d.wager(event), d.proceeds(call, amount), d.actsForOwner(event),
		facts.When(isSurplus(amount), "it is only what exceeds the recorded holdings"),
		facts.When(amount.From(evm.FromUnknown) && !amount.From(evm.FromInput), "code that is not known works the amount out"),
		d.passesFundsOn(call.Entry, amount),
	)
}

func isWholeBalance(amount *evm.Term) bool {
	if amount = amount.Bare(); amount.Op == evm.Choice {
		return slices.ContainsFunc(amount.Args, isWholeBalance)
	}
	return facts.IsOwnBalance(amount)
}

func isSurplus(amount *evm.Term) bool {
	amount = amount.Bare()
	return amount.Op == evm.Sub && facts.IsOwnBalance(amount.Args[0]) && amount.Args[1].From(evm.FromStorage)
}

// isRepeatable reports whether a payout is the caller's recorded due, in a call that changes none of the caller's records that it reads.
func (d detector) isRepeatable(call *evm.Call, payment facts.Payment) bool {
	amount := payment.Amount.Bare()
	if amount.Op != evm.Stored || !amount.Place.KeyedBy(evm.FromCaller) {
		return false
	}
	records := func(write *evm.Write) bool {
		isFlag := write.Value.Op == evm.Const || write.Value.From(evm.FromClock)
		return write.Slot == amount.Place.Slot || isFlag && d.HoldsBack(write, &call.Event)
	}
	return !slices.ContainsFunc(d.LastingWrites(call.Entry), records) && d.Backed(amount, &call.Event) == "" && d.Priced(&call.Event) == ""
}

// due says that the amount comes from the records of the caller, or of the account that is paid.
func (d detector) due(payment facts.Payment, event *evm.Event) facts.Reason {
	isTheirs := func(value *evm.Term) bool { return d.IsPrincipal(value, event) || facts.IsSameValue(value, payment.To) }
	isRecord := func(place *evm.Place) bool {
		return place.Bits > facts.FlagBits && (place.KeyedBy(evm.FromCaller|evm.FromSigner) || slices.ContainsFunc(place.Keys, isTheirs))
	}
	for _, atom := range d.Atoms(payment.Amount) {
		switch {
		case atom.Op == evm.Stored && isRecord(atom.Place):
			return facts.Because("the amount comes from the account's own entry in %s", atom.Place)
		case atom.Op == evm.Result && slices.ContainsFunc(facts.Words(atom.Call), isTheirs) && !d.Picks(atom.Call.Target, event):
			return facts.Because("the amount is what %s says of the account", atom.Call)
		}
	}
	isCovered := d.Requires(event, func(l facts.Literal) bool {
		order, isOrder := l.Ordering()
		if !isOrder || facts.IsOverflowCheck(l.Value) {
			return false
		}
		order = order.Unwrapped()
		return d.AreRelated(order.Low, payment.Amount) && slices.ContainsFunc(d.Atoms(order.High), func(atom *evm.Term) bool {
			return atom.Op == evm.Stored && isRecord(atom.Place) || atom.Op == evm.Result && slices.ContainsFunc(facts.Words(atom.Call), isTheirs) && !d.Picks(atom.Call.Target, event)
		})
	})
	return facts.When(isCovered, "the amount is checked against the account's own record")
}

// ration says that each caller gets only so much: a gift that the contract sizes and hands to the caller once, or a small one.
func (d detector) ration(event *evm.Event, account, amount *evm.Term) facts.Reason {
	isPicked := d.Steers(amount, event)
	if _, isLimited := d.BoundsAt(event).Ceiling(amount); isPicked && (!isLimited || !facts.IsSender(account) || d.isOnlyCapped(event, amount)) {
		return ""
	}
	isMarked := slices.ContainsFunc(d.LastingWrites(event.Entry), func(write *evm.Write) bool {
		return (facts.HasKey(write.Place, account) || write.KeyedBy(evm.FromCaller)) && d.HoldsBack(write, event)
	})
	return facts.When(isMarked || isPicked, "each account gets only a ration")
}

// isOnlyCapped reports whether all that limits an amount is a cap on a fungible supply, which one caller can then take whole.
// Free collectibles are given out that way.
func (d detector) isOnlyCapped(event *evm.Event, amount *evm.Term) bool {
	return d.Entry(standards.TransferSelector) != nil && !slices.ContainsFunc(d.BoundsAt(event).Orderings, func(o facts.Ordering) bool {
		isOwn := !facts.HasPlace(o.Low, func(place *evm.Place) bool { return len(place.Keys) == 0 })
		return facts.IsSummand(amount.Bare(), o.Low) && isOwn && !facts.IsTypeLimit(o.High) && !o.High.From(evm.FromInput) && !o.High.Contains(amount.Bare())
	})
}

// bounty says that the caller gets a cut for running a chore, whose funds mostly go elsewhere.
func (d detector) bounty(call *evm.Call, payment facts.Payment) facts.Reason {
	hasChore := slices.ContainsFunc(call.Entry.Calls, func(other *evm.Call) bool {
		paid, pays := facts.PaymentOf(other)
		return other != call && !facts.IsView(other) && !facts.PullsFromCaller(other) && (!pays || !d.isOutsiders(paid.To, &other.Event))
	})
	isCut := facts.HasPart(payment.Amount, evm.FromStorage|evm.FromCall|evm.FromBalance, func(part *evm.Term) bool { return part.Op == evm.Div })
	isSetting := payment.Amount.Sources&^(evm.FromStorage|evm.FromImmutable) == 0 && !facts.HasPlace(payment.Amount, func(place *evm.Place) bool { return d.IsOpen(place.Variable) })
	return facts.When(hasChore && (isCut || isSetting), "the caller gets a fee for running a chore")
}

// loan says that the contract gets a payout back, or its worth, in the same call.
func (d detector) loan(payout *evm.Call) facts.Reason {
	isMeasuredAfter := func(measure *evm.Term) bool { return measure.Op == evm.Result && payout.Precedes(&measure.Call.Event) }
	return facts.When(slices.ContainsFunc(payout.Entry.Branches, func(check *evm.Branch) bool {
		measures := facts.OwnBalancesIn(check.Condition)
		isCompared := len(measures) > 1 || slices.ContainsFunc(measures, isMeasuredAfter) && check.Condition.From(evm.FromStorage)
		return isCompared && check.Required != nil && payout.Precedes(&check.Event)
	}), "the contract checks afterwards that its holdings are made good")
}

// borrowed says that the caller's debt grows by an amount, and is checked against something else that it owns.
func (d detector) borrowed(amount *evm.Term, event *evm.Event) facts.Reason {
	isOwn := func(place *evm.Place) bool {
		return slices.ContainsFunc(place.Keys, func(key *evm.Term) bool { return d.IsPrincipal(key, event) })
	}
	for _, debt := range facts.Alongside(event, func(write *evm.Write) bool {
		return &write.Event != event && facts.TrendOf(write) == facts.Raised && isOwn(write.Place)
	}) {
		if d.AreRelated(debt.Value, amount) && d.Consults(event, func(l facts.Literal) bool {
			isCollateral := func(place *evm.Place) bool {
				return place.Variable != debt.Variable && isOwn(place) && d.RoleOf(place.Variable).IsHoldings
			}
			return l.Value.Reads(debt.Variable) && facts.HasPlace(l.Value, isCollateral) && !facts.IsOverflowCheck(l.Value)
		}) {
			return facts.Because("it is a loan, which %s records and the caller's holdings must cover", debt)
		}
	}
	return ""
}

// paidInCallback says that a pool is paid by whoever the contract names to it, when it calls back.
func (d detector) paidInCallback(call *evm.Call) facts.Reason {
	return facts.When(facts.Does(call, standards.Swap, standards.Liquidity) && call.Data.From(evm.FromCaller) && d.pullsInCallback(), "the pool takes the caller's payment in a callback")
}

func (d detector) pullsInCallback() bool {
	return slices.ContainsFunc(d.External, func(entry *evm.Entry) bool {
		return facts.Implements(entry, standards.Callback) && slices.ContainsFunc(entry.Calls, func(call *evm.Call) bool {
			payment, pays := facts.PaymentOf(call)
			return pays && payment.From != nil
		})
	})
}

// passesOwnPaymentOn says that a helper with no funds of its own hands out a token that the caller has just paid in.
func (d detector) passesOwnPaymentOn(payout *evm.Call, payment facts.Payment) facts.Reason {
	return facts.When(!d.HasAdmin() && !d.KeepsAccounts() && d.Picks(payment.Token, &payout.Event) && slices.ContainsFunc(payout.Entry.Calls, func(pull *evm.Call) bool {
		return facts.PullsFromCaller(pull) && facts.IsSameValue(pull.Target, payment.Token) && pull.Dominates(&payout.Event)
	}), "the contract has no admin and no accounts, and hands on the caller's own tokens")
}

// wager says that the caller stakes a price on an outcome that it does not decide.
func (d detector) wager(event *evm.Event) facts.Reason {
	isDraw := func(l facts.Literal) bool {
		isGuess := l.IsEquality() && l.Value.From(evm.FromInput) && l.Value.From(evm.FromStorage) && !facts.HasPlace(l.Value, func(place *evm.Place) bool {
			return slices.ContainsFunc(place.Writes, func(write *evm.Write) bool { added, _ := write.Change(); return added.Is(1) })
		})
		return isGuess || l.Value.From(evm.FromEntropy|evm.FromHash) && l.Value.From(evm.FromEntropy|evm.FromClock|evm.FromStorage)
	}
	isWon := func(l facts.Literal) bool {
		return l.Value.From(evm.FromStorage | evm.FromClock | evm.FromBalance | evm.FromCallValue)
	}
	return facts.When(d.Priced(event) != "" && (d.Consults(event, isDraw) || slices.ContainsFunc(facts.EnclosingTests(event), isWon)), "the caller pays to take part in a game")
}

// proceeds says that a balance is paid out after the caller's own payment was traded for it.
func (d detector) proceeds(payout *evm.Call, amount *evm.Term) facts.Reason {
	if len(facts.OwnBalancesIn(amount)) == 0 {
		return ""
	}
	return facts.When(slices.ContainsFunc(payout.Entry.Calls, func(trade *evm.Call) bool {
		return trade != payout && !facts.IsView(trade) && !facts.PullsFromCaller(trade) && trade.Precedes(&payout.Event) &&
			(d.Backed(trade.Data, &trade.Event) != "" || d.Backed(trade.Value, &trade.Event) != "" && trade.SendsEther() ||
				facts.Does(trade, standards.Approve) && !d.KeepsAccounts() && d.TakesPayment(&trade.Event))
	}), "it is what the caller's own payment was traded for")
}

// passesFundsOn recognises a router: it has no admin, and forwards to other contracts what it holds only within a transaction.
func (d detector) passesFundsOn(sweeper *evm.Entry, amount *evm.Term) facts.Reason {
	isPayable := sweeper.Function != nil && sweeper.Function.Mutability == "payable"
	if isPayable && d.Definition.Abstract && len(facts.OwnBalancesIn(amount)) > 0 && !d.HasAdmin() && !d.KeepsAccounts() {
		return "it is a step of a batch, in a base with no admin and no accounts"
	}
	isPeriphery := isPayable && d.pullsInCallback()
	return facts.When((!d.HasAdmin() || isPeriphery) && !d.KeepsAccounts() && slices.ContainsFunc(d.External, func(entry *evm.Entry) bool {
		return entry != sweeper && slices.ContainsFunc(entry.Calls, func(call *evm.Call) bool { return call.HasSelector && !facts.IsView(call) && !facts.Pays(call) })
	}), "the contract has no admin and no accounts, and only passes funds on")
}
