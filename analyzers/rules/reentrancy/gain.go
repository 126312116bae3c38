package reentrancy

import (
	"cmp"

	"solward/analyzers/evm"
	"solward/analyzers/facts"
	"solward/analyzers/rule"
	"solward/analyzers/standards"
)

func (d detector) describe(call *evm.Call, reach facts.Reach, e exposure) rule.Candidate {
	c := rule.Candidate{Kind: "cross-function", Event: &call.Event, Variable: e.write.Variable, Cause: &e.write.Event, Flags: flagsOf(call, reach)}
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
	trusted := cmp.Or(d.onlyForAdmin(call, e.write), d.setsUp(call))
	c.Drop(e.barred, trusted)
	d.weigh(&c, call, reach, e)
	c.Flags["stale-value-sizes-call"], c.Flags["stale-value-guards-call"] = e.use == sizing, e.use == guarding
	c.Flags["same-function"], c.Flags["read-only"], c.Flags["admin-only"] = e.wayBack == call.Entry, c.Kind == "read-only", trusted != ""
	return c
}

// onlyForAdmin says that only trusted accounts can make a call. Those on a list that an admin keeps are mere users if
// each has a record of their own at stake, such as an allocation.
func (d detector) onlyForAdmin(call *evm.Call, late *evm.Write) facts.Reason {
	list := d.Guard(&call.Event).Place
	return d.Privileged(&call.Event).Unless(late.KeyedBy(evm.FromCaller) && list != nil && list.KeyedBy(evm.FromCaller))
}

// setsUp says that whoever runs an initializer, and so names its callees, owns the contract anyway.
func (d detector) setsUp(call *evm.Call) facts.Reason {
	isNamed := facts.IsInput(call.Target) && !facts.Pays(call)
	return facts.When(d.Initializer(call.Entry) != nil && (isNamed || d.Gate(&call.Event) != nil && d.Gate(&call.Event).Precedes(&call.Event)), "it is an initializer")
}

// weigh says how much entering again gains, or drops the candidate if that is nothing.
func (d detector) weigh(c *rule.Candidate, call *evm.Call, reach facts.Reach, e exposure) {
	isDecisive := e.use >= guarding && e.changed == ""
	added, _ := e.write.Change()
	c.Strength = rule.Arguable
	switch {
	case e.isLost:
	case reach == facts.Hooked && facts.PullsFromCaller(call) && added != nil:
		c.Drop("coming back while paying in is no better than having paid in twice")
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
	case d.StateAt(&call.Event, nil).Obstacle(&call.Event) != nil:
		c.Drop("only an admin chooses the callee, and the same call cannot be repeated")
	}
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
	setsFlag := e.use == guarding && e.write.Value.Op == evm.Const && e.write.Bits <= facts.FlagBits
	return debitsCaller || setsFlag || paysEther
}
