package rules

import "solward/analyzers/rule"

// general holds the rules on signatures, upgrades, records and the language.
var general = []*rule.Rule{}
