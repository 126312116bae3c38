package accesscontrol

import (
	"cmp"
	"slices"

	"solward/analyzers/evm"
	"solward/analyzers/facts"
	"solward/analyzers/fix"
	"solward/solc"
)

// maxGuards bounds the modifiers that are tried, since each costs a compile.
const maxGuards = 3

// A guardChoice is a modifier that could close a function.
type guardChoice struct {
	fix.Invocation
	// guard is the zero Guard if no code shows what the modifier does. Analysing the repair then does.
	guard facts.Guard
	// isSibling is set if the contract already puts it on the same state, and isJunior if another guard's accounts appoint its own.
	isSibling, isJunior bool
}

// addGuard applies a modifier that keeps outsiders out: the one that the contract puts on the same state, or else the most senior.
func addGuard(at fix.Site) [][]fix.Fix {
	// The check would also bind the functions that call this one, whose callers it may shut out.
	for _, member := range fix.Members(at.Function) {
		if member.Kind == "FunctionDefinition" && member != at.Function && fix.EffectsOf(at.Unit, []*solc.Node{member.Child("body")}).Reached[at.Function] {
			return nil
		}
	}
	c, written := at.Contract, facts.Variables{}
	for _, entry := range entriesOf(c, at.Function) {
		for _, write := range c.LastingWrites(entry) {
			written[write.Variable] = true
		}
	}
	var choices []guardChoice
	for _, use := range fix.Invocations(at, func(modifier *solc.Node) bool {
		return !fix.EffectsOf(at.Unit, []*solc.Node{modifier.Child("body")}).WritesStorage()
	}) {
		if choice, keepsOut := chooseGuard(c, use, written); keepsOut {
			choices = append(choices, choice)
		}
	}
	hasSibling := slices.ContainsFunc(choices, func(choice guardChoice) bool { return choice.isSibling })
	setsAuthority := slices.ContainsFunc(c.Variables, func(v *evm.Variable) bool { return written[v] && c.RoleOf(v).Admits != nil })
	choices = slices.DeleteFunc(choices, func(choice guardChoice) bool {
		return !choice.isSibling && (hasSibling || setsAuthority && choice.isJunior)
	})
	rank := func(choice guardChoice) int {
		if choice.isJunior {
			return 0
		}
		return 1 + int(choice.guard.Access)
	}
	slices.SortStableFunc(choices, func(a, b guardChoice) int { return cmp.Compare(rank(b), rank(a)) })
	var alternatives [][]fix.Fix
	for _, choice := range choices[:min(len(choices), maxGuards)] {
		alternatives = append(alternatives, []fix.Fix{fix.ApplyModifier(choice.Invocation, []*solc.Node{at.Function})})
	}
	return alternatives
}

func entriesOf(c *facts.Contract, functions ...*solc.Node) []*evm.Entry {
	return slices.DeleteFunc(slices.Clone(c.Entries), func(entry *evm.Entry) bool { return !slices.Contains(functions, entry.Function) })
}

func chooseGuard(c *facts.Contract, use fix.Invocation, written facts.Variables) (choice guardChoice, keepsOut bool) {
	choice.Invocation = use
	entries := entriesOf(c, append(use.Users, use.Modifier)...)
	for _, entry := range entries {
		for _, branch := range entry.Branches {
			inModifier := slices.ContainsFunc(branch.Trail(), func(level evm.Level) bool { return level.Owner() != nil && level.Owner().Name == use.Modifier.Name })
			if inModifier && branch.Required != nil && c.ConditionGuard(entry, branch.Required).Access > choice.guard.Access {
				choice.guard = c.ConditionGuard(entry, branch.Required)
			}
		}
		choice.isSibling = choice.isSibling || slices.ContainsFunc(entry.Writes, func(write *evm.Write) bool { return written[write.Variable] })
	}
	if place := choice.guard.Place; place != nil {
		// An account hands on its own role.
		choice.isSibling = choice.isSibling || written[place.Variable] && len(place.Keys) == 0
		choice.isJunior = slices.ContainsFunc(place.Writes, func(write *evm.Write) bool {
			appointer := c.Guard(&write.Event).Place
			return appointer != nil && appointer.Variable != place.Variable && c.RoleOf(place.Variable).AdminWrite != nil && facts.StoresArgument(write) || len(place.Keys) > 0 && appointer != nil && appointer.Variable != place.Variable
		})
	}
	return choice, len(entries) == 0 || choice.guard.Access.IsPrivileged()
}
