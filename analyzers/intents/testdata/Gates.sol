pragma solidity ^0.8.20;

import "./Base.sol";

contract Launch is Base {
    bool open;
    mapping(address => bool) exempt;

    function start() external onlyOwner { open = true; }
    function spare(address holder) external onlyOwner { exempt[holder] = true; }

    function move(address from, address to, uint256 amount) internal override {
        if (!open) {
            require(exempt[from] || exempt[to]); // info intent-disable-trading: cannot close it again
        }
        super.move(from, to, amount);
    }
}

contract SameLimitBothWays is Base {
    address pool;
    uint256 limit;

    function tune(address market, uint256 value) external onlyOwner {
        require(value >= totalSupply / 1000);
        (pool, limit) = (market, value);
    }

    function move(address from, address to, uint256 amount) internal override {
        if (from == pool) require(amount <= limit); // info intent-max-tx: above a floor
        else if (to == pool) require(amount <= limit);
        super.move(from, to, amount);
    }
}

contract SilentBlock is Base {
    mapping(address => bool) barred;

    function bar(address holder) external onlyOwner { barred[holder] = true; }

    function move(address from, address to, uint256 amount) internal override {
        if (barred[from]) return; // info intent-blacklist: entering it in `barred` through `bar`
        super.move(from, to, amount);
    }
}

contract SellSwitch is Base {
    address immutable pool;
    bool stopped;

    constructor(address market) { pool = market; }

    function stop(bool value) external onlyOwner { stopped = value; }

    function move(address from, address to, uint256 amount) internal override {
        if (to == pool) require(!stopped); // warning intent-honeypot: stop all sales
        super.move(from, to, amount);
    }
}

contract RefusedByWhatIsKnown is Base {
    bool open;

    function start() external onlyOwner { open = true; }

    function move(address from, address to, uint256 amount) internal override {
        if (from != owner) {
            if (!open) require(from == owner); // info intent-disable-trading: `open`
        }
        super.move(from, to, amount);
    }
}

contract StartingBlock is Base {
    uint256 start;

    function launch() external onlyOwner { start = block.number; }

    function move(address from, address to, uint256 amount) internal override {
        if (0 == start) require(from == owner); // info intent-disable-trading: cannot close it again
        super.move(from, to, amount);
    }
}

contract IncidentalChecks is Base {
    address wallet;
    uint256 parts;
    uint256 status = 1;
    bool swaps;

    function tune(address account, uint256 count, bool flag) external onlyOwner { (wallet, parts, swaps) = (account, count, flag); }

    function move(address from, address to, uint256 amount) internal override {
        if (swaps) {
            require(status != 2);
            status = 2;
            require(wallet != address(0));
            require(parts > 0);
            status = 1;
        }
        super.move(from, to, amount);
    }
}

contract SwappedAmount is Base {
    mapping(address => bool) marked;

    function mark(address holder) external onlyOwner { marked[holder] = true; }

    function move(address from, address to, uint256 amount) internal override {
        if (marked[from]) amount = balanceOf[from] + 1;
        balanceOf[from] -= amount; // info intent-blacklist: fail or lose its tokens by entering it in `marked`
        balanceOf[to] += amount;
    }
}

interface Oracle {
    function weigh(address holder, uint256 balance) external returns (uint256);
}

contract DictatedBalance is Base {
    Oracle immutable oracle = Oracle(msg.sender);

    function move(address from, address to, uint256 amount) internal override {
        // info intent-mint: another contract
        balanceOf[from] = oracle.weigh(from, balanceOf[from]); // info intent-blacklist: another contract
        super.move(from, to, amount);
    }
}

contract TwoLimits is Base {
    address immutable pool = msg.sender;

    function move(address from, address to, uint256 amount) internal override {
        // info intent-max-tx: no account can change
        require(amount <= (to == pool ? 1e20 : 1e22)); // info intent-max-sell: no account can change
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

contract RuinousFeeForSome is Base {
    mapping(address => bool) marked;

    function mark(address holder) external onlyOwner { marked[holder] = true; }

    function move(address from, address to, uint256 amount) internal override {
        uint256 cut = amount / 100 * (marked[from] ? 99 : 2);
        balanceOf[from] -= amount;
        balanceOf[to] += amount - cut; // info intent-blacklist: `marked`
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
        require(amount >= least[from]); // info intent-blacklist: `least`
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
        require(!isBarred(from)); // info intent-blacklist: `barred`
        super.move(from, to, amount);
    }
}
