pragma solidity ^0.8.20;

library Lists {
    function add(uint256[] storage list, uint256 value) internal {
        list.push(value);
    }
}

contract Till {
    using Lists for uint256[];

    struct Terms {
        uint256 rate;
        uint256 cap; // want "`cap`"
    }

    address payable private treasury; // want warning "Nothing ever sets `treasury`"
    mapping(address => uint256) private discounts; // want warning
    uint256 private shown; // want info
    uint256 public onlyItsGetter;
    uint256 private zero = 0;
    uint256 private inAssembly;
    uint256[] private sales;
    Terms private terms;

    function pay() external payable {
        treasury.transfer(msg.value - discounts[msg.sender] - zero - inAssembly - terms.cap);
        sales.add(sales.length);
    }

    function tip() external payable {
        treasury.transfer(msg.value);
    }

    function set(uint256 value) external {
        Terms storage current = terms;
        current.rate = value;
        assembly { sstore(inAssembly.slot, value) }
    }

    function show() external view returns (uint256) {
        return shown + 1;
    }
}

contract Counter {
    uint256 internal step;
    uint256 public count;

    function bump() external {
        count += step;
    }
}

contract ByTwos is Counter {
    constructor() {
        step = 2;
    }
}
