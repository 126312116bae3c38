package accesscontrol

import (
	"cmp"
	"slices"

	"github.com/ethereum/go-ethereum/core/vm"

	"solward/analyzers/evm"
	"solward/analyzers/facts"
	"solward/analyzers/rule"
	"solward/analyzers/standards"
)

// ofCall judges a call that an outsider can trigger.
func (d detector) ofCall(call *evm.Call) opening {
	event := &call.Event
	payment, pays := facts.PaymentOf(call)
	from := cmp.Or(payment.From, facts.Argument(call, standards.From))
	switch {
	case call.IsDelegate() && d.Picks(call.Target, event):
		return open("delegatecall", rule.Textbook, event, "run any code with this contract's storage and funds")
	case call.IsDelegate() && call.Callee() != nil && call.Callee().Parent.Variant == "library" && !facts.ConcernsCaller(call):
		return d.ofDeputy(call)
	case call.IsDelegate() || facts.IsThis(call.Target):
		return opening{}
	case call.Op == vm.CALL && d.PicksData(call) && d.Picks(call.Target, event):
		o := open("any-call", rule.Textbook, event, "make this contract send any call to any address")
		return o.unless(facts.When(!d.HoldsValue(), "the contract holds neither funds nor approvals"))
	case d.Picks(from, event) && !facts.Does(call, standards.Permit, standards.SignedTransfer, standards.Hook, standards.LoanCallback):
		o := open("take-tokens", rule.Textbook, event, "move the tokens of any account that has approved this contract")
		return o.unless(d.Consent(from, event), d.permitted(call, from), d.spendsAllowance(event, from))
	case pays && payment.From == nil:
		return d.ofPayout(call, payment)
	case pays:
		return opening{}
	case facts.Does(call, standards.Approve, standards.Mint, standards.Swap, standards.Withdraw, standards.Deposit, standards.Liquidity):
		if to := facts.Argument(call, standards.To); d.isOutsiders(to, event) {
			return d.ofPayout(call, facts.Payment{Token: call.Target, To: to, Amount: cmp.Or(facts.Argument(call, standards.Amount), call.Value)})
		}
	}
	return d.ofDeputy(call)
}

// spendsAllowance says that what an account has granted to the caller is used up, however the shortfall is reported.
func (d detector) spendsAllowance(event *evm.Event, account *evm.Term) facts.Reason {
	for _, write := range facts.Alongside(event, func(write *evm.Write) bool { return facts.IsAllowance(write.Variable) }) {
		_, spent := write.Change()
		holder, spender := slices.IndexFunc(write.Keys, func(key *evm.Term) bool { return facts.IsSameValue(key, account) }), slices.IndexFunc(write.Keys, facts.IsSender)
		if spent != nil && holder >= 0 && holder < spender && d.BoundsAt(&write.Event).AtMost(spent, write.Previous) && !d.hasOpenBypass(write, event) {
			return facts.Because("it is taken off what the account has granted the caller in %s", write)
		}
	}
	return ""
}

// hasOpenBypass reports whether a test that looks at neither the caller nor the grant can skip its debit.
func (d detector) hasOpenBypass(debit *evm.Write, event *evm.Event) bool {
	for condition := range debit.Conditions.All() {
		if term := condition.Term; facts.IsDecision(condition) && !event.Conditions.Holds(term) && !term.From(evm.FromCaller) &&
			!facts.HasPlace(term, func(place *evm.Place) bool { return place.KeyedBy(evm.FromCaller) }) {
			return true
		}
	}
	return false
}

// permitted says that an account has just signed for these very tokens, and gets what they buy. A token that the caller
// picks may ignore the permit, and a permit says nothing of the other arguments.
func (d detector) permitted(pull *evm.Call, from *evm.Term) facts.Reason {
	isPermit := func(call *evm.Call) bool {
		return facts.Does(call, standards.Permit) && facts.IsSameValue(facts.Argument(call, standards.From), from) && facts.MustSucceed(call) && call.Dominates(&pull.Event)
	}
	isOthers := func(value *evm.Term) bool {
		return value.Bits == facts.AddressBits && d.isOutsiders(value, &pull.Event) && !facts.IsSameValue(value, from)
	}
	benefitsOthers := slices.ContainsFunc(pull.Entry.Calls, func(call *evm.Call) bool {
		return !facts.IsView(call) && (isOthers(call.Target) || slices.ContainsFunc(facts.Words(call), isOthers))
	}) || slices.ContainsFunc(pull.Entry.Writes, func(write *evm.Write) bool {
		return d.RoleOf(write.Variable).IsHoldings && slices.ContainsFunc(write.Keys, isOthers)
	})
	return facts.When(slices.ContainsFunc(pull.Entry.Calls, isPermit) && !benefitsOthers, "the account has signed a permit, and nobody else gains")
}

// isOutsiders reports whether an account is the caller, or one that it picks.
func (d detector) isOutsiders(account *evm.Term, event *evm.Event) bool {
	return facts.IsSender(account) || d.Picks(account, event)
}

// actsForOwner says that an account that the arguments name has agreed to the call.
func (d detector) actsForOwner(event *evm.Event) facts.Reason {
	for _, call := range event.Entry.Calls {
		if call.IsRecovery() || facts.Does(call, standards.Signature, standards.SignedTransfer) {
			if d.Consults(event, func(l facts.Literal) bool {
				return l.Value.Contains(call.Result(0)) || l.Value == call.Success && !call.IsRecovery()
			}) && (d.isSignedByNamed(event) || signsInput(call, event)) {
				return "it needs the signature of the account that it acts for"
			}
		}
	}
	return ""
}

// signsInput reports whether the signature that is checked is what an entry point hands on, as to cancel it.
func signsInput(recovery *evm.Call, event *evm.Event) bool {
	return slices.ContainsFunc(event.Entry.Calls, func(call *evm.Call) bool {
		return &call.Event == event && slices.ContainsFunc(facts.Words(call), func(word *evm.Term) bool {
			return facts.IsInput(word) && recovery.Data.Contains(word.Bare())
		})
	})
}

// isSignedByNamed reports whether some account whose records or funds an entry point touches has consented.
func (d detector) isSignedByNamed(event *evm.Event) bool {
	consents := func(account *evm.Term) bool {
		return !facts.IsSender(account) && account.Bits <= facts.AddressBits && d.Consent(account, event) != ""
	}
	return slices.ContainsFunc(event.Entry.Writes, func(write *evm.Write) bool { return slices.ContainsFunc(write.Keys, consents) }) ||
		slices.ContainsFunc(event.Entry.Calls, func(call *evm.Call) bool {
			return facts.Does(call, standards.SignedTransfer) || !facts.IsView(call) && slices.ContainsFunc(facts.Words(call), consents)
		})
}

// settles says that the arguments only name a record, which the entry point acts on by that record's own terms:
// it waits for a time or a state that the record holds.
func (d detector) settles(event *evm.Event) facts.Reason {
	isNamed := func(place *evm.Place) bool {
		return place.KeyedBy(evm.FromInput) && !place.KeyedBy(evm.FromCaller) && slices.ContainsFunc(place.Writes, func(write *evm.Write) bool { return write.Entry != event.Entry })
	}
	isDue := d.Consults(event, func(l facts.Literal) bool {
		order, isOrder := l.Ordering()
		return isOrder && facts.HasPlace(l.Value, isNamed) && order.High.From(evm.FromClock) && !l.Value.From(evm.FromInput)
	})
	return facts.When(isDue, "it settles a record whose time has come")
}
