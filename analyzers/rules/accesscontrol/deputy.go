package accesscontrol

import (
	"slices"

	"solward/analyzers/diag"
	"solward/analyzers/evm"
	"solward/analyzers/facts"
	"solward/analyzers/rule"
	"solward/analyzers/standards"
)

// ofDeputy judges a call in which the contract lends its own standing with another contract to whoever passes the arguments.
func (d detector) ofDeputy(call *evm.Call) opening {
	event := &call.Event
	isOthers := facts.IsSender(call.Target) || call.Target.Bare().Op == evm.Success || d.Picks(call.Target, event) && !d.isSoleCall(call)
	if !call.HasSelector || isOthers || !d.Steers(call.Data, event) || facts.Does(call, standards.Permit, standards.Sync, standards.CreatePool, standards.SpotPrice) {
		return opening{}
	}
	isPrincipal := func(word *evm.Term) bool { return facts.IsInput(word) && d.Consent(word, event) != "" }
	o := open("deputy", rule.Arguable, event, "make this contract call %s with arguments of their choice", call)
	// A linked library has terms of its own, which are not seen here.
	if d.hasTerms(event) || !d.isRelay(call) || call.IsDelegate() && !d.picksWord(call, facts.WordBits) {
		o.Severity = diag.Info
	}
	isAboutCaller := func(atom *evm.Term) bool {
		return atom.Op == evm.Result && atom.Call.Data.From(evm.FromCaller|evm.FromSigner) && !d.Picks(atom.Call.Target, event)
	}
	return o.unless(
		d.ServesCaller(call.Entry), d.actsForOwner(event), d.Priced(event), d.settles(event),
		facts.When(call.Data.From(evm.FromCallValue), "the other contract is told what the caller has paid"),
		facts.When(call.Data.From(evm.FromCaller) || slices.ContainsFunc(d.Atoms(call.Data), isAboutCaller) || slices.ContainsFunc(facts.Words(call), isPrincipal), "the other contract is told who the caller is"),
		facts.When(!d.HasAdmin() && !d.callsForGuarded(call), "the contract has no admin, and no other function guards its calls to that contract"),
		facts.When(slices.ContainsFunc(call.Entry.Writes, func(note *evm.Write) bool { return facts.IsSender(note.Value) && d.IsContext(note) }), "the caller is noted for the callback"),
		facts.When(d.isPrincipalsItem(call), "the arguments name an item of an account that the caller acts for"),
		facts.When(d.isOpenElsewhere(call), "other open functions make the same call"),
		facts.When(call.ResultUsed && !d.HasEffectOnOthers(call.Entry) && !d.picksWord(call, facts.WordBits) && d.isQuery(call), "it only asks a question, and returns the answer"),
	)
}

// hasTerms reports whether the thing that the arguments name must be in some state first, as for a liquidation or a
// settlement. A function like that is often meant for anyone.
func (d detector) hasTerms(event *evm.Event) bool {
	isChanging := func(place *evm.Place) bool {
		return place.KeyedBy(evm.FromInput) && !place.KeyedBy(evm.FromCaller) && place.Bits != facts.AddressBits && d.IsOpen(place.Variable) &&
			slices.ContainsFunc(place.Writes, func(write *evm.Write) bool { return write.Entry != event.Entry })
	}
	return d.Consults(event, func(l facts.Literal) bool {
		isAnswer := l.Value.Op != evm.Success && slices.ContainsFunc(facts.CallsBehind(l.Value), func(call *evm.Call) bool {
			return facts.IsView(call) && call.Data.From(evm.FromInput) && !d.Picks(call.Target, event)
		})
		return !facts.IsOverflowCheck(l.Value) && (facts.HasPlace(l.Value, isChanging) || isAnswer)
	})
}

// isPrincipalsItem reports whether a check says that what a call is about belongs to an account which has agreed.
func (d detector) isPrincipalsItem(call *evm.Call) bool {
	return d.Requires(&call.Event, func(l facts.Literal) bool {
		holder := l.Equates(func(side *evm.Term) bool { return facts.IsInput(side) && d.IsPrincipal(side, &call.Event) })
		return holder.From(evm.FromCall) && d.AreRelated(holder, call.Data)
	})
}

// isRelay reports whether an entry point hands its arguments on as they are, and has no business of its own besides.
func (d detector) isRelay(call *evm.Call) bool {
	isOtherBusiness := func(other *evm.Call) bool {
		payment, pays := facts.PaymentOf(other)
		if pays && d.Picks(payment.Amount, &other.Event) {
			return false
		}
		return !facts.IsView(other) && other.Target != nil && !facts.IsSameValue(other.Target, call.Target) && !facts.Does(other, standards.Approve) &&
			!d.Picks(other.Target, &other.Event) && !other.IsDelegate()
	}
	isHandedOn := func(word *evm.Term) bool { return d.Picks(word, &call.Event) }
	return slices.ContainsFunc(facts.Words(call), isHandedOn) && !slices.ContainsFunc(call.Entry.Calls, isOtherBusiness) &&
		!d.HasEffectOnOthers(call.Entry)
}

// isSoleCall reports whether an entry point does nothing but pass a call on to a contract that is named.
func (d detector) isSoleCall(call *evm.Call) bool {
	return len(d.LastingWrites(call.Entry)) == 0 && !slices.ContainsFunc(call.Entry.Calls, func(other *evm.Call) bool { return other != call && !facts.IsView(other) })
}

func (d detector) picksWord(call *evm.Call, bits int) bool {
	return slices.ContainsFunc(facts.Words(call), func(word *evm.Term) bool { return word.Bits == bits && d.Picks(word, &call.Event) })
}

func (d detector) isQuery(call *evm.Call) bool {
	answer := call.Callee().Child("returnParameters").Child("parameters")
	return answer != nil && answer.Type != "bool" && slices.ContainsFunc(facts.Returned(call.Entry), func(value *evm.Term) bool { return facts.Answers(call, value) })
}

// isOpenElsewhere recognises upkeep, such as accruing interest, that comes with the business of ordinary users too.
func (d detector) isOpenElsewhere(call *evm.Call) bool {
	return slices.ContainsFunc(d.External, func(entry *evm.Entry) bool {
		return entry != call.Entry && slices.ContainsFunc(entry.Calls, func(other *evm.Call) bool {
			isSame := other.HasSelector && other.Selector == call.Selector && facts.IsSameValue(other.Target, call.Target)
			isUnsized := !d.picksWord(call, facts.WordBits) || !slices.ContainsFunc(facts.Words(other), func(word *evm.Term) bool { return word.From(evm.FromInput) })
			return isSame && !d.Access(&other.Event).IsPrivileged() && isUnsized && d.ServesCaller(entry) != ""
		})
	})
}

// callsForGuarded reports whether a function that checks its caller also uses the contract's standing with the same callee, or starts a call of its own.
func (d detector) callsForGuarded(call *evm.Call) bool {
	return slices.ContainsFunc(d.External, func(entry *evm.Entry) bool {
		return entry.ChangesState() && !d.EntryAccess(entry).IsOpen() && slices.ContainsFunc(entry.Calls, func(other *evm.Call) bool { return other.Target == call.Target })
	})
}
