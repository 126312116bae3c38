pragma solidity ^0.8.20;

import "../../testdata/Base.sol";

contract Uncapped is Base {
    uint256 tax;

    function setTax(uint256 value) external onlyOwner { tax = value; }

    function move(address from, address to, uint256 amount) internal override {
        uint256 cut = amount * tax / 1000; // want warning intent-fee "`owner` can raise the transfer fee to 100% by setting `tax` through `setTax`"
        super.move(from, owner, cut);
        super.move(from, to, amount - cut);
    }
}

contract CappedAfterTheWrite is Base {
    uint256 team;
    uint256 pool;
    uint256 total;

    function setFees(uint256 first, uint256 second) external onlyOwner {
        team = first;
        pool = second;
        total = team + pool;
        require(total <= 125);
    }

    function move(address from, address to, uint256 amount) internal override {
        super.move(from, to, amount - amount * total / 1000); // want info intent-fee "`total` to at most 12.5%"
    }
}

contract CappedAtEverything is Base {
    uint256 tax;

    function setTax(uint256 value) external onlyOwner {
        require(value <= 100);
        tax = value;
    }

    function move(address from, address to, uint256 amount) internal override {
        super.move(from, to, amount * (100 - tax) / 100); // want warning intent-fee "to 100%"
    }
}

contract CappedByItsType is Base {
    uint8 tax;

    function setTax(uint8 value) external onlyOwner { tax = value; }

    function move(address from, address to, uint256 amount) internal override {
        super.move(from, to, amount - amount * tax / 10000); // want info intent-fee "at most 2.55%"
    }
}

contract OnlyLowered is Base {
    uint256 tax = 20;

    function lower(uint256 value) external onlyOwner {
        require(value <= tax);
        tax = value;
    }

    function move(address from, address to, uint256 amount) internal override {
        super.move(from, to, amount - amount * tax / 100); // want info intent-fee "up to a limit"
    }
}

contract UnusedFee is Base {
    uint256 public fee;

    function setFee(uint256 value) external onlyOwner { fee = value; }
}

contract CapRelativeToTheDivisor is Base {
    uint256 rate;
    uint256 divisor = 100;

    function setFees(uint256 value, uint256 whole) external onlyOwner {
        (rate, divisor) = (value, whole);
        require(rate < divisor / 4);
    }

    function move(address from, address to, uint256 amount) internal override {
        balanceOf[from] -= amount;
        balanceOf[to] += amount - amount * rate / divisor; // want info intent-fee "at most 25%"
    }
}

contract BoundedMultiplier is Base {
    uint256 factor = 100;
    uint256 rate = 5;

    function setFactor(uint256 value) external onlyOwner {
        require(value <= 150);
        factor = value;
    }

    function move(address from, address to, uint256 amount) internal override {
        balanceOf[from] -= amount;
        balanceOf[to] += amount - amount * rate / 100 * factor / 100; // want info intent-fee "up to a limit"
    }
}
