package facts_test

import (
	"strings"
	"testing"

	"solward/analyzers/evm"
	"solward/analyzers/facts"
	"solward/solc/solctest"
)

// Each function's name starts with the access that its write must have.
const guarded = `pragma solidity ^0.8.20;
interface Registry {
    function isKeeper(address) external view returns (bool);
    function flag(bytes32) external view returns (bool);
    function balanceOf(address) external view returns (uint256);
}
contract C {
    address owner = msg.sender;
    address nominee;
    Registry immutable registry = Registry(msg.sender);
    address[] council;
    uint32 domain;
    bool sealed_;
    bool paused;
    uint256 x;
    mapping(address => bool) banned;
    mapping(address => bool) joined;
    mapping(address => uint256) nonces;
    mapping(uint256 => address) holders;
    mapping(address => uint256[]) orders;

    function anyoneJoins() external { joined[msg.sender] = true; }
    function anyoneTakesAFreeItem(uint256 id) external { require(holders[id] == address(0)); holders[id] = msg.sender; }
    function anyoneSetsTheNominee(address next) external { nominee = next; }
    function anyoneBeforeADeadline(uint256 deadline) external { require(block.timestamp < deadline); x = 1; }
    function anyoneWithANonce(uint256 nonce) external { require(nonce == nonces[msg.sender]++); x = 1; }
    function anyoneNotBanned() external { require(!banned[msg.sender]); x = 1; }
    function anyoneWhoNamesItself(address who) external { require(who == msg.sender); x = 1; }
    function anyoneItsOwnContractAccepts(Registry own) external { require(own.isKeeper(msg.sender)); x = 1; }
    function anyoneUnlessPaused() external { require(!paused || msg.sender == owner); x = 1; }
    function anyoneAfterItsOwnPush(Registry other) external returns (uint256) {
        orders[msg.sender].push(1);
        (bool ok, ) = address(other).call("");
        require(ok);
        return orders[msg.sender].length - 1;
    }

    function memberWhoJoined() external { require(joined[msg.sender]); x = 1; }
    function memberWithTokens() external { require(registry.balanceOf(msg.sender) > 0); x = 1; }

    function holderOfTheItem(uint256 id) external { require(holders[id] == msg.sender); x = 1; }
    function holderByWayOfAnArgument(address from, uint256 id) external {
        require(from == holders[id]);
        require(msg.sender == from || msg.sender == owner);
        x = 1;
    }
    function holderOfASignature(bytes32 digest, bytes32 r) external { require(ecrecover(digest, 27, r, r) == owner); x = 1; }

    function adminPauses(bool on) external { require(msg.sender == owner); paused = on; nominee = owner; }
    function adminSeals() external { require(msg.sender == owner); sealed_ = true; }
    function adminCheckedLast() external { x = 1; require(msg.sender == owner); }
    function adminAmongOtherTests(uint32 from, address sender) external {
        if (sender != address(registry) || from != domain || msg.sender != owner) revert();
        x = 1;
    }
    function adminOnceSetUp() external { require(!sealed_ || msg.sender == owner); x = 1; }
    function adminByRegistry() external { require(registry.isKeeper(msg.sender)); x = 1; }
    function adminByEitherAnswer() external { require(registry.isKeeper(msg.sender) || Registry(owner).isKeeper(msg.sender)); x = 1; }
    function adminByHashedKey() external { require(registry.flag(keccak256(abi.encodePacked("keeper", msg.sender)))); x = 1; }
    function adminFoundInALoop(address next) external {
        bool found;
        for (uint256 i; i < council.length; i++) {
            if (council[i] == msg.sender) { found = true; break; }
        }
        require(found);
        for (uint256 i; i < council.length; i++) council[i] = next;
    }

    function appointeeThatAnyoneNames() external { require(msg.sender == nominee); x = 1; }
}`

func TestWhoGetsThrough(t *testing.T) {
	unit := solctest.Source(t, guarded)
	contract := facts.Of(evm.Analyse(unit.Contracts[len(unit.Contracts)-1]))
	if len(contract.External) < 20 {
		t.Fatalf("only %d entry points", len(contract.External))
	}
	for _, entry := range contract.External {
		guard := contract.EntryGuard(entry)
		if !strings.HasPrefix(entry.Name(), guard.Access.String()) || (guard.Reason == "") != (guard.Access == facts.Anyone) {
			t.Errorf("%s is for %s, because %q", entry.Name(), guard.Access, guard.Reason)
		}
	}
}
