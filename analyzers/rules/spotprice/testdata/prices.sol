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
    function extsload(bytes32 slot) external view returns (bytes32);
    function holdings(Coin first, Coin second) external view returns (uint256, uint256);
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

library Wide {
    // The form of every mulDiv of full precision, with two of its six steps towards the inverse.
    function mulDiv(uint256 x, uint256 y, uint256 d) internal pure returns (uint256 z) {
        unchecked {
            uint256 low = x * y;
            uint256 high = mulmod(x, y, type(uint256).max) - low;
            if (high == 0) return low / d;
            uint256 inverse = (3 * d) ^ 2;
            inverse *= 2 - d * inverse;
            inverse *= 2 - d * inverse;
            return (low - mulmod(x, y, d)) * inverse;
        }
    }
}

abstract contract Market {
    Coin internal coin;
    Coin internal cash;
    Pair internal pair;
    Router internal router;
    Oracle internal oracle;
    address[] internal path;
    address internal owner = msg.sender;
    mapping(address => uint256) internal credit;
    mapping(address => uint256) internal debt;

    function setUp(Coin sold, Coin paid, Pair pool, Router exchange, Oracle source, address[] calldata route) external {
        require(msg.sender == owner);
        (coin, cash, pair, router, oracle) = (sold, paid, pool, exchange, source);
        path = route;
    }
}

contract Faults is Market {
    uint256 private highest = 5e18;

    function price() public view returns (uint256) {
        (uint112 coins, uint112 dollars, ) = pair.getReserves(); // want error "`getReserves` gives"
        return Wide.mulDiv(dollars, 1e18, coins);
    }

    function sell(uint256 amount) external {
        require(coin.transferFrom(msg.sender, address(this), amount));
        require(cash.transfer(msg.sender, amount * price() / 1e18));
    }

    function stake(uint256 amount) external {
        require(coin.transferFrom(msg.sender, address(this), amount));
        credit[msg.sender] += router.getAmountsOut(amount, path)[1]; // want warning "goes into `credit`"
    }

    function mintByTick(uint256 amount) external {
        (uint160 root, , , , , , ) = pair.slot0(); // want error
        require(coin.transferFrom(msg.sender, address(this), amount));
        cash.mint(msg.sender, (amount * root >> 96) * root >> 96);
    }

    function stakeShare(uint256 amount) external {
        uint256 worth = cash.balanceOf(address(pair)) * 2 * amount / pair.totalSupply(); // want warning
        require(Coin(address(pair)).transferFrom(msg.sender, address(this), amount));
        credit[msg.sender] += worth;
    }

    function buy(uint256 amount) external {
        (uint112 coins, uint112 dollars, ) = pair.getReserves(); // want warning
        require(cash.transferFrom(msg.sender, address(this), router.quote(amount, coins, dollars)));
        require(coin.transfer(msg.sender, amount));
    }

    function sellUpToCap(uint256 amount) external {
        uint256 worth = router.getAmountsOut(amount, path)[1]; // want error
        require(worth <= oracle.consult());
        require(coin.transferFrom(msg.sender, address(this), amount));
        require(cash.transfer(msg.sender, worth));
    }

    function sellBelowCap(uint256 amount) external {
        (uint256 coins, uint256 dollars, ) = pair.getReserves(); // want error
        require(dollars * 1e18 / coins < highest);
        require(coin.transferFrom(msg.sender, address(this), amount));
        require(cash.transfer(msg.sender, amount * dollars / coins));
    }

    function sellAtSingleton(uint256 amount) external {
        uint256 root = uint160(uint256(pair.extsload(keccak256(abi.encode(coin, 6))))); // want error
        require(coin.transferFrom(msg.sender, address(this), amount));
        require(cash.transfer(msg.sender, amount * root * root >> 192));
    }

    function seize(address debtor) external {
        (uint256 coins, uint256 dollars) = pair.holdings(coin, cash); // want warning "judges"
        if (credit[debtor] * dollars / coins < debt[debtor]) require(coin.transfer(msg.sender, 1e18));
    }

    function borrow(uint256 amount) external {
        uint256 worth = router.getAmountsOut(credit[msg.sender], path)[1]; // want warning "judges an account's position"
        debt[msg.sender] += amount;
        require(debt[msg.sender] * 2 <= worth);
        require(cash.transfer(msg.sender, amount));
    }
}

contract ShareFeed is Market {
    function latestAnswer() external view returns (int256) {
        (uint112 coins, uint112 dollars, ) = pair.getReserves(); // want warning "as a feed's answer"
        return int256((coins * oracle.consult() + dollars * uint256(1e18)) / pair.totalSupply());
    }
}

interface Adapter {
    function worth(uint256 amount) external view returns (uint256);
}

contract PoolAdapter is Market, Adapter {
    function worth(uint256 amount) external view returns (uint256) {
        return router.getAmountsOut(amount, path)[1]; // want warning "as a feed's answer"
    }
}

contract Sound is Market {
    function ticker() public view returns (uint256) {
        (uint112 coins, uint112 dollars, ) = pair.getReserves();
        return uint256(dollars) * 1e18 / coins;
    }

    function trade(uint256 amount, uint256 least) external {
        (uint112 coins, uint112 dollars, ) = pair.getReserves();
        uint256 out = amount * 997 * dollars / (uint256(coins) * 1000 + amount * 997);
        require(out >= least);
        require(coin.transferFrom(msg.sender, address(pair), amount));
        pair.swap(0, out, address(this), "");
        require(cash.transfer(msg.sender, out));
    }

    function sellNearOracle(uint256 amount) external {
        (uint256 spot, uint256 fair) = (ticker(), oracle.consult());
        require((spot > fair ? spot - fair : fair - spot) * 100 <= fair);
        require(coin.transferFrom(msg.sender, address(this), amount));
        require(cash.transfer(msg.sender, amount * spot / 1e18));
    }

    function sellNearRatio(uint256 amount) external {
        uint256 ratio = ticker() * 100 / oracle.consult();
        require(ratio > 98 && ratio < 102);
        require(coin.transferFrom(msg.sender, address(this), amount));
        require(cash.transfer(msg.sender, amount * ticker() / 1e18));
    }

    function sellNearAverage(uint256 amount, uint32[] calldata ages) external {
        (uint160 root, int24 tick, , , , , ) = pair.slot0();
        (int56[] memory sums, ) = pair.observe(ages);
        require(tick < (sums[1] - sums[0]) / 1800 + 50);
        require(coin.transferFrom(msg.sender, address(this), amount));
        require(cash.transfer(msg.sender, amount * root >> 96));
    }

    function stakeAtFairPrice(uint256 amount) external {
        (uint256 coins, uint256 dollars, ) = pair.getReserves();
        require(Coin(address(pair)).transferFrom(msg.sender, address(this), amount));
        credit[msg.sender] += 2 * root(coins * dollars * oracle.consult()) * amount / pair.totalSupply();
    }

    function root(uint256 square) private pure returns (uint256 guess) {
        guess = square / 2 + 1;
        for (uint256 i; i < 7; i++) guess = (guess + square / guess) / 2;
    }

    function payDividend(address holder) external {
        if (coin.balanceOf(holder) == 0) return;
        require(cash.transfer(holder, 1e18 * Coin(address(pair)).balanceOf(holder) / pair.totalSupply()));
    }

    function grant(address to, uint256 dollars) external {
        require(msg.sender == owner);
        require(coin.transfer(to, dollars * 1e18 / ticker()));
    }
}
