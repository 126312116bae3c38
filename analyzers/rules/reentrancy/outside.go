package reentrancy

import (
	"cmp"
	"slices"

	"solward/analyzers/diag"
	"solward/analyzers/evm"
	"solward/analyzers/facts"
	"solward/analyzers/rule"
	"solward/analyzers/standards"
)

// sameCaller is the aim of a call back in that has only its caller in common with the first.
func (d detector) sameCaller() *evm.Place { return &evm.Place{Keys: []*evm.Term{d.Atom(evm.Caller)}} }

// outsideState finds reentrancy on state that another contract keeps: the caller's record there is read
// before the call and settled after it, or a balance is measured across the call.
func (d detector) outsideState(call *evm.Call, reach facts.Reach) (found []rule.Candidate) {
	entry := call.Entry
	note := func(c rule.Candidate, against *evm.Event, wayBack *evm.Entry, format, late string) {
		c.Event, c.Severity, c.Strength, c.Message = &call.Event, diag.Warning, rule.Arguable, facts.Sentence(format, wayBack)
		if reach == facts.HandedOver {
			c.Strength = rule.Likely
		}
		c.Position, c.Related = rule.Place(c.Event, rule.PartingDepth(c.Event, against), "the call that can come back")
		c.Related = append(c.Related, rule.StepAt(c.Cause, late))
		if wayBack != entry && wayBack.Function != nil {
			c.Related = append(c.Related, rule.Step{Span: wayBack.Function.NameSpan, Message: facts.Sentence("%s can be called in between", wayBack)})
		}
		c.Drop(d.trustedCaller(c.Event), d.ReentryAt(call, d.sameCaller()).Barred(wayBack))
		c.Flags = flagsOf(call, reach)
		c.Flags["stale-value-sizes-call"], c.Flags["same-function"], c.Flags["admin-only"] = true, wayBack == entry, d.Privileged(c.Event) != ""
		found = append(found, c)
	}
	for _, query := range entry.Calls {
		if !facts.IsView(query) || query.IsPrecompile() || !query.HasSelector || !query.Precedes(&call.Event) {
			continue
		}
		if settlement := d.lateSettlement(query, call); settlement != nil && reach == facts.HandedOver {
			note(rule.Candidate{Kind: "outside-state", Cause: &settlement.Event}, &query.Event, entry,
				"The caller's record in another contract is read before this call and settled only after it, so the callee can enter %s again and use it twice.",
				"the caller's record in the other contract is settled here, too late")
		} else if write := creditedDifference(query, call); write != nil && !d.isExact(query, write) {
			note(rule.Candidate{Kind: "outside-state", Cause: &write.Event, Variable: write.Variable}, &query.Event, entry,
				"A balance is measured across this call, so the callee can enter %s again and have one payment counted twice.", "the difference is credited here")
		}
	}
	if check, deposit := d.restoredBalance(call, reach); check != nil {
		note(rule.Candidate{Kind: "restored-balance", Cause: &check.Event}, &check.Event, deposit,
			"The balance is compared across this call, so the callee can restore it through %s, and be credited for the same funds.", "the balance is compared here")
	}
	if use, deposit := d.inflatedGain(call, reach); use != nil {
		note(rule.Candidate{Kind: "restored-balance", Cause: use}, use, deposit,
			"What the balance gains across this call is taken for its yield, so the callee can pay in through %s and have that counted twice.", "the gain is used here")
	}
	return found
}

// inflatedGain finds a gain in the contract's balance across an outsider's code that is credited or paid out, with a
// deposit that raises that balance too.
func (d detector) inflatedGain(call *evm.Call, reach facts.Reach) (use *evm.Event, deposit *evm.Entry) {
	if reach != facts.HandedOver || facts.Pays(call) && call.HasSelector {
		return nil, nil
	}
	var measure *evm.Term
	isGain := func(part *evm.Term) bool {
		if part.Op != evm.Sub || !facts.IsOwnBalance(part.Args[0]) || !facts.IsOwnBalance(part.Args[1]) {
			return false
		}
		after, before := part.Args[0].Bare(), part.Args[1].Bare()
		measure = after
		return after.Op == evm.Result && before.Op == evm.Result && before.Call.Precedes(&call.Event) && call.Precedes(&after.Call.Event)
	}
	use = firstUse(call, func(value *evm.Term) bool { return facts.HasPart(value, evm.FromCall, isGain) })
	for _, entry := range d.External {
		if use != nil && entry != call.Entry && d.creditsPaymentIn(entry, measure) {
			if deposit = cmp.Or(deposit, entry); d.ReentryAt(call, d.sameCaller()).Barred(entry) == "" {
				return use, entry
			}
		}
	}
	if deposit == nil {
		return nil, nil
	}
	return use, deposit
}

// firstUse returns a write or a call after a call that a value which matches goes into.
func firstUse(call *evm.Call, matches func(*evm.Term) bool) *evm.Event {
	for _, write := range call.Entry.Writes {
		if call.Precedes(&write.Event) && matches(write.Value) {
			return &write.Event
		}
	}
	for _, later := range call.Entry.Calls {
		if !facts.IsView(later) && call.Precedes(&later.Event) && matches(later.Data) {
			return &later.Event
		}
	}
	return nil
}

// lateSettlement returns the call that changes, after a payout, the caller's record whose reading allowed that payout.
func (d detector) lateSettlement(query, payout *evm.Call) *evm.Call {
	if !slices.ContainsFunc(facts.Words(query), facts.IsSender) || query.Target.From(evm.FromInput) {
		return nil
	}
	sizes := facts.Answers(query, payout.Value) || facts.Answers(query, payout.Data)
	if !sizes && !d.Consults(&payout.Event, func(l facts.Literal) bool { return facts.Answers(query, l.Value) }) {
		return nil
	}
	settles := func(call *evm.Call) bool {
		changes := call.Target == query.Target && !facts.IsView(call)
		return changes && slices.ContainsFunc(facts.Words(call), facts.IsSender) && (!facts.Pays(call) || facts.PullsFromCaller(call))
	}
	if i := slices.IndexFunc(payout.Entry.Calls, settles); i >= 0 && payout.Precedes(&payout.Entry.Calls[i].Event) {
		return payout.Entry.Calls[i]
	}
	return nil
}

// creditedDifference returns the write that adds to an account what the contract's token balance gained across a call.
func creditedDifference(before, call *evm.Call) *evm.Write {
	if !facts.MeasuresOwnBalance(before) || !facts.PullsFromCaller(call) {
		return nil
	}
	for _, write := range call.Entry.Writes {
		if len(write.Keys) > 0 && call.Precedes(&write.Event) && facts.HasPart(facts.StepOf(write), evm.FromCall, func(part *evm.Term) bool {
			return part.Op == evm.Sub && facts.Answers(before, part.Args[1]) && part.Args[0].From(evm.FromCall) && !facts.Answers(before, part.Args[0])
		}) {
			return write
		}
	}
	return nil
}

// isExact reports whether a measured gain must equal the amount that was asked for, which a second payment in between breaks.
func (d detector) isExact(before *evm.Call, credit *evm.Write) bool {
	return d.Requires(&credit.Event, func(l facts.Literal) bool { return facts.Answers(before, l.Equates(facts.IsInput)) })
}

// restoredBalance finds a loan whose repayment is checked by the contract's balance alone, with a deposit that raises that balance too.
func (d detector) restoredBalance(callback *evm.Call, reach facts.Reach) (check *evm.Branch, deposit *evm.Entry) {
	if reach != facts.HandedOver || facts.PullsFromCaller(callback) || facts.Does(callback, standards.Transfer) {
		return nil, nil
	}
	for _, branch := range callback.Entry.Branches {
		measures := facts.OwnBalancesIn(branch.Condition)
		if branch.Required == nil || branch.Generated || len(measures) < 2 || !callback.Precedes(&branch.Event) || !isLoan(callback, measures) {
			continue
		}
		for _, entry := range d.External {
			if entry != callback.Entry && d.creditsPaymentIn(entry, measures[0]) {
				if check, deposit = branch, cmp.Or(deposit, entry); d.ReentryAt(callback, d.sameCaller()).Barred(entry) == "" {
					return check, entry
				}
			}
		}
	}
	return check, deposit
}

// isLoan reports whether the measured funds go out before a callback, or with it.
func isLoan(callback *evm.Call, measures []*evm.Term) bool {
	return slices.ContainsFunc(callback.Entry.Calls, func(call *evm.Call) bool {
		payment, pays := facts.PaymentOf(call)
		return pays && payment.From == nil && (call == callback || call.Precedes(&callback.Event)) && isInAsset(payment.Token, measures[0])
	})
}

func isInAsset(token, measure *evm.Term) bool {
	if measure.Op == evm.Balance || token == nil {
		return measure.Op == evm.Balance && token == nil
	}
	return facts.IsSameValue(token, measure.Call.Target) || token.From(evm.FromInput) || measure.Call.Target.From(evm.FromInput)
}

// creditsPaymentIn reports whether an outsider can pay the measured asset in through an entry point, and is credited for it.
func (d detector) creditsPaymentIn(entry *evm.Entry, measure *evm.Term) bool {
	return d.EntryAccess(entry).IsOpen() && slices.ContainsFunc(d.Receipts(entry), func(r facts.Receipt) bool {
		return r.Payer != nil && len(r.Amounts) == 1 && isInAsset(r.Token, measure) && slices.ContainsFunc(entry.Writes, func(write *evm.Write) bool {
			return len(write.Keys) > 0 && facts.TrendOf(write) == facts.Raised && d.AreRelated(write.Value, r.Amounts[0])
		})
	})
}

// checkForeignPools reports a share price that is read from a pool which may be in the middle of paying someone out.
func (d detector) checkForeignPools() {
	var reported []*evm.Term
	for _, read := range d.foreignPrices() {
		entry := read.Entry
		c := rule.Candidate{Kind: "foreign-pool", Strength: rule.Arguable, Event: &read.Event, Flags: rule.Flags{"read-only": true}}
		c.Message = facts.Sentence("The pool's %s is read without probing its lock, so a caller who is being paid out by that pool can pass off a wrong price.", read)
		c.Position, c.Related = rule.Place(c.Event, rule.Innermost, "the price is read here")
		isProbed := slices.ContainsFunc(entry.Calls, func(probe *evm.Call) bool {
			return probe != read && (facts.Does(probe, standards.LockProbe) || !facts.IsView(probe) && !facts.Pays(probe) && facts.IsSameValue(probe.Target, read.Target))
		})
		c.Drop(facts.When(isProbed, "the pool's lock is probed in the same call"), d.Privileged(c.Event))
		isSamePool := func(pool *evm.Term) bool { return facts.IsSameValue(pool, read.Target) }
		if c.Drop(facts.When(slices.ContainsFunc(reported, isSamePool), "another read of the same pool is reported")); c.Dropped == "" {
			reported = append(reported, read.Target)
		}
		d.Report(c)
	}
}

func (d detector) foreignPrices() (reads []*evm.Call) {
	for _, entry := range d.External {
		for _, read := range entry.Calls {
			if known := facts.Known(read); known != nil && known.ChangesMidCall && read.ResultUsed && (!read.Target.From(evm.FromInput) || !entry.ChangesState()) {
				reads = append(reads, read)
			}
		}
	}
	return reads
}
