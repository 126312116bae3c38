package peers

import (
	"maps"
	"slices"

	"solward/analyzers/rules"
)

// SlitherRules maps Slither's detectors to the rule that covers the same weakness.
var SlitherRules = func() map[string]string {
	byDetector := map[string]string{}
	for _, rule := range rules.All {
		for _, detector := range rule.Slither {
			byDetector[detector] = rule.Name
		}
	}
	return byDetector
}()

// A credit lists, for each of our rules, the checks of a peer that could lead a reader to such a fault.
// A doubt is settled in the peer's favour.
type credit map[string][]string

// slitherCredit adds to the detectors that the rules name themselves.
var slitherCredit = credit{
	"access-control": {"incorrect-modifier"},
	"arithmetic":     {"divide-before-multiply", "incorrect-exp", "incorrect-shift", "tautology"},
	"gas-dos":        {"return-bomb"},
	"lost-write":     {"unused-return", "write-after-write", "uninitialized-local", "uninitialized-state"},
	"precision-loss": {"divide-before-multiply"},
	"stale-oracle":   {"unused-return", "pyth-deprecated-functions", "pyth-unchecked-confidence", "pyth-unchecked-publishtime", "chronicle-unchecked-price"},
	"unchecked-call": {"unused-return"},
	"unsafe-token":   {"unchecked-transfer", "erc20-interface"},
	"unsafe-upgrade": {"unprotected-upgrade", "uninitialized-state"},
}

var semgrepCredit = credit{
	"access-control": {
		"accessible-selfdestruct", "arbitrary-low-level-call", "bad-transferfrom-access-control", "compound-sweeptoken-not-restricted",
		"delegatecall-to-arbitrary-address", "erc20-public-burn", "erc20-public-transfer", "erc721-arbitrary-transferfrom",
		"oracle-price-update-not-restricted", "public-transfer-fees-supporting-tax-tokens", "redacted-cartel-custom-approval-bug",
		"rigoblock-missing-access-control", "sense-missing-oracle-access-control", "superfluid-ctx-injection", "tecra-coin-burnfrom-bug",
		"thirdweb-vulnerability", "uniswap-callback-not-protected", "uniswap-v4-callback-not-protected", "unrestricted-transferownership",
	},
	"arithmetic":       {"basic-arithmetic-underflow"},
	"bad-randomness":   {"incorrect-use-of-blockhash"},
	"hash-collision":   {"encode-packed-collision"},
	"hidden-text":      {"no-bidi-characters"},
	"lost-write":       {"missing-assignment"},
	"missing-slippage": {"no-slippage-check"},
	"pair-burn":        {"erc20-public-burn"},
	"precision-loss":   {"compound-precision-loss"},
	"reentrancy": {
		"balancer-readonly-reentrancy-getpooltokens", "balancer-readonly-reentrancy-getrate", "compound-borrowfresh-reentrancy",
		"curve-readonly-reentrancy", "erc677-reentrancy", "erc721-reentrancy", "erc777-reentrancy",
	},
	"reused-value":    {"msg-value-multicall"},
	"share-inflation": {"compound-precision-loss"},
	"spot-price":      {"basic-oracle-manipulation", "keeper-network-oracle-manipulation", "oracle-uses-curve-spot-price"},
	"strict-balance":  {"exact-balance-check"},
	"unsafe-upgrade":  {"proxy-storage-collision"},
	"weak-signature":  {"openzeppelin-ecdsa-recover-malleable"},
}

func (c credit) of(check string) (names []string) {
	for _, name := range slices.Sorted(maps.Keys(c)) {
		if slices.Contains(c[name], check) {
			names = append(names, name)
		}
	}
	return names
}

// SlitherCredit returns all the rules whose faults one of Slither's detectors is credited with finding.
func SlitherCredit(detector string) []string {
	names := slitherCredit.of(detector)
	for _, rule := range rules.All {
		if slices.Contains(rule.Slither, detector) && !slices.Contains(names, rule.Name) {
			names = append(names, rule.Name)
		}
	}
	return names
}

// SemgrepCredit is like SlitherCredit, for one of Decurity's rules.
func SemgrepCredit(check string) []string { return semgrepCredit.of(check) }
