// Package lostwrite finds changes that never reach storage.
package lostwrite

import (
	_ "embed"

	"solward/analyzers/diag"
	"solward/analyzers/fix"
	"solward/analyzers/rule"
)

//go:embed lost-write.md
var page string

// Rule is lost-write.
var Rule = &rule.Rule{
	Name: "lost-write", Page: page, Severity: diag.Warning,
	Kinds:   []string{"copy", "result", "shadow", "setter", "partial-delete"},
	Slither: []string{"array-by-reference", "mapping-deletion"},
	Find:    find,
	Repairs: []fix.Proposer{pointAtStorage, assignResult},
	// Only the source tells an assignment from the compiler's own use of memory.
	NeedsSource: true,
}

type detector struct{ *rule.Pass }

func find(p *rule.Pass) {
	d := detector{p}
	d.checkCopies()
	for _, entry := range d.External {
		d.checkSetter(entry)
	}
	for node := range d.OwnSyntax() {
		if node.Kind == "ExpressionStatement" {
			expression := node.Child("expression").Unwrapped()
			d.checkResult(expression)
			d.checkShadow(expression)
			d.checkDelete(expression)
		}
	}
}
