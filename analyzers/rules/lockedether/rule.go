// Package lockedether finds Ether that a contract takes and that nobody can get back.
package lockedether

import (
	_ "embed"
	"slices"

	"github.com/ethereum/go-ethereum/core/vm"

	"solward/analyzers/diag"
	"solward/analyzers/evm"
	"solward/analyzers/facts"
	"solward/analyzers/fix"
	"solward/analyzers/rule"
)

//go:embed locked-ether.md
var page string

// Rule is locked-ether.
var Rule = &rule.Rule{
	Name: "locked-ether", Page: page, Severity: diag.Warning,
	Kinds:   []string{"no-exit", "excess", "ignored"},
	Slither: []string{"locked-ether"},
	Find:    find,
	Repairs: []fix.Proposer{requireExactPrice, dropPayable},
}

type detector struct{ *rule.Pass }

func find(p *rule.Pass) {
	d := detector{p}
	// A linked library sees its caller's msg.value.
	takers := slices.DeleteFunc(slices.Clone(d.Entries), func(entry *evm.Entry) bool {
		takes := entry.Kind == evm.External && facts.IsPayable(entry) || entry.Kind == evm.Internal && entry.HasSelector
		return !takes
	})
	if len(takers) == 0 || d.checkExit(takers) {
		return
	}
	for _, entry := range takers {
		if entry.Err == nil {
			d.checkExcess(entry)
			d.checkIgnored(entry)
			d.checkUnused(entry)
		}
	}
}

// sends reports whether an entry point can move Ether out, or run other code that can.
func sends(entry *evm.Entry) bool {
	return slices.ContainsFunc(entry.Calls, func(call *evm.Call) bool { return call.SendsEther() || call.IsDelegate() && !facts.IsThis(call.Target) }) ||
		slices.ContainsFunc(entry.Exits, func(exit *evm.Exit) bool { return exit.Op == vm.SELFDESTRUCT })
}

// checkExit reports the way in of a contract that has no way out.
func (d detector) checkExit(takers []*evm.Entry) (isShown bool) {
	if !d.IsDeployable() || slices.ContainsFunc(d.External, sends) {
		return false
	}
	// The dispatcher's order changes with any signature, and the finding should stay where it is.
	slices.SortStableFunc(takers, func(a, b *evm.Entry) int { return rule.PlaceOnName(a).Span.Start - rule.PlaceOnName(b).Span.Start })
	var worst *rule.Candidate
	for _, entry := range takers {
		c := &rule.Candidate{Rule: d.Rule, Kind: "no-exit", Strength: rule.Textbook, Severity: diag.Warning, Event: entry.Start(), Position: rule.PlaceOnName(entry)}
		c.Message = facts.Sentence("%s takes Ether, and no function of the contract can send any out. Whoever pays loses it for good.", entry)
		if isMeant := len(valueUses(entry)) > 0 || !entry.HasSelector; !isMeant {
			c.Strength = rule.Likely
			c.Drop(d.payableForAnotherReason(entry))
		}
		c.Drop(d.Upgradeable(), facts.When(d.HasHeir(), "another contract of the file builds on it"))
		if worst == nil || c.Outranks(worst) {
			worst = c
		}
	}
	d.Report(*worst)
	return worst.Dropped == ""
}

// valueUses returns the events that look at msg.value, apart from logs.
func valueUses(entry *evm.Entry) (uses []*evm.Event) {
	note := func(event *evm.Event, values ...*evm.Term) {
		if slices.ContainsFunc(values, func(value *evm.Term) bool { return value.From(evm.FromCallValue) }) {
			uses = append(uses, event)
		}
	}
	for _, branch := range entry.Branches {
		note(&branch.Event, branch.Condition)
	}
	for _, write := range entry.Writes {
		note(&write.Event, write.Value)
	}
	for _, call := range entry.Calls {
		note(&call.Event, call.Value, call.Data)
	}
	return uses
}
