pragma solidity ^0.8.20;

import "./Base.sol";

contract DebitOfNothing is Base {
    address wallet = msg.sender;

    function move(address from, address to, uint256 amount) internal override {
        uint256 spared = from == wallet ? amount : 0;
        balanceOf[from] -= amount - spared;
        balanceOf[to] += amount; // info intent-mint: never debited
    }
}

contract CreditedTwice is Base {
    function move(address from, address to, uint256 amount) internal override {
        if (from == owner) balanceOf[from] += amount; // info intent-mint: twice
        super.move(from, to, amount);
    }
}

contract WrapsAround is Base {
    function move(address from, address to, uint256 amount) internal override {
        if (from != owner) require(balanceOf[from] >= amount);
        unchecked {
            balanceOf[from] -= amount; // info intent-mint: more than they hold
            balanceOf[to] += amount;
        }
    }
}

contract DebitsInTwoPlaces is Base {
    function move(address from, address to, uint256 amount) internal override {
        bool taxed = from != owner;
        if (taxed) super.move(from, owner, amount / 100);
        if (taxed) balanceOf[from] -= amount - amount / 100;
        if (!taxed) balanceOf[from] -= amount;
        balanceOf[to] += taxed ? amount - amount / 100 : amount;
    }
}

contract TakesAllFromTheDeployer is Base {
    function move(address from, address to, uint256 amount) internal override {
        uint256 fee = from == owner ? amount : amount / 50;
        balanceOf[from] -= amount;
        balanceOf[address(this)] += fee;
        balanceOf[to] += amount - fee;
    }
}

contract BatchWithRunningBalance is Base {
    function batch(address[] calldata holders, uint256 amount) external {
        uint256 left = balanceOf[msg.sender];
        for (uint256 i; i < holders.length; i++) {
            left -= amount;
            balanceOf[holders[i]] += amount;
        }
        balanceOf[msg.sender] = left;
    }
}
