pragma solidity ^0.8.24;

interface Token {
    function transfer(address, uint256) external returns (bool);
    function transferFrom(address, address, uint256) external returns (bool);
    function approve(address, uint256) external returns (bool);
    function balanceOf(address) external view returns (uint256);
    function mint(address, uint256) external;
}

interface Ledger {
    function setLimit(address account, uint256 limit) external;
    function accrue(address market) external;
    function quote(address account) external returns (uint256);
    function open(address account) external;
}

contract Relay {
    struct Step { address to; uint256 value; bytes data; }

    address private immutable admin = msg.sender;
    mapping(address => bool) private venues;
    mapping(address => mapping(bytes4 => bool)) private allowed;

    function admit(address venue, bytes4 selector) external {
        require(msg.sender == admin);
        venues[venue] = true;
        allowed[venue][selector] = true;
    }

    function batch(Step[] memory steps) external payable {
        for (uint256 i; i < steps.length; i++) {
            (bool ok, ) = steps[i].to.call{value: steps[i].value}(steps[i].data); // want "any call"
            require(ok);
        }
    }

    function listedBatch(Step[] memory steps) external {
        for (uint256 i; i < steps.length; i++) {
            require(venues[steps[i].to]);
            (bool ok, ) = steps[i].to.call(steps[i].data);
            require(ok);
        }
    }

    function checksOneAndCallsAnother(Step calldata step, address venue) external {
        require(venues[venue]);
        (bool ok, ) = step.to.call(step.data); // want "any call"
        require(ok);
    }

    function inAssembly(address to, bytes memory data) public {
        assembly {
            if iszero(call(gas(), to, 0, add(data, 32), mload(data), 0, 0)) { revert(0, 0) } // want "any call"
        }
    }

    // The check belongs in the function above.
    function leadsThere(address to, bytes calldata data) external { inAssembly(to, data); }

    function bridge(Token token, address router, uint256 amount) external {
        require(token.transferFrom(msg.sender, address(this), amount));
        require(token.approve(router, type(uint256).max)); // want "approve any account"
    }
}

contract Spender {
    mapping(address => mapping(address => mapping(address => uint256))) private granted;
    mapping(address => mapping(address => bool)) private operators;

    function grant(address token, address spender, uint256 amount) external { granted[msg.sender][token][spender] = amount; }
    function appoint(address operator, bool on) external { operators[msg.sender][operator] = on; }

    function spend(Token token, address from, uint256 amount) external {
        granted[from][address(token)][msg.sender] -= amount;
        require(token.transferFrom(from, msg.sender, amount));
    }

    function byOperator(Token token, address from, uint256 amount) external {
        require(from == msg.sender || operators[from][msg.sender]);
        require(token.transferFrom(from, msg.sender, amount));
    }

    function keysSwapped(Token token, address from, uint256 amount) external {
        require(from == msg.sender || operators[msg.sender][from]);
        require(token.transferFrom(from, msg.sender, amount)); // want "any account that has approved"
    }
}

contract Deputy {
    address private immutable admin = msg.sender;
    Ledger private immutable ledger = Ledger(msg.sender);
    mapping(address => mapping(address => bool)) private operators;
    uint256 private fee;

    function setFee(uint256 next) external { require(msg.sender == admin); fee = next; }
    function appoint(address operator, bool on) external { operators[msg.sender][operator] = on; }

    function setLimit(address account, uint256 limit) external { ledger.setLimit(account, limit); } // want "call `setLimit`"

    function openFor(address account) external {
        require(account == msg.sender || operators[account][msg.sender] || msg.sender == admin);
        ledger.open(account);
    }

    function asks(address account) external returns (uint256) { return ledger.quote(account); }
}

contract Lender {
    Token private immutable coin = Token(msg.sender);
    mapping(address => uint256) private pledged;
    mapping(address => uint256) private debts;

    function pledge() external payable { pledged[msg.sender] += msg.value; }

    function release(uint256 amount) external {
        pledged[msg.sender] -= amount;
        require(debts[msg.sender] * 2 <= pledged[msg.sender]);
        payable(msg.sender).transfer(amount);
    }

    function borrow(address to, uint256 amount) external {
        debts[msg.sender] += amount;
        require(debts[msg.sender] * 2 <= pledged[msg.sender]);
        coin.mint(to, amount);
    }

    function borrowUnchecked(address to, uint256 amount) external {
        debts[msg.sender] += amount;
        coin.mint(to, amount); // want "mint tokens"
    }
}

contract Escrow {
    struct Deal { address maker; uint256 amount; }

    Token private immutable coin = Token(msg.sender);
    mapping(uint256 => Deal) private deals;
    mapping(uint256 => uint256) private prices;
    uint256 private count;

    function make(uint256 amount, uint256 price) external {
        require(coin.transferFrom(msg.sender, address(this), amount));
        deals[++count] = Deal(msg.sender, amount);
        prices[count] = price;
    }

    function cancel(uint256 id) external {
        Deal memory deal = deals[id];
        require(msg.sender == deal.maker);
        delete deals[id];
        require(coin.transfer(deal.maker, deal.amount));
    }

    function release(uint256 id, address to) external {
        uint256 amount = deals[id].amount;
        deals[id].amount = 0;
        require(coin.transfer(to, amount)); // want "`release`"
    }
}

// It keeps no state, and each user's own proxy runs it.
contract Action {
    address private immutable self = address(this);

    function pull(Token token, address from, uint256 amount) external {
        require(address(this) != self);
        require(token.transferFrom(from, address(this), amount));
    }
}

contract WiredLate {
    address private owner = msg.sender;
    Token private coin;
    uint256 private rate;

    function setRate(uint256 next) external { require(msg.sender == owner); rate = next; }

    function setCoin(Token first) external {
        require(address(coin) == address(0));
        coin = first; // want "`coin`"
    }

    function buy() external payable { require(coin.transfer(msg.sender, msg.value * rate)); }
}

abstract contract SetUpBase {
    bool private done;
    address internal keeper;

    function _setUp(address first) internal {
        require(!done);
        done = true;
        keeper = first;
    }
}

contract SetUpByBase is SetUpBase {
    Token private coin;

    function start(Token first, address firstKeeper) external {
        coin = first;
        _setUp(firstKeeper);
    }

    function pay(address to, uint256 amount) external { require(msg.sender == keeper); require(coin.transfer(to, amount)); }
}

contract Positions {
    Token private immutable coin = Token(msg.sender);
    mapping(uint256 => address) private holders;
    uint256 private count;

    function open(uint256 amount) external {
        require(coin.transferFrom(msg.sender, address(this), amount));
        holders[++count] = msg.sender;
    }

    function rebalance(uint256 id, address router, bytes calldata order) external {
        require(holders[id] == msg.sender);
        (bool ok, ) = router.call(order); // want "holder of any entry"
        require(ok);
    }
}

interface Router {
    function swapExactTokensForTokens(uint256, uint256, address[] calldata, address, uint256) external;
}

contract Trader {
    address private immutable admin = msg.sender;
    Router private immutable router = Router(msg.sender);
    uint256 private least;

    function setLeast(uint256 next) external { require(msg.sender == admin); least = next; }

    function sell(uint256 amount, address[] calldata path, address to) external {
        router.swapExactTokensForTokens(amount, least, path, to, block.timestamp); // want "take the contract's tokens"
    }
}

interface Tracker { function process(uint256 gas) external; }

contract Dividends {
    address private immutable admin = msg.sender;
    Tracker private immutable tracker = Tracker(msg.sender);
    mapping(address => uint256) public balanceOf;
    mapping(address => bool) private bots;
    uint256 private budget;

    function setUp(uint256 gas, address bot) external { require(msg.sender == admin); budget = gas; bots[bot] = true; }

    function transfer(address to, uint256 amount) external returns (bool) {
        require(!bots[msg.sender] && !bots[to]);
        if (block.number < 100) bots[to] = true;
        balanceOf[msg.sender] -= amount;
        balanceOf[to] += amount;
        tracker.process(budget);
        return true;
    }

    // Every transfer does the same.
    function process(uint256 gas) external { tracker.process(gas); }
}
