package agreement

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

// functionCount is how many random functions a contract has.
const functionCount = 6

// parameters are those of every random function. The last is a list of any length.
const parameters = "uint256 a, uint256 b, address c, uint8 d, bool e, uint256[] memory list"

// frame holds what the random functions work on. It compiles from solc 0.6 on.
const frame = `pragma solidity %s;
pragma experimental ABIEncoderV2;
interface Peer {
    struct Order { address to; uint256 amount; uint24 fee; }
    function one(uint256) external payable returns (uint256);
    function three(address, uint256) external view returns (uint256, uint256, uint256);
    function many(uint256, uint256, uint256, uint256, uint256, uint256, uint256, uint8) external;
    function order(Order calldata, uint256) external;
    function route(bytes calldata, uint256[] calldata, address) external;
}
contract Subject {
    struct Account { uint128 size; bool open; uint64 since; address backer; uint256 total; }
    Peer constant PEER = Peer(address(uint160(%#x)));
    uint256 whole; uint256 other; uint64 low; bool flag; address who; uint128 half;
    mapping(address => uint256) held;
    mapping(address => mapping(uint256 => uint256)) pairs;
    mapping(uint256 => Account) accounts;
    uint256[] stack;
    uint256[4] row;
    event Noted(address indexed who, uint256 value);
    modifier counted() { other = other ^ 5; _; }
    modifier around() { flag = true; _; flag = false; }
    function twice(uint256 x) internal pure returns (uint256) { return x << 1; }
    function swap(uint256 x) internal returns (uint256 old) { old = whole; whole = x; }
    function least(uint256 x, uint256 y) internal pure returns (uint256) { if (x < y) return x; return y; }
    function power(uint256 x, uint256 n) internal pure returns (uint256) { return n == 0 ? 1 : (x %% 7) * power(x, n - 1); }
    function bump(Account storage account, uint256 x) internal { account.total = account.total ^ x; }
    function relay(bytes memory data) internal { (bool ok, ) = address(PEER).call(data); require(ok); }
    function inner(uint256 x, address to) external returns (uint256) { who = msg.sender; held[to] = x; return x ^ whole; }
    function first(uint256 x) internal { whole = x; }
    function second(uint256 x) internal { other = x; }
%s}
`

// The grammar. In a production, N is a number, B a condition, A an address and S a statement.
var productions = map[byte][]string{
	'N': {
		"a", "b", "uint256(d)", "whole", "other", "uint256(low)", "uint256(half)", "uint256(3)", "uint256(1000)", "msg.value", "list.length",
		"held[A]", "pairs[A][b]", "accounts[a].total", "uint256(accounts[a].size)", "uint256(accounts[b].since)", "row[d % 4]", "stack.length",
		"(N + N)", "(N * 3)", "(N / (N | 1))", "(N % 13)", "(N & N)", "(N ^ N)", "(N >> 8)", "(N << 16)", "uint256(uint32(N))", "(B ? N : N)",
		"twice(N)", "least(N, N)", "swap(N)", "PEER.one(N)", "this.inner(N, A)", "uint256(keccak256(abi.encode(N, A)))", "power(N, 3)",
	},
	'B': {"e", "flag", "accounts[a].open", "d > 1", "N < N", "N >= N", "N == 0", "N != N", "A == A", "(B && B)", "(B || B)", "!(B)"},
	'A': {"c", "msg.sender", "who", "accounts[a].backer", "address(this)"},
	'S': {
		"whole = N;", "other += N;", "low = uint64(N);", "flag = B;", "who = A;", "half = uint128(N);", "held[A] = N;", "held[c] += N;",
		"pairs[A][b] = N;", "accounts[a].size = uint128(N);", "accounts[a].open = B;", "accounts[b].since = uint64(N);",
		"accounts[a].backer = A;", "delete held[msg.sender];", "delete accounts[b];", "row[d % 4] = N;", "stack.push(N);", "b = N;",
		"bump(accounts[a], N);", "emit Noted(A, N);", "require(B || d > 0);",
		"{ Account memory copy = accounts[a]; copy.total = N; if (B) copy.open = true; accounts[b] = copy; }",
		"{ uint256 x = N; assembly { sstore(0, add(x, sload(1))) } }",
		"{ (, uint256 x, uint256 y) = PEER.three(A, N); whole = x; other = y; }",
		"PEER.one{value: d}(N);", "PEER.many(N, 2, 3, 4, 5, b, N, d);", "PEER.order(Peer.Order(A, N, 500), N);",
		"{ uint256[] memory two = new uint256[](2); two[0] = N; two[1] = N; PEER.route(abi.encode(a), two, A); }",
		"PEER.route(msg.data, list, A);", "relay(abi.encodeWithSelector(PEER.three.selector, A, N));",
		`relay(abi.encodeWithSignature("one(uint256)", N));`,
		`{ address x = A; address peer = address(PEER); uint256 y = N; assembly { let at := mload(0x40) mstore(add(at, 64), y) mstore(add(at, 44), shl(96, x))
            mstore(add(at, 12), shl(96, 0xa9059cbb)) pop(call(gas(), peer, 0, add(at, 28), 68, 0, 0)) } }`,
		"(B ? first : second)(N);", "{ function(uint256) internal[2] memory both = [first, second]; both[1](N); }",
		"try this.inner(N, A) returns (uint256 x) { other = x; } catch {}",
		"for (uint256 i = 0; i < list.length; i++) { row[i % 4] = list[i]; }",
		"if (B) { S }", "if (B) { S S } else { S }", "if (B) { S return; }",
	},
}

// Contract returns a random contract for the compilers of a pragma.
func Contract(random *rand.Rand, pragma string) string {
	var functions strings.Builder
	for i := range functionCount {
		modifier := []string{"", "", "counted", "around"}[random.IntN(4)]
		fmt.Fprintf(&functions, "    function f%d(%s) public payable %s {\n", i, parameters, modifier)
		for range 2 + random.IntN(4) {
			fmt.Fprintf(&functions, "        %s\n", expand(random, "S", 3))
		}
		functions.WriteString("    }\n")
	}
	return fmt.Sprintf(frame, pragma, peerNumber, &functions)
}

// expand replaces each symbol of a text. At depth 0 it picks only productions that end the nesting.
func expand(random *rand.Rand, text string, depth int) string {
	var expanded strings.Builder
	for i := range len(text) {
		if !isSymbol(text, i) {
			expanded.WriteByte(text[i])
			continue
		}
		choices := productions[text[i]]
		choice := choices[random.IntN(len(choices))]
		for depth <= 0 && nests(choice) {
			choice = choices[random.IntN(len(choices))]
		}
		expanded.WriteString(expand(random, choice, depth-1))
	}
	return expanded.String()
}

func isSymbol(text string, at int) bool {
	isLetter := func(i int) bool { return i >= 0 && i < len(text) && text[i]|0x20 >= 'a' && text[i]|0x20 <= 'z' }
	return productions[text[at]] != nil && !isLetter(at-1) && !isLetter(at+1)
}

func nests(production string) bool {
	for i := range len(production) {
		if isSymbol(production, i) {
			return true
		}
	}
	return false
}
