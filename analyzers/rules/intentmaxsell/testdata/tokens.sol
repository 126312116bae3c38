pragma solidity ^0.8.20;

import "../../testdata/Base.sol";

contract LimitOnAllButPurchases is Traded {
    function move(address from, address to, uint256 amount) internal override {
        if (from != pool) require(amount <= 1e21); // want info intent-max-sell "no account can change"
        super.move(from, to, amount);
    }
}

contract ThreeSalesABlock is Traded {
    uint256 count;
    uint256 last;

    function move(address from, address to, uint256 amount) internal override {
        if (to == pool) {
            if (block.number > last) count = 0;
            require(count < 3); // want info intent-max-sell "`count`"
            count++;
            last = block.number;
        }
        super.move(from, to, amount);
    }
}
