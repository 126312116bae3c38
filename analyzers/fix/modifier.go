package fix

import (
	"fmt"
	"slices"
	"strings"

	"solward/solc"
	"solward/solc/syntax"
)

// An Invocation is a way to apply a modifier, such as `onlyRole(MINTER)`.
type Invocation struct {
	Modifier *solc.Node
	Text     string
	// Users holds the functions that apply it in this way.
	Users []*solc.Node
}

// Invocations returns the ways to apply the wanted modifiers: those that the contract uses, then the unused ones.
func Invocations(at Site, wanted func(modifier *solc.Node) bool) []Invocation {
	if at.Function.Kind != "FunctionDefinition" {
		return nil
	}
	var used, unused []Invocation
	for _, member := range Members(at.Function) {
		if member.Kind == "ModifierDefinition" && len(member.Child("parameters").All("parameters")) == 0 {
			unused = append(unused, Invocation{Modifier: member, Text: member.Name})
		}
		for _, use := range member.All("modifiers") {
			modifier := use.Child("modifierName").Declaration
			if modifier != nil && modifier.Kind == "ModifierDefinition" && len(EffectsOf(at.Unit, use.All("arguments")).Reads) == 0 {
				used = append(used, Invocation{modifier, strings.TrimSuffix(use.Span.Text(), "()"), []*solc.Node{member}})
			}
		}
	}
	var found []Invocation
	for _, candidate := range append(used, unused...) {
		if i := slices.IndexFunc(found, func(other Invocation) bool { return other.Text == candidate.Text }); i >= 0 {
			found[i].Users = append(found[i].Users, candidate.Users...)
		} else if !Applies(at.Function, candidate.Modifier) && wanted(candidate.Modifier) {
			found = append(found, candidate)
		}
	}
	return found
}

// Applies reports whether a function has a modifier.
func Applies(function, modifier *solc.Node) bool {
	return slices.ContainsFunc(function.All("modifiers"), func(use *solc.Node) bool {
		return use.Child("modifierName").Name == modifier.Name
	})
}

// IsEntry reports whether a function can be called from outside.
func IsEntry(function *solc.Node) bool {
	return function.Kind == "FunctionDefinition" && (function.Visibility == "public" || function.Visibility == "external")
}

// ApplyModifier puts the modifier before a function's others, so that it covers them too.
func ApplyModifier(use Invocation, functions []*solc.Node) Fix {
	var edits []Edit
	var names []string
	for _, function := range functions {
		offset := modifierOffset(function)
		edits = append(edits, Insert(offset, headerWord(function.Span.Source.Text, offset, use.Text)))
		names = append(names, function.Name)
		if function.Name == "" {
			names[len(names)-1] = function.Variant
		}
	}
	return New(fmt.Sprintf("Add %s to %s", use.Text, strings.Join(names, " and ")), edits...)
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
