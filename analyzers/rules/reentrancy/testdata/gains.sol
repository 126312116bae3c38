pragma solidity ^0.8.20;

interface Token {
    function transfer(address to, uint256 amount) external returns (bool);
    function transferFrom(address from, address to, uint256 amount) external returns (bool);
}

interface Strategy {
    function harvest() external returns (uint256);
    function register(address account) external;
    function screen(address account, uint256 amount) external;
}

contract Listed {
    address private immutable admin = msg.sender;
    mapping(Strategy => bool) private listed;
    mapping(Strategy => bool) private claimed;
    uint256 private total;

    function list(Strategy strategy) external {
        require(msg.sender == admin);
        listed[strategy] = true;
    }

    function claim(Strategy strategy) external { claimed[strategy] = true; }

    function fromTheAdminsList(Strategy strategy) external {
        require(listed[strategy]);
        require(total < 1e18);
        total += strategy.harvest();
    }

    function fromAnOpenList(Strategy strategy) external {
        require(claimed[strategy]);
        require(total < 1e18);
        total += strategy.harvest(); // want
    }
}

contract Pledges {
    Token private immutable token = Token(msg.sender);
    mapping(address => uint256) private pledged;

    // Entering again only pays a second time.
    function pledge(uint256 amount) external {
        require(pledged[msg.sender] == 0);
        require(token.transferFrom(msg.sender, address(this), amount));
        pledged[msg.sender] = amount;
    }
}

contract OnePerBuyer {
    Token private immutable token = Token(msg.sender);
    mapping(address => bool) private served;
    mapping(address => uint256) private tickets;

    function buy() external {
        require(!served[msg.sender]);
        require(token.transferFrom(msg.sender, address(this), 1e18)); // want "`served`"
        served[msg.sender] = true;
        tickets[msg.sender] += 1;
    }
}

contract SetUp {
    bool private ready;
    mapping(address => uint256) private held;

    function start(Strategy strategy) external {
        require(!ready);
        strategy.register(msg.sender);
        held[msg.sender] += 1e24;
        ready = true;
    }
}

contract Rewarding {
    Token private immutable reward = Token(msg.sender);
    Strategy private immutable guard = Strategy(msg.sender);
    mapping(address => uint256) private held;
    address private lastBuyer;
    uint256 private lastRound;

    function transfer(address to, uint256 amount) external returns (bool) {
        held[msg.sender] -= amount;
        held[to] += amount;
        if (block.timestamp > lastRound + 1 hours) {
            require(reward.transfer(lastBuyer, 1));
            lastRound = block.timestamp;
        }
        return true;
    }

    function buy() external payable { lastBuyer = msg.sender; }

    // A second debit would find too little, and revert.
    function send(address to, uint256 amount) external {
        require(held[msg.sender] >= amount);
        guard.screen(msg.sender, amount);
        held[msg.sender] -= amount;
        held[to] += amount;
    }
}

contract Housekeeping {
    Strategy private immutable guard = Strategy(msg.sender);
    mapping(address => mapping(address => uint256)) private allowed;
    mapping(address => uint256) private points;

    function lower(address spender, uint256 amount) external {
        uint256 old = allowed[msg.sender][spender];
        guard.screen(msg.sender, old - amount);
        allowed[msg.sender][spender] = old - amount;
    }

    function spend(address holder, uint256 amount) external { allowed[holder][msg.sender] -= amount; }

    // The call is the contract's own business, and gives the caller nothing.
    function retire() external {
        require(points[msg.sender] > 0);
        guard.harvest();
        points[msg.sender] = 0;
    }

    function earn() external payable { points[msg.sender] += msg.value; }
}
