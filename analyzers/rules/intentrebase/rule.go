// Package intentrebase finds the power to rescale every balance.
package intentrebase

import (
	_ "embed"

	"solward/analyzers/diag"
	"solward/analyzers/facts/token"
	"solward/analyzers/rule"
)

//go:embed intent-rebase.md
var page string

// Rule is intent-rebase.
var Rule = &rule.Rule{
	Name: "intent-rebase", Page: page, IsIntent: true, Severity: diag.Info,
	Kinds: []string{"decree", "formula", "drift"},
	Find: func(p *rule.Pass) {
		if p.Token != nil {
			p.ReportPowers(detector{p.Token}.findRebases())
		}
	},
}

type detector struct{ *token.Token }
