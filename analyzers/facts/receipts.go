package facts

import (
	"slices"

	"solward/analyzers/evm"
	"solward/analyzers/standards"
)

// A Receipt is something that the contract gets, or that an account gives up, in a call.
type Receipt struct {
	// Event is nil for the Ether that comes with the call.
	*evm.Event
	// Amounts are the values that size it. Token is set if tokens come in, and Debit if a record is lowered.
	Amounts []*evm.Term
	Token   *evm.Term
	Debit   *evm.Write
	// Payer is the account that gives, or nil if the contract only measures what has arrived.
	Payer  *evm.Term
	Reason Reason

	entry *evm.Entry
}

// Receipts returns all that an entry point takes in.
func (c *Contract) Receipts(entry *evm.Entry) []Receipt {
	receipts, known := c.receipts[entry]
	if known {
		return receipts
	}
	caller := c.Atom(evm.Caller)
	if takesEther(entry) {
		receipts = append(receipts, Receipt{Amounts: []*evm.Term{c.Atom(evm.CallValue)}, Payer: caller, Reason: "the caller sends Ether for it"})
	}
	for _, call := range entry.Calls {
		switch payment, pays := PaymentOf(call); {
		case pays && payment.From != nil:
			receipts = append(receipts, Receipt{Event: &call.Event, Amounts: []*evm.Term{payment.Amount}, Token: payment.Token, Payer: payment.From, Reason: "tokens are paid in for it"})
		case pays && payment.Token != nil, call.Target == nil, IsView(call), Does(call, standards.Mint, standards.Approve, standards.Permit, standards.Hook):
		case call.IsDelegate() && call.HasSelector && call.Callee() != nil && ConcernsCaller(call):
			receipts = append(receipts, Receipt{Event: &call.Event, Amounts: Words(call), Payer: caller, Reason: Because("the library's %s is given the same amount", call)})
		case slices.ContainsFunc(Words(call), IsSender) && !slices.ContainsFunc(InRole(call, standards.To), IsSender):
			receipts = append(receipts, Receipt{Event: &call.Event, Amounts: append(Words(call), caller), Token: call.Target, Payer: caller, Reason: Because("another contract charges the caller in %s", call)})
		}
	}
	for _, write := range entry.Writes {
		if len(write.Keys) > 0 && TrendOf(write) == Lowered && write.Bits > FlagBits && !c.IsLock(entry, write.Variable) {
			amount := StepOf(write)
			if amount == nil {
				amount = c.Apply(evm.Sub, write.Previous, write.Value)
			}
			receipts = append(receipts, Receipt{Event: &write.Event, Amounts: []*evm.Term{amount}, Debit: write, Reason: Because("it is taken off %s", write)})
		}
	}
	for i := range receipts {
		receipts[i].entry = entry
	}
	c.receipts[entry] = receipts
	return receipts
}

// takesEther reports whether an entry point can succeed with Ether, and looks at it.
func takesEther(entry *evm.Entry) bool {
	uses := func(value *evm.Term) bool { return value.From(evm.FromCallValue) }
	refuses := func(branch *evm.Branch) bool {
		return branch.Required != nil && LiteralOf(branch.Required) == Literal{entry.Contract.Atom(evm.CallValue), false} && len(EnclosingTests(&branch.Event)) == 0
	}
	return !slices.ContainsFunc(entry.Branches, refuses) && (entry.Function == nil || entry.Function.Mutability == "payable" || entry.Kind == evm.Internal) &&
		(slices.ContainsFunc(Outcomes(entry), uses) || slices.ContainsFunc(entry.Calls, func(call *evm.Call) bool { return uses(call.Data) }) ||
			slices.ContainsFunc(entry.Branches, func(branch *evm.Branch) bool { return uses(branch.Condition) }))
}

// isWorthless reports whether the caller can pay in a token of its own making, for something that has nothing to do with that token.
func (c *Contract) isWorthless(r Receipt) bool {
	if r.Token == nil || !c.Picks(r.Token, r.Event) {
		return false
	}
	isToken := func(value *evm.Term) bool { return IsSameValue(value, r.Token) || c.AreRelated(value, r.Token) }
	isRecorded := slices.ContainsFunc(r.Entry.Writes, func(write *evm.Write) bool { return isToken(write.Value) || slices.ContainsFunc(write.Keys, isToken) })
	isLookedUp := slices.ContainsFunc(r.Entry.Reads, func(read *evm.Read) bool { return slices.ContainsFunc(read.Keys, isToken) })
	return !isRecorded && !isLookedUp && !slices.ContainsFunc(r.Entry.Calls, func(call *evm.Call) bool {
		return &call.Event != r.Event && (isToken(call.Data) || !IsView(call) && isToken(call.Target))
	})
}

// counted returns the receipts that can come with an event, and that are worth something. A debit counts if it is
// the caller's or has its account's consent.
func (c *Contract) counted(event *evm.Event) []Receipt {
	return slices.DeleteFunc(slices.Clone(c.Receipts(event.Entry)), func(r Receipt) bool {
		return r.Event == event || r.Event != nil && r.Conditions.Contradicts(event.Conditions) || c.isWorthless(r) ||
			r.Debit != nil && !isSentAhead(r) && !r.Debit.KeyedBy(evm.FromCaller|evm.FromInput|evm.FromSigner|evm.FromStorage|evm.FromCall|evm.FromParameter)
	})
}

// isSentAhead reports whether a debit takes all of the contract's own entry, which callers fill just before, as with a pair's shares.
func isSentAhead(r Receipt) bool {
	amount := r.Amounts[0].Bare()
	return slices.ContainsFunc(r.Debit.Keys, IsThis) && amount.Op == evm.Stored && amount.Place.Same(r.Debit.Place)
}

// Backed returns what pays for an amount that is credited or paid out at an event, if anything does. The payment must
// be sized by the same things as the amount, or be checked against it.
func (c *Contract) Backed(amount *evm.Term, event *evm.Event) Reason {
	return c.BackedFor(nil, amount, event)
}

// BackedFor is like Backed for a payout to an account. What is taken from a third party that has not agreed does not count.
func (c *Contract) BackedFor(payee, amount *evm.Term, event *evm.Event) Reason {
	isWilling := func(key *evm.Term) bool {
		return key.From(evm.FromCaller|evm.FromSigner|evm.FromHash|evm.FromParameter) || IsThis(key) || IsSameValue(key, payee) || c.Consent(key, event) != ""
	}
	for _, r := range c.counted(event) {
		if payee != nil && r.Debit != nil && !slices.ContainsFunc(r.Debit.Keys, isWilling) {
			continue
		}
		if slices.ContainsFunc(r.Amounts, func(paid *evm.Term) bool { return c.isTied(paid, amount, event) }) {
			return r.Reason
		}
	}
	if len(OwnBalancesIn(amount)) > 1 {
		return "it is what the contract's balance gained during the call"
	}
	isCovered := c.Consults(event, func(l Literal) bool {
		order, isOrder := l.Ordering()
		return isOrder && c.AreRelated(order.Low, amount) && len(OwnBalancesIn(order.High)) > 0 &&
			(len(OwnBalancesIn(l.Value)) > 1 || l.Value.From(evm.FromStorage) && c.isBooked(event.Entry, l.Value))
	})
	return When(isCovered, "the contract checks that as much has arrived")
}

// isBooked reports whether an entry point raises, or sets to the measured balance, a total that a test compares that balance with.
func (c *Contract) isBooked(entry *evm.Entry, test *evm.Term) bool {
	return slices.ContainsFunc(entry.Writes, func(write *evm.Write) bool {
		return test.Reads(write.Variable) && (TrendOf(write) == Raised || len(OwnBalancesIn(write.Value)) > 0)
	})
}

// isTied reports whether two amounts are related, or one check looks at both.
func (c *Contract) isTied(paid, amount *evm.Term, event *evm.Event) bool {
	return c.AreRelated(paid, amount) || c.Consults(event, func(l Literal) bool {
		return !l.Value.IsLogical() && c.AreRelated(l.Value, paid) && (c.AreRelated(l.Value, amount) || isPriceOf(l.Value, amount))
	}) || isPriceOf(paid, amount)
}

// isPriceOf reports whether a value comes from a record that an item leads to.
func isPriceOf(value, item *evm.Term) bool {
	return IsInput(item) && HasPlace(value, func(place *evm.Place) bool {
		return slices.ContainsFunc(place.Keys, func(key *evm.Term) bool { return IsSameValue(key, item) || isPriceOf(key, item) })
	})
}

// Priced returns the price that the caller must pay for an event, if it cannot choose to pay nothing or next to nothing.
func (c *Contract) Priced(event *evm.Event) Reason {
	for _, r := range c.counted(event) {
		switch {
		case r.Event == nil && c.MustPass(event, needsEther) != nil:
			return r.Reason
		case r.Event != nil && r.Debit == nil && r.Token != nil && GoesWith(event, r.Event) && len(r.Amounts) == 1 && len(c.pickable(r.Amounts[0], 0)) == 0:
			return r.Reason
		}
	}
	return ""
}

// needsEther matches a test that the Ether sent reaches some amount that is not the caller's to pick.
func needsEther(test *evm.Term) bool {
	isSent := func(value *evm.Term) bool { return value.From(evm.FromCallValue) }
	l := LiteralOf(test)
	price := l.Equates(isSent)
	if order, isOrder := l.Ordering(); isOrder && isSent(order.Unwrapped().High) {
		price = order.Unwrapped().Low
	}
	return price != nil && !isSent(price) && !IsInput(price) && !price.Is(0) && !price.Is(1)
}

// Sold returns why a place that a write takes is up for sale, if it is: the price is kept in storage and moves with the sale,
// or the payment goes to the place's last holder. A mere fee does not make a takeover a sale.
func (c *Contract) Sold(write *evm.Write) Reason {
	for _, r := range c.counted(&write.Event) {
		for _, paid := range r.Amounts {
			raisesPrice := r.Debit == nil && !write.Value.Is(0) && slices.ContainsFunc(write.Entry.Writes, func(price *evm.Write) bool {
				return price != write && price.Bits > FlagBits && (paid.Reads(price.Variable) || c.Consults(&write.Event, func(l Literal) bool {
					order, isOrder := l.Ordering()
					isCovered := isOrder && order.Unwrapped().Low.Reads(price.Variable) && c.AreRelated(order.Unwrapped().High, paid) && !order.Unwrapped().High.Reads(price.Variable)
					return (isCovered || l.IsEquality() && l.Value.Reads(price.Variable) && c.AreRelated(l.Value, paid)) && !IsOverflowCheck(l.Value)
				}))
			})
			if raisesPrice {
				return "the caller pays a price that moves with each sale"
			}
		}
		paysHolder := func(call *evm.Call) bool {
			payment, pays := PaymentOf(call)
			return pays && HasPlace(payment.To, write.Same)
		}
		if r.Debit == nil && slices.ContainsFunc(write.Entry.Calls, paysHolder) {
			return "the caller pays, and the last holder is paid"
		}
	}
	return ""
}

// TakesPayment reports whether someone pays Ether or tokens in the same call as an event, whatever for.
func (c *Contract) TakesPayment(event *evm.Event) bool {
	return slices.ContainsFunc(c.counted(event), func(r Receipt) bool {
		return r.Debit == nil && (r.Event == nil || len(r.Amounts) == 1 && r.Token != nil)
	})
}

// ServesCaller returns how an entry point deals with the caller's own affairs, if it does.
func (c *Contract) ServesCaller(entry *evm.Entry) Reason {
	for _, r := range c.Receipts(entry) {
		isCallers := r.Payer != nil && (c.isCaller(entry, r.Payer) || r.Event != nil && c.IsPrincipal(r.Payer, r.Event)) || r.Debit != nil && r.Debit.KeyedBy(evm.FromCaller) && c.RoleOf(r.Debit.Variable).Matters()
		if isCallers && c.isUsed(r) {
			return "the caller pays in the same call"
		}
	}
	for _, write := range c.LastingWrites(entry) {
		isPrincipals := slices.ContainsFunc(write.Keys, func(key *evm.Term) bool { return c.IsPrincipal(key, &write.Event) })
		if (write.KeyedBy(evm.FromCaller|evm.FromSigner) || isPrincipals || IsSender(write.Value) && len(write.Keys) > 0) && c.RoleOf(write.Variable).Matters() {
			return Because("it keeps the caller's own record in %s", write)
		}
	}
	return ""
}

// isUsed reports whether anything lasting is sized by what a receipt brings. A fee that buys nothing is not.
func (c *Contract) isUsed(r Receipt) bool {
	if r.Debit != nil || len(r.Amounts) != 1 {
		return true
	}
	paid := r.Amounts[0]
	return !c.isWorthless(r) && (slices.ContainsFunc(r.entry.Writes, func(write *evm.Write) bool {
		return c.RoleOf(write.Variable).Matters() && (len(write.Keys) > 0 && len(c.pickable(paid, 0)) == 0 || c.isTied(paid, write.Value, &write.Event))
	}) || slices.ContainsFunc(r.entry.Calls, func(call *evm.Call) bool {
		return &call.Event != r.Event && !IsView(call) && (c.isTied(paid, call.Data, &call.Event) || c.AreRelated(paid, call.Value) || len(OwnBalancesIn(call.Data)) > 0 && !Pays(call))
	}))
}

// HoldsValue reports whether the contract has something to lose: an admin's funds, accounts, its users' approvals or Ether that is just sent to it.
func (c *Contract) HoldsValue() bool {
	return c.HasAdmin() || c.KeepsAccounts() || slices.ContainsFunc(c.External, func(entry *evm.Entry) bool {
		isPlainDeposit := !entry.HasSelector && len(entry.Exits) > 0 && len(entry.Calls) == 0 && c.EntryAccess(entry).IsOpen() && (entry.Function == nil || entry.Function.Mutability == "payable")
		return isPlainDeposit || slices.ContainsFunc(entry.Calls, func(call *evm.Call) bool {
			payment, pays := PaymentOf(call)
			return pays && payment.From != nil
		})
	})
}
