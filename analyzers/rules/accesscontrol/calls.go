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
	case call.IsDelegate() || facts.IsThis(call.Target):
		return opening{}
	case call.Op == vm.CALL && d.PicksData(call) && d.Picks(call.Target, event):
		o := open("any-call", rule.Likely, event, "make this contract send any call to any address")
		return o.unless(facts.When(!d.HoldsValue(), "the contract holds neither funds nor approvals"))
	case d.Picks(from, event) && !facts.Does(call, standards.Permit, standards.SignedTransfer, standards.Hook, standards.LoanCallback):
		o := open("take-tokens", rule.Likely, event, "move the tokens of any account that has approved this contract")
		return o.unless(d.Consent(from, event), d.permitted(call, from))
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

// ofDeputy judges a call in which the contract lends its own standing with another contract to whoever passes the arguments.
func (d detector) ofDeputy(call *evm.Call) opening {
	event := &call.Event
	if !call.HasSelector || d.Picks(call.Target, event) || !d.Steers(call.Data, event) || facts.Does(call, standards.Permit, standards.Sync, standards.CreatePool) {
		return opening{}
	}
	o := open("deputy", rule.Arguable, event, "make this contract call %s with arguments of their choice", call)
	return o.unless(
		d.ServesCaller(call.Entry), d.actsForOwner(event), d.Priced(event), d.settles(event),
		facts.When(slices.ContainsFunc(facts.Words(call), facts.IsSender), "the other contract is told who the caller is"),
		facts.When(!d.HasAdmin() && !d.callsForGuarded(call), "the contract has no admin, and no other function guards its calls to that contract"),
	)
}

// callsForGuarded reports whether a function that checks its caller also uses the contract's standing with the same callee, or starts a call of its own.
func (d detector) callsForGuarded(call *evm.Call) bool {
	return slices.ContainsFunc(d.External, func(entry *evm.Entry) bool {
		return entry.ChangesState() && !d.EntryAccess(entry).IsOpen() && slices.ContainsFunc(entry.Calls, func(other *evm.Call) bool { return other.Target == call.Target })
	})
}

// actsForOwner says that an account that the arguments name has agreed to the call.
func (d detector) actsForOwner(event *evm.Event) facts.Reason {
	for _, call := range event.Entry.Calls {
		if call.IsRecovery() || facts.Does(call, standards.Signature, standards.SignedTransfer) {
			if d.Consults(event, func(l facts.Literal) bool {
				return l.Value.Contains(call.Result(0)) || l.Value == call.Success && !call.IsRecovery()
			}) && d.isSignedByNamed(event) {
				return "it needs the signature of the account that it acts for"
			}
		}
	}
	return ""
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
