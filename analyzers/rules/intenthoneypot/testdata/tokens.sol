pragma solidity ^0.8.20;

import "../../testdata/Base.sol";

contract SellSwitch is Base {
    address immutable pool;
    bool stopped;

    constructor(address market) { pool = market; }

    function stop(bool value) external onlyOwner { stopped = value; }

    function move(address from, address to, uint256 amount) internal override {
        if (to == pool) require(!stopped); // want warning intent-honeypot "stop all sales"
        super.move(from, to, amount);
    }
}

contract GasPriceTrap is Traded {
    function move(address from, address to, uint256 amount) internal override {
        if (to == pool) require(tx.gasprice <= 3 gwei); // want warning intent-honeypot "gas price"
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
        if (to == pool) super.move(from, owner, amount * (rate - owner.balance) / 100); // want warning intent-honeypot "too much Ether"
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
        else score[from] = bought[from] - mark; // want warning intent-honeypot "`mark` is moved past"
        super.move(from, to, amount);
    }
}

contract Deadline is Traded {
    mapping(address => uint256) until;

    function move(address from, address to, uint256 amount) internal override {
        if (from == pool) until[to] = block.timestamp + 3;
        else require(block.timestamp < until[from]); // want warning intent-honeypot "deadline in `until`"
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
