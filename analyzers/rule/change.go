package rule

import (
	"cmp"

	"solward/analyzers/diag"
	"solward/analyzers/link"
	"solward/analyzers/summary"
)

// A Change is one contract as a base commit had it, and as it is now.
type Change struct {
	Before, After *summary.Contract
	// Old and New hold the two texts. New.Locate turns a site of After into a finding's location.
	Old, New *link.Sources

	rule     *Rule
	findings []diag.Finding
}

// Report records a finding. No model judges it, since it rests on a comparison and not on a guess.
func (c *Change) Report(finding diag.Finding) {
	finding.Rule, finding.Severity, finding.Confidence = c.rule.Name, cmp.Or(finding.Severity, c.rule.Severity), 1
	finding.Contract = cmp.Or(finding.Contract, c.After.Name)
	c.findings = append(c.findings, finding)
}

// RunOn returns the rule's findings on a change.
func (r *Rule) RunOn(change Change) []diag.Finding {
	if change.rule = r; r.Compare != nil {
		r.Compare(&change)
	}
	return change.findings
}
