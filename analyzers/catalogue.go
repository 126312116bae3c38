package analyzers

import (
	_ "embed"
	"slices"
	"sync"

	"solward/analyzers/diag"
	"solward/analyzers/policy"
	"solward/analyzers/rules"
)

// RuleInfo describes a weakness rule or an intent to users.
type RuleInfo struct {
	Name string
	// Severity is the usual one. An intent that endangers funds is reported as a warning.
	Severity diag.Severity
	Summary  string
	// Page is the rule's documentation in Markdown.
	Page string
	// Slither lists that tool's detectors for the same fault.
	Slither []string
}

//go:embed unused-suppression.md
var unusedSuppressionPage string

// AllRules lists every rule that a report can name: the weaknesses, the intents, and the engine's own.
// The list is shared: do not change it.
var AllRules = sync.OnceValue(func() []RuleInfo {
	var infos []RuleInfo
	for _, rule := range rules.All {
		infos = append(infos, RuleInfo{Name: rule.Name, Severity: diag.Warning, Summary: rule.Summary, Page: rule.Page(), Slither: rule.Slither})
	}
	return slices.Concat(infos, intentRules(), []RuleInfo{{
		Name:     policy.UnusedSuppression,
		Severity: diag.Info,
		Summary:  "A solward-disable comment is malformed or silences nothing.",
		Page:     unusedSuppressionPage,
	}})
})

// FindRule returns the rule of that name.
func FindRule(name string) (RuleInfo, bool) {
	for _, rule := range AllRules() {
		if rule.Name == name {
			return rule, true
		}
	}
	return RuleInfo{}, false
}

// RuleNames lists the names of AllRules.
func RuleNames() []string {
	var names []string
	for _, rule := range AllRules() {
		names = append(names, rule.Name)
	}
	return names
}
