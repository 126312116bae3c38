// Package intentdisabletrading finds the power to stop all trading.
package intentdisabletrading

import (
	_ "embed"

	"solward/analyzers/diag"
	"solward/analyzers/facts/token"
	"solward/analyzers/rule"
)

//go:embed intent-disable-trading.md
var page string

// Rule is intent-disable-trading.
var Rule = &rule.Rule{
	Name: "intent-disable-trading", Page: page, IsIntent: true, Severity: diag.Info,
	Kinds: []string{"switch", "launch"},
	Find: func(p *rule.Pass) {
		if p.Token != nil {
			p.ReportPowers(detector{p.Token}.findSwitches())
		}
	},
}

type detector struct{ *token.Token }
