package analyzers

import (
	_ "embed"
	"slices"
)

//go:embed unused-suppression.md
var unusedSuppressionPage string

// AllRules lists every rule that a report can name: those of the analysis, and the engine's own.
func AllRules() []RuleInfo {
	return append(slices.Clip(Rules()), RuleInfo{
		Name:     UnusedSuppression,
		Severity: Info,
		Summary:  "A solward-disable comment is malformed or silences nothing.",
		Page:     unusedSuppressionPage,
	})
}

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

// Severities lists the severities, from the least to the most serious.
var Severities = []Severity{Info, Warning, Error}

// Compare is negative if s is less serious than other, and positive if it is more so.
func (s Severity) Compare(other Severity) int {
	return slices.Index(Severities, s) - slices.Index(Severities, other)
}
