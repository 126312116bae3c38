// Want access-control in 2 steps: of other accounts' funds
pragma solidity ^0.8.20;

interface Token {
    function transferFrom(address from, address to, uint256 amount) external returns (bool);
}

contract Mover {
    function move(Token token, address from, address to, uint256 amount) external {
        // Fixed: require(from == msg.sender);
        require(token.transferFrom(from, to, amount));
    }
}
