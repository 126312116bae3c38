package rules

import (
	"solward/analyzers/rule"
	"solward/analyzers/rules/missingslippage"
	"solward/analyzers/rules/pairburn"
	"solward/analyzers/rules/precisionloss"
	"solward/analyzers/rules/shareinflation"
	"solward/analyzers/rules/spotprice"
	"solward/analyzers/rules/staleoracle"
	"solward/analyzers/rules/unsafetoken"
)

// markets holds the rules on prices, trades and shares.
var markets = []*rule.Rule{
	spotprice.Rule,
	missingslippage.Rule,
	staleoracle.Rule,
	shareinflation.Rule,
	pairburn.Rule,
	unsafetoken.Rule,
	precisionloss.Rule,
}
