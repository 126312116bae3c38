package unsafeupgrade

import (
	"strings"
	"testing"

	"solward/analyzers/evm"
	"solward/analyzers/facts"
	"solward/analyzers/rule"
	"solward/analyzers/summary"
	"solward/solc/solctest"
)

const vault = `pragma solidity ^0.8.20;
interface Coin {}
abstract contract Once {
    bool private ready;
    uint256[9] private room;
    constructor() { ready = true; }
    modifier once() { require(!ready); ready = true; _; }
}
contract Vault is Once {
    struct Entry { uint128 amount; uint128 since; }
    struct Item { uint256 id; }
    struct Space { uint256 fee; uint256 cap; }
    address public owner;
    uint256 public total;
    mapping(address => Entry) entries;
    Item[] items;
    function initialize(address first) external once { owner = first; }
    function space() private pure returns (Space storage s) { assembly { s.slot := 0xabcdef } }
}`

func storageOf(t *testing.T, text string) []summary.Field {
	t.Helper()
	unit := solctest.Source(t, text)
	if len(unit.Problems) > 0 {
		t.Fatal(unit.Problems[0].Message)
	}
	return rule.NewSubject(facts.Of(evm.Analyse(unit.Contracts[len(unit.Contracts)-1]))).Summariser.Summary().Storage
}

func TestMoves(t *testing.T) {
	before := storageOf(t, vault)
	for name, test := range map[string]struct{ old, now, want string }{
		"inserted":                   {"uint256 public total;", "uint256 fee; uint256 public total;", "`total` was in slot 11, and is now in slot 12."},
		"removed":                    {"uint256 public total;", "", "`total` is gone from slot 11, and `entries` has moved there."},
		"retyped":                    {"uint256 public total", "int256 public total", "`total` was stored as `uint256`, and its place now holds `int256`."},
		"added to a base":            {"uint256[9]", "uint256 fee; uint256[9]", "`owner` was in slot 10, and is now in slot 11."},
		"members swapped":            {"uint128 amount; uint128 since;", "uint128 since; uint128 amount;", "`entries.amount` was in slot 0, and is now in slot 0, byte 16."},
		"a listed struct grows":      {"uint256 id;", "uint256 id; uint256 size;", "`items` was stored as `struct of 1 slots[]`, and its place now holds `struct of 2 slots[]`."},
		"inserted into a namespace":  {"uint256 fee; uint256 cap;", "uint256 fee; bool on; uint256 cap;", "`Space.cap` was in slot 1, and is now in slot 2."},
		"appended":                   {"Item[] items;", "Item[] items; uint256 fee;", ""},
		"renamed":                    {"public total", "public assets", ""},
		"a gap used up":              {"uint256[9]", "uint256 fee; uint256[8]", ""},
		"packed into spare bytes":    {"address public owner;", "address public owner; bool paused;", ""},
		"a mapped struct grows":      {"uint128 since;", "uint128 since; uint256 debt;", ""},
		"appended to a namespace":    {"uint256 cap;", "uint256 cap; bool on;", ""},
		"an address gets a contract": {"mapping(address =>", "mapping(Coin =>", ""},
		"a constant":                 {"uint256 public total;", "uint256 constant FEE = 1; uint256 public total;", ""},
	} {
		t.Run(name, func(t *testing.T) {
			got := ""
			if found := firstMove(before, storageOf(t, strings.Replace(vault, test.old, test.now, 1)), ""); found != nil {
				got = found.sentence
			}
			if got != test.want {
				t.Errorf("got %q, want %q", got, test.want)
			}
		})
	}
}

func TestOnlyUpgradeableStorageIsKept(t *testing.T) {
	if fields := storageOf(t, strings.Replace(vault, "constructor() { ready = true; }", "", 1)); fields != nil {
		t.Errorf("a contract that shows no sign of a proxy has %v", fields)
	}
}
