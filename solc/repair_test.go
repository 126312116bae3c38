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

func TestStackTooDeepIsIsolated(t *testing.T) {
	for name, member := range map[string]string{
		"locals": "function deep() external {" + numbered("uint a%[1]d = total + %[1]d;", 18, "") + "total = " + numbered("a%d", 18, "+") + "; }",
		"assembly": "function deep() external { assembly {" + numbered("let a%[1]d := sload(%[1]d)", 18, " ") +
			numbered(" sstore(%[1]d, a%[1]d)", 18, "") + "} }",
		"parameters": "function deep(" + numbered("uint a%d", 14, ",") + ") external { total = a13; }",
	} {
		t.Run(name, func(t *testing.T) {
			unit := solctest.Files(t, editedVault("assembly { sstore(0, 2) }", member))
			wantProblems(t, unit)
			if len(unit.Contracts) != 2 {
				t.Fatalf("got %d contracts, want the plain one and the rescue", len(unit.Contracts))
			}
			plain, rescue := unit.Contracts[0], unit.Contracts[1]
			if plain.Runtime.Optimized || !mapsTo(plain.Runtime, "total = 3") || !mapsTo(plain.Runtime, "sstore(0, 2)") {
				t.Error("the other functions lost their source map")
			}
			if !rescue.Runtime.Optimized || len(rescue.Rescues) != 1 || rescue.Rescues[0].Name != "deep" {
				t.Errorf("the second contract rescues %v", rescue.Rescues)
			}
		})
	}
}

func TestDeepContractDoesNotFailItsNeighbour(t *testing.T) {
	unit := solctest.Source(t, "pragma solidity ^0.8.0; library L { function f() internal pure returns (uint) { return 1; } }"+
		"contract D { uint immutable n = 1; uint total; function wide("+numbered("uint a%d", 14, ",")+") external { total = a13; } }")
	if !mapsTo(contractNamed(t, unit, "L").Runtime, "return 1") {
		t.Error("the library has no mapped code")
	}
}

func TestStackCompressorKeepsTheSourceMap(t *testing.T) {
	unit := solctest.Files(t, editedVault("total = 2;", "function wide("+numbered("uint a%d", 12, ",")+") external { total = a11; }"))
	wantProblems(t, unit)
	if runtime := contractNamed(t, unit, "Vault").Runtime; len(unit.Contracts) != 1 || !mapsTo(runtime, "total = a11") {
		t.Error("the wide function has no mapped code")
	}
}

func TestStackTooDeepWithoutViaIRIsAProblem(t *testing.T) {
	files := editedVault(numbered("uint a%[1]d = total + %[1]d;", 18, "")+"total = a0;", "")
	files["Vault.sol"] = strings.Replace(files["Vault.sol"], "^0.8.0", "^0.6.0", 1)
	unit := solctest.Files(t, files)
	wantProblems(t, unit, "Vault.sol: edited: solc generates no code for this function: it is too deep for the stack")
	wantWithoutCode(t, unit, "edited")
}
