package repeatableclaim

import (
	"slices"

	"solward/analyzers/evm"
	"solward/analyzers/facts"
	"solward/analyzers/standards"
)

// settled says that the call writes something that the amount or the conditions read.
func (d detector) settled(p payout) facts.Reason {
	conditions := slices.DeleteFunc(slices.Clone(d.Requirements(p.Event)), facts.IsOverflowCheck)
	for _, branch := range p.Entry.Branches {
		// What a loop checks of each item is no condition of the code after it.
		if branch.Loop != nil && !branch.Generated {
			conditions = append(conditions, branch.Condition)
		}
	}
	sized := facts.Dependencies(p.amount, p.to)
	for _, write := range d.LastingWrites(p.Entry) {
		step := facts.StepOf(write)
		// A balance or a total that the payout itself moves is no record of who has been paid.
		isFlow := step != nil && facts.IsSameValue(step, p.amount) && (d.RoleOf(write.Variable).IsBalance && !d.isDebitOfClaimant(write) || len(write.Keys) == 0 && !sized[write.Variable] && d.isDue(p))
		isFree := func(input *evm.Term) bool { return facts.ServesOnly(p.Entry, input, write.Variable) }
		hinders := func(test *evm.Term) bool { return d.Hinders(write, test, isFree) }
		if !isFlow && !write.Conditions.Contradicts(p.Conditions) && (sized[write.Variable] || slices.ContainsFunc(conditions, hinders)) {
			return facts.Because("it changes %s", write)
		}
	}
	return ""
}

func (d detector) isDebitOfClaimant(write *evm.Write) bool {
	return facts.TrendOf(write) == facts.Lowered && !slices.ContainsFunc(write.Keys, facts.IsThis)
}

func (d detector) isSigned(p payout) bool {
	return slices.ContainsFunc(d.SignatureChecks(p.Entry), func(s *facts.Signature) bool { return s.Touches(p.to) || s.Touches(p.amount) })
}

// isDue reports whether a record or a proof says that the payout is owed.
func (d detector) isDue(p payout) bool {
	return facts.HasPlace(p.amount, func(place *evm.Place) bool { return len(place.Keys) > 0 }) ||
		d.Access(p.Event) == facts.Holder && d.Guard(p.Event).Test.From(evm.FromHash)
}

// settledElsewhere says that another contract is told of the claim, or is where the funds come from.
func (d detector) settledElsewhere(p payout) facts.Reason {
	for _, call := range p.Entry.Calls {
		payment, pays := facts.PaymentOf(call)
		isOutflow := pays && payment.From == nil && isPlain(call) || facts.Does(call, standards.Mint)
		isOwnChoice := call.Target != nil && d.Picks(call.Target, &call.Event) && !d.AreRelated(call.Data, p.amount) && !paysIn(p, call.Target)
		if &call.Event != p.Event && !isOwnChoice && !facts.IsView(call) && !isOutflow && !call.Conditions.Contradicts(p.Conditions) {
			return facts.Because("%s may settle it", call)
		}
	}
	isMeasured := d.Consults(p.Event, func(l facts.Literal) bool {
		held := l.Value
		if order, isOrder := l.Ordering(); isOrder {
			held = order.Low
		} else if l.Holds && !l.IsEquality() {
			return false
		}
		return facts.HasPart(held, evm.FromBalance|evm.FromCall, func(part *evm.Term) bool { return isPayeesBalance(part, p) })
	}) || facts.HasPart(p.amount, evm.FromBalance|evm.FromCall, func(part *evm.Term) bool {
		return part.Op == evm.Sub && isPayeesBalance(part.Args[1].Bare(), p)
	})
	return facts.When(isMeasured, "it tops the payee's balance up")
}

func isPayeesBalance(value *evm.Term, p payout) bool {
	if value.Op == evm.Result {
		return facts.Does(value.Call, standards.Holdings) && facts.IsSameValue(facts.Argument(value.Call, standards.Account), p.to) && paysIn(p, value.Call.Target)
	}
	return value.Op == evm.Balance && facts.IsSameValue(value.Detail, p.to)
}

func paysIn(p payout, token *evm.Term) bool {
	return slices.ContainsFunc(p.Entry.Calls, func(call *evm.Call) bool { return &call.Event == p.Event && facts.IsSameValue(call.Target, token) })
}

func (d detector) paidFor(p payout) facts.Reason {
	return facts.When(slices.ContainsFunc(d.ReceiptsWith(p.Event), func(r facts.Receipt) bool {
		if r.Debit != nil {
			return !slices.ContainsFunc(r.Debit.Keys, facts.IsThis)
		}
		return true
	}), "something is given up for it")
}

// callback says that the caller is a contract which decides for itself how often it calls.
func (d detector) callback(p payout) facts.Reason {
	guard := d.Guard(p.Event)
	isProof := guard.Test.From(evm.FromHash) && !guard.Test.From(evm.FromStorage|evm.FromImmutable)
	return facts.When(facts.Implements(p.Entry, standards.Callback, standards.LoanCallback, standards.Hook) || guard.Access == facts.Holder && (isProof || guard.Place != nil && len(guard.Place.Keys) == 0),
		"it answers a call that another contract makes")
}

// sweep says that paying lowers the amount: it is made from the contract's balance, and is not one account's share of it.
func sweep(amount *evm.Term) facts.Reason {
	isShare := facts.HasPlace(amount, func(place *evm.Place) bool { return place.KeyedBy(evm.FromCaller | evm.FromInput) }) && facts.HasPart(amount, evm.FromBalance|evm.FromCall, func(part *evm.Term) bool {
		return part.Op == evm.Div && part.Args[1].Op != evm.Const && len(facts.OwnBalancesIn(part.Args[0])) > 0 && len(facts.OwnBalancesIn(amount)) == 1
	})
	return facts.When(len(facts.OwnBalancesIn(amount)) > 0 && !isShare, "it passes on what the contract holds")
}
