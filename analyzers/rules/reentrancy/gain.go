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

func (d detector) describe(call *evm.Call, reach facts.Reach, e exposure) rule.Candidate {
	c := rule.Candidate{Kind: "cross-function", Severity: diag.Warning, Event: &call.Event, Variable: e.write.Variable, Cause: &e.write.Event, Flags: flagsOf(call, reach)}
	c.Message = facts.Sentence("%s is updated only after this call, so the callee can enter %s and use its old value.", e.write, e.wayBack)
	switch {
	case e.changed != "":
		if !e.wayBack.ChangesState() {
			c.Kind = "read-only"
		}
		c.Message = facts.Sentence("During this call %s has changed but %s has not, so the callee can get a wrong value from %s.", e.changed, e.write, e.wayBack)
	case e.isLost:
		c.Kind = "lost-update"
		c.Message = facts.Sentence("%s is overwritten after this call, so what the callee adds to it through %s in between is lost.", e.write, e.wayBack)
	case e.wayBack == call.Entry:
		c.Kind = "same-function"
		c.Message = facts.Sentence("%s is updated only after this call, so the callee can enter %s again and use its old value.", e.write, e.wayBack)
	}
	c.Position, c.Related = rule.Place(&call.Event, rule.PartingDepth(&call.Event, e.against), "the call that can come back")
	c.Related = append(c.Related, rule.StepAt(&e.write.Event, facts.Sentence("%s is updated here, too late", e.write)))
	if e.wayBack != call.Entry && e.wayBack.Function != nil {
		c.Related = append(c.Related, rule.Step{Span: e.wayBack.Function.NameSpan, Message: facts.Sentence("%s can be called in between", e.wayBack)})
	}
	trusted := cmp.Or(d.onlyForAdmin(call, reach, e), d.setsUp(call))
	c.Drop(e.barred, trusted)
	d.weigh(&c, call, reach, e)
	keepsBooks := e.wayBack != call.Entry && e.changed == "" && !e.isLost && !d.gainsThrough(e.wayBack, e.write)
	if keepsBooks || needsRogueCallee(call, reach, e) || isInLibrary(call.Entry) {
		c.Severity = diag.Info
	}
	c.Flags["stale-value-sizes-call"], c.Flags["stale-value-guards-call"] = e.use == sizing, e.use == guarding
	c.Flags["same-function"], c.Flags["read-only"], c.Flags["admin-only"] = e.wayBack == call.Entry, c.Kind == "read-only", trusted != ""
	return c
}

// onlyForAdmin says that only trusted accounts can make a call. Those on a list that an admin keeps are mere users if
// each has a record of their own at stake, such as an allocation.
// Nor does it matter who starts a call of code that an outsider has stored, if that can come back by an open way.
func (d detector) onlyForAdmin(call *evm.Call, reach facts.Reach, e exposure) facts.Reason {
	list := d.Guard(&call.Event).Place
	payment, pays := facts.PaymentOf(call)
	isPaid := pays && facts.IsSender(payment.To)
	isUser := list != nil && (e.write.KeyedBy(evm.FromCaller) && list.KeyedBy(evm.FromCaller) && (isPaid || len(e.write.Keys) == 1) ||
		isPaid && list.KeyedBy(evm.FromInput) && e.write.KeyedBy(evm.FromInput))
	isPlanted := reach == facts.HandedOver && call.Target != nil && call.Target.Bare().Op == evm.Stored && e.wayBack != call.Entry && e.use == sizing && e.changed == ""
	return d.trustedCaller(&call.Event).Unless(isUser || isPlanted)
}

// trustedCaller is Privileged, less the callers that act for anyone: a token that runs a hook, and the contract itself.
func (d detector) trustedCaller(event *evm.Event) facts.Reason {
	guard := d.Guard(event)
	isSelf := guard.Test != nil && facts.IsThis(facts.LiteralOf(guard.Test).Equates(facts.IsSender))
	return d.Privileged(event).Unless(isSelf || facts.Implements(event.Entry, standards.Hook))
}

// needsRogueCallee reports whether a callee that an admin chose would have to come back of its own accord: it is not
// told what to pay anyone, or it only mints or burns.
func needsRogueCallee(call *evm.Call, reach facts.Reach, e exposure) bool {
	isUntold := e.use != sizing && reach == facts.Trusted
	return reach <= facts.Informed && call.HasSelector && !facts.Pays(call) && (isUntold || facts.Does(call, standards.Mint, standards.Burn))
}

// isInLibrary reports whether a function is seen without its callers, which hold the lock if there is one.
func isInLibrary(entry *evm.Entry) bool {
	return entry.Kind == evm.Internal && entry.Function != nil && entry.Function.Parent.Variant == "library"
}

// gainsThrough reports whether a way back can move funds or rights, and does more than keep the books up to date.
func (d detector) gainsThrough(entry *evm.Entry, late *evm.Write) bool {
	return slices.ContainsFunc(entry.Calls, func(call *evm.Call) bool { return !facts.IsView(call) }) ||
		slices.ContainsFunc(d.LastingWrites(entry), func(write *evm.Write) bool {
			isOwn := write.KeyedBy(evm.FromCaller) || write.Value.From(evm.FromCaller)
			return d.RoleOf(write.Variable).IsHoldings || isOwn || write.Variable == late.Variable && len(write.Keys) > 0
		})
}

// setsUp says that whoever runs an initializer, and so names its callees, owns the contract anyway.
func (d detector) setsUp(call *evm.Call) facts.Reason {
	isNamed := facts.IsInput(call.Target) && !facts.Pays(call)
	gate := d.Gate(&call.Event)
	isInitializer := d.Initializer(call.Entry) != nil || gate != nil && !slices.ContainsFunc(call.Entry.Calls, facts.Pays)
	return facts.When(isInitializer && (isNamed || gate != nil && gate.Precedes(&call.Event)), "it is an initializer")
}

// weigh says how much entering again gains, or drops the candidate if that is nothing.
func (d detector) weigh(c *rule.Candidate, call *evm.Call, reach facts.Reach, e exposure) {
	isDecisive := e.use >= guarding && e.changed == ""
	added, _ := e.write.Change()
	c.Strength = rule.Arguable
	switch {
	case e.isLost:
	case reach == facts.Hooked && paysIn(call) && (added != nil && e.use != sizing || e.changed == "" && e.wayBack == call.Entry && !isMark(e.write)):
		c.Drop("coming back while paying in is no better than having paid in twice")
	case reach == facts.Hooked && e.use == guarding && e.changed == "" && d.isCheckedDebit(e.write):
		c.Drop("the late debit fails if the same funds were spent in between")
	case reach == facts.Hooked && isInTokenTransfer(call) && !e.write.KeyedBy(evm.FromCaller|evm.FromInput|evm.FromStorage):
		c.Drop("the late write moves a cursor or a timer of the token's own, which is nobody's claim")
	case reach == facts.HandedOver && isDecisive:
		c.Strength = rule.Textbook
	case reach == facts.HandedOver || reach == facts.Hooked && isDecisive:
		c.Strength = rule.Likely
	case reach == facts.Hooked:
		c.Drop("the old value neither allows nor sizes the transfer")
	case !isDecisive || added != nil || !d.settlesClaim(call, e):
		c.Drop("only an admin chooses the callee, and the late write ends no claim of the caller")
	case d.StateAt(&call.Event, e.write.Place).Obstacle(&call.Event) != nil:
		c.Drop("only an admin chooses the callee, and the same call cannot be repeated")
	}
}

// paysIn reports whether a call takes tokens from the caller, or from an account that it names.
func paysIn(call *evm.Call) bool {
	payment, pays := facts.PaymentOf(call)
	return pays && payment.From.From(evm.FromCaller|evm.FromInput)
}

// isMark reports whether a write takes a place or uses up a right, and is no amount.
func isMark(write *evm.Write) bool {
	return write.Value.Op == evm.Const && !write.Value.Is(0) || write.Bits <= facts.FlagBits || write.Value.From(evm.FromClock) && !write.Value.From(evm.FromStorage)
}

func isInTokenTransfer(call *evm.Call) bool {
	return call.Entry.Selector == standards.TransferSelector || call.Entry.Selector == standards.TransferFromSelector
}

// isCheckedDebit reports whether a write reverts unless the value that it finds covers what it takes.
func (d detector) isCheckedDebit(write *evm.Write) bool {
	_, subtracted := write.Change()
	return subtracted != nil && d.BoundsAt(&write.Event).AtMost(subtracted, write.Previous)
}

// concernsCaller reports whether a call can be what the caller's record is spent on: it pays, or is told of the caller,
// an argument or the record.
func concernsCaller(call *evm.Call, record *evm.Write) bool {
	return facts.Pays(call) || call.Data.From(evm.FromCaller|evm.FromInput) || call.Data.Reads(record.Variable)
}

// settlesClaim reports whether the late write ends the right to the call: it debits the caller, sets the flag that
// allowed the call, or clears the Ether that was paid. A token's housekeeping in a transfer or an approval does none of these.
func (d detector) settlesClaim(call *evm.Call, e exposure) bool {
	if isInTokenTransfer(call) || facts.IsAllowance(e.write.Variable) && !facts.Pays(call) {
		return false
	}
	paysEther := call.SendsEther() && !call.HasSelector
	// A debit that is checked afresh cannot be spent twice, unless the old value also sizes the call.
	debitsCaller := e.write.KeyedBy(evm.FromCaller) && !facts.IsInput(e.write.Value) &&
		(e.use == sizing || !d.isCheckedDebit(e.write)) && concernsCaller(call, e.write)
	setsFlag := e.use == guarding && e.write.Value.Op == evm.Const && e.write.Bits <= facts.FlagBits &&
		(len(e.write.Keys) > 0 || slices.ContainsFunc(call.Entry.Calls, func(other *evm.Call) bool {
			return facts.Pays(other) && !facts.PullsFromCaller(other) || !facts.IsView(other) && !facts.Pays(other) && other.Data.From(evm.FromCaller)
		}))
	return debitsCaller || setsFlag || paysEther
}
