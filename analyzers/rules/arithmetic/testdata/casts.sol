pragma solidity ^0.8.24;

interface Token {
    function transfer(address, uint256) external returns (bool);
    function transferFrom(address, address, uint256) external returns (bool);
    function balanceOf(address) external view returns (uint256);
}

contract Casts {
    Token private immutable coin = Token(msg.sender);
    address private immutable admin = msg.sender;
    mapping(address => uint96) private shares;
    uint128 private rate;
    uint32 private updated;
    uint256 private packedWord;

    function paysTheWhole(uint256 amount) external {
        shares[msg.sender] -= uint96(amount); // want
        require(coin.transfer(msg.sender, amount));
    }

    function paysTheWholeProduct(uint128 units) external {
        uint256 amount = uint256(units) * rate;
        shares[msg.sender] -= uint96(amount); // want
        require(coin.transfer(msg.sender, amount));
    }

    function bounded(uint256 amount) external {
        require(amount <= type(uint96).max);
        shares[msg.sender] -= uint96(amount);
        require(coin.transfer(msg.sender, amount));
    }

    function byAdmin(uint256 next) external { require(msg.sender == admin); rate = uint128(next); }
    function time() external { updated = uint32(block.timestamp); }
    function unpacks() external { rate = uint128(packedWord >> 128); updated = uint32(packedWord); }
}
