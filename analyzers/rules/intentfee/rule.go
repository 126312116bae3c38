// Package intentfee finds the power to change how much of a transfer arrives.
package intentfee

import (
	_ "embed"

	"solward/analyzers/diag"
	"solward/analyzers/facts/token"
	"solward/analyzers/rule"
)

//go:embed intent-fee.md
var page string

// Rule is intent-fee.
var Rule = &rule.Rule{
	Name: "intent-fee", Page: page, IsIntent: true, Severity: diag.Info,
	Kinds: []string{"uncapped", "capped", "outside"},
	Find: func(p *rule.Pass) {
		if p.Token != nil {
			p.ReportPowers(detector{p.Token}.fees())
		}
	},
}

type detector struct{ *token.Token }
