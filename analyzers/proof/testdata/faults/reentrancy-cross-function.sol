// Want reentrancy in 6 steps: Re-entering leaves attacker and stranger with
pragma solidity ^0.8.24;

contract Ledger {
    mapping(address => uint256) private units;

    modifier locked() {
        assembly { if tload(0) { revert(0, 0) } tstore(0, 1) }
        _;
        assembly { tstore(0, 0) }
    }

    function buy() external payable locked {
        units[msg.sender] += msg.value;
    }

    function give(address to, uint256 amount) external { // Faulty.
    // Fixed: function give(address to, uint256 amount) external locked {
        units[msg.sender] -= amount;
        units[to] += amount;
    }

    function redeem() external locked {
        (bool ok, ) = msg.sender.call{value: units[msg.sender]}("");
        require(ok);
        units[msg.sender] = 0;
    }
}
