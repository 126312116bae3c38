// Want reentrancy in 5 steps: Re-entering leaves attacker with 1 ether more
pragma solidity ^0.8.20;

contract Vault {
    mapping(address => uint256) private held;

    function deposit() external payable {
        held[msg.sender] += msg.value;
    }

    function withdraw() external {
        uint256 amount = held[msg.sender];
        // Fixed: held[msg.sender] = 0;
        (bool ok, ) = msg.sender.call{value: amount}("");
        require(ok);
        held[msg.sender] = 0; // Faulty.
    }
}
