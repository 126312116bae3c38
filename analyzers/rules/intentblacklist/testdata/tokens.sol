pragma solidity ^0.8.20;

import "../../testdata/Base.sol";

contract SilentBlock is Base {
    mapping(address => bool) barred;

    function bar(address holder) external onlyOwner { barred[holder] = true; }

    function move(address from, address to, uint256 amount) internal override {
        if (barred[from]) return; // want info intent-blacklist "entering it in `barred` through `bar`"
        super.move(from, to, amount);
    }
}

contract SwappedAmount is Base {
    mapping(address => bool) marked;

    function mark(address holder) external onlyOwner { marked[holder] = true; }

    function move(address from, address to, uint256 amount) internal override {
        if (marked[from]) amount = balanceOf[from] + 1;
        balanceOf[from] -= amount; // want info intent-blacklist "fail or lose its tokens by entering it in `marked`"
        balanceOf[to] += amount;
    }
}

contract RuinousFeeForSome is Base {
    mapping(address => bool) marked;

    function mark(address holder) external onlyOwner { marked[holder] = true; }

    function move(address from, address to, uint256 amount) internal override {
        uint256 cut = amount / 100 * (marked[from] ? 99 : 2);
        balanceOf[from] -= amount;
        balanceOf[to] += amount - cut; // want info intent-blacklist "`marked`"
    }
}

contract HigherFeeForSome is Base {
    mapping(address => bool) marked;

    function mark(address holder) external onlyOwner { marked[holder] = true; }

    function move(address from, address to, uint256 amount) internal override {
        uint256 cut = amount * (marked[from] ? 5 : 2) / 100;
        balanceOf[from] -= amount;
        balanceOf[to] += amount - cut;
    }
}

contract MinimumForEachAccount is Base {
    mapping(address => uint256) least;

    function setLeast(address holder, uint256 value) external onlyOwner { least[holder] = value; }

    function move(address from, address to, uint256 amount) internal override {
        require(amount >= least[from]); // want info intent-blacklist "`least`"
        super.move(from, to, amount);
    }
}

contract ListInAnArray is Base {
    address[] barred;

    function bar(address holder) external onlyOwner { barred.push(holder); }

    function isBarred(address holder) internal view returns (bool) {
        for (uint256 i; i < barred.length; i++) {
            if (barred[i] == holder) return true;
        }
        return false;
    }

    function move(address from, address to, uint256 amount) internal override {
        require(!isBarred(from)); // want info intent-blacklist "`barred`"
        super.move(from, to, amount);
    }
}

contract Gated is Base {
    Gate immutable gate = Gate(msg.sender);

    function move(address from, address to, uint256 amount) internal override {
        gate.admit(from, to, amount); // want info intent-blacklist "Another contract decides"
        super.move(from, to, amount);
    }
}

contract OnlyTellsTheGate is Base {
    Gate immutable gate = Gate(msg.sender);

    function move(address from, address to, uint256 amount) internal override {
        try gate.admit(from, to, amount) {} catch {}
        super.move(from, to, amount);
    }
}
