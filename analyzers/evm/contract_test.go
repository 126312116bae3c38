package evm_test

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"testing"

	"github.com/ethereum/go-ethereum/core/vm"
	"github.com/google/go-cmp/cmp"

	"solward/analyzers/evm"
	"solward/solc"
	"solward/solc/solctest"
)

func analyse(t *testing.T, source string) *evm.Contract {
	t.Helper()
	unit := solctest.Source(t, source)
	i := slices.IndexFunc(unit.Contracts, func(c *solc.Contract) bool { return c.Name == "C" })
	contract := evm.Analyse(unit.Contracts[i])
	for _, entry := range contract.Entries {
		if entry.Err != nil {
			t.Fatalf("%s: %v", entry.Name(), entry.Err)
		}
	}
	return contract
}

func entryNamed(t *testing.T, contract *evm.Contract, name string) *evm.Entry {
	t.Helper()
	i := slices.IndexFunc(contract.Entries, func(e *evm.Entry) bool { return e.Name() == name })
	if i < 0 {
		t.Fatalf("no entry point %s", name)
	}
	return contract.Entries[i]
}

// series are one release of each code generator that differs in how it reads storage and encodes calls.
var series = []string{"^0.4.24", "^0.7.0", "^0.8.20"}

func TestStoragePlaces(t *testing.T) {
	const body = `contract C {
		struct Position { uint128 size; bool open; address backer; }
		address owner; bool paused; uint32 round;
		mapping(address => Position) positions;
		mapping(address => mapping(uint256 => uint256)) votes;
		uint256[] history;
		function f(uint256 x) public {
			paused = true;
			round = 7;
			positions[msg.sender].open = true;
			positions[msg.sender].backer = msg.sender;
			votes[msg.sender][x] = x;
			history[x] = round;
		}
	}`
	want := []string{
		"paused[] at 160 = 1",
		"round[] at 168 = 7",
		"positions.open[caller] at 128 = 1",
		"positions.backer[caller] at 0 = caller",
		"votes[caller calldataload(4)] at 0 = calldataload(4)",
		"history[calldataload(4)] at 0 = 7",
	}
	for _, pragma := range series {
		var got []string
		for _, write := range entryNamed(t, analyse(t, "pragma solidity "+pragma+";"+body), "f").Writes {
			got = append(got, fmt.Sprintf("%s%v at %d = %v", write.Name(), write.Keys, write.Offset, write.Value))
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("solc %s (-want +got):\n%s", pragma, diff)
		}
	}
}

func TestCallsAreDecoded(t *testing.T) {
	const body = `interface T { function transfer(address, uint256) external returns (bool); }
	contract C {
		function direct(T t, uint256 x) public { t.transfer(msg.sender, x); }
		function encoded(T t, uint256 x) public { relay(address(t), abi.encodeWithSelector(0xa9059cbb, msg.sender, x)); }
		function relay(address to, bytes memory data) private { to.call(data); }
		function yul(T t, uint256 x) public {
			assembly {
				mstore(0x14, caller())
				mstore(0x34, x)
				mstore(0x00, 0xa9059cbb000000000000000000000000)
				pop(call(gas(), t, 0, 0x10, 0x44, 0x00, 0x20))
			}
		}
	}`
	for _, pragma := range series {
		contract := analyse(t, "pragma solidity "+pragma+";"+body)
		for _, name := range []string{"direct", "encoded", "yul"} {
			call := entryNamed(t, contract, name).Calls[0]
			if got := fmt.Sprintf("%x%v", call.Selector, evm.Leaves(call.Arguments())); got != "a9059cbb[caller calldataload(36)]" {
				t.Errorf("solc %s, %s: %s", pragma, name, got)
			}
		}
	}
}

func TestBalanceChangesAcrossCalls(t *testing.T) {
	contract := analyse(t, `pragma solidity ^0.8.20;
	contract C {
		uint256 gained;
		function f(address to) external { uint256 before = address(this).balance; to.call(""); gained = address(this).balance - before; }
	}`)
	if value := entryNamed(t, contract, "f").Writes[0].Value; value.Op != evm.Sub {
		t.Errorf("gained = %v, want a difference of two balances", value)
	}
}

func TestEntryPoints(t *testing.T) {
	contract := analyse(t, `pragma solidity ^0.8.20;
	abstract contract C {
		uint256 public total;
		function() internal hook;
		constructor() { total = 1; }
		receive() external payable { total = 2; }
		fallback() external { total = 3; }
		function open() external { used(); }
		function used() private { total = 4; }
		function unused() internal { helper(); }
		function helper() private { total = 5; }
		function indirect() external { hook(); total = 6; }
		function recursive(uint256 n) public { if (n > 0) recursive(n - 1); else total = 7; }
		modifier idle() { total = 8; _; }
	}`)
	got := map[string]string{}
	for _, entry := range contract.Entries {
		values := map[string]bool{}
		for _, write := range entry.Writes {
			values[write.Value.String()] = true
		}
		got[entry.Name()] = fmt.Sprint([]string{"external", "internal", "constructor"}[entry.Kind], slices.Sorted(maps.Keys(values)))
	}
	want := map[string]string{
		"total": "external[]", "constructor": "constructor[1]", "receive": "external[2]", "fallback": "external[3]", "open": "external[4]",
		"unused": "internal[5]", "indirect": "external[6]", "recursive": "external[7]", "idle": "internal[8]",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestOpcodesBelongToTheirFunction(t *testing.T) {
	contract := analyse(t, `pragma solidity ^0.8.20;
	contract C {
		uint256 total; string title;
		modifier timed() { require(block.timestamp > 0); _; }
		function outer(uint256 x) external timed { total = x * x; inner(); }
		function inner() private view { require(block.number > 0); }
		function rename(string calldata text) external { title = text; }
	}`)
	outer := contract.Features(entryNamed(t, contract, "outer").Function)
	if outer[vm.TIMESTAMP] != 1 || outer[vm.MUL] == 0 || outer[vm.SSTORE] != 1 || outer[vm.NUMBER] != 0 {
		t.Errorf("outer must own its modifier and its checked multiplication, and not its callee: %v", outer)
	}
	if contract.Features(entryNamed(t, contract, "rename").Function)[vm.SSTORE] == 0 {
		t.Error("rename must own the stores of the compiler's string helper")
	}
	sum := 0.0
	for _, count := range outer[:evm.FeatureInstructions] {
		sum += count
	}
	if sum != outer[evm.FeatureInstructions] || outer[evm.FeatureBlocks] < 2 {
		t.Errorf("counts sum to %v, totals are %v", sum, outer[evm.FeatureInstructions:])
	}
}

func TestExhaustedBudgetIsAnError(t *testing.T) {
	source := "pragma solidity ^0.8.20; contract C { uint256 x; function f0() private { x++; }"
	for i := 1; i <= 18; i++ {
		source += fmt.Sprintf("function f%d() private { f%d(); f%[2]d(); }", i, i-1)
	}
	unit := solctest.Source(t, source+"function huge() external { f18(); } function small() external { x = 1; } }")
	contract := evm.Analyse(unit.Contracts[0])
	if err := entryNamed(t, contract, "huge").Err; !errors.Is(err, evm.ErrBudget) {
		t.Errorf("huge: %v, want the budget error", err)
	}
	if small := entryNamed(t, contract, "small"); small.Err != nil || len(small.Writes) != 1 {
		t.Errorf("small: %v, %d writes", small.Err, len(small.Writes))
	}
}

// FuzzBytecode checks that no bytes make the analysis panic, and that decoding loses none.
func FuzzBytecode(f *testing.F) {
	f.Add([]byte{0x60, 0x80, 0x60, 0x40, 0x52, 0x5b, 0x33, 0x54, 0x60, 0x05, 0x57, 0x00})
	f.Add([]byte{0x5b, 0x60, 0x00, 0x60, 0x00, 0x56})
	f.Add([]byte{0x7f, 0x01})
	f.Fuzz(func(t *testing.T, code []byte) {
		size := 0
		for _, instruction := range evm.Disassemble(&solc.Code{Bytes: code}) {
			size += 1 + len(instruction.Operand)
		}
		if size != len(code) {
			t.Errorf("decoded %d of %d bytes", size, len(code))
		}
		evm.Analyse(&solc.Contract{Runtime: &solc.Code{Bytes: code}})
	})
}

func TestAConstructorThatPlacesImmutablesIsFollowedToItsEnd(t *testing.T) {
	contract := analyse(t, `pragma solidity ^0.7.0;
		contract C {
			uint256 public immutable start; address owner;
			constructor() { start = block.timestamp; owner = msg.sender; }
			function age() external view returns (uint256) { return start + start + start; }
		}`)
	if constructor := contract.Entries[0]; len(constructor.Exits) != 1 || len(constructor.Writes) != 1 {
		t.Errorf("the constructor has %d exits and %d writes", len(constructor.Exits), len(constructor.Writes))
	}
}
