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
		source := Build(Request{Job: job, Version: job.Version, Wanted: func(Subject) bool { return true }, Changes: NewChanges()}).Sources[0]
		for token := range syntax.Tokens(source.Text) {
			extent, part := source.Locate(token.Start, token.End)
			word, original := token.In(source.Text), extent.In(source.File.Text)
			added := part != nil || strings.HasPrefix(word, Prefix) || word == "abstract" && original == "contract"
			if !added && token.Kind == syntax.Identifier && !strings.Contains(original, word) && utf8.ValidString(text) {
				t.Errorf("%q leads to %q", word, original)
			}
		}
	})
}

func TestOnlyWantedContractsCanBeGenerated(t *testing.T) {
	job := project.InMemory(map[string]string{
		"Others.sol": `contract Called { function f() external {} } contract Made {} contract Read {} contract Renamed {}
			contract Public { constructor() public {} } contract Unfinished { function f() external virtual; }`,
		"A.sol": `pragma solidity ^0.8.0; import "./Others.sol" as M; import {Renamed as R} from "./Others.sol";
			contract Plain { function f(M.Called, M.Public, M.Unfinished) external { new M.Made(); new R(); type(M.Read).creationCode; } }
			contract WithHeir { function unused() internal {} }`,
	}).Plan([]string{"A.sol"}, project.Options{})[0]
	var spared []string
	for _, source := range Build(Request{Job: job, Version: job.Version, Wanted: func(Subject) bool { return true }}).Sources {
		for _, contract := range syntax.Parse(source.Text).Contracts {
			if contract.Abstract {
				spared = append(spared, contract.Name)
			}
		}
	}
	if got := strings.Join(spared, " "); got != "Called WithHeir" {
		t.Errorf("the abstract contracts are %s", got)
	}
}
