package summary

import (
	"slices"

	"solward/analyzers/evm"
	"solward/analyzers/facts"
)

// seesAny reports whether some condition that the call must meet looks at who calls, even if an outsider can get round it.
func (f *checkFinder) seesAny() bool {
	return len(f.checks) > 0 || slices.ContainsFunc(f.entry.Branches, func(branch *evm.Branch) bool {
		return branch.Required != nil && !branch.Generated && slices.ContainsFunc(slices.Collect(branch.Required.Literals()), func(test *evm.Term) bool {
			return f.ConditionGuard(f.entry, test).Access > facts.Anyone || facts.LiteralOf(test).Equates(facts.IsSender) != nil
		})
	})
}

// switched returns the privileged checks that only the contract's own state can waive, as in
// `require(!listIsOn || listed[msg.sender])`.
func (f *checkFinder) switched() (checks []Check) {
	isSetting := func(test *evm.Term) bool {
		return test.Sources&^(evm.FromStorage|evm.FromImmutable) == 0 && !facts.HasPlace(test, func(place *evm.Place) bool {
			return len(place.Keys) > 0 || f.IsOpen(place.Variable)
		})
	}
	for _, branch := range f.entry.Branches {
		if branch.Required == nil || branch.Generated {
			continue
		}
		tests := slices.DeleteFunc(slices.Collect(branch.Required.Literals()), isSetting)
		if len(tests) != 1 || slices.ContainsFunc(facts.EnclosingTests(&branch.Event), func(l facts.Literal) bool { return !isSetting(l.Value) }) {
			continue
		}
		if check, isCheck := f.classify(tests[0]); isCheck && check.Access.IsPrivileged() {
			checks = append(checks, f.describe(check))
		}
	}
	return checks
}
