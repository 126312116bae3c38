package solc_test

import (
	"bytes"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"solward/solc"
	"solward/solc/project"
	"solward/solc/solctest"
)

func fixture(t *testing.T, name string) string {
	t.Helper()
	text, err := os.ReadFile("testdata/" + name)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func TestEveryFunctionGetsCode(t *testing.T) {
	old := fixture(t, "unreached/0.4.sol")
	for version, text := range map[string]string{
		"0.8":    fixture(t, "unreached/0.8.sol"),
		"0.6":    fixture(t, "unreached/0.6.sol"),
		"0.4":    old,
		"0.4.11": strings.Replace(old, "^0.4.11", "0.4.11", 1),
	} {
		t.Run(version, func(t *testing.T) { wantWithoutCode(t, solctest.Source(t, text)) })
	}
}

func TestHundredsOfOverloadsGetCode(t *testing.T) {
	overloads := numbered("function log(uint[1%[1]d] memory x) internal pure returns (uint) { return x[%[1]d]; }", 380, "\n")
	unit := solctest.Source(t, "pragma solidity ^0.8.0; library console {"+overloads+"}")
	wantWithoutCode(t, unit)
	if members := len(find(t, unit, "ContractDefinition", "console").Children); members != 380 {
		t.Errorf("the tree has %d members", members)
	}
}

func TestHarnessAddsNoEntryPoint(t *testing.T) {
	unit := solctest.Source(t, fixture(t, "unreached/0.8.sol"))
	counter, base := contractNamed(t, unit, "Counter"), contractNamed(t, unit, "Base")
	if got := slices.Collect(maps.Values(counter.Signatures)); !slices.Equal(got, []string{"stop()"}) || len(counter.Wrappers) != 1 {
		t.Errorf("Counter has the entry points %q and %d wrappers", got, len(counter.Wrappers))
	}
	if counter.Harnessed || !base.Harnessed || !contractNamed(t, unit, "Ledger").Harnessed {
		t.Error("only Counter can be deployed")
	}
	if !bytes.Contains(counter.ABI, []byte(`"payable","type":"constructor"`)) || bytes.Contains(counter.ABI, []byte("keep")) {
		t.Errorf("Counter's ABI is %s", counter.ABI)
	}
	if !mapsTo(counter.Creation, "count = start") {
		t.Error("the constructor has no mapped code")
	}
	if !slices.Contains(slices.Collect(maps.Values(base.Wrappers)), find(t, unit, "ModifierDefinition", "owing")) {
		t.Error("the unused modifier has no wrapper")
	}
	if !slices.ContainsFunc(base.Runtime.Map, func(mapping solc.Mapping) bool { return mapping.Stub }) {
		t.Error("the unimplemented functions have no stubs")
	}
	for _, variable := range base.Runtime.Immutables {
		if variable != find(t, unit, "VariableDeclaration", "keeper") {
			t.Errorf("an immutable is filled by %v", variable)
		}
	}
}

func TestHarnessSeesTypesOfOtherFiles(t *testing.T) {
	unit := solctest.Files(t, map[string]string{
		"Types.sol": `pragma solidity ^0.8.0; struct Order { uint amount; }`,
		"Base.sol": `pragma solidity ^0.8.0; import {Order as Deal} from "./Types.sol"; import "./Types.sol" as T;
			abstract contract Root { uint n; constructor(Deal memory deal) { n = deal.amount; } }
			abstract contract Base is Root { function take(Deal memory) internal virtual returns (T.Order memory); }`,
		"Shop.sol": `pragma solidity ^0.8.0; import * as Module from "./Base.sol";
			struct Deal { bool other; }
			abstract contract Shop is Module.Base { function reset() internal { n = 0; } }`,
	}, "Shop.sol")
	wantProblems(t, unit)
	wantWithoutCode(t, unit)
}

func TestRejectedHarnessIsNotTheUsersError(t *testing.T) {
	// The outline cannot tell that the declarations take different types, and leaves out a stub.
	unit := solctest.Files(t, map[string]string{"A.sol": `pragma solidity ^0.8.0;
		interface I { function f(uint[2] calldata) external; }
		abstract contract A is I { uint n; function f(uint[1 + 2] calldata) external { n = 1; } }`})
	wantProblems(t, unit, "A.sol: f: solc generates no code")
	if unit.Problems[0].CompileError {
		t.Error("the user's valid code is called a compile error")
	}
}

func TestHarnessSuppliesWhatTheABICannotCarry(t *testing.T) {
	for _, text := range []string{
		"^0.8.0; contract A { modifier costs(uint price) { if (msg.value >= price) { _; } } }",
		"^0.4.18; contract A { modifier costs(uint price) { if (msg.value >= price) { _; } } }",
		`^0.8.0; abstract contract A { function() view returns (uint) immutable get; uint n;
			constructor(function() view returns (uint) f, mapping(uint => uint) storage m, uint i) { get = f; m[i] = 1; }
			function g() external { n = get(); } }`,
	} {
		wantWithoutCode(t, solctest.Source(t, "pragma solidity "+text))
	}
}

func TestRevertingReceiveIsNoProblem(t *testing.T) {
	solctest.Source(t, "pragma solidity ^0.8.0; contract A { function f() external {} receive() external payable { revert(); } }")
}

func TestOldTreesTakeTheNewForm(t *testing.T) {
	unit := solctest.Source(t, strings.Replace(fixture(t, "unreached/0.4.sol"), "^0.4.11", "0.4.11", 1))
	var members []string
	for _, name := range []string{"Owned", "Coin"} {
		for _, member := range find(t, unit, "ContractDefinition", name).Children {
			if member.Kind == "FunctionDefinition" {
				members = append(members, strings.Join([]string{member.Variant, member.NameSpan.Text(), member.Mutability}, " "))
			}
		}
	}
	want := []string{
		"constructor Owned nonpayable", "function renounce nonpayable",
		"function totalSupply view", "function give nonpayable", "fallback function payable",
	}
	if !slices.Equal(members, want) {
		t.Errorf("got %q, want %q", members, want)
	}
	coin := find(t, unit, "ContractDefinition", "Coin")
	if !coin.Abstract || len(coin.Bases) != 3 || coin.Bases[1].Name != "Owned" {
		t.Errorf("Coin: abstract %t, with %d bases", coin.Abstract, len(coin.Bases))
	}
	if owner := find(t, unit, "Identifier", "owner").Declaration; owner.NameSpan.Text() != "owner" || owner.Mutability != "mutable" {
		t.Errorf("owner resolves to %+v", owner)
	}
}

func TestSpansCountTheUsersBytes(t *testing.T) {
	const clean = "pragma solidity ^0.8.0;\n// SPDX-License-Identifier: A\n// SPDX-License-Identifier: B\n" +
		"abstract contract A {\n    string s; /* note */ uint x;\n    function f() private { s = unicode\"é😀\";   x =  1 +\n x; }\n}\n"
	for name, text := range map[string]string{
		"clean":   clean,
		"BOM":     "\uFEFF" + clean,
		"CRLF":    strings.ReplaceAll(clean, "\n", "\r\n"),
		"CR":      strings.ReplaceAll(clean, "\n", "\r"),
		"tabs":    strings.ReplaceAll(clean, "    ", "\t"),
		"astral":  strings.ReplaceAll(clean, "note", "𝒳 € \u2028"),
		"Latin-1": strings.ReplaceAll(strings.ReplaceAll(clean, "note", "\xe9"), "é😀", "\xe9"),
	} {
		t.Run(name, func(t *testing.T) {
			unit := solctest.Source(t, text)
			statement := text[strings.Index(text, "x =") : strings.Index(text, " x; }")+2]
			if !mapsTo(contractNamed(t, unit, "A").Runtime, statement) {
				t.Errorf("nothing maps to %q", statement)
			}
			for node := range unit.Sources[0].AST.Walk() {
				if node.Kind == "Identifier" && node.Span.Text() != node.Name || strings.Contains(node.Name, "solward") {
					t.Errorf("%s %s covers %q", node.Kind, node.Name, node.Span.Text())
				}
			}
		})
	}
}

func TestLibrariesAreLinked(t *testing.T) {
	for _, pragma := range []string{"^0.4.24", "^0.8.0"} {
		unit := solctest.Source(t, "pragma solidity "+pragma+`;
			library L { function f() public pure returns (uint) { return 1; } }
			contract C { function g() public pure returns (uint) { return L.f(); } }`)
		code := contractNamed(t, unit, "C").Runtime
		if len(code.Libraries) != 1 {
			t.Fatalf("%s: %d library addresses", pragma, len(code.Libraries))
		}
		const push20 = 0x73
		for offset, library := range code.Libraries {
			if library.Name != "L" || code.Bytes[offset-1] != push20 {
				t.Errorf("%s: offset %d is not the address of L", pragma, offset)
			}
		}
	}
}

var withLibrary = map[string]string{
	"Lib.sol": `pragma solidity ^0.8.0;
		function free(uint x) pure returns (uint) { return x + 1; }
		function idle() pure {}
		contract Unrelated { function f() public { Lib.unused(); } }
		library Lib {
			function used(uint x) internal pure returns (uint) { return helper(x); }
			function helper(uint x) private pure returns (uint) { return free(x); }
			function unused() internal pure {}
		}`,
	"Main.sol": `pragma solidity ^0.8.0; import "./Lib.sol";
		contract Main { using Lib for uint; function f(uint x) external pure returns (uint) { return x.used(); } }`,
}

func TestPruningLeavesTheBytecodeAlone(t *testing.T) {
	pruned, whole := solctest.Files(t, withLibrary, "Main.sol"), solctest.Files(t, withLibrary)
	if !bytes.Equal(contractNamed(t, pruned, "Main").Runtime.Bytes, contractNamed(t, whole, "Main").Runtime.Bytes) {
		t.Error("the bytecode differs")
	}
	var kept []string
	for node := range pruned.Sources[0].AST.Walk() {
		if isFunction(node) {
			kept = append(kept, node.Name)
		}
	}
	if want := []string{"free", "used", "helper"}; !slices.Equal(kept, want) {
		t.Errorf("kept %q, want %q", kept, want)
	}
}

func TestEditingReusesImportedTrees(t *testing.T) {
	editing := solc.NewEditingCompiler(solctest.Options())
	defer editing.Close()
	compile := func(old, edited string) *solc.Unit {
		files := maps.Clone(withLibrary)
		for name, text := range files {
			files[name] = strings.Replace(text, old, edited, 1)
		}
		unit, err := editing.Compile(t.Context(), editing.Plan(project.InMemory(files), []string{"Main.sol"}, project.Options{})[0])
		if err != nil {
			t.Fatal(err)
		}
		wantProblems(t, unit)
		if used := find(t, unit, "MemberAccess", "used").Declaration; used != find(t, unit, "FunctionDefinition", "used") {
			t.Errorf("after %q, the call leads to %+v", edited, used)
		}
		if !mapsTo(contractNamed(t, unit, "Main").Runtime, "x + 1") {
			t.Errorf("after %q, the imported code is misplaced", edited)
		}
		return unit
	}
	first := compile("", "")
	if compile("using", "uint added; using").Sources[0] != first.Sources[0] {
		t.Error("an edit of the target decoded the import again")
	}
	if compile("function free", "/* moved */ function free").Sources[0] == first.Sources[0] {
		t.Error("an edit of the import went unnoticed")
	}
}

func TestOpenPragmaFallsBackToAnOlderSeries(t *testing.T) {
	unit := solctest.Source(t, "contract A { uint t; function f() public { t = now; } }")
	if unit.Version.Minor() != 6 {
		t.Errorf("compiled with %s, want the last series that has `now`", unit.Version)
	}
}

func TestInternalErrorOfTheCheckerCostsOneFile(t *testing.T) {
	unit := solctest.Files(t, map[string]string{
		"Bad.sol":  "pragma solidity ^0.4.24; contract Bad { uint public due; event Bad(uint n); event due(uint date); function f(uint date) public { due = date; due(date); } }",
		"Good.sol": "pragma solidity ^0.4.24; contract Good { uint n; function f() public { n = 1; } }",
	})
	if len(unit.Problems) != 1 || !strings.Contains(unit.Problems[0].Message, "crashed") || len(unit.Contracts) != 1 {
		t.Errorf("got %d contracts and the problems %v", len(unit.Contracts), unit.Problems)
	}
}
