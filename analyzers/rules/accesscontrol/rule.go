// Package accesscontrol finds what an outsider can do that is meant for an admin, or for the owner of the funds.
package accesscontrol

import (
	_ "embed"

	"solward/analyzers/diag"
	"solward/analyzers/fix"
	"solward/analyzers/proof"
	"solward/analyzers/rule"
)

//go:embed access-control.md
var page string

// Rule is access-control.
var Rule = &rule.Rule{
	Name: "access-control", Page: page, Severity: diag.Warning,
	Kinds: []string{
		"delegatecall", "upgrade", "selfdestruct", "authority", "any-call", "take-tokens", "drain", "take-balance", "mint", "allowance",
		"array-length", "repeat-payout", "callback", "funds-setting", "deputy", "setting", "dropped-check", "tx-origin",
	},
	Slither: []string{
		"arbitrary-send-eth", "arbitrary-send-erc20", "arbitrary-send-erc20-permit", "controlled-array-length",
		"controlled-delegatecall", "protected-vars", "suicidal", "tx-origin", "unprotected-upgrade",
	},
	Evidence: []string{"takes-authority", "moves-funds", "runs-code", "uses-origin", "guarded-elsewhere", "paid-for", "depends-on-state"},
	Find:     find, Premise: premise, Link: suspect,
	Repairs: []fix.Proposer{replaceOrigin, addGuard},
	Goal:    goal,
}

func goal(c *rule.Candidate) *proof.Goal {
	switch kind := c.Kind; {
	case kind == "tx-origin":
		return proof.Lure()
	case kind == "delegatecall":
		return proof.Delegation()
	case c.Variable != nil:
		return proof.Takeover(kind == "take-balance" || kind == "allowance")
	default:
		return proof.Theft(kind == "selfdestruct")
	}
}
