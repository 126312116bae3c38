pragma solidity ^0.8.20;

contract Returns {
    bool private locked;
    uint256 private total;

    modifier lock() {
        require(!locked);
        locked = true;
        _;
        locked = false;
    }

    function add(uint256 amount) external {
        total += doubled(amount);
    }

    function doubled(uint256 amount) private pure returns (uint256) {
        assembly {
            mstore(0, mul(amount, 2))
            return(0, 32) // want warning "The rest of `add` is skipped"
        }
    }

    function keepsTheLock() external lock {
        assembly { return(0, 0) } // want "The rest of `lock` is skipped"
    }

    function last(uint256 amount) external {
        total += amount;
        answer(total);
    }

    function early(uint256 amount) external {
        if (amount == 0) {
            answer(0);
        }
        total += amount;
    }

    function answer(uint256 value) private pure {
        assembly {
            mstore(0, value)
            return(0, 32)
        }
    }
}
