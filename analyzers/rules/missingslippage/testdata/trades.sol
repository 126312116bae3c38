pragma solidity ^0.8.20;

interface Coin {
    function balanceOf(address who) external view returns (uint256);
    function totalSupply() external view returns (uint256);
    function approve(address spender, uint256 amount) external returns (bool);
    function transfer(address to, uint256 amount) external returns (bool);
    function transferFrom(address from, address to, uint256 amount) external returns (bool);
    function mint(address to, uint256 amount) external;
}

interface Pair {
    function getReserves() external view returns (uint112, uint112, uint32);
    function slot0() external view returns (uint160, int24, uint16, uint16, uint16, uint8, bool);
    function observe(uint32[] calldata ages) external view returns (int56[] memory, uint160[] memory);
    function totalSupply() external view returns (uint256);
    function swap(uint256 out0, uint256 out1, address to, bytes calldata data) external;
}

interface Router {
    function getAmountsOut(uint256 amount, address[] calldata path) external view returns (uint256[] memory);
    function quote(uint256 amount, uint256 from, uint256 to) external pure returns (uint256);
    function swapExactTokensForTokens(uint256 amount, uint256 least, address[] calldata path, address to, uint256 deadline) external returns (uint256[] memory);
}

interface Oracle {
    function consult() external view returns (uint256);
}

interface Concentrated {
    struct Single { address from; address to; uint24 fee; address recipient; uint256 deadline; uint256 amount; uint256 least; uint160 limit; }
    function exactInputSingle(Single calldata trade) external returns (uint256);
    function swap(address to, bool down, int256 amount, uint160 limit, bytes calldata data) external returns (int256, int256);
}

interface Other {
    function addLiquidity(address a, address b, uint256 wishA, uint256 wishB, uint256 leastA, uint256 leastB, address to, uint256 deadline) external returns (uint256, uint256, uint256);
    function createPair(address a, address b) external returns (address);
    function exchange(int128 from, int128 to, uint256 amount, uint256 least) external;
    function barter(address from, address to, uint256 amount, uint256 least, uint256 deadline) external returns (uint256);
    struct Request { address[] tokens; uint256[] least; bytes details; bool isInternal; }
    function exitPool(bytes32 id, address from, address to, Request calldata request) external;
    function report(uint256 profit, uint256 loss) external;
}

abstract contract Trader {
    Coin internal coin;
    Coin internal cash;
    Pair internal pair;
    Router internal router;
    Concentrated internal pool;
    Other internal other;
    Oracle internal oracle;
    address[] internal path;

    constructor() {
        (coin, cash, pair, router) = (Coin(address(0x1001)), Coin(address(0x1002)), Pair(address(0x1003)), Router(address(0x1004)));
        (pool, other, oracle) = (Concentrated(address(0x1005)), Other(address(0x1006)), Oracle(address(0x1007)));
        path = [address(coin), address(cash)];
    }

    function sell(uint256 amount, uint256 least) internal returns (uint256) {
        return pool.exactInputSingle(Concentrated.Single(address(coin), address(cash), 500, address(this), block.timestamp, amount, least, 0));
    }
}

contract Faults is Trader {
    function harvest(uint256 amount) external {
        router.swapExactTokensForTokens(amount, 0, path, address(this), block.timestamp); // want warning "accepts any price"
    }

    function throughHelper(uint256 amount) external {
        uint256 got = sell(amount, 0); // want
        require(got > 0);
    }

    function quoted(uint256 amount, uint256 tolerance) external {
        uint256 least = router.getAmountsOut(amount, path)[1] * (100 - tolerance) / 100;
        router.swapExactTokensForTokens(amount, least, path, address(this), block.timestamp); // want "in the same transaction"
    }

    function onPair(uint256 amount) external {
        (uint112 coins, uint112 dollars, ) = pair.getReserves();
        coin.transfer(address(pair), amount);
        pair.swap(0, amount * dollars / (coins + amount), address(this), ""); // want
    }

    function extremeLimit(int256 amount, bool down) external {
        pool.swap(address(this), down, amount, down ? 4295128740 : type(uint160).max - 1, ""); // want
    }

    function provide(uint256 a, uint256 b) external {
        other.addLiquidity(address(coin), address(cash), a, b, 0, 0, address(this), block.timestamp); // want "the liquidity's owner"
    }

    function onlyMeasured(uint256 amount) external {
        uint256 held = cash.balanceOf(address(this));
        other.exchange(0, 1, amount, 0); // want
        require(cash.balanceOf(address(this)) >= held);
    }

    function onlyCapped(uint256 amount) external {
        require(sell(amount, 0) <= 1e24); // want
    }

    function leave(uint256 count) external {
        other.exitPool(0, address(this), address(this), Other.Request(path, new uint256[](2), abi.encode(1, count), false)); // want
    }

    function unknownExchange(uint256 amount) external {
        other.barter(address(coin), address(cash), amount, 0, block.timestamp); // want
    }
}

contract Sound is Trader {
    function fromArgument(uint256 amount, uint256 least) external {
        sell(amount, least);
    }

    function fromOracle(uint256 amount) external {
        sell(amount, amount * oracle.consult() / 1.01e18);
    }

    function checkedResult(uint256 amount, uint256 least) external {
        if (sell(amount, 0) < least) revert();
    }

    function checkedBalance(uint256 amount, uint256 least) external {
        uint256 held = cash.balanceOf(address(this));
        other.exchange(0, 1, amount, 0);
        require(cash.balanceOf(address(this)) - held >= least);
    }

    function twoHops(uint256 amount, uint256 least) external {
        other.exchange(1, 2, sell(amount, 0), least);
    }

    function priceLimit(int256 amount, uint160 limit) external {
        pool.swap(address(this), true, amount, limit, "");
    }

    function routed(uint256 amount, uint256 least) external {
        (uint112 coins, uint112 dollars, ) = pair.getReserves();
        uint256 out = amount * dollars / (coins + amount);
        require(out >= least);
        coin.transferFrom(msg.sender, address(pair), amount);
        pair.swap(0, out, msg.sender, "");
    }

    function launch(uint256 a, uint256 b) external {
        other.createPair(address(coin), address(cash));
        other.addLiquidity(address(coin), address(cash), a, b, 0, 0, address(this), block.timestamp);
    }

    function leave(uint256 count, uint256 floor) external {
        uint256[] memory least = new uint256[](2);
        least[1] = floor;
        other.exitPool(0, address(this), address(this), Other.Request(path, least, abi.encode(0, count, 1), false));
    }

    function noTrade(uint256 profit) external {
        other.report(profit, 0);
    }
}

contract Taxed is Trader {
    mapping(address => uint256) public balanceOf;

    function transfer(address to, uint256 amount) external returns (bool) {
        balanceOf[msg.sender] -= amount;
        balanceOf[address(this)] += amount / 20;
        balanceOf[to] += amount - amount / 20;
        if (to == address(pair)) {
            router.swapExactTokensForTokens(balanceOf[address(this)], 0, path, address(1), block.timestamp); // want info
        }
        return true;
    }
}
