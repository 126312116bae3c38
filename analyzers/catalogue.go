package analyzers

import "solward/analyzers/rules"

// RuleInfo describes a weakness rule or an intent to users.
type RuleInfo struct {
	Name string
	// Severity is the usual one. An intent that endangers funds is reported as a warning.
	Severity Severity
	Summary  string
	// Page is the rule's documentation in Markdown.
	Page string
	// Slither lists that tool's detectors for the same fault.
	Slither []string
}

// Rules lists the weakness rules, then the intents.
func Rules() []RuleInfo {
	var infos []RuleInfo
	for _, rule := range rules.All {
		infos = append(infos, RuleInfo{Name: rule.Name, Severity: Warning, Summary: rule.Summary, Page: rule.Page(), Slither: rule.Slither})
	}
	return append(infos, intentRules()...)
}
