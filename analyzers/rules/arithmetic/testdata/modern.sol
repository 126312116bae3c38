pragma solidity ^0.8.20;

interface Token {
    function transferFrom(address from, address to, uint256 amount) external returns (bool);
}

contract Modern {
    Token private token;
    mapping(address => uint256) private balances;
    mapping(address => uint96) private stakes;
    mapping(address => uint64) private ends;
    uint256 private supply;

    function checked(uint256 amount) external { balances[msg.sender] -= amount; }

    function product(uint256 count) external payable {
        uint256 cost;
        unchecked {
            cost = count * 1 ether; // want "decides a check"
        }
        require(msg.value >= cost);
        balances[msg.sender] += count;
    }

    function partOfTotal(uint256 amount) external {
        supply += amount;
        unchecked { balances[msg.sender] += amount; }
    }

    function totalOfParts(uint256 amount) external {
        balances[msg.sender] -= amount;
        unchecked { supply -= amount; }
    }

    function truncates(uint256 amount) external {
        require(token.transferFrom(msg.sender, address(this), amount));
        stakes[msg.sender] += uint96(amount); // want "`uint96(amount)`"
    }

    function truncatesTime(uint256 duration) external {
        ends[msg.sender] = uint64(block.timestamp + duration); // want "high bits"
    }

    function bounded(uint256 amount) external {
        require(amount <= type(uint96).max);
        stakes[msg.sender] = uint96(amount);
    }

    function masked(uint256 word) external { ends[msg.sender] = uint64(word & 0xffffffff); }

    function reduced(uint256 word) external { ends[msg.sender] = uint64(word % 1000); }

    function shifted(uint256 word) external { ends[msg.sender] = uint64(word >> 192); }

    function roundTrip(uint256 amount) external {
        uint96 narrow = uint96(amount);
        require(narrow == amount);
        stakes[msg.sender] = narrow;
    }

    function viaHelper(uint256 amount) external { stakes[msg.sender] = _toUint96(amount); }

    function _toUint96(uint256 value) private pure returns (uint96) {
        if (value >= 2 ** 96) revert();
        return uint96(value);
    }

    function sums(address[] calldata to, uint256[] calldata parts) external {
        uint256 sum;
        for (uint256 i = 0; i < parts.length; i++) {
            unchecked { sum += parts[i]; } // want
            balances[to[i]] += parts[i];
        }
        balances[msg.sender] -= sum;
    }

    function before() external payable {
        unchecked { supply = address(this).balance - msg.value; }
    }

    function _unusedDebit(address from, uint256 amount) internal {
        unchecked { balances[from] -= amount; } // want
    }

    function clock() external { ends[msg.sender] = uint64(block.timestamp); }
}
