package solc_test

import (
	"bytes"
	"maps"
	"slices"
	"strings"
	"testing"

	"solward/solc"
	"solward/solc/solctest"
)

var (
	manyLocals = numbered("uint a%[1]d = total + %[1]d;", 18, "")
	// Solc works out the right operand first, so theirSum keeps few values on the stack, and flatSum all.
	theirSum = numbered("a%d+(", 18, "") + "1" + strings.Repeat(")", 18)
	flatSum  = numbered("a%d", 18, "+")
)

func vaultFor(pragma, member string) map[string]string {
	files := editedVault("total = 2;", member)
	files["Vault.sol"] = strings.Replace(files["Vault.sol"], "^0.8.0", pragma, 1)
	return files
}

// wantFaithful checks that one legacy contract holds all of the vault, with instructions for the given statements.
func wantFaithful(t *testing.T, unit *solc.Unit, statements ...string) *solc.Contract {
	t.Helper()
	wantProblems(t, unit)
	wantWithoutCode(t, unit)
	contract := contractNamed(t, unit, "Vault")
	if slices.ContainsFunc(unit.Contracts, func(other *solc.Contract) bool { return other.Runtime.Optimized }) {
		t.Error("viaIR was needed")
	}
	for _, statement := range append(statements, "total = 3") {
		if !mapsTo(contract.Runtime, statement) && !mapsTo(contract.Creation, statement) {
			t.Errorf("nothing maps to %q", statement)
		}
	}
	return contract
}

func TestDeepLocalsMoveToMemory(t *testing.T) {
	for name, member := range map[string]string{
		"locals":   "function deep() external {" + manyLocals + "total = " + theirSum + "; }",
		"unused":   "function deep() private {" + manyLocals + "total = " + theirSum + "; }",
		"modifier": "modifier deep() {" + manyLocals + "total = " + theirSum + "; _; }",
		"loop":     "function deep(uint n) external { for (uint i; i < n; i++) {" + manyLocals + "total = " + theirSum + "; } }",
		"carried":  "function deep() external {" + manyLocals + "while (total > 0) {" + numbered("a%d++;", 18, "") + "} total = " + theirSum + "; }",
		"every kind": `struct S { uint n; } S s; function pair() internal pure returns (uint, bool, bytes memory) {}
			function deep(uint[] calldata list, string memory text) external returns (uint out) {
				S storage p = s; S memory copy = s; address payable to; function() internal pure returns (uint, bool, bytes memory) f = pair;
				(uint x, , bytes memory y) = f(); uint z; assembly { z := 1 }` + manyLocals + `
				total = ` + theirSum + `; p.n = copy.n + x + y.length + z + list.length + bytes(text).length; out = to.balance; }`,
	} {
		for _, pragma := range []string{"^0.8.0", "^0.6.0"} {
			t.Run(name+pragma, func(t *testing.T) {
				wantFaithful(t, solctest.Files(t, vaultFor(pragma, member)), "total = "+theirSum, "total + 17")
			})
		}
	}
}

func TestWhatLegacyCodeCannotHoldIsRescued(t *testing.T) {
	for name, member := range map[string]string{
		"assembly": "function deep() external { assembly {" + numbered("let a%[1]d := sload(%[1]d)", 18, " ") +
			numbered(" sstore(%[1]d, a%[1]d)", 18, "") + "} }",
		"parameters": "function deep(" + numbered("uint a%d", 14, ",") + ") external { total = a13; }",
		"operands":   "function deep() external {" + manyLocals + "total = " + flatSum + "; }",
		"modifier":   "modifier deep() {" + manyLocals + "total = " + flatSum + "; _; } function guarded() external deep {}",
		"uncalled": "mapping(uint => uint) m; function deep(mapping(uint => uint) storage into, bytes calldata data, " +
			"uint n) internal {" + manyLocals + "into[data.length + n] = " + flatSum + "; }",
	} {
		t.Run(name, func(t *testing.T) {
			unit := solctest.Files(t, editedVault("assembly { sstore(0, 2) }", member))
			wantProblems(t, unit)
			wantWithoutCode(t, unit)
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
			if !mapsTo(rescue.Runtime, "total = 3") || rescue.Storage[0].Declaration.Name != "total" {
				t.Error("the rescue has no statements, or no names")
			}
		})
	}
}

func TestFunctionThatMustBeInlinedIsEnteredByAWrapper(t *testing.T) {
	unit := solctest.Source(t, "pragma solidity ^0.8.0; library L { function f(uint[] storage list, "+numbered("uint a%d", 18, ",")+") internal { list.push("+flatSum+"); } }")
	if wrapped := slices.Collect(maps.Values(contractNamed(t, unit, "L").Wrappers)); len(wrapped) != 1 || wrapped[0].Name != "f" {
		t.Errorf("the wrappers lead to %v", wrapped)
	}
}

func TestWideFunctionOfAnInterfaceIsIsolated(t *testing.T) {
	header := "function wide(" + numbered("uint a%d", 14, ",") + ") external"
	unit := solctest.Source(t, "pragma solidity ^0.8.0; interface I {"+header+"; }"+
		"contract A is I { uint n; function f() external { n = 1; }"+header+"{ n = a13; } }")
	if len(unit.Contracts) != 2 || unit.Contracts[0].Runtime.Optimized || len(unit.Contracts[1].Rescues) != 1 {
		t.Errorf("got %d contracts, want the plain one and the rescue", len(unit.Contracts))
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
	wantFaithful(t, solctest.Files(t, vaultFor("^0.8.0", "function wide("+numbered("uint a%d", 12, ",")+") external { total = a11; }")), "total = a11")
}

func TestWideGetterCostsNothing(t *testing.T) {
	for _, pragma := range []string{"0.8.7", "^0.8.0", "^0.6.0"} {
		for _, fields := range []int{14, 20} {
			member := "struct Big {" + numbered("uint a%d;", fields, "") + "} mapping(address => Big) public big;"
			wantFaithful(t, solctest.Files(t, vaultFor(pragma, member)))
		}
	}
}

func TestWideConstructorKeepsTheSourceMap(t *testing.T) {
	constructor := "constructor(string memory name," + numbered("uint a%d", 18, ",") + ") { total = " + theirSum + "; }"
	for _, other := range []string{"", "function unused() private { total = 4; }"} {
		contract := wantFaithful(t, solctest.Files(t, vaultFor("^0.8.0", constructor+other)), "total = "+theirSum)
		if !bytes.Contains(contract.ABI, []byte(`"type":"constructor"`)) {
			t.Errorf("the ABI is %s", contract.ABI)
		}
	}
}

func TestRequireWithAnErrorNeedsNoViaIR(t *testing.T) {
	member := "error Low(uint n); function f(uint n) external { if (n > 1) require((n > total), Low(n)); else total = 5; }"
	wantFaithful(t, solctest.Files(t, vaultFor("0.8.26", member)), "n > total", "total = 5")
}

func TestFeatureOfViaIRAloneIsCompiledWhole(t *testing.T) {
	unit := solctest.Files(t, vaultFor("^0.8.0", "struct S { uint n; } S[] all; function set(S[] memory list) external { all = list; } function unused() private { total = 4; }"))
	wantProblems(t, unit)
	wantWithoutCode(t, unit)
}

var tooWide = "function wide() internal {" + manyLocals + "total = " + flatSum + "; }"

func TestNewerCompilerRescuesWhatThePinnedOneCannot(t *testing.T) {
	files := vaultFor("^0.8.0", tooWide)
	files["foundry.toml"] = "[profile.default]\nsolc = '0.8.7'"
	unit := solctest.Files(t, files)
	wantProblems(t, unit)
	if len(unit.Contracts) != 2 || unit.Contracts[0].Version.String() != "0.8.7" || !unit.Contracts[1].Version.GreaterThan(unit.Version) {
		t.Errorf("got %d contracts", len(unit.Contracts))
	}
}

func TestDeepRecursionTakesNoOtherFunctionWithIt(t *testing.T) {
	recursion := "function again() public {" + manyLocals + "if (total > 0) again(); total = " + flatSum + "; }"
	unit := solctest.Files(t, vaultFor("^0.8.0", tooWide+recursion))
	wantProblems(t, unit, "Vault.sol: again: solc generates no code for this function: it is too deep for the stack")
}

func TestWhatNoPipelineCompilesIsAProblem(t *testing.T) {
	unit := solctest.Files(t, vaultFor("^0.6.0", tooWide))
	wantProblems(t, unit, "Vault.sol: wide: solc generates no code for this function: it is too deep for the stack")
	wantWithoutCode(t, unit, "wide")
}
