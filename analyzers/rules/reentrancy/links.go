package reentrancy

import (
	"cmp"
	"slices"
	"strings"

	"solward/analyzers/diag"
	"solward/analyzers/evm"
	"solward/analyzers/facts"
	"solward/analyzers/link"
	"solward/analyzers/rule"
)

// premise lets the code of a callee of the project show that nothing can come back.
func premise(s *rule.Subject, c *rule.Candidate) *link.Premise {
	if call := c.Call(); call != nil && c.Kind != "foreign-pool" {
		return s.About(link.MayComeBack, call)
	}
	return nil
}

// suspect looks, where a function alone seems sound, for what a sibling would make of it.
func suspect(p *rule.Pass) {
	d := detector{p}
	for _, entry := range p.External {
		isShown := func(c *rule.Candidate) bool {
			return c.Event.Entry == entry && c.Dropped == "" && c.Severity != diag.Info && c.Premise == nil
		}
		if len(entry.Writes) == 0 || slices.ContainsFunc(p.Reported(), isShown) {
			continue
		}
		var forms []rule.Candidate
		for _, call := range entry.Calls {
			switch reach := d.ReachOf(call); {
			case reach == facts.Sealed || d.setsUp(call) != "":
			case d.Privileged(&call.Event) != "" && reach == facts.HandedOver:
				forms = append(forms, d.drivenAgain(call), d.staleForDriver(call))
			case reach < facts.HandedOver && call.HasSelector:
				forms = append(forms, d.throughSibling(call))
			}
		}
		p.Suspect(forms...)
	}
}

// throughSibling takes a trusted callee for one that runs an outsider's code, as a collection does when it mints.
func (d detector) throughSibling(call *evm.Call) (c rule.Candidate) {
	premise := d.About(link.HandsOver, call)
	if premise == nil {
		return c
	}
	worst, isExposed := d.worstExposure(call, facts.HandedOver)
	if !isExposed {
		return c
	}
	c = d.describe(call, facts.HandedOver, worst)
	c.Premise, c.Message = premise, strings.TrimSuffix(c.Message, ".")+": "+link.Sibling+" hands control to an outsider."
	return c
}

// drivenAgain takes the privileged caller for a sibling that anyone can have make the same call.
func (d detector) drivenAgain(call *evm.Call) (c rule.Candidate) {
	worst, isExposed := d.worstExposure(call, facts.HandedOver)
	if !isExposed {
		return c
	}
	if c = d.describe(call, facts.HandedOver, worst); !c.IsDroppedOnlyFor(d.Privileged(&call.Event)) {
		return rule.Candidate{}
	}
	c = c.Revived()
	c.Flags["admin-only"], c.Premise = false, d.drive(call, worst.wayBack == call.Entry)
	c.Message = strings.TrimSuffix(c.Message, ".") + ": anyone can get here through " + link.Sibling + "."
	return c
}

func (d detector) drive(call *evm.Call, again bool) *link.Premise {
	claim := link.IsDriven
	if again {
		claim = link.IsDrivenAgain
	}
	premise := d.On(claim, call.Entry)
	if premise != nil {
		premise.Needs = d.Summariser.Call(call).Party
	}
	if premise == nil || premise.Needs == 0 {
		return nil
	}
	return premise
}

// staleForDriver finds a late write that only views show, on which the sibling that makes the call may rely.
func (d detector) staleForDriver(call *evm.Call) (c rule.Candidate) {
	premise := d.drive(call, true)
	if premise == nil || d.ReentryAt(call, nil).Barred(call.Entry) != "" {
		return c
	}
	var late *evm.Write
	for _, write := range d.LastingWrites(call.Entry) {
		if !call.Precedes(&write.Event) || isSettledBefore(call, write) || late != nil && write.Variable != late.Variable && len(write.Keys) == 0 {
			continue
		}
		for _, view := range d.External {
			if view.HasSelector && facts.Publishes(view, write.Variable) && !slices.Contains(premise.Views, view.Selector) {
				premise.Views, late = append(premise.Views, view.Selector), cmp.Or(late, write)
			}
		}
	}
	if late == nil {
		return c
	}
	c = rule.Candidate{
		Kind: "outside-state", Strength: rule.Likely, Severity: diag.Warning, Event: &call.Event, Cause: &late.Event, Variable: late.Variable,
		Premise: premise, Flags: flagsOf(call, facts.HandedOver),
		Message: facts.Sentence("%s is updated only after this call, so the callee can enter %s again, which acts on the old value.", late, link.Sibling),
	}
	c.Flags["stale-value-guards-call"], c.Flags["same-function"] = true, true
	c.Position, c.Related = rule.Place(c.Event, rule.PartingDepth(c.Event, c.Cause), "the call that can come back")
	c.Related = append(c.Related, rule.StepAt(c.Cause, facts.Sentence("%s is updated here, too late", late)))
	return c
}
