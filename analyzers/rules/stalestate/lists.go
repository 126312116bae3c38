package stalestate

import (
	"slices"

	"solward/analyzers/diag"
	"solward/analyzers/evm"
	"solward/analyzers/facts"
	"solward/analyzers/rule"
	"solward/analyzers/standards"
)

// checkLists reports a payout that one loop adds up over the caller's list, while only a later loop marks the entries as paid.
func (d detector) checkLists(entry *evm.Entry) {
	for _, mark := range entry.Writes {
		list := listOf(mark.Place)
		if mark.Loop == nil || list == nil || mark.Value.Op != evm.Const && !mark.Value.From(evm.FromClock) {
			continue
		}
		for _, read := range mark.Reads {
			if read.Entry != entry || read.Loop == nil || read.Loop.Contains(mark.Loop) || mark.Loop.Contains(read.Loop) || listOf(read.Place) != list || !read.Precedes(&mark.Event) {
				continue
			}
			payout := payoutOf(read.Loop, entry)
			if payout == nil {
				continue
			}
			c := rule.Candidate{Kind: "duplicates", Strength: rule.Likely, Severity: diag.Error, Event: &read.Event, Cause: &mark.Event, Variable: mark.Variable}
			c.Drop(d.Privileged(&mark.Event), refusesRepeats(entry, list, read.Loop))
			c.Position, c.Related = rule.Place(&read.Event, rule.PartingDepth(&read.Event, &mark.Event), "every entry is read here")
			c.Related = append(c.Related, rule.StepAt(&mark.Event, "and is only marked here"), rule.StepAt(&payout.Event, "the sum is paid here"))
			c.Message = facts.Sentence("%s reads %s for the caller's whole list before it marks any entry. A caller can list one entry many times and be paid for each, out of everyone else's funds.", entry, mark)
			d.Report(c)
			return
		}
	}
}

// listOf returns the argument whose elements a loop uses as keys of a place, or nil.
func listOf(place *evm.Place) *evm.Term {
	for _, key := range place.Keys {
		if key.From(evm.FromLoop) && facts.IsInput(key) {
			return facts.ArgumentOf(key.Bare())
		}
	}
	return nil
}

// payoutOf returns the call that pays or mints what a loop has added up, or nil.
func payoutOf(loop *evm.Loop, entry *evm.Entry) *evm.Call {
	for _, call := range entry.Calls {
		payment, pays := facts.PaymentOf(call)
		if facts.Does(call, standards.Mint) {
			payment.Amount, pays = call.Data, true
		}
		if pays && payment.From == nil && !loop.Contains(call.Loop) && facts.HasPart(payment.Amount, evm.FromLoop, func(part *evm.Term) bool { return part.Loop == loop }) {
			return call
		}
	}
	return nil
}

// refusesRepeats says how an entry that is listed twice may be noticed.
func refusesRepeats(entry *evm.Entry, list *evm.Term, adding *evm.Loop) facts.Reason {
	isElement := func(side *evm.Term) bool {
		return facts.HasPart(side, evm.FromInput, func(part *evm.Term) bool {
			return part.Op == evm.Input && facts.ArgumentOf(part) == list && !part.IsInputLength()
		})
	}
	for _, branch := range entry.Branches {
		for test := range branch.Condition.Literals() {
			value := facts.LiteralOf(test).Value
			if !branch.Generated && branch.Loop != nil && len(value.Args) == 2 && isElement(value.Args[0]) && isElement(value.Args[1]) {
				return "the list's elements are compared with each other"
			}
			if branch.Loop != nil && facts.HasPlace(value, func(place *evm.Place) bool {
				return listOf(place) == list && slices.ContainsFunc(place.Writes, func(write *evm.Write) bool { return write.Entry == entry && write.Loop == branch.Loop })
			}) {
				return "a loop checks each entry as it changes it"
			}
		}
	}
	return facts.When(slices.ContainsFunc(entry.Writes, func(write *evm.Write) bool { return adding.Contains(write.Loop) && listOf(write.Place) == list }) ||
		slices.ContainsFunc(entry.Calls, func(call *evm.Call) bool { return !facts.IsView(call) && isElement(call.Data) && call.Loop != nil }),
		"each entry is also used up as it is counted, or in another contract")
}
