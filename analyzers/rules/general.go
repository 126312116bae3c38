package rules

import (
	"solward/analyzers/rule"
	"solward/analyzers/rules/assemblyreturn"
	"solward/analyzers/rules/constantcondition"
	"solward/analyzers/rules/hashcollision"
	"solward/analyzers/rules/hiddentext"
	"solward/analyzers/rules/lockedether"
	"solward/analyzers/rules/lostwrite"
	"solward/analyzers/rules/repeatableclaim"
	"solward/analyzers/rules/reusedvalue"
	"solward/analyzers/rules/skippedelement"
	"solward/analyzers/rules/stalestate"
	"solward/analyzers/rules/strictbalance"
	"solward/analyzers/rules/tokeninterface"
	"solward/analyzers/rules/unsafeupgrade"
	"solward/analyzers/rules/unsetstate"
	"solward/analyzers/rules/weaksignature"
	"solward/analyzers/rules/wrongoperator"
)

// general holds the rules on signatures, upgrades, records and the language.
var general = []*rule.Rule{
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
}
