package rules

import "solward/analyzers/rule"

// markets holds the rules on prices, trades and shares.
var markets = []*rule.Rule{}
