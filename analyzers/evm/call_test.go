package evm_test

import (
	"fmt"
	"testing"

	"solward/analyzers/evm"
)

func TestCallsAndEvents(t *testing.T) {
	contract := analyse(t, `pragma solidity ^0.8.20;
	interface I {
		struct Swap { address a; address b; uint24 fee; address to; uint256 deadline; uint256 amount; uint256 least; uint160 limit; }
		function swap(Swap calldata) external returns (uint256);
		function latest() external view returns (uint80, int256, uint256, uint256, uint80);
	}
	contract C {
		struct Order { address to; uint256 value; bytes data; }
		uint256 x;
		function wide(I i, uint256 amount) external { i.swap(I.Swap(address(1), address(2), 3, msg.sender, 5, amount, 7, 8)); }
		function fourth(I i) external { (, , , x, ) = i.latest(); }
		function copied(address i, uint256 a) external {
			bytes memory data = abi.encodeWithSignature("pay(address,uint256)", msg.sender, a + x);
			(bool ok, ) = i.call(data);
			require(ok);
		}
		function structs(Order[] memory orders) external {
			for (uint256 n; n < orders.length; n++) {
				(bool ok, ) = orders[n].to.call{value: orders[n].value}(orders[n].data);
				require(ok);
			}
		}
		function power(uint256 n) internal pure returns (uint256) { return n == 0 ? 1 : 2 * power(n - 1); }
		function afterRecursion(uint256 n) external { power(n + 9); x = 1; }
		function set() internal { x = 2; }
		function byPointer() external { function() internal f = set; f(); }
		function inner(uint256 v) external { require(msg.sender == address(this)); x = v; }
		function byThis() external { this.inner(3); }
	}`)
	if words := evm.Leaves(entryNamed(t, contract, "wide").Calls[0].Arguments()); len(words) != 8 || !words[6].Is(7) {
		t.Errorf("the struct's members are %v", words)
	}
	if got := fmt.Sprint(entryNamed(t, contract, "fourth").Writes[0].Value); got != "latest.3" {
		t.Errorf("the fourth result is %s", got)
	}
	if call := entryNamed(t, contract, "copied").Calls[0]; call.Name() != "pay" || !call.Data.From(evm.FromStorage) {
		t.Errorf("%s is given %v", call.Name(), call.Data)
	}
	call := entryNamed(t, contract, "structs").Calls[0]
	for _, part := range []*evm.Term{call.Target, call.Value, call.Data} {
		if !part.From(evm.FromInput) {
			t.Errorf("a member of a struct in an array is %v", part)
		}
	}
	for name, want := range map[string]uint64{"afterRecursion": 1, "byPointer": 2, "byThis": 3} {
		if writes := entryNamed(t, contract, name).Writes; len(writes) != 1 || !writes[0].Value.Is(want) {
			t.Errorf("%s writes %v, want %d", name, writes, want)
		}
	}
	for _, operation := range entryNamed(t, contract, "wide").Operations {
		if operation.Op == evm.Discard && operation.Result.Op != evm.Result {
			t.Errorf("a call's scratch value counts as dropped: %v", operation.Result)
		}
	}
}
