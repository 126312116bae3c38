package analyzers

import (
	_ "embed"
	"slices"

	"solward/analyzers/diag"
	"solward/analyzers/policy"
	"solward/analyzers/rule"
	"solward/analyzers/rules"
	"solward/analyzers/rules/lostguard"
)

//go:embed unused-suppression.md
var unusedSuppressionPage string

// AllRules lists every rule that a report can name: the weaknesses, the intents, and the engine's own. Do not change it.
func AllRules() []*rule.Rule { return allRules }

var allRules = append(slices.Clip(rules.All), lostguard.Rule, &rule.Rule{Name: policy.UnusedSuppression, Page: unusedSuppressionPage, Severity: diag.Info})

// FindRule returns the rule of that name.
func FindRule(name string) (*rule.Rule, bool) {
	for _, each := range allRules {
		if each.Name == name {
			return each, true
		}
	}
	return &rule.Rule{Name: name}, false
}

// RuleNames lists the names of AllRules.
func RuleNames() []string {
	var names []string
	for _, rule := range AllRules() {
		names = append(names, rule.Name)
	}
	return names
}
