pragma solidity ^0.8.20;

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

interface Pool {
    function observe(uint32[] calldata ages) external view returns (int56[] memory, uint160[] memory);
}

library Checked {
    function div(uint256 x, uint256 y) internal pure returns (uint256) {
        require(y > 0);
        return x / y;
    }
}

abstract contract Books {
    uint256 internal price;
    uint256 internal total;
    uint256 internal pot;
    uint256 internal duration;
    uint256 internal rate;
    uint256 internal start;
    mapping(address => uint256) internal owed;
    mapping(address => uint256) internal shares;
}

contract Faults is Books {
    function buy() external payable {
        owed[msg.sender] += msg.value / 1e18 * price; // want warning "`owed`"
    }

    function share() external {
        uint256 part = Checked.div(shares[msg.sender], total); // want info
        owed[msg.sender] = part * pot;
    }

    function percent() external {
        uint256 part = shares[msg.sender] * 100 / total; // want info
        owed[msg.sender] = part * pot / 100;
    }

    function scaledLate(uint256 amount) external {
        owed[msg.sender] = Wide.mulDiv(amount, price, total) * 1e12; // want info
    }

    function fund() external payable {
        rate = msg.value / duration; // want info "stores this quotient in `rate`"
    }

    function accrue() external {
        pot = rate * (block.timestamp - start);
    }

    function tick(Pool pool, uint32[] calldata ages) external view returns (int56) {
        (int56[] memory sums, ) = pool.observe(ages);
        return (sums[1] - sums[0]) / 1800; // want info "negative mean tick"
    }
}

contract Sound is Books {
    function multipliedFirst() external payable {
        owed[msg.sender] += msg.value * price / 1e18;
    }

    function toMultiple(uint256 amount) external {
        owed[msg.sender] = amount / price * price;
    }

    function chain(uint256 amount) external {
        owed[msg.sender] = Wide.mulDiv(amount * price / 1e18, rate, 1e18);
    }

    function wholeDays() external {
        owed[msg.sender] = (block.timestamp - start) / 1 days * price;
    }

    function remainderKept(uint256 amount) external {
        owed[msg.sender] = amount / total * price + amount % total * price / total;
    }

    function fund() external payable {
        rate = msg.value * 1e18 / duration;
    }

    function tick(Pool pool, uint32[] calldata ages) external view returns (int56 mean) {
        (int56[] memory sums, ) = pool.observe(ages);
        int56 change = sums[1] - sums[0];
        mean = change / 1800;
        if (change < 0 && change % 1800 != 0) mean--;
    }
}
