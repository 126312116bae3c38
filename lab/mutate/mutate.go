// Package mutate puts faults into sound code. The scorers then see each weakness in modern code too, beside an original
// of the same age and size, and the rules are measured on thousands of faults in real surroundings.
package mutate

import (
	"cmp"
	"math/rand/v2"
	"slices"

	"solward/solc"
)

// An edit replaces a span of the original.
type edit struct {
	span solc.Span
	text string
}

// An operator lists the ways in which it can break one function. Each way is a set of edits.
type operator struct {
	name string
	rule string
	ways func(function *solc.Node) [][]edit
}

// operators lists the operators for a compiler that checks arithmetic, or one that does not.
func operators(checked bool) []operator {
	return []operator{
		{"move a write after a call", "reentrancy", moveWriteAfterCall},
		{"drop a lock", "reentrancy", dropLock},
		{"drop a loop bound", "gas-dos", dropLoopBound},
		{"drop a result check", "unchecked-call", dropResultCheck},
		{"let a difference wrap", "arithmetic", func(function *solc.Node) [][]edit { return letDifferenceWrap(function, checked) }},
		{"trust tx.origin", "access-control", trustOrigin},
		{"drop a guard", "access-control", dropGuard},
	}
}

// Operators names the kinds of fault.
func Operators() []string {
	var names []string
	for _, op := range operators(true) {
		names = append(names, op.name)
	}
	return names
}

// A Mutation is one fault that was put into a twin.
type Mutation struct {
	Operator, Rule     string
	Contract, Function string
}

// A Twin is the text of every source, by path, with the faults that were put in.
type Twin struct {
	Texts     map[string]string
	Mutations []Mutation
}

// Make applies each operator to at most one function and breaks no function twice.
// Several faults share a twin because compiling is the cost of an example.
func Make(unit *solc.Unit, seed uint64) Twin {
	random := rand.New(rand.NewPCG(seed, 0))
	functions := bodies(unit)
	var twin Twin
	var edits []edit
	for _, op := range operators(unit.Version.Minor() >= 8) {
		random.Shuffle(len(functions), func(i, j int) { functions[i], functions[j] = functions[j], functions[i] })
		for i, function := range functions {
			if ways := op.ways(function); len(ways) > 0 {
				edits = append(edits, ways[random.IntN(len(ways))]...)
				twin.Mutations = append(twin.Mutations, Mutation{op.name, op.rule, function.Parent.Name, function.Name})
				functions = slices.Delete(functions, i, i+1)
				break
			}
		}
	}
	twin.Texts = apply(unit, edits)
	return twin
}

// A Mutant is one fault in one function, as the new text of that function's file.
type Mutant struct {
	Mutation
	Path, Text string
}

// singleOperators are those that Each applies.
var singleOperators = []operator{
	{"drop a caller check", "access-control", dropCallerCheck},
	{"drop a lock", "reentrancy", dropLock},
	{"move a write after a call", "reentrancy", moveWriteAfterCall},
	{"drop a result check", "unchecked-call", dropResultCheck},
	{"drop a loop bound", "gas-dos", dropLoopBound},
	{"drop the bound of a cast", "arithmetic", dropCastBound},
}

// Each returns every single fault that can be put into the functions of a unit's targets.
func Each(unit *solc.Unit) (mutants []Mutant) {
	for _, function := range bodies(unit) {
		source := function.Span.Source
		for _, op := range singleOperators {
			if !source.Target {
				break
			}
			for _, way := range op.ways(function) {
				mutants = append(mutants, Mutant{Mutation{op.name, op.rule, function.Parent.Name, function.Name}, source.Path, apply(unit, way)[source.Path]})
			}
		}
	}
	return mutants
}

// bodies returns the named functions of the compiled contracts that may change state. Libraries are shared code and stay whole.
func bodies(unit *solc.Unit) []*solc.Node {
	var functions []*solc.Node
	compiled := map[*solc.Node]bool{}
	for _, contract := range unit.Contracts {
		for _, base := range contract.Definition.Bases {
			compiled[base] = true
		}
	}
	for _, source := range unit.Sources {
		for node := range source.AST.Walk() {
			if compiled[node.Parent] && node.Kind == "FunctionDefinition" && node.Variant == "function" && node.Parent.Variant == "contract" &&
				node.Child("body") != nil && node.Mutability != "view" && node.Mutability != "pure" {
				functions = append(functions, node)
			}
		}
	}
	return functions
}

func apply(unit *solc.Unit, edits []edit) map[string]string {
	texts := map[string]string{}
	for _, source := range unit.Sources {
		texts[source.Path] = source.Text
	}
	slices.SortFunc(edits, func(a, b edit) int { return cmp.Compare(b.span.Start, a.span.Start) })
	for _, change := range edits {
		path := change.span.Source.Path
		texts[path] = texts[path][:change.span.Start] + change.text + texts[path][change.span.End:]
	}
	return texts
}
