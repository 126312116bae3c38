package solc

import (
	"testing"

	"solward/solc/harness"
	"solward/solc/project"
)

// FuzzAnswer checks that a damaged answer of solc gives an error or spans inside the user's text, and never a panic.
func FuzzAnswer(f *testing.F) {
	f.Add(`{"nodeType": "SourceUnit", "src": "0:60:0", "nodes": [{"nodeType": "ContractDefinition", "name": "A", "id": 1, "src": "1:58:0",
		"linearizedBaseContracts": [1], "nodes": [{"nodeType": "FunctionDefinition", "src": "14:30:0", "isConstructor": true,
		"body": {"nodeType": "Block", "src": "40:4:0", "referencedDeclaration": 1, "typeDescriptions": {"typeString": "t"}}}]}]}`,
		"6080__$0123456789012345678901234567890123$__00", "1:58:0:-:0;;14:2::i;-1:-1:-1:o;9999:5:0")
	job := project.InMemory(map[string]string{
		"A.sol": "pragma solidity ^0.8.0; abstract contract A { /* é */ uint n; function f() internal { n = 1; } }",
	}).Plan([]string{"A.sol"}, project.Options{})[0]
	program := harness.Build(harness.Request{Job: job, Version: job.Version, Wanted: func(harness.Subject) bool { return true }, Changes: harness.NewChanges()})
	prepared := program.Sources[0]
	f.Fuzz(func(t *testing.T, tree, object, sourceMap string) {
		trees := newForest()
		source := trees.sourceOf(prepared.File, true)
		check := func(span Span) {
			if span.Start < 0 || span.Start > span.End || span.End > len(source.Text) {
				t.Errorf("a span runs from %d to %d", span.Start, span.End)
			}
		}
		decoder := newTreeDecoder(trees.declarations)
		source.AST, _ = decoder.decode([]byte(tree), prepared, source)
		decoder.link()
		for node := range source.AST.Walk() {
			check(node.Span)
			check(node.NameSpan)
		}
		reader := codeDecoder{run: &run{program: program}, trees: trees, files: map[int]*harness.Source{0: prepared}}
		code, _ := reader.code(bytecode{Object: object, SourceMap: sourceMap})
		for _, mapping := range code.Map {
			check(mapping.Span)
		}
	})
}
