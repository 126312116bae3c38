pragma solidity ^0.8.20;

interface Coin {
    function balanceOf(address who) external view returns (uint256);
    function totalSupply() external view returns (uint256);
    function approve(address spender, uint256 amount) external returns (bool);
    function transfer(address to, uint256 amount) external returns (bool);
    function transferFrom(address from, address to, uint256 amount) external returns (bool);
    function mint(address to, uint256 amount) external;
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

interface Strategy {
    function worth() external view returns (uint256);
}

abstract contract Vault {
    Coin internal coin;
    uint256 internal supply;
    mapping(address => uint256) internal shares;

    function held() internal view returns (uint256) {
        return coin.balanceOf(address(this));
    }

    function issue(address to, uint256 count) internal {
        supply += count;
        shares[to] += count;
    }
}

contract Plain is Vault {
    function deposit(uint256 amount) external {
        uint256 count = supply == 0 ? amount : Wide.mulDiv(amount, supply, held()); // want warning "to nothing"
        coin.transferFrom(msg.sender, address(this), amount);
        issue(msg.sender, count);
    }
}

contract ByPrice is Vault {
    function deposit(uint256 amount) external {
        uint256 price = supply == 0 ? 1e18 : held() * 1e18 / supply;
        uint256 count = amount * 1e18 / price; // want
        coin.transferFrom(msg.sender, address(this), amount);
        issue(msg.sender, count);
    }
}

contract NotZero is Vault {
    function deposit(uint256 amount) external {
        uint256 count = supply == 0 ? amount : amount * supply / held(); // want "a part of the deposit"
        require(count != 0);
        coin.transferFrom(msg.sender, address(this), amount);
        issue(msg.sender, count);
    }
}

contract Reported is Vault {
    Strategy private strategy;

    function deposit(uint256 amount) external {
        uint256 count = supply == 0 ? amount : amount * supply / strategy.worth(); // want "`worth` reports"
        coin.transferFrom(msg.sender, address(this), amount);
        issue(msg.sender, count);
    }
}

contract OtherToken {
    Coin private share;

    constructor(Coin token) {
        share = token;
    }

    function deposit() external payable {
        uint256 supply = share.totalSupply();
        share.mint(msg.sender, supply == 0 ? msg.value : msg.value * supply / (address(this).balance - msg.value)); // want
    }
}

contract Virtual is Vault {
    function deposit(uint256 amount) external {
        uint256 count = Wide.mulDiv(amount, supply + 1e6, held() + 1);
        coin.transferFrom(msg.sender, address(this), amount);
        issue(msg.sender, count);
    }
}

contract Dead is Vault {
    function deposit(uint256 amount) external {
        uint256 count;
        if (supply == 0) {
            count = amount - 1000;
            issue(address(0), 1000);
        } else {
            count = amount * supply / held();
        }
        coin.transferFrom(msg.sender, address(this), amount);
        issue(msg.sender, count);
    }
}

contract Seeded is Vault {
    constructor() {
        issue(address(this), 1e9);
    }

    function deposit(uint256 amount) external {
        uint256 count = amount * supply / held();
        coin.transferFrom(msg.sender, address(this), amount);
        issue(msg.sender, count);
    }
}

contract Accounted is Vault {
    uint256 private assets;

    function deposit(uint256 amount) external {
        uint256 count = supply == 0 ? amount : amount * supply / assets;
        assets += amount;
        coin.transferFrom(msg.sender, address(this), amount);
        issue(msg.sender, count);
    }
}

contract Bounded is Vault {
    function deposit(uint256 amount, uint256 least) external {
        uint256 count = supply == 0 ? amount : amount * supply / held();
        require(count >= least);
        coin.transferFrom(msg.sender, address(this), amount);
        issue(msg.sender, count);
    }
}

contract FirstIsLarge is Vault {
    function deposit(uint256 amount) external {
        uint256 count = supply == 0 ? amount : amount * supply / held();
        require(supply + count >= 1e9);
        coin.transferFrom(msg.sender, address(this), amount);
        issue(msg.sender, count);
    }
}

contract FirstHasFloor is Vault {
    function deposit(uint256 amount) external {
        if (supply == 0) require(amount >= 1e18);
        uint256 count = supply == 0 ? amount : amount * supply / held();
        coin.transferFrom(msg.sender, address(this), amount);
        issue(msg.sender, count);
    }
}
