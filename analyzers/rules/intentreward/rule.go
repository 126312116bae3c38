// Package intentreward finds tokens that pay their holders a dividend.
package intentreward

import (
	_ "embed"

	"solward/analyzers/diag"
	"solward/analyzers/facts/token"
	"solward/analyzers/rule"
)

//go:embed intent-reward.md
var page string

// Rule is intent-reward.
var Rule = &rule.Rule{
	Name: "intent-reward", Page: page, IsIntent: true, Severity: diag.Info,
	Kinds: []string{"dividend"},
	Find: func(p *rule.Pass) {
		if p.Token != nil {
			p.ReportPowers(detector{p.Token}.rewards())
		}
	},
}

type detector struct{ *token.Token }
