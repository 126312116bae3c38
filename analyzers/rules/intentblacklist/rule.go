// Package intentblacklist finds the power to bar an account from transfers.
package intentblacklist

import (
	_ "embed"

	"solward/analyzers/diag"
	"solward/analyzers/facts/token"
	"solward/analyzers/rule"
)

//go:embed intent-blacklist.md
var page string

// Rule is intent-blacklist.
var Rule = &rule.Rule{
	Name: "intent-blacklist", Page: page, IsIntent: true, Severity: diag.Info,
	Kinds: []string{"list", "allowlist", "penalty", "outside"},
	Find: func(p *rule.Pass) {
		if p.Token != nil {
			p.ReportPowers(detector{p.Token}.findBlacklists())
		}
	},
}

type detector struct{ *token.Token }
