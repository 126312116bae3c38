pragma solidity ^0.8.20;

uint256 constant RAY = 10 ^ 27; // want

contract Operators {
    uint256 public constant UNIT = 10 ^ 18; // want warning "exclusive or"
    uint256 public constant WORD = 2 ^ 32 - 1; // want
    int256 private total;

    function scale(uint256 amount, uint256 decimals) external pure returns (uint256) {
        return amount * 10 ^ decimals; // want
    }

    function masks(uint256 x, uint256 y) external pure returns (uint256) {
        return (x ^ y) + ((3 * x) ^ 2) + (x ^ 0xff) + (2 ^ x) + 10 ** y + RAY;
    }

    function high(bytes32 word) external pure returns (uint256 account, uint256 bit) {
        assembly {
            account := shr(word, 96) // want "takes the distance first"
            // shr(word, 96)
            bit := add(shl(word, 1), shr(96, word))
        }
    }

    function lower(int256 amount) external {
        total =- amount; // want "`-=` would change it"
        total = -amount;
        total=-amount;
    }
}
