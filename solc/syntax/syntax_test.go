package syntax

import (
	"maps"
	"slices"
	"strings"
	"testing"
)

func TestTokens(t *testing.T) {
	const text = `a>>=1.5e3 /* " */ "x//\"y" // end` + "\r\n'open\n$b"
	var got []string
	for token := range Tokens(text) {
		got = append(got, token.In(text))
	}
	if want := []string{"a", ">>=", "1.5e3", `/* " */`, `"x//\"y"`, "// end", "'open", "$b"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestDirectives(t *testing.T) {
	found := ScanDirectives(`pragma solidity >=0.6 /* or */ <0.9; pragma abicoder v2;
		// import "comment.sol";
		import 'a.sol'; import "b.sol" as B; import * as C from "c.sol"; import {X, Y as Z} from "d\x2esol";
		contract K { string s = "import 'string.sol';"; }`)
	if len(found.Versions) != 1 || found.Versions[0].Constraint != ">=0.6 <0.9" {
		t.Errorf("pragmas: %v", found.Versions)
	}
	var imports []string
	for _, directive := range found.Imports {
		imports = append(imports, directive.Path+" "+directive.Alias)
	}
	if want := []string{"a.sol ", "b.sol B", "c.sol C", "d.sol "}; !slices.Equal(imports, want) {
		t.Fatalf("got %q, want %q", imports, want)
	}
	if got := found.Imports[3].Symbols; !maps.Equal(got, map[string]string{"X": "X", "Z": "Y"}) {
		t.Errorf("symbols: %v", got)
	}
}

const outlined = `function free() {}
abstract contract A is M.B(S({x: 1, y: [2]})), C {
    function (uint) external returns (bool) public callback;
    mapping(uint => S) public table;
    struct S { uint x; }
    function A(address payable, M.S[] calldata list) B(S({x: 1})) internal {}
    function () payable {}
    modifier guarded virtual;
    function f() external view override(B, C) guarded returns (uint) { assembly { function g() {} } }
}`

func TestOutline(t *testing.T) {
	file := Parse(outlined)
	var functions []string
	for _, function := range file.AllFunctions() {
		functions = append(functions, function.Kind+" "+function.Name)
	}
	if want := []string{"function free", "constructor ", "fallback ", "modifier guarded", "function f"}; !slices.Equal(functions, want) {
		t.Fatalf("got %q, want %q", functions, want)
	}
	contract := file.Contracts[0]
	if want := []Invocation{{"M.B", true}, {"C", false}}; !slices.Equal(contract.Bases, want) || !contract.Abstract {
		t.Errorf("bases: %v", contract.Bases)
	}
	var others []string
	for _, other := range contract.Others {
		others = append(others, other.Name)
	}
	if want := []string{"callback", "table", "S"}; !slices.Equal(others, want) {
		t.Errorf("got %q, want %q", others, want)
	}
	unnamed, list := contract.Constructor().Parameters[0], contract.Constructor().Parameters[1]
	if unnamed.Name != "" || strings.Join(list.Type, "") != "M.S[]" || list.Location != "calldata" || list.Name != "list" {
		t.Errorf("parameters: %v and %v", unnamed, list)
	}
}

func FuzzParse(f *testing.F) {
	f.Add(outlined)
	f.Add("contract A {\n  function f() {\n    if (x) {\n  }\n  function g(,) {} }\n}\n import {a as")
	f.Add(`import "\`)
	f.Fuzz(func(t *testing.T, text string) {
		for _, directive := range ScanDirectives(text).Imports {
			_ = directive.Literal.In(text)
		}
		file := Parse(text)
		for contract, function := range file.AllFunctions() {
			if function.Implemented() && (function.Body.Start < function.Start || function.Body.End != function.End) {
				t.Errorf("the body %v is not the end of %v", function.Body, function.Range)
			}
			if contract != nil && (!contract.Contains(function.Start) || function.End > contract.End) {
				t.Errorf("%v is not inside %v", function.Range, contract.Range)
			}
		}
	})
}
