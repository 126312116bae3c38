package lockedether

import (
	"cmp"
	"slices"
	"strings"

	"solward/analyzers/diag"
	"solward/analyzers/evm"
	"solward/analyzers/facts"
	"solward/analyzers/rule"
	"solward/analyzers/standards"
	"solward/solc"
)

// grade lowers a finding if someone can sweep the contract's Ether, and so give the excess back.
func (d detector) grade(c *rule.Candidate) (fate string) {
	for _, entry := range d.External {
		for _, call := range entry.Calls {
			isAnyAmount := call.Value.From(evm.FromBalance) || facts.IsInput(call.Value) && d.Access(&call.Event).IsPrivileged()
			if isAnyAmount && entry == c.Event.Entry {
				c.Drop("the same call passes on all that the contract holds")
			}
			if isAnyAmount {
				c.Severity, fate = diag.Info, facts.Sentence("goes to whoever %s pays", entry)
			}
		}
	}
	c.Drop(d.Privileged(c.Event))
	return cmp.Or(fate, "stays in the contract for good")
}

// checkExcess reports a check that msg.value is enough, where nothing else looks at how much more it is.
func (d detector) checkExcess(entry *evm.Entry) {
	for _, branch := range entry.Branches {
		if branch.Required == nil || branch.Generated {
			continue
		}
		for test := range branch.Required.Literals() {
			if facts.PriceIn(test) == nil || facts.LiteralOf(test).IsEquality() {
				continue
			}
			c := rule.Candidate{Kind: "excess", Strength: rule.Likely, Event: &branch.Event}
			c.Drop(facts.When(d.countsAll(&branch.Event), "the rest is returned, credited or refused"))
			c.Position, c.Related = rule.Place(&branch.Event, rule.OutsideHelpers(&branch.Event), "more than the price passes here")
			c.Message = facts.Sentence("%s accepts more Ether than it charges, and neither returns nor credits the rest. What a caller overpays %s.", rule.NameAt(c.Position, entry), d.grade(&c))
			if facts.PriceIn(test).From(evm.FromCall | evm.FromClock) {
				// Callers must overpay, since the price can move while their transaction waits.
				c.Severity = diag.Warning
			}
			d.Report(c)
		}
	}
}

// countsAll reports whether a call through an event does more with msg.value than to check that it is enough.
func (d detector) countsAll(at *evm.Event) bool {
	isCounted := func(event *evm.Event, values ...*evm.Term) bool {
		return slices.ContainsFunc(values, func(value *evm.Term) bool { return value.From(evm.FromCallValue) }) && !event.Conditions.Contradicts(at.Conditions)
	}
	entry := at.Entry
	return slices.ContainsFunc(entry.Writes, func(write *evm.Write) bool { return isCounted(&write.Event, write.Value) }) ||
		slices.ContainsFunc(entry.Calls, func(call *evm.Call) bool {
			return isCounted(&call.Event, call.Value, call.Data) || call.IsDelegate() && !call.HasSelector
		}) ||
		slices.ContainsFunc(entry.Exits, func(exit *evm.Exit) bool { return entry.Kind == evm.Internal && isCounted(&exit.Event, exit.Values...) }) ||
		d.Consults(at, func(l facts.Literal) bool {
			order, isOrder := l.Ordering()
			return l.Value.From(evm.FromCallValue) && (l.IsEquality() || isOrder && order.Unwrapped().Low.Op == evm.CallValue && !facts.IsOverflowCheck(l.Value))
		})
}

// checkIgnored reports a function that takes either Ether or tokens, and does not refuse Ether when it takes tokens.
func (d detector) checkIgnored(entry *evm.Entry) {
	uses := valueUses(entry)
	for _, call := range entry.Calls {
		payment, pays := facts.PaymentOf(call)
		isPull := pays && (facts.IsSender(payment.From) || entry.Kind == evm.Internal && payment.From != nil)
		if !isPull || len(uses) == 0 || facts.Repeats(&call.Event) || slices.ContainsFunc(uses, func(use *evm.Event) bool { return !use.Conditions.Contradicts(call.Conditions) }) {
			continue
		}
		c := rule.Candidate{Kind: "ignored", Strength: rule.Arguable, Event: &call.Event, Cause: uses[0]}
		c.Drop(d.batched(), facts.When(slices.ContainsFunc(entry.Calls, func(other *evm.Call) bool {
			return other.SendsEther() && !other.Conditions.Contradicts(call.Conditions) && other.Value.Bare().Op != evm.Choice
		}), "Ether is sent on in the same call"))
		c.Position, c.Related = rule.Place(&call.Event, rule.PartingDepth(&call.Event, uses[0]), "tokens are taken here")
		c.Related = append(c.Related, rule.StepAt(uses[0], "only this way looks at msg.value"))
		c.Message = facts.Sentence("When %s is paid in tokens, it neither refuses nor uses `msg.value`. Ether that a caller sends along %s.", rule.NameAt(c.Position, entry), d.grade(&c))
		if d.Report(c); c.Dropped == "" {
			return
		}
	}
}

// checkUnused reports a payable function that has no use for Ether.
func (d detector) checkUnused(entry *evm.Entry) {
	isLogged := slices.ContainsFunc(entry.Logs, func(log *evm.Log) bool {
		return slices.ContainsFunc(log.Data, func(value *evm.Term) bool { return value.From(evm.FromCallValue) })
	})
	measures := slices.ContainsFunc(entry.Branches, func(branch *evm.Branch) bool {
		return branch.Condition.From(evm.FromBalance) && len(facts.OwnBalancesIn(branch.Condition)) > 0
	})
	// A function with no other effect is there to take a gift.
	if entry.Kind != evm.External || !entry.HasSelector || !entry.ChangesState() || len(valueUses(entry)) > 0 || isLogged || measures || sends(entry) || !d.IsDeployable() {
		return
	}
	c := rule.Candidate{Kind: "ignored", Strength: rule.Arguable, Event: entry.Start(), Position: rule.PlaceOnName(entry)}
	c.Drop(d.payableForAnotherReason(entry), d.batched(), facts.When(d.paysInCallback(entry), "a callback may spend it"))
	c.Message = facts.Sentence("%s is payable, and neither uses nor returns `msg.value`. Ether that a caller sends along %s.", entry, d.grade(&c))
	d.Report(c)
}

// paysInCallback reports whether an entry point calls a contract for which some other function is reserved, and that function sends Ether.
func (d detector) paysInCallback(entry *evm.Entry) bool {
	return slices.ContainsFunc(d.External, func(callback *evm.Entry) bool {
		return sends(callback) && slices.ContainsFunc(entry.Calls, func(call *evm.Call) bool {
			test := d.EntryGuard(callback).Test
			return test != nil && call.Target != nil && facts.IsSameValue(facts.LiteralOf(test).Equates(facts.IsSender), call.Target)
		})
	})
}

func isVirtual(function *solc.Node) bool {
	header := function.Span.Source.Text[function.Span.Start:cmp.Or(function.Child("body"), function).Span.Start]
	return slices.Contains(strings.Fields(header), "virtual")
}

func (d detector) batched() facts.Reason {
	return facts.When(slices.ContainsFunc(d.External, func(batch *evm.Entry) bool {
		return facts.IsPayable(batch) && slices.ContainsFunc(batch.Calls, func(call *evm.Call) bool { return call.IsDelegate() && facts.IsThis(call.Target) })
	}), "the Ether may be meant for another call of a batch")
}

// payableForAnotherReason says why a function may be payable without wanting Ether.
func (d detector) payableForAnotherReason(entry *evm.Entry) facts.Reason {
	var payable, others int
	for _, other := range d.External {
		if facts.IsPayable(other) && len(valueUses(other)) == 0 {
			payable++
		} else if other.ChangesState() {
			others++
		}
	}
	function := entry.Function
	isImposed := function != nil && (function.Span.Source.Dependency || function.Child("overrides") != nil || isVirtual(function)) || standards.Find(entry.Selector) != nil
	return cmp.Or(facts.When(isImposed, "a base, an heir or a standard needs it to be payable"),
		facts.When(d.EntryAccess(entry).IsPrivileged() || payable > 2 && payable > others, "it is payable to save gas"))
}
