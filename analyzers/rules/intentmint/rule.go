// Package intentmint finds the power to create tokens.
package intentmint

import (
	_ "embed"

	"solward/analyzers/diag"
	"solward/analyzers/facts/token"
	"solward/analyzers/rule"
)

//go:embed intent-mint.md
var page string

// Rule is intent-mint.
var Rule = &rule.Rule{
	Name: "intent-mint", Page: page, IsIntent: true, Severity: diag.Info,
	Kinds: []string{uncapped, "limited"},
	Find: func(p *rule.Pass) {
		if p.Token != nil {
			p.ReportPowers(detector{p.Token}.findMints())
		}
	},
}

type detector struct{ *token.Token }
