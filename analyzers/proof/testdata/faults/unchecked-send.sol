// Want unchecked-call in 4 steps: The call fails, and `due[user]` changes
pragma solidity ^0.8.20;

contract Payouts {
    mapping(address => uint256) private due;

    function add() external payable {
        due[msg.sender] += msg.value;
    }

    function take() external {
        uint256 amount = due[msg.sender];
        due[msg.sender] = 0;
        payable(msg.sender).send(amount); // Faulty.
        // Fixed: if (!payable(msg.sender).send(amount)) due[msg.sender] = amount;
    }
}
