// Package reusedvalue finds Ether that comes in once and is counted or passed on several times.
package reusedvalue

import (
	_ "embed"
	"slices"

	"solward/analyzers/diag"
	"solward/analyzers/evm"
	"solward/analyzers/facts"
	"solward/analyzers/fix"
	"solward/analyzers/rule"
)

//go:embed reused-value.md
var page string

// Rule is reused-value.
var Rule = &rule.Rule{
	Name: "reused-value", Page: page, Severity: diag.Warning,
	Kinds:   []string{"loop", "multicall", "twice"},
	Slither: []string{"msg-value-loop", "delegatecall-loop"},
	Find:    find,
	Repairs: []fix.Proposer{dropPayable},
}

type detector struct{ *rule.Pass }

// A use counts the whole of msg.value.
type use struct {
	*evm.Event
	// verb is "sent", "credited" or "checked".
	verb string
}

func find(p *rule.Pass) {
	d := detector{p}
	for _, entry := range d.External {
		if !facts.IsPayable(entry) {
			continue
		}
		uses := d.usesIn(entry)
		for i, u := range uses {
			if facts.Repeats(u.Event) && d.checkLoop(u) {
				break
			}
			for _, earlier := range uses[:i] {
				d.checkPair(earlier, u)
			}
		}
		d.checkMulticall(entry)
	}
}

// isWhole reports whether an amount is msg.value, perhaps less a fee or times a rate, and the same in each round of a loop.
func isWhole(amount *evm.Term) bool {
	if !amount.From(evm.FromCallValue) {
		return false
	}
	switch amount = amount.Bare(); amount.Op {
	case evm.Choice:
		return !picksRound(facts.LiteralOf(amount.Detail)) && !picksRound(facts.LiteralOf(amount.Detail).Negated()) && slices.ContainsFunc(amount.Args, isWhole)
	case evm.Sub:
		return isWhole(amount.Args[0]) && !facts.HasPart(amount.Args[1], evm.FromLoop, isRunning)
	case evm.Mul, evm.Div:
		return isWhole(amount.Args[0]) && !amount.From(evm.FromInput|evm.FromLoop) && (amount.Op == evm.Mul || amount.Args[1].Op == evm.Const && amount.Args[0].Op == evm.Mul && amount.Args[0].Args[1].Op != evm.Const)
	}
	return amount.Op == evm.CallValue
}

// isRunning matches a total that a loop carries from round to round.
func isRunning(part *evm.Term) bool { return part.Op == evm.Carried }

func (d detector) usesIn(entry *evm.Entry) (uses []use) {
	for _, call := range entry.Calls {
		if isWhole(call.Value) && !call.IsDelegate() {
			uses = append(uses, use{&call.Event, "sent"})
		} else if payment, pays := facts.PaymentOf(call); pays && payment.Token != nil && payment.From == nil && isWhole(payment.Amount) {
			uses = append(uses, use{&call.Event, "credited"})
		}
	}
	for _, write := range entry.Writes {
		added, _ := write.Change()
		if isNewRecord := added == nil && len(write.Keys) > 0; (isWhole(added) || isNewRecord && isWhole(write.Value)) && d.RoleOf(write.Variable).Matters() {
			uses = append(uses, use{&write.Event, "credited"})
		}
	}
	for _, branch := range entry.Branches {
		if branch.Required != nil && !branch.Generated && slices.ContainsFunc(slices.Collect(branch.Required.Literals()), isPriceCheck) {
			uses = append(uses, use{&branch.Event, "checked"})
		}
	}
	return uses
}

// isPriceCheck matches a test that msg.value covers one price, and not a running total or the price of a whole list.
func isPriceCheck(test *evm.Term) bool {
	price := facts.PriceIn(test)
	return price != nil && !facts.HasPart(price, evm.FromLoop|evm.FromInput, func(part *evm.Term) bool { return isRunning(part) || part.IsInputLength() })
}

func (d detector) checkLoop(u use) (isShown bool) {
	c := rule.Candidate{Kind: "loop", Strength: rule.Textbook, Event: u.Event}
	harm := "The first round spends it, so the later ones revert or pay out of the contract's own Ether."
	if u.verb != "sent" {
		c.Severity, harm = diag.Error, "A caller pays for one round and gets them all, at the expense of everyone else."
	}
	if d.Privileged(u.Event) != "" {
		c.Severity = diag.Warning
	}
	c.Drop(facts.When(isOneRound(u.Event), "it happens in one round only"), facts.When(u.verb != "sent" && checksTotal(u.Entry), "a running total is checked against msg.value"),
		facts.When(u.verb == "checked" && !d.buysEachRound(u), "nothing is given in each round"))
	c.Position, c.Related = rule.Place(u.Event, rule.OutsideHelpers(u.Event), "all of msg.value is "+u.verb+" here")
	c.Message = facts.Sentence("The whole of `msg.value` is %s in every round of a loop of %s. %s", u.verb, u.Entry, harm)
	d.Report(c)
	return c.Dropped == ""
}

// isOneRound reports whether an event depends on a flag that the loop sets, or on the counter having one value.
func isOneRound(event *evm.Event) bool {
	for condition := range event.Conditions.All() {
		if condition.Branch != nil && condition.Branch.Leaves == nil && !condition.Branch.Generated && picksRound(facts.LiteralOf(condition.Term)) {
			return true
		}
	}
	return false
}

func picksRound(l facts.Literal) bool {
	isCounter := func(side *evm.Term) bool { return isRunning(side.Bare()) }
	return isCounter(l.Value) && !l.Holds || l.Equates(isCounter) != nil
}

func checksTotal(entry *evm.Entry) bool {
	return slices.ContainsFunc(entry.Branches, func(branch *evm.Branch) bool {
		return branch.Required != nil && slices.ContainsFunc(slices.Collect(branch.Required.Literals()), func(test *evm.Term) bool {
			if price := facts.PriceIn(test); price != nil {
				return !isPriceCheck(test)
			}
			return !facts.IsOverflowCheck(test) && facts.HasPart(test, evm.FromCallValue, isRunning) && test.From(evm.FromCallValue) && !test.From(evm.FromStorage)
		})
	})
}

func (d detector) buysEachRound(check use) bool {
	return slices.ContainsFunc(facts.Effects(check.Entry), func(effect *evm.Event) bool { return check.Loop.Contains(effect.Loop) })
}

// checkPair reports two transfers of the whole of msg.value, of which the second is no fallback for the first.
func (d detector) checkPair(first, second use) {
	if first.verb != "sent" || second.verb != "sent" || !first.Precedes(second.Event) {
		return
	}
	var earlier, later *evm.Call
	for _, call := range first.Entry.Calls {
		if &call.Event == first.Event {
			earlier = call
		} else if &call.Event == second.Event {
			later = call
		}
	}
	if earlier.Value.Bare().Op != evm.CallValue || later.Value.Bare().Op != evm.CallValue || !second.Conditions.Holds(earlier.Success) || !facts.GoesWith(second.Event, first.Event) {
		return
	}
	c := rule.Candidate{Kind: "twice", Strength: rule.Likely, Event: second.Event, Cause: first.Event}
	c.Drop(facts.When(slices.ContainsFunc(first.Entry.Calls, func(call *evm.Call) bool {
		return !facts.IsView(call) && first.Precedes(&call.Event) && call.Precedes(second.Event) && !call.SendsEther()
	}), "a call between the two may bring the Ether back"))
	c.Position, c.Related = rule.Place(second.Event, rule.PartingDepth(first.Event, second.Event), "sent again here")
	c.Related = append(c.Related, rule.StepAt(first.Event, "first sent here"))
	c.Message = facts.Sentence("%s sends the whole of `msg.value` twice. The second payment reverts, or comes out of the contract's own Ether.", second.Entry)
	d.Report(c)
}

// checkMulticall reports a payable batch of delegatecalls to the contract itself, each of which sees the same msg.value.
func (d detector) checkMulticall(batch *evm.Entry) {
	call := selfDelegation(batch)
	if call == nil {
		return
	}
	for _, entry := range d.External {
		if entry == batch || !facts.IsPayable(entry) {
			continue
		}
		uses := d.usesIn(entry)
		for _, u := range uses {
			c := rule.Candidate{Kind: "multicall", Strength: rule.Likely, Severity: diag.Error, Event: &call.Event, Cause: u.Event}
			isPassedOn := slices.ContainsFunc(entry.Calls, (*evm.Call).SendsEther)
			if isPassedOn {
				c.Severity = diag.Warning
			}
			c.Drop(d.Privileged(&call.Event), d.Privileged(u.Event), facts.When(isPassedOn && !d.KeepsAccounts(), "the Ether is passed on, and the contract holds none to pay a second time"),
				facts.When(d.Requires(&call.Event, func(l facts.Literal) bool { return l.Value.Op == evm.CallValue && !l.Holds }), "the batch refuses Ether"))
			c.Position, c.Related = rule.Place(&call.Event, 0, "each call sees the same msg.value")
			c.Related = append(c.Related, rule.StepAt(u.Event, "msg.value is "+u.verb+" here"))
			c.Message = facts.Sentence("Every call in a batch of %s sees the same `msg.value`. Anyone can pay once and have %s count it many times, at the expense of everyone else.", batch, entry)
			d.Report(c)
		}
	}
}

func selfDelegation(entry *evm.Entry) *evm.Call {
	for _, call := range entry.Calls {
		if call.IsDelegate() && call.Loop != nil && facts.IsThis(call.Target) {
			return call
		}
	}
	return nil
}
