package solc_test

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"solward/solc"
)

func isFunction(node *solc.Node) bool {
	return node.Kind == "FunctionDefinition" || node.Kind == "ModifierDefinition"
}

// find returns the first node of a kind and name in the unit.
func find(t *testing.T, unit *solc.Unit, kind, name string) *solc.Node {
	t.Helper()
	for _, source := range unit.Sources {
		for node := range source.AST.Walk() {
			if node.Kind == kind && node.Name == name {
				return node
			}
		}
	}
	t.Fatalf("there is no %s named %q", kind, name)
	return nil
}

func contractNamed(t *testing.T, unit *solc.Unit, name string) *solc.Contract {
	t.Helper()
	at := slices.IndexFunc(unit.Contracts, func(contract *solc.Contract) bool { return contract.Name == name })
	if at < 0 {
		t.Fatalf("%s has no code; problems: %v", name, describe(unit))
	}
	return unit.Contracts[at]
}

// withoutCode names the targets' functions and modifiers that have a body but no instructions.
func withoutCode(unit *solc.Unit) []string {
	var names []string
	emitted := solc.Emitted(unit.Contracts...)
	for _, source := range unit.Sources {
		for node := range source.AST.Walk() {
			if source.Target && isFunction(node) && !node.Abstract && !emitted[node] {
				names = append(names, node.NameSpan.Text())
			}
		}
	}
	return names
}

// describe gives each problem as "file: skipped function: message".
func describe(unit *solc.Unit) []string {
	var lines []string
	for _, problem := range unit.Problems {
		skipped := ""
		if problem.Skipped != nil {
			skipped = problem.Skipped.Name
		}
		lines = append(lines, filepath.Base(problem.Path)+": "+skipped+": "+problem.Message)
	}
	return lines
}

// wantProblems checks that the unit's problems start with the given descriptions.
func wantProblems(t *testing.T, unit *solc.Unit, want ...string) {
	t.Helper()
	if got := describe(unit); !slices.EqualFunc(got, want, strings.HasPrefix) {
		t.Fatalf("problems:\n%s\nwant:\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}

func wantWithoutCode(t *testing.T, unit *solc.Unit, want ...string) {
	t.Helper()
	if got := withoutCode(unit); !slices.Equal(got, want) {
		t.Errorf("without code: %q, want %q", got, want)
	}
}

// mapsTo reports whether an instruction that is no stub maps to exactly the given text.
func mapsTo(code *solc.Code, text string) bool {
	return slices.ContainsFunc(code.Map, func(mapping solc.Mapping) bool { return !mapping.Stub && mapping.Span.Text() == text })
}
