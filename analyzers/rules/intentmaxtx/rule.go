// Package intentmaxtx finds caps on the size and the pace of transfers.
package intentmaxtx

import (
	_ "embed"

	"solward/analyzers/diag"
	"solward/analyzers/facts/token"
	"solward/analyzers/rule"
)

//go:embed intent-max-tx.md
var page string

// Rule is intent-max-tx.
var Rule = &rule.Rule{
	Name: "intent-max-tx", Page: page, IsIntent: true, Severity: diag.Info,
	Kinds: []string{"size", "holding", "pace"},
	Find: func(p *rule.Pass) {
		if p.Token != nil {
			p.ReportPowers(detector{p.Token}.findCaps())
		}
	},
}

type detector struct{ *token.Token }
