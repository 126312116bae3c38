pragma solidity ^0.8.20;

interface Pair {
    function sync() external;
}

interface Factory {
    function createPair(address first, address second) external returns (address);
}

interface Burnable {
    function destroy(address from, uint256 amount) external;
    function transfer(address to, uint256 amount) external returns (bool);
    function reward(address to, uint256 amount) external;
}

abstract contract Token {
    address internal owner = msg.sender;
    address internal pair = Factory(msg.sender).createPair(address(this), address(1));
    mapping(address => uint256) public balanceOf;

    function transfer(address to, uint256 amount) external returns (bool) {
        move(msg.sender, to, amount);
        return true;
    }

    function transferFrom(address from, address to, uint256 amount) external returns (bool) {
        move(from, to, amount);
        return true;
    }

    function move(address from, address to, uint256 amount) internal virtual;

    function shift(address from, address to, uint256 amount) internal {
        balanceOf[from] -= amount;
        balanceOf[to] += amount;
    }
}

contract OnSale is Token {
    function move(address from, address to, uint256 amount) internal override {
        if (to == pair) {
            shift(pair, address(0xdead), amount / 2); // want error
            Pair(pair).sync();
        }
        shift(from, to, amount);
    }
}

contract FromRecipient is Token {
    mapping(address => bool) private markets;

    constructor(address pool) {
        markets[pool] = true;
    }

    function move(address from, address to, uint256 amount) internal override {
        if (markets[to]) {
            shift(to, address(0xdead), amount / 2); // want error
            Pair(to).sync();
        }
        shift(from, to, amount);
    }
}

contract WithoutSync is Token {
    function deflate() external {
        balanceOf[pair] = balanceOf[pair] * 99 / 100; // want error
    }

    function move(address from, address to, uint256 amount) internal override {
        shift(from, to, amount);
    }
}

contract Hourly is Token {
    uint256 private last;

    function deflate() external {
        require(block.timestamp >= last + 1 hours);
        last = block.timestamp;
        shift(pair, address(0xdead), balanceOf[pair] / 400); // want warning
        Pair(pair).sync();
    }

    function move(address from, address to, uint256 amount) internal override {
        shift(from, to, amount);
    }
}

contract BeforeArrival is Token {
    address private market;

    constructor(address pool) {
        market = pool;
    }

    function move(address from, address to, uint256 amount) internal override {
        if (to == market) shift(market, address(0xdead), amount / 50); // want error
        shift(from, to, amount);
    }
}

contract OnTopOfPurchase is Token {
    function move(address from, address to, uint256 amount) internal override {
        shift(from, to, amount);
        if (from == pair) balanceOf[from] -= amount / 10; // want error
    }
}

contract Helper {
    Burnable private token;
    address private pair;

    constructor(Burnable coin, address pool) {
        (token, pair) = (coin, pool);
    }

    function recycle(uint256 amount) external {
        token.destroy(pair, amount); // want error
        Pair(pair).sync();
    }

    function donate(uint256 amount) external {
        token.transfer(pair, amount);
        Pair(pair).sync();
    }
}

contract TaxInTransit is Token {
    function move(address from, address to, uint256 amount) internal override {
        uint256 tax = from == pair || to == pair ? amount / 20 : 0;
        shift(from, address(0xdead), tax);
        shift(from, to, amount - tax);
    }
}

contract TaxOnArrival is Token {
    function move(address from, address to, uint256 amount) internal override {
        shift(from, to, amount);
        if (to == pair) shift(to, address(0xdead), amount / 20);
    }
}

contract Purchase is Token {
    function move(address from, address to, uint256 amount) internal override {
        if (from == pair) shift(pair, to, amount);
        else shift(from, to, amount);
    }
}

contract ByAdmin is Token {
    function deflate(uint256 amount) external {
        require(msg.sender == owner);
        shift(pair, address(0xdead), amount);
        Pair(pair).sync();
    }

    function move(address from, address to, uint256 amount) internal override {
        shift(from, to, amount);
    }
}
