package rule

import (
	"slices"

	"solward/analyzers/evm"
	"solward/analyzers/facts"
	"solward/analyzers/link"
	"solward/analyzers/summary"
)

// Repeated drops a candidate in favour of another of the same entry point. It is shown after all if a link refutes that one.
const Repeated facts.Reason = "another call of the same function is reported"

// IsDroppedOnlyFor reports whether a reason is all that rules the candidate out.
func (c *Candidate) IsDroppedOnlyFor(reason facts.Reason) bool {
	return reason != "" && c.Dropped == reason && !c.hasOtherReasons
}

// Revived returns a copy of a candidate that nothing rules out.
func (c *Candidate) Revived() Candidate {
	revived := *c
	revived.Dropped, revived.hasOtherReasons = "", false
	return revived
}

// Call returns the call that is the candidate's event, or nil.
func (c *Candidate) Call() *evm.Call {
	calls := c.Event.Entry.Calls
	if i := slices.IndexFunc(calls, func(call *evm.Call) bool { return &call.Event == c.Event }); i >= 0 {
		return calls[i]
	}
	return nil
}

// About returns a premise on one of the contract's calls, or nil if no other contract could decide it.
func (s *Subject) About(claim link.Claim, call *evm.Call) *link.Premise {
	if s.Definition == nil || s.Definition.Kind != "ContractDefinition" {
		return nil
	}
	summed := s.Summariser.Call(call)
	if summed.To == nil {
		return nil
	}
	summed.Site = summary.Site{}
	return &link.Premise{Claim: claim, Contract: summary.RefOf(s.Definition), Call: &summed}
}

// On returns a premise on one of the contract's entry points, or nil if no sibling can call that by name.
func (s *Subject) On(claim link.Claim, entry *evm.Entry) *link.Premise {
	if s.Definition == nil || s.Definition.Abstract || entry.Kind != evm.External || !entry.HasSelector {
		return nil
	}
	return &link.Premise{Claim: claim, Contract: summary.RefOf(s.Definition), Function: summary.SignatureOf(entry)}
}

// Reported returns every candidate so far, also those whose statement has a stronger one.
func (p *Pass) Reported() []*Candidate { return p.reported }

// Suspect records the forms of a fault that only other contracts can confirm, the gravest first. Those that are
// dropped or have no premise are left out.
func (p *Pass) Suspect(forms ...Candidate) {
	var suspicion []*Candidate
	for _, c := range forms {
		if c.Premise != nil && c.Dropped == "" {
			p.complete(&c)
			suspicion = append(suspicion, &c)
		}
	}
	if len(suspicion) > 0 {
		suspicion[0].Fallbacks = suspicion[1:]
		p.Suspicions = append(p.Suspicions, suspicion[0])
	}
}

// findPremises gives each candidate that a link may refute its premise, and the candidates that it stands for.
func (p *Pass) findPremises() {
	for _, c := range p.reported {
		if c.Dropped == "" || c.IsDroppedOnlyFor(Repeated) {
			c.Premise = p.Rule.Premise(p.Subject, c)
		}
	}
	for _, c := range p.candidates {
		if c.Dropped == "" && c.Premise != nil {
			c.Fallbacks = p.hiddenBy(c)
		}
	}
}

// hiddenBy returns the candidates that are not shown because another is, as far as the first that is certain.
func (p *Pass) hiddenBy(shown *Candidate) (hidden []*Candidate) {
	var entries []*evm.Entry
	for _, c := range p.reported {
		if c.Dropped == "" && statementOf(c) == statementOf(shown) {
			hidden, entries = append(hidden, c), append(entries, c.Event.Entry)
		}
	}
	for _, c := range p.reported {
		if c.IsDroppedOnlyFor(Repeated) && slices.Contains(entries, c.Event.Entry) {
			hidden = append(hidden, new(c.Revived()))
		}
	}
	slices.SortStableFunc(hidden, func(a, b *Candidate) int { return b.compare(a) })
	asked := map[string]bool{shown.Premise.Key(): true}
	var kept []*Candidate
	for _, c := range hidden {
		if c.Premise == nil {
			return append(kept, c)
		}
		if !asked[c.Premise.Key()] {
			asked[c.Premise.Key()], kept = true, append(kept, c)
		}
	}
	return kept
}
