package reentrancy

import (
	"cmp"

	"solward/analyzers/evm"
	"solward/analyzers/facts"
	"solward/analyzers/rule"
)

type detector struct{ *rule.Pass }

func find(p *rule.Pass) {
	d := detector{p}
	for _, entry := range p.Entries {
		if entry.Kind == evm.Constructor {
			continue
		}
		var found []rule.Candidate
		for _, call := range entry.Calls {
			reach := d.ReachOf(call)
			if reach == facts.Sealed {
				continue
			}
			if worst, isExposed := d.worstExposure(call, reach); isExposed {
				found = append(found, d.describe(call, reach, worst))
			}
			if reach >= facts.Hooked && entry.Kind == evm.External {
				found = append(found, d.outsideState(call, reach)...)
			}
		}
		d.reportEachFault(found)
	}
	d.checkForeignPools()
}

// reportEachFault keeps one candidate of an entry point, since one lock repairs them all.
func (d detector) reportEachFault(found []rule.Candidate) {
	for i, c := range found {
		for j, other := range found {
			order := cmp.Or(cmp.Compare(other.Weight(), c.Weight()), other.Severity.Compare(c.Severity), i-j)
			c.Drop(facts.When(other.Dropped == "" && order > 0 && other.Span != c.Span, "another call of the same function is reported"))
		}
		d.Report(c)
	}
}

func flagsOf(call *evm.Call, reach facts.Reach) rule.Flags {
	payment, _ := facts.PaymentOf(call)
	return rule.Flags{"callee-is-chosen": reach == facts.HandedOver, "moves-token": payment.Token != nil, "sends-ether": call.SendsEther()}
}
