// Package intenthoneypot finds tokens that can be bought and not sold, and offers of Ether that cannot be taken up.
package intenthoneypot

import (
	_ "embed"

	"solward/analyzers/diag"
	"solward/analyzers/facts/token"
	"solward/analyzers/rule"
)

//go:embed intent-honeypot.md
var page string

// Rule is intent-honeypot.
var Rule = &rule.Rule{
	Name: "intent-honeypot", Page: page, IsIntent: true, Severity: diag.Warning,
	Kinds: []string{"unsellable", "ether-trap"},
	Find: func(p *rule.Pass) {
		if p.Token == nil {
			p.ReportPowers(etherGame{p.Contract}.etherTraps())
		} else {
			p.ReportPowers(detector{p.Token}.sellTraps())
		}
	},
}

type detector struct{ *token.Token }
