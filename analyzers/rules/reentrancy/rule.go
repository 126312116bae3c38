// Package reentrancy finds state that is updated only after a call that can come back and use it.
package reentrancy

import (
	_ "embed"

	"solward/analyzers/diag"
	"solward/analyzers/fix"
	"solward/analyzers/proof"
	"solward/analyzers/rule"
)

//go:embed reentrancy.md
var page string

// Rule is reentrancy.
var Rule = &rule.Rule{
	Name: "reentrancy", Page: page, Severity: diag.Warning,
	Kinds:   []string{"same-function", "cross-function", "lost-update", "read-only", "outside-state", "restored-balance", "foreign-pool"},
	Slither: []string{"reentrancy-eth", "reentrancy-no-eth", "reentrancy-balance"},
	Evidence: []string{
		"callee-is-chosen", "moves-token", "sends-ether", "stale-value-sizes-call", "stale-value-guards-call", "same-function", "read-only", "admin-only",
	},
	Find: find, Premise: premise, Link: suspect,
	Repairs: []fix.Proposer{moveWrites, addLock},
	Goal: func(c *rule.Candidate) *proof.Goal {
		if c.Kind == "foreign-pool" {
			return nil
		}
		return proof.Reentry(c.Variable, c.Kind == "read-only")
	},
}
