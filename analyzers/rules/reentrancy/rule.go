// Package reentrancy finds state that is updated only after a call that can come back and use it.
package reentrancy

import (
	_ "embed"

	"solward/analyzers/diag"
	"solward/analyzers/evm"
	"solward/analyzers/facts"
	"solward/analyzers/fix"
	"solward/analyzers/proof"
	"solward/analyzers/rule"
)

//go:embed reentrancy.md
var page string

// Rule is reentrancy.
var Rule = &rule.Rule{
	Name: "reentrancy", Page: page, Severity: diag.Warning,
	Kinds:   []string{"same-function", "cross-function", "lost-update", "read-only", "outside-state", "restored-balance", "foreign-pool"},
	Slither: []string{"reentrancy-eth", "reentrancy-no-eth", "reentrancy-balance"},
	Evidence: []string{
		"callee-is-chosen", "moves-token", "sends-ether", "stale-value-sizes-call", "stale-value-guards-call", "same-function", "read-only", "admin-only",
	},
	Find:    find,
	Repairs: []fix.Proposer{moveWrites, addLock},
	Goal: func(c *rule.Candidate) *proof.Goal {
		if c.Kind == "foreign-pool" {
			return nil
		}
		return proof.Reentry(c.Variable, c.Kind == "read-only")
	},
}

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
		d.checkForeignPools(entry)
	}
}

// reportEachFault keeps one candidate for the calls that one late write follows, since moving that write repairs them all.
func (d detector) reportEachFault(found []rule.Candidate) {
	for i, c := range found {
		for j, other := range found {
			isStronger := other.Weight() > c.Weight() || other.Weight() == c.Weight() && j < i
			isSameFault := other.Cause == c.Cause || other.Function == c.Function && other.Event.Precedes(c.Cause) && c.Event.Precedes(other.Cause)
			c.Drop(facts.When(other.Dropped == "" && isStronger && other.Span != c.Span && isSameFault, "another call before the same writes is reported"))
		}
		d.Report(c)
	}
}

func flagsOf(call *evm.Call, reach facts.Reach) rule.Flags {
	payment, _ := facts.PaymentOf(call)
	return rule.Flags{"callee-is-chosen": reach == facts.HandedOver, "moves-token": payment.Token != nil, "sends-ether": call.SendsEther()}
}
