package harness

import (
	"strings"
	"testing"
	"unicode/utf8"

	"solward/solc/project"
	"solward/solc/syntax"
)

// FuzzBuild checks that any text yields a program, in which every word of the user's leads back to itself.
func FuzzBuild(f *testing.F) {
	f.Add("pragma solidity ^0.8.0; /* c */ abstract contract A is A { modifier m(S memory s) { _; }\r\n function f(uint) internal {}\n" +
		"function f() private {} function g() external virtual returns (bytes calldata); constructor(uint a) {} } function h() {}")
	f.Add("library L {" + strings.Repeat("function f(uint a) internal { a; }", 3) + "} contract B is L { function (")
	f.Fuzz(func(t *testing.T, text string) {
		job := project.InMemory(map[string]string{"A.sol": text}).Plan([]string{"A.sol"}, project.Options{})[0]
		if job.Version == nil {
			t.Skip()
		}
		source := Build(Request{Job: job, Version: job.Version, Changes: NewChanges()}).Sources[0]
		for token := range syntax.Tokens(source.Text) {
			extent, part := source.Locate(token.Start, token.End)
			word, original := token.In(source.Text), extent.In(source.File.Text)
			if part == nil && token.Kind == syntax.Identifier && !strings.Contains(original, word) && !strings.HasPrefix(word, Prefix) && utf8.ValidString(text) {
				t.Errorf("%q leads to %q", word, original)
			}
		}
	})
}
