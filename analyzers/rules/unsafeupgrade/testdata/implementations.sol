pragma solidity ^0.8.20;

interface Registry {
    function logic() external view returns (address);
}

abstract contract Once {
    uint8 private version;
    bool private running;

    modifier once() {
        require(version < 1 && !running);
        version = 1;
        running = true;
        _;
        running = false;
    }

    function shut() internal {
        version = 255;
    }
}

abstract contract Owned is Once {
    address internal owner;

    modifier onlyOwner() {
        require(msg.sender == owner);
        _;
    }

    function handOver(address next) external onlyOwner {
        owner = next;
    }
}

contract Open is Owned {
    function initialize(address first) external once { // want warning "`delegatecall`"
        owner = first;
    }

    function run(address module, bytes calldata data) external onlyOwner {
        (bool ok, ) = module.delegatecall(data);
        require(ok);
    }
}

contract Shut is Owned {
    constructor() {
        shut();
    }

    function initialize(address first) external once {
        owner = first;
    }

    function run(address module, bytes calldata data) external onlyOwner {
        (bool ok, ) = module.delegatecall(data);
        require(ok);
    }
}

contract OnlyThroughProxy is Owned {
    address private immutable self = address(this);

    function initialize(address first) external once {
        owner = first;
    }

    function run(address module, bytes calldata data) external onlyOwner {
        require(address(this) != self);
        (bool ok, ) = module.delegatecall(data);
        require(ok);
    }
}

contract AsksRegistry is Once {
    Registry private registry;

    function initialize(Registry first) external once { // want "`delegatecall`"
        registry = first;
    }

    function work() external {
        (bool ok, ) = registry.logic().delegatecall(abi.encodeWithSignature("work()"));
        require(ok);
    }
}

contract Ownerless is Owned {
    uint256 public fee;

    function initialize(uint256 first) external once { // want warning "does not set `owner`"
        fee = first;
    }
}

contract Declared is Owned {
    uint256 private fee = 30; // want warning "`fee` is set when the implementation is deployed"
    uint256 private cap = 100;
    uint256 private lock = 1;
    uint256 private immutable born = block.timestamp;
    uint256 public total;

    function initialize(address first) external once {
        (owner, cap) = (first, 100);
    }

    function add() external {
        require(lock != 2 && total < cap);
        lock = 2;
        total += fee + born;
        lock = 1;
    }
}

contract ZeroRate {
    address private immutable admin = msg.sender;
    uint256 public rate;
    uint256 public delay;

    function initialize(uint256 firstRate, uint256 firstDelay) external {
        require(msg.sender == admin && rate == 0);
        rate = firstRate; // want "may pass zero"
        delay = firstDelay;
    }
}

contract CheckedRate {
    address private immutable admin = msg.sender;
    uint256 public rate;
    uint256 public delay;

    function initialize(uint256 firstRate, uint256 firstDelay) external {
        require(msg.sender == admin && rate == 0 && firstRate > 0);
        (rate, delay) = (firstRate, firstDelay);
    }
}

contract Renounced {
    address private owner;
    uint256 public fee;

    function initialize(address first, uint256 firstFee) external {
        require(owner == address(0));
        owner = first; // want "`renounce` makes it zero again"
        fee = firstFee;
    }

    function renounce() external {
        require(msg.sender == owner);
        owner = address(0);
    }
}

abstract contract OwnedByDeployer {
    address private deployer = msg.sender; // want "`deployer` is set when the implementation is deployed"

    function renounce() external {
        require(msg.sender == deployer);
        deployer = address(0);
    }
}

contract UsedDirectly is Once {
    address public deployer = msg.sender;

    function initialize() external once {}
}

contract MixesBases is Once, OwnedByDeployer {
    constructor() {
        shut();
    }

    function initialize() external once {}
}

contract NeedsItsOwnOwner is Owned {
    function initialize() external once onlyOwner { // want "No proxy can ever be initialized"
        owner = msg.sender;
    }
}

contract AdminFromProxy is Owned {
    address private proxyAdmin;

    function initialize(address first) external once {
        require(msg.sender == proxyAdmin);
        owner = first;
    }
}

contract AsksImplementation is Once {
    AsksImplementation private immutable original = this;
    address public collector = msg.sender;

    function initialize() external once {}

    function flush() external {
        payable(original.collector()).transfer(address(this).balance);
    }
}

contract GateInABranch {
    bool private ready;
    bool private running;
    address private owner;

    function initialize(address first) external { // want "destroy it"
        require(running ? address(this).code.length == 0 : !ready);
        (ready, running) = (true, true);
        owner = first;
        running = false;
    }

    function end() external {
        require(msg.sender == owner);
        selfdestruct(payable(msg.sender));
    }
}
