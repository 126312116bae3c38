pragma solidity ^0.8.20;

// No scam, but it can be re-entered.
contract Bank {
    mapping(address => uint256) public balances;

    function deposit() external payable { balances[msg.sender] += msg.value; }

    function withdraw() external {
        (bool sent,) = msg.sender.call{value: balances[msg.sender]}("");
        require(sent, "not sent");
        balances[msg.sender] = 0;
    }
}
