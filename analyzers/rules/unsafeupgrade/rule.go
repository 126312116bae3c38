// Package unsafeupgrade finds faults in how proxies and their implementations are set up and laid out.
package unsafeupgrade

import (
	_ "embed"

	"solward/analyzers/diag"
	"solward/analyzers/fix"
	"solward/analyzers/rule"
)

//go:embed unsafe-upgrade.md
var page string

// Rule is unsafe-upgrade.
var Rule = &rule.Rule{
	Name: "unsafe-upgrade", Page: page, Severity: diag.Warning,
	Kinds:   []string{"open-implementation", "reinitializable", "missing-init", "constructor-state", "slot-clash", "moved-storage"},
	Slither: []string{"unprotected-upgrade"},
	Find:    find,
	Compare: compare,
	Repairs: []fix.Proposer{disableInitializer},
	// Deployed code does not show what the constructor did.
	NeedsSource: true,
}

type detector struct{ *rule.Pass }

func find(p *rule.Pass) {
	d := detector{p}
	if d.Definition.Variant != "contract" || d.Definition.Abstract {
		return
	}
	d.checkSlots()
	for _, entry := range d.External {
		d.checkRepeat(entry)
	}
	gates := d.Gates()
	for _, gate := range gates {
		d.checkOpen(gate)
	}
	if d.Upgradeable() != "" && d.IsDeployable() && !d.HasHeir() {
		d.checkConstructor(gates)
		d.checkAdmins(gates)
	}
}
