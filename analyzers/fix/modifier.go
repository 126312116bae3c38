package fix

import (
	"fmt"
	"slices"
	"strings"

	"solward/solc"
	"solward/solc/syntax"
)

// maxModifiers bounds the alternatives of one kind, since each costs a compile.
const maxModifiers = 3

// An invocation is a way to apply a modifier, such as `onlyRole(MINTER)`.
type invocation struct {
	modifier *solc.Node
	text     string
}

// addLock applies a lock that the contract already has: to the function, or else to the others on its path too.
// A lock is known by what it does, which is to write to storage after the body has run.
func addLock(at site) [][]Fix {
	var alternatives [][]Fix
	for _, lock := range invocations(at, func(modifier *solc.Node) bool {
		statements := modifier.Child("body").All("statements")
		body := slices.IndexFunc(statements, func(node *solc.Node) bool { return node.Kind == "PlaceholderStatement" })
		return body > 0 && effectsOf(at.unit, statements[:body]).writesStorage() &&
			effectsOf(at.unit, statements[body+1:]).writesStorage()
	}) {
		functions := []*solc.Node{at.function}
		for _, step := range at.related {
			function := enclosingFunction(step)
			if function != nil && isEntry(function) && !applies(function, lock.modifier) && !slices.Contains(functions, function) {
				functions = append(functions, function)
			}
		}
		var variants []Fix
		for _, chosen := range slices.CompactFunc([][]*solc.Node{functions[:1], functions}, slices.Equal) {
			if canLock(at, lock.modifier, chosen) {
				variants = append(variants, applyModifier(lock, chosen))
			}
		}
		alternatives = append(alternatives, variants)
	}
	return alternatives
}

// canLock reports whether no call would take the lock twice, and so always revert, or see the lock's value.
func canLock(at site, lock *solc.Node, functions []*solc.Node) bool {
	held := assigned(at, lock.Child("body"))
	held = slices.DeleteFunc(held, func(flag place) bool { return flag.variable == nil })
	locked := func(function *solc.Node) bool { return applies(function, lock) || slices.Contains(functions, function) }
	for _, function := range functions {
		does := effectsOf(at.unit, []*solc.Node{function.Child("body")})
		if does.reached[lock] || overlap(held, does.reads) {
			return false
		}
	}
	for _, source := range at.unit.Sources {
		for caller := range source.AST.Walk() {
			if caller.Kind != "FunctionDefinition" || !locked(caller) {
				continue
			}
			reached := effectsOf(at.unit, append(caller.All("modifiers"), caller.Child("body"))).reached
			if slices.ContainsFunc(functions, func(function *solc.Node) bool { return reached[function] }) {
				return false
			}
		}
	}
	return true
}

// addCallerCheck applies one of the contract's modifiers that look at the caller and change nothing.
func addCallerCheck(at site) [][]Fix {
	// The check would also bind the functions that call this one, whose callers it may shut out.
	for _, member := range members(at.function) {
		if member.Kind == "FunctionDefinition" && member != at.function &&
			effectsOf(at.unit, []*solc.Node{member.Child("body")}).reached[at.function] {
			return nil
		}
	}
	var alternatives [][]Fix
	for _, check := range invocations(at, func(modifier *solc.Node) bool {
		does := effectsOf(at.unit, []*solc.Node{modifier.Child("body")})
		return does.usesCaller && !does.writesStorage()
	}) {
		alternatives = append(alternatives, []Fix{applyModifier(check, []*solc.Node{at.function})})
	}
	return alternatives
}

// invocations returns the ways to apply the wanted modifiers: those that the contract uses, then the unused ones.
func invocations(at site, wanted func(modifier *solc.Node) bool) []invocation {
	if at.function.Kind != "FunctionDefinition" {
		return nil
	}
	var used, unused []invocation
	for _, member := range members(at.function) {
		if member.Kind == "ModifierDefinition" && len(member.Child("parameters").All("parameters")) == 0 {
			unused = append(unused, invocation{member, member.Name})
		}
		for _, use := range member.All("modifiers") {
			modifier := use.Child("modifierName").Declaration
			if modifier != nil && modifier.Kind == "ModifierDefinition" && len(effectsOf(at.unit, use.All("arguments")).reads) == 0 {
				used = append(used, invocation{modifier, strings.TrimSuffix(use.Span.Text(), "()")})
			}
		}
	}
	var found []invocation
	for _, candidate := range append(used, unused...) {
		seen := slices.ContainsFunc(found, func(other invocation) bool { return other.text == candidate.text })
		if len(found) < maxModifiers && !seen && !applies(at.function, candidate.modifier) && wanted(candidate.modifier) {
			found = append(found, candidate)
		}
	}
	return found
}

func applies(function, modifier *solc.Node) bool {
	return slices.ContainsFunc(function.All("modifiers"), func(use *solc.Node) bool {
		return use.Child("modifierName").Name == modifier.Name
	})
}

func isEntry(function *solc.Node) bool {
	return function.Kind == "FunctionDefinition" && (function.Visibility == "public" || function.Visibility == "external")
}

// applyModifier puts the modifier before a function's others, so that it covers them too.
func applyModifier(use invocation, functions []*solc.Node) Fix {
	var edits []Edit
	var names []string
	for _, function := range functions {
		offset := modifierOffset(function)
		edits = append(edits, insert(offset, headerWord(function.Span.Source.Text, offset, use.text)))
		names = append(names, function.Name)
		if function.Name == "" {
			names[len(names)-1] = function.Variant
		}
	}
	return newFix(fmt.Sprintf("Add %s to %s", use.text, strings.Join(names, " and ")), edits...)
}

// modifierOffset returns the end of the header's last word before its modifiers, its `returns` or its body.
func modifierOffset(function *solc.Node) int {
	from, to := function.Child("parameters").Span.End, function.Child("body").Span.Start
	if first := function.Child("modifiers"); first != nil {
		to = first.Span.Start
	}
	header := function.Span.Source.Text[from:to]
	offset := from
	for token := range syntax.Tokens(header) {
		word := header[token.Start:token.End]
		if word == "returns" {
			break
		}
		if token.Kind != syntax.Comment {
			offset = from + token.End
		}
	}
	return offset
}

// headerWord returns the word as it is to follow the offset: on a line of its own if the word before has one.
func headerWord(text string, offset int, word string) string {
	line := strings.TrimSpace(text[lineStart(text, offset):lineEnd(text, offset)])
	if !strings.ContainsAny(line, " ()") {
		return newline(text, offset) + indentation(text, offset) + word
	}
	return " " + word
}
