// Package intentmaxsell finds caps that hold back only sales.
package intentmaxsell

import (
	_ "embed"

	"solward/analyzers/diag"
	"solward/analyzers/facts/token"
	"solward/analyzers/rule"
)

//go:embed intent-max-sell.md
var page string

// Rule is intent-max-sell.
var Rule = &rule.Rule{
	Name: "intent-max-sell", Page: page, IsIntent: true, Severity: diag.Info,
	Kinds: []string{"size", "holding", "pace"},
	Find: func(p *rule.Pass) {
		if p.Token != nil {
			p.ReportPowers(detector{p.Token}.findSaleCaps())
		}
	},
}

type detector struct{ *token.Token }
