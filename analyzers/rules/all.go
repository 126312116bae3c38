// Package rules lists every rule. Each lives in the folder of its name, with its page, fixtures, repairs and proof goal.
package rules

import (
	"slices"

	"solward/analyzers/rule"
	"solward/analyzers/rules/accesscontrol"
	"solward/analyzers/rules/arithmetic"
	"solward/analyzers/rules/badrandomness"
	"solward/analyzers/rules/gasdos"
	"solward/analyzers/rules/intentblacklist"
	"solward/analyzers/rules/intentdisabletrading"
	"solward/analyzers/rules/intentfee"
	"solward/analyzers/rules/intenthoneypot"
	"solward/analyzers/rules/intentmaxsell"
	"solward/analyzers/rules/intentmaxtx"
	"solward/analyzers/rules/intentmint"
	"solward/analyzers/rules/intentrebase"
	"solward/analyzers/rules/intentreflection"
	"solward/analyzers/rules/intentreward"
	"solward/analyzers/rules/reentrancy"
	"solward/analyzers/rules/uncheckedcall"
	"solward/analyzers/rules/uninitializedstorage"
)

// All holds the weaknesses and then the intents, in the order in which the manual lists them.
var All = slices.Concat([]*rule.Rule{
	accesscontrol.Rule,
	arithmetic.Rule,
	badrandomness.Rule,
	gasdos.Rule,
	reentrancy.Rule,
	uncheckedcall.Rule,
	uninitializedstorage.Rule,
}, markets, general, []*rule.Rule{
	intentfee.Rule,
	intentdisabletrading.Rule,
	intentblacklist.Rule,
	intentreflection.Rule,
	intentmaxtx.Rule,
	intentmint.Rule,
	intenthoneypot.Rule,
	intentreward.Rule,
	intentrebase.Rule,
	intentmaxsell.Rule,
})

// Named returns the rule of that name, or nil.
func Named(name string) *rule.Rule {
	if i := slices.IndexFunc(All, func(r *rule.Rule) bool { return r.Name == name }); i >= 0 {
		return All[i]
	}
	return nil
}

// Provable lists the names of the rules whose findings execution can confirm.
func Provable() (names []string) {
	for _, r := range All {
		if r.Goal != nil {
			names = append(names, r.Name)
		}
	}
	return names
}
