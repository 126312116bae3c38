// Package intentreflection finds tokens that share a cut of each transfer among their holders.
package intentreflection

import (
	_ "embed"

	"solward/analyzers/diag"
	"solward/analyzers/facts/token"
	"solward/analyzers/rule"
)

//go:embed intent-reflection.md
var page string

// Rule is intent-reflection.
var Rule = &rule.Rule{
	Name: "intent-reflection", Page: page, IsIntent: true, Severity: diag.Info,
	Kinds: []string{"cut"},
	Find: func(p *rule.Pass) {
		if p.Token != nil {
			p.ReportPowers(detector{p.Token}.findReflections())
		}
	},
}

type detector struct{ *token.Token }
