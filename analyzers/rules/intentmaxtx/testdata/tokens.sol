pragma solidity ^0.8.20;

import "../../testdata/Base.sol";

contract SameLimitBothWays is Base {
    address pool;
    uint256 limit;

    function tune(address market, uint256 value) external onlyOwner {
        require(value >= totalSupply / 1000);
        (pool, limit) = (market, value);
    }

    function move(address from, address to, uint256 amount) internal override {
        if (from == pool) require(amount <= limit); // want info intent-max-tx "above a floor"
        else if (to == pool) require(amount <= limit);
        super.move(from, to, amount);
    }
}

contract TwoLimits is Base {
    address immutable pool = msg.sender;

    function move(address from, address to, uint256 amount) internal override {
        // want info intent-max-tx "no account can change"
        require(amount <= (to == pool ? 1e20 : 1e22)); // want info intent-max-sell "no account can change"
        super.move(from, to, amount);
    }
}

contract Careful is Base {
    bool locked;
    address treasury;

    function setTreasury(address value) external onlyOwner { treasury = value; }

    function move(address from, address to, uint256 amount) internal override {
        require(!locked && to != address(0) && to != address(this) && to != treasury);
        require(amount > 0 && amount <= balanceOf[from] && amount <= type(uint96).max);
        locked = true;
        super.move(from, to, amount);
        locked = false;
    }
}
