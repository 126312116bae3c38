// Want reentrancy in 5 steps: This needs a token that notifies its holders
pragma solidity ^0.8.20;

interface Token {
    function transfer(address to, uint256 amount) external returns (bool);
    function transferFrom(address from, address to, uint256 amount) external returns (bool);
}

contract Staking {
    Token private immutable token;
    mapping(address => uint256) private staked;
    mapping(address => uint256) private since;

    constructor(Token asset) {
        token = asset;
    }

    function stake(uint256 amount) external {
        require(token.transferFrom(msg.sender, address(this), amount));
        staked[msg.sender] += amount;
        since[msg.sender] = block.timestamp;
    }

    function leave() external {
        require(block.timestamp > since[msg.sender] + 90 days);
        uint256 amount = staked[msg.sender];
        // Fixed: staked[msg.sender] = 0;
        require(token.transfer(msg.sender, amount));
        staked[msg.sender] = 0; // Faulty.
    }
}
