// Want unchecked-call in 3 steps: The call fails, and `credit[user]` changes
pragma solidity ^0.8.20;

interface Token {
    function transferFrom(address from, address to, uint256 amount) external returns (bool);
}

library Rates {
    function double(uint256 amount) external pure returns (uint256) {
        return 2 * amount;
    }
}

contract Desk {
    Token private constant TOKEN = Token(0xdAC17F958D2ee523a2206206994597C13D831ec7);
    mapping(address => uint256) private credit;

    function buy(uint256 amount) external {
        TOKEN.transferFrom(msg.sender, address(this), amount); // Faulty.
        // Fixed: require(TOKEN.transferFrom(msg.sender, address(this), amount));
        credit[msg.sender] += Rates.double(amount);
    }
}
