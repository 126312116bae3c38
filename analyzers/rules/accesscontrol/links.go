package accesscontrol

import (
	"slices"

	"solward/analyzers/diag"
	"solward/analyzers/evm"
	"solward/analyzers/facts"
	"solward/analyzers/link"
	"solward/analyzers/rule"
	"solward/analyzers/standards"
	"solward/analyzers/summary"
)

// premise lets a callee of the project show that the contract lends nothing, since anyone can make the same call.
func premise(s *rule.Subject, c *rule.Candidate) *link.Premise {
	if c.Kind != "deputy" || c.Call() == nil || c.Call().SendsEther() || c.Call().IsDelegate() {
		return nil
	}
	return s.About(link.MayTrust, c.Call())
}

// suspect looks for open functions that lend the contract's own rights in a sibling to anyone, or that set what
// another facet checks its callers against.
func suspect(p *rule.Pass) {
	d := detector{p}
	for _, entry := range p.External {
		isShown := func(c *rule.Candidate) bool {
			return c.Event.Entry == entry && c.Dropped == "" && c.Severity != diag.Info
		}
		if !entry.ChangesState() || d.EntryAccess(entry) != facts.Anyone || slices.ContainsFunc(p.Reported(), isShown) || d.Initializer(entry) != nil {
			continue
		}
		var forms []rule.Candidate
		for _, write := range d.LastingWrites(entry) {
			forms = append(forms, d.sharedAuthority(write))
		}
		for _, call := range entry.Calls {
			forms = append(forms, d.deputy(call))
		}
		p.Suspect(forms...)
	}
}

func (d detector) deputy(call *evm.Call) (c rule.Candidate) {
	if !call.HasSelector || facts.IsView(call) || call.IsDelegate() || d.Access(&call.Event) != facts.Anyone {
		return c
	}
	premise := d.About(link.IsPrivileged, call)
	if premise == nil {
		return c
	}
	words := facts.Words(call)
	picked := slices.DeleteFunc(slices.Clone(words), func(word *evm.Term) bool { return !d.Picks(word, &call.Event) })
	if premise.Needs = premise.Call.Passing(d.Summariser.FlowOf(picked...)&^summary.FromOutsider) &^ summary.FromOutsider; premise.Needs == 0 {
		return c
	}
	c = d.suspicion("deputy", &call.Event, premise, "have "+link.Sibling+", which trusts this contract, act on arguments of their choice")
	isOwnAffair := slices.ContainsFunc(call.Entry.Calls, func(other *evm.Call) bool {
		return !other.IsPrecompile() && other != call && slices.ContainsFunc(facts.Words(other), facts.IsSender)
	})
	c.Drop(
		d.ServesCaller(call.Entry), d.RunsOnce(&call.Event),
		facts.When(len(d.Receipts(call.Entry)) > 0 || call.Data.From(evm.FromCallValue), "something is paid in or given up in the same call"),
		facts.When(isOwnAffair || slices.ContainsFunc(words, facts.IsSender) && !facts.Does(call, standards.Mint), "a sibling is told who the caller is, and acts for that account"),
		facts.When(slices.ContainsFunc(words, isLookedUp), "the contract's own records decide what the sibling is asked to do"),
	)
	return c
}

// isLookedUp matches a value that the contract reads under a key, or gets from another, and so vouches for.
func isLookedUp(word *evm.Term) bool {
	return word.From(evm.FromCall|evm.FromBalance) || facts.HasPlace(word, func(place *evm.Place) bool { return len(place.Keys) > 0 })
}

func (d detector) sharedAuthority(write *evm.Write) (c rule.Candidate) {
	namesAccount := write.Bits == facts.AddressBits && len(write.Keys) == 0 && (facts.IsInput(write.Value) || facts.IsSender(write.Value))
	listsAccount := write.Bits <= facts.FlagBits && !write.Value.Is(0) && write.KeyedBy(evm.FromInput|evm.FromCaller)
	premise := d.On(link.AdmitsCallers, write.Entry)
	if premise == nil || !namesAccount && !listsAccount || d.Access(&write.Event) != facts.Anyone || !d.Summariser.MayShare(write.Variable) {
		return c
	}
	premise.Slot = summary.SlotOf(write.Variable)
	c = d.suspicion("authority", &write.Event, premise, facts.Sentence("set %s, which decides who may call %s", write, link.Sibling))
	c.Flags["takes-authority"], c.Variable, c.Severity = true, write.Variable, diag.Error
	c.Drop(d.RunsOnce(&write.Event), d.Sold(write))
	return c
}

func (d detector) suspicion(kind string, event *evm.Event, premise *link.Premise, power string) rule.Candidate {
	c := rule.Candidate{Kind: kind, Strength: rule.Likely, Severity: diag.Warning, Event: event, Premise: premise, Flags: rule.Flags{"guarded-elsewhere": true}}
	c.Position, c.Related = rule.Place(event, 0, "this happens with no check on the caller")
	c.Message = facts.Sentence("Anyone can call %s and %s.", event.Entry, power)
	return c
}
