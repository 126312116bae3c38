pragma solidity ^0.8.20;

import "./Base.sol";

interface Factory {
    function createPair(address first, address second) external returns (address);
}

interface Gate {
    function admit(address from, address to, uint256 amount) external;
}

abstract contract Traded is Base {
    address internal pool = Factory(msg.sender).createPair(address(this), address(1));
}

contract GasPriceTrap is Traded {
    function move(address from, address to, uint256 amount) internal override {
        if (to == pool) require(tx.gasprice <= 3 gwei); // warning intent-honeypot: gas price
        super.move(from, to, amount);
    }
}

contract GasPriceLimitOnBuys is Traded {
    function move(address from, address to, uint256 amount) internal override {
        if (from == pool) require(tx.gasprice <= 300 gwei);
        super.move(from, to, amount);
    }
}

contract UnderflowByEther is Traded {
    uint256 rate = 2;

    function move(address from, address to, uint256 amount) internal override {
        if (to == pool) super.move(from, owner, amount * (rate - owner.balance) / 100); // warning intent-honeypot: too much Ether
        super.move(from, to, amount);
    }
}

contract UnderflowByTime is Traded {
    mapping(address => uint256) bought;
    mapping(address => uint256) score;
    uint256 mark;

    function move(address from, address to, uint256 amount) internal override {
        if (from == owner) mark = block.number;
        if (from == pool) bought[to] = block.number;
        else score[from] = bought[from] - mark; // warning intent-honeypot: `mark` is moved past
        super.move(from, to, amount);
    }
}

contract Deadline is Traded {
    mapping(address => uint256) until;

    function move(address from, address to, uint256 amount) internal override {
        if (from == pool) until[to] = block.timestamp + 3;
        else require(block.timestamp < until[from]); // warning intent-honeypot: deadline in `until`
        super.move(from, to, amount);
    }
}

contract LimitOnAllButPurchases is Traded {
    function move(address from, address to, uint256 amount) internal override {
        if (from != pool) require(amount <= 1e21); // info intent-max-sell: no account can change
        super.move(from, to, amount);
    }
}

contract ThreeSalesABlock is Traded {
    uint256 count;
    uint256 last;

    function move(address from, address to, uint256 amount) internal override {
        if (to == pool) {
            if (block.number > last) count = 0;
            require(count < 3); // info intent-max-sell: `count`
            count++;
            last = block.number;
        }
        super.move(from, to, amount);
    }
}

contract SumThatCannotOverflow is Traded {
    uint256 start;
    uint256 sold;

    function setStart(uint256 value) external onlyOwner { start = value; }

    function move(address from, address to, uint256 amount) internal override {
        if (to == pool) sold = start + 100;
        super.move(from, to, amount);
    }
}

contract Gated is Base {
    Gate immutable gate = Gate(msg.sender);

    function move(address from, address to, uint256 amount) internal override {
        gate.admit(from, to, amount); // info intent-blacklist: Another contract decides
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

interface Router {
    function WETH() external view returns (address);
}

contract KeepsTokensFromTheRouter is Traded {
    Router router = Router(msg.sender);
    bool guarded;

    function guard(bool value) external onlyOwner { guarded = value && router.WETH() != pool; }

    function move(address from, address to, uint256 amount) internal override {
        require(to != address(router) || from == owner);
        super.move(from, to, amount);
    }
}

contract DeadlineThatIsNeverOn is Traded {
    mapping(address => uint256) until;
    bool watching;

    function rest() external onlyOwner { watching = false; }

    function move(address from, address to, uint256 amount) internal override {
        if (from == pool && watching) until[to] = block.timestamp + 3;
        else if (until[from] != 0) require(block.timestamp < until[from]);
        super.move(from, to, amount);
    }
}
