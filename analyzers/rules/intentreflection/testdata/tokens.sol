pragma solidity ^0.8.20;

import "../../testdata/Base.sol";

contract FeeHeldAtZero is Base {
    uint256 rate;

    function setRate(uint256 value) external onlyOwner {
        require(value <= 0);
        rate = value;
    }

    function move(address from, address to, uint256 amount) internal override {
        balanceOf[from] -= amount;
        balanceOf[to] += amount - amount * rate / 100;
    }
}
