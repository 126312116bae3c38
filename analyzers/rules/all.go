// Package rules lists every rule. Each lives in the folder of its name, with its page, fixtures, repairs and proof goal.
package rules

import (
	"slices"

	"solward/analyzers/rule"
	"solward/analyzers/rules/accesscontrol"
	"solward/analyzers/rules/arithmetic"
	"solward/analyzers/rules/assemblyreturn"
	"solward/analyzers/rules/badrandomness"
	"solward/analyzers/rules/constantcondition"
	"solward/analyzers/rules/gasdos"
	"solward/analyzers/rules/hashcollision"
	"solward/analyzers/rules/hiddentext"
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
	"solward/analyzers/rules/lockedether"
	"solward/analyzers/rules/lostwrite"
	"solward/analyzers/rules/missingslippage"
	"solward/analyzers/rules/pairburn"
	"solward/analyzers/rules/precisionloss"
	"solward/analyzers/rules/reentrancy"
	"solward/analyzers/rules/repeatableclaim"
	"solward/analyzers/rules/reusedvalue"
	"solward/analyzers/rules/shareinflation"
	"solward/analyzers/rules/skippedelement"
	"solward/analyzers/rules/spotprice"
	"solward/analyzers/rules/staleoracle"
	"solward/analyzers/rules/stalestate"
	"solward/analyzers/rules/strictbalance"
	"solward/analyzers/rules/tokeninterface"
	"solward/analyzers/rules/uncheckedcall"
	"solward/analyzers/rules/uninitializedstorage"
	"solward/analyzers/rules/unsafetoken"
	"solward/analyzers/rules/unsafeupgrade"
	"solward/analyzers/rules/unsetstate"
	"solward/analyzers/rules/weaksignature"
	"solward/analyzers/rules/wrongoperator"
)

// All holds the weaknesses and then the intents, in the order in which the manual lists them.
var All = []*rule.Rule{
	accesscontrol.Rule,
	arithmetic.Rule,
	badrandomness.Rule,
	gasdos.Rule,
	reentrancy.Rule,
	uncheckedcall.Rule,
	uninitializedstorage.Rule,

	spotprice.Rule,
	missingslippage.Rule,
	staleoracle.Rule,
	shareinflation.Rule,
	pairburn.Rule,
	unsafetoken.Rule,
	precisionloss.Rule,
	weaksignature.Rule,
	unsafeupgrade.Rule,
	repeatableclaim.Rule,
	stalestate.Rule,
	lostwrite.Rule,
	reusedvalue.Rule,
	lockedether.Rule,
	hashcollision.Rule,
	assemblyreturn.Rule,
	constantcondition.Rule,
	hiddentext.Rule,
	skippedelement.Rule,
	strictbalance.Rule,
	tokeninterface.Rule,
	unsetstate.Rule,
	wrongoperator.Rule,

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
}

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
