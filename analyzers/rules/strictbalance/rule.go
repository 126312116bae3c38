// Package strictbalance finds checks that anyone can make fail for good, by giving the contract a little.
package strictbalance

import (
	_ "embed"
	"slices"

	"solward/analyzers/diag"
	"solward/analyzers/evm"
	"solward/analyzers/facts"
	"solward/analyzers/rule"
)

//go:embed strict-balance.md
var page string

// Rule is strict-balance.
var Rule = &rule.Rule{
	Name: "strict-balance", Page: page, Severity: diag.Warning,
	Kinds:   []string{"ether", "token"},
	Slither: []string{"incorrect-equality"},
	Find:    find,
}

func find(p *rule.Pass) {
	for _, entry := range p.External {
		for _, branch := range entry.Branches {
			if branch.Required == nil || branch.Generated || !branch.Required.From(evm.FromBalance|evm.FromCall) || !entry.ChangesState() {
				continue
			}
			for _, test := range branch.Required.Conjuncts() {
				check(p, branch, facts.LiteralOf(test))
			}
		}
	}
}

func check(p *rule.Pass, branch *evm.Branch, l facts.Literal) {
	balances := facts.OwnBalancesIn(l.Value)
	if len(balances) != 1 {
		// A gift is in both of two measures, and cancels out.
		return
	}
	balance := balances[0]
	isBalance := func(side *evm.Term) bool {
		side = side.Bare()
		return facts.IsSummand(balance, side) || side.Op == evm.Sub && side.Args[0].Bare() == balance
	}
	expected := l.Equates(isBalance)
	if !l.Holds && l.Value == balance {
		expected = p.Number(0)
	}
	if expected == nil || expected.Contains(balance) {
		return
	}
	c := rule.Candidate{Kind: "ether", Strength: rule.Likely, Event: &branch.Event}
	gift := "force one wei on the contract"
	if balance.Op == evm.Result {
		c.Kind, gift = "token", "send the contract one unit of the token"
	}
	c.Drop(facts.When(facts.IsInput(expected), "the caller can name the balance that it finds"),
		facts.When(expected.From(evm.FromCall) && !expected.From(evm.FromStorage), "it is compared with what a call has just reported"),
		facts.When(slices.ContainsFunc(branch.Entry.Calls, func(call *evm.Call) bool {
			return !facts.IsView(call) && call.Precedes(&branch.Event) && len(facts.OwnBalancesIn(call.Data))+len(facts.OwnBalancesIn(call.Value)) > 0
		}), "the call has just passed the whole balance on"))
	c.Position, c.Related = rule.Place(&branch.Event, rule.OutsideHelpers(&branch.Event), "the balance must match here")
	c.Message = facts.Sentence("%s needs the contract's balance to be exactly one amount. Anyone can %s, and it then reverts for everyone.", rule.NameAt(c.Position, branch.Entry), gift)
	p.Report(c)
}
