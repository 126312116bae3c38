package reentrancy

import (
	"slices"

	"solward/analyzers/fix"
	"solward/solc"
)

// addLock applies a lock that the contract already has: to the function, or else to the others on its path too.
// A lock is known by what it does, which is to write to storage after the body has run.
func addLock(at fix.Site) [][]fix.Fix {
	var alternatives [][]fix.Fix
	for _, lock := range fix.Invocations(at, func(modifier *solc.Node) bool {
		statements := modifier.Child("body").All("statements")
		body := slices.IndexFunc(statements, func(node *solc.Node) bool { return node.Kind == "PlaceholderStatement" })
		return body > 0 && fix.EffectsOf(at.Unit, statements[:body]).WritesStorage() &&
			fix.EffectsOf(at.Unit, statements[body+1:]).WritesStorage()
	}) {
		functions := []*solc.Node{at.Function}
		for _, step := range at.Related {
			function := fix.EnclosingFunction(step)
			if function != nil && fix.IsEntry(function) && !fix.Applies(function, lock.Modifier) && !slices.Contains(functions, function) {
				functions = append(functions, function)
			}
		}
		var variants []fix.Fix
		for _, chosen := range slices.CompactFunc([][]*solc.Node{functions[:1], functions}, slices.Equal) {
			if canLock(at, lock.Modifier, chosen) {
				variants = append(variants, fix.ApplyModifier(lock, chosen))
			}
		}
		alternatives = append(alternatives, variants)
	}
	return alternatives
}

// canLock reports whether no call would take the lock twice, and so always revert, or see the lock's value.
func canLock(at fix.Site, lock *solc.Node, functions []*solc.Node) bool {
	held := fix.Assigned(at, lock.Child("body"))
	held = slices.DeleteFunc(held, func(flag fix.Place) bool { return flag.Variable == nil })
	locked := func(function *solc.Node) bool {
		return fix.Applies(function, lock) || slices.Contains(functions, function)
	}
	for _, function := range functions {
		does := fix.EffectsOf(at.Unit, []*solc.Node{function.Child("body")})
		if does.Reached[lock] || fix.Overlap(held, does.Reads) {
			return false
		}
	}
	for _, source := range at.Unit.Sources {
		for caller := range source.AST.Walk() {
			if caller.Kind != "FunctionDefinition" || !locked(caller) {
				continue
			}
			reached := fix.EffectsOf(at.Unit, append(caller.All("modifiers"), caller.Child("body"))).Reached
			if slices.ContainsFunc(functions, func(function *solc.Node) bool { return reached[function] }) {
				return false
			}
		}
	}
	return true
}
