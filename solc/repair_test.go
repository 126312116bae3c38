package solc_test

import (
	"fmt"
	"strings"
	"testing"

	"solward/solc/solctest"
)

const vault = `pragma solidity ^0.8.0;
contract Vault {
    uint256 total;

    function before() external {
        total = 1;
    }

    function edited() external {
        BODY
    }

    MEMBER

    function later() external {
        total = 3;
    }
}
`

func editedVault(body, member string) map[string]string {
	return map[string]string{"Vault.sol": strings.NewReplacer("BODY", body, "MEMBER", member).Replace(vault)}
}

func TestBrokenBodyLeavesTheRestCompiled(t *testing.T) {
	for _, body := range []string{
		"total = ", "total.", "missing = 1;", `total = "text";`, "if (total > 0) {", "total = 2; }", "}\n        total = 2;",
		"require(total > ", `require(false, "unclosed`, "assembly { sstore(0, ", "for (", "é", "unchecked { total--;", "function",
	} {
		t.Run(body, func(t *testing.T) {
			unit := solctest.Files(t, editedVault(body, ""))
			wantProblems(t, unit, "Vault.sol: edited: ")
			wantWithoutCode(t, unit, "edited")
			if problem := unit.Problems[0]; !problem.CompileError || !problem.Skipped.Span.Contains(problem.Span) {
				t.Errorf("the problem stands on %q", problem.Span.Text())
			}
			if !mapsTo(contractNamed(t, unit, "Vault").Runtime, "total = 3") {
				t.Error("the later function is misplaced")
			}
		})
	}
}

func TestBrokenDeclarationLeavesTheRestCompiled(t *testing.T) {
	for _, member := range []string{
		"uint256 ", "mapping(address => ", "function ", "function add(uint256 ", "function add() external",
		"function add(Missing m) external {}", "function add() external missing {}", "event Paid(", "modifier ",
	} {
		t.Run(member, func(t *testing.T) {
			unit := solctest.Files(t, editedVault("total = 2;", member))
			wantProblems(t, unit, "Vault.sol: : ")
			if runtime := contractNamed(t, unit, "Vault").Runtime; !mapsTo(runtime, "total = 2") || !mapsTo(runtime, "total = 3") {
				t.Error("a sound function has no code")
			}
		})
	}
}

func TestInvisibleCharacterIsNamed(t *testing.T) {
	unit := solctest.Files(t, editedVault("total\u00a0= 2;", ""))
	if problems := describe(unit); len(problems) != 1 || !strings.Contains(problems[0], "U+00A0") {
		t.Errorf("got %q", problems)
	}
}

func TestProseIsOneProblem(t *testing.T) {
	unit := solctest.Files(t, map[string]string{"A.sol": "pragma solidity ^0.8.0; one two three; four five six; seven eight nine;"})
	wantProblems(t, unit, "A.sol: : ParserError")
}

func TestUnclosedCommentIsAProblem(t *testing.T) {
	unit := solctest.Files(t, map[string]string{"A.sol": "pragma solidity ^0.8.0; /* contract A { function f() external {} }"})
	wantProblems(t, unit, "A.sol: : ParserError: this comment is not closed")
}

func TestBrokenFileLeavesOtherFilesCompiled(t *testing.T) {
	unit := solctest.Files(t, map[string]string{
		"Broken.sol": "pragma solidity ^0.8.0; contract Broken is Missing {}",
		"Heir.sol":   `pragma solidity ^0.8.0; import "./Broken.sol"; contract Heir is Broken { function f() external {} }`,
		"Ping.sol":   `pragma solidity ^0.8.0; import "./Pong.sol"; contract Ping { function f(Pong p) external { p.g(this); } }`,
		"Pong.sol":   `pragma solidity ^0.8.0; import "./Ping.sol"; contract Pong { function g(Ping p) external { p.f(this); } }`,
	})
	wantProblems(t, unit, "Broken.sol: : DeclarationError", "Heir.sol: : not analysed, because it imports Broken.sol")
	if got := unit.Problems[1].Span.Text(); got != `"./Broken.sol"` || len(unit.Contracts) != 2 {
		t.Errorf("the problem stands on %s, and %d contracts have code", got, len(unit.Contracts))
	}
}

func TestExtremeNestingIsAProblem(t *testing.T) {
	for _, brackets := range []string{"()", "{}"} {
		const depth = 20000
		body := strings.Repeat(brackets[:1], depth) + "total" + strings.Repeat(brackets[1:], depth) + ";"
		unit := solctest.Files(t, editedVault(body, ""))
		wantProblems(t, unit, "Vault.sol: edited: ")
	}
}

func TestTooManyDefinitionsAreAProblem(t *testing.T) {
	for _, text := range []string{numbered("contract C%d {}", 2001, ""), numbered("function f%d() {}", 20_001, "")} {
		unit := solctest.Files(t, map[string]string{"A.sol": "pragma solidity ^0.8.0;" + text})
		wantProblems(t, unit, "A.sol: : the file defines more than the limit")
	}
}

func TestOldCodeWithATypoIsJudgedByAnOldCompiler(t *testing.T) {
	const old = "pragma solidity ^0.4.8 || ^0.8.0; contract A { uint n; function A() { n = 1; } function g() { n = 3 } }"
	wantProblems(t, solctest.Files(t, map[string]string{"A.sol": old}), "A.sol: g: ParserError")
}

// numbered joins count copies of a pattern, in which %[1]d stands for the copy's number.
func numbered(pattern string, count int, separator string) string {
	copies := make([]string, count)
	for i := range copies {
		copies[i] = fmt.Sprintf(pattern, i)
	}
	return strings.Join(copies, separator)
}
