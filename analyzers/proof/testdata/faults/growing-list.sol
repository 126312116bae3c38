// Want gas-dos in 3 steps: passes a transaction's limit of 16777216
pragma solidity ^0.8.20;

contract Club {
    address[] private members;
    mapping(address => bool) private joined;
    mapping(address => uint256) private score;

    function join() external payable {
        require(!joined[msg.sender] && msg.value == 1 ether);
        // Fixed: require(members.length < 100);
        joined[msg.sender] = true;
        members.push(msg.sender);
    }

    function reward() external {
        for (uint256 i = 0; i < members.length; i++) score[members[i]] += 1;
    }
}
