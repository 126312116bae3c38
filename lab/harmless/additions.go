package harmless

import (
	"strings"

	"solward/solc"
)

// An addition puts a statement that any caller gets past at the start of every entry point that changes state.
// In its texts, # makes a name unique to its contract.
type addition struct {
	name, since string
	members     string
	parameters  string
	statement   string
	affects     []string
}

// stateful are the rules to which any new state variable is a change of meaning, as it is in a proxy.
var stateful = []string{"unsafe-upgrade"}

var additions = editsOf([]addition{
	{name: "count the caller's calls", members: "mapping(address => uint256) calls#;", statement: "calls#[msg.sender]++;"},
	{name: "count all calls", members: "uint256 public calls#;", statement: "calls# += 1;"},
	{name: "note the last caller", members: "address public last#;", statement: "last# = msg.sender;"},
	{name: "store a note", members: "mapping(address => bytes32) public notes#;", parameters: "bytes32 note#", statement: "notes#[msg.sender] = note#;"},
	{name: "log", members: "event Called#(address indexed who, uint256 at);", statement: "emit Called#(msg.sender, block.number);"},
	{name: "a deadline", parameters: "uint256 deadline#", statement: "require(block.timestamp <= deadline#);"},
	{name: "a start time", statement: "require(block.timestamp >= 1600000000);"},
	{name: "a stored start time", members: "uint256 start# = block.timestamp;", statement: "require(block.timestamp >= start#);"},
	{name: "a nonce", members: "mapping(address => uint256) public nonces#;", parameters: "uint256 nonce#", statement: "require(nonce# == nonces#[msg.sender]++);"},
	{name: "a hash that is not empty", parameters: "bytes32 reason#", statement: "require(reason# != bytes32(0));"},
	{name: "a text that is not empty", since: "0.6.9", parameters: "string calldata reason#", statement: "require(bytes(reason#).length > 0);"},
	{name: "a bounded argument", parameters: "uint256 level#", statement: "require(level# > 0 && level# < 10);"},
	{name: "an unused digest", members: "mapping(bytes32 => bool) seen#;", parameters: "uint256 salt#",
		statement: "require(!seen#[keccak256(abi.encodePacked(msg.sender, salt#))]); seen#[keccak256(abi.encodePacked(msg.sender, salt#))] = true;"},
	{name: "a ban list", statement: "require(!banned#[msg.sender]);",
		members: "mapping(address => bool) banned#; function ban#(address who) external { require(msg.sender == address(uint160(77777))); banned#[who] = true; }"},
	{name: "a pause", statement: "require(!paused#);",
		members: "bool paused#; function pause#(bool on) external { require(msg.sender == address(uint160(77777))); paused# = on; }"},
	{name: "a cooldown", members: "mapping(address => uint256) lastAt#;", statement: "require(block.number >= lastAt#[msg.sender]); lastAt#[msg.sender] = block.number;"},
	{name: "a list that anyone can join", statement: "require(joined#[msg.sender]);",
		members: "mapping(address => bool) joined#; function join#() external { joined#[msg.sender] = true; }"},
	{name: "a caller that is not zero", statement: "require(msg.sender != address(0));"},
	{name: "a caller that is not this contract", statement: "require(msg.sender != address(this));",
		// It shuts a function that only the contract itself may call, which can be its one way to pay out.
		affects: []string{"locked-ether"}},
	{name: "a caller that names itself", parameters: "address me#", statement: "require(me# == msg.sender);"},
	{name: "a caller with some Ether", statement: "require(msg.sender.balance > 0);"},
	{name: "no contract as the caller", statement: "require(msg.sender == tx.origin);", affects: []string{"reentrancy", "bad-randomness", "spot-price"}},
	{name: "the caller's own signature", parameters: "bytes32 r#", affects: []string{"weak-signature"},
		statement: "require(ecrecover(keccak256(abi.encodePacked(address(this))), 27, r#, r#) == msg.sender);"},
	{name: "enough gas", statement: "require(gasleft() > 30000);"},
	{name: "one chain", since: "0.8.0", statement: "require(block.chainid != 5);"},
	{name: "recursion", parameters: "uint256 n#", statement: "require(power#(n#) > 0);",
		members: "function power#(uint256 n) private pure returns (uint256) { return n == 0 ? 1 : power#(n - 1) | 2; }"},
	{name: "a loop over an argument", since: "0.5.0", parameters: "uint8 rounds#", statement: "for (uint8 i# = 0; i# < rounds#; i#++) { require(i# != 255); }"},
	{name: "a call through this", members: "function ping#() external pure returns (bool) { return true; }", statement: "require(this.ping#());"},
	{name: "a call through this that may fail", since: "0.6.0", members: "function ping#() external pure {}", statement: "try this.ping#() {} catch {}"},
	{name: "a function pointer", statement: "function() internal pure returns (bool) check# = yes#; require(check#());",
		members: "function yes#() private pure returns (bool) { return true; }"},
	{name: "the answer of the caller's own contract", parameters: "Outside# judge#", statement: "require(judge#.accepts(msg.sender));"},
	{name: "a balance of a token of the caller's choice", parameters: "Outside# token#", statement: "require(token#.balanceOf(msg.sender) > 0);"},
	{name: "a payment in a token of the caller's choice", parameters: "Outside# token#, uint256 fee#", affects: []string{"reentrancy"},
		statement: "require(token#.transferFrom(msg.sender, address(uint160(77777)), fee#));"},
})

const outside = `
interface Outside# {
    function accepts(address) external view returns (bool);
    function balanceOf(address) external view returns (uint256);
    function transferFrom(address, address, uint256) external returns (bool);
}
`

func editsOf(list []addition) (edits []Edit) {
	for _, a := range list {
		if a.members != "" {
			a.affects = append(a.affects, stateful...)
		}
		edits = append(edits, Edit{Name: a.name, since: a.since, affects: a.affects, splices: a.splices})
	}
	return edits
}

func (a addition) splices(source *solc.Source) (splices []splice) {
	for _, contract := range contracts(source) {
		named := strings.NewReplacer("#", mark+contract.Name).Replace
		count := len(splices)
		for _, function := range entryPoints(contract) {
			switch parameters := function.Child("parameters"); {
			case a.parameters == "":
			case isBound(function):
				continue
			case len(parameters.Children) == 0:
				splices = append(splices, beforeLast(parameters, named(a.parameters)))
			default:
				splices = append(splices, beforeLast(parameters, ", "+named(a.parameters)))
			}
			splices = append(splices, afterFirst(function.Child("body"), " "+named(a.statement)))
		}
		if len(splices) > count {
			splices = append(splices, beforeLast(contract, named(a.members)+"\n"))
			if strings.Contains(a.parameters, "Outside") {
				splices = append(splices, atEnd(source, named(outside)))
			}
		}
	}
	return splices
}
