pragma solidity ^0.4.24;

library Safe {
    function add(uint256 a, uint256 b) internal pure returns (uint256 c) {
        c = a + b;
        assert(c >= a);
    }

    function sub(uint256 a, uint256 b) internal pure returns (uint256) {
        assert(b <= a);
        return a - b;
    }

    function mul(uint256 a, uint256 b) internal pure returns (uint256 c) {
        if (a == 0) return 0;
        c = a * b;
        assert(c / a == b);
    }
}

contract Token {
    using Safe for uint256;

    address private owner = msg.sender;
    mapping(address => uint256) private balances;
    mapping(address => mapping(address => uint256)) private allowed;
    mapping(address => uint256) private unlocks;
    uint256 private supply;
    uint256 private rate;
    uint8 private level;

    function transfer(address to, uint256 value) public {
        require(balances[msg.sender] >= value);
        balances[msg.sender] -= value;
        balances[to] += value;
    }

    function withFee(address to, uint256 value) public {
        require(balances[msg.sender] >= value);
        uint256 fee = value * rate / 100;
        balances[msg.sender] -= value;
        balances[to] += value - fee;
        balances[owner] += fee;
    }

    function burn(uint256 value) public {
        balances[msg.sender] = balances[msg.sender].sub(value);
        supply -= value;
    }

    function uselessCheck(address to, uint256 value) public {
        require(balances[msg.sender] - value >= 0); // want "below zero"
        balances[msg.sender] -= value;
        balances[to] = balances[to].add(value);
    }

    function forgetsAllowance(address from, uint256 value) public {
        require(balances[from] >= value);
        balances[from] -= value;
        allowed[from][msg.sender] -= value; // want "`allowed`"
    }

    function batch(address[] receivers, uint256 value) public {
        uint256 total = receivers.length * value; // want "`receivers.length * value`"
        require(receivers.length <= 20 && balances[msg.sender] >= total);
        balances[msg.sender] = balances[msg.sender].sub(total);
        for (uint256 i = 0; i < receivers.length; i++) {
            balances[receivers[i]] = balances[receivers[i]].add(value);
        }
    }

    function sumOfParts(address to, uint256 value, uint256 fee) public {
        require(balances[msg.sender] >= value + fee); // want
        balances[to] = balances[to].add(value);
        balances[owner] = balances[owner].add(fee);
    }

    function extend(uint256 time) public {
        unlocks[msg.sender] += time; // want "`unlocks`"
    }

    function extendBounded(uint256 time) public {
        require(time <= 365 days);
        unlocks[msg.sender] = now + time * 2;
    }

    function checkedFirst(address to, uint256 value) public {
        require(unlocks[to] + value >= unlocks[to]);
        unlocks[to] += value;
    }

    function safeProduct(uint256 count) public payable {
        require(msg.value == count.mul(rate));
        balances[msg.sender] += count;
    }

    function capped(uint256 value) public {
        if (value > balances[msg.sender]) value = balances[msg.sender];
        balances[msg.sender] -= value;
    }

    function narrow(uint8 step) public {
        level += step; // want
    }

    function deposit() public payable {
        balances[msg.sender] += msg.value * rate;
    }

    function dropped(uint256 value) public {
        uint256 unused = supply - value;
        supply = 1;
    }

    function mint(address to, uint256 value) public {
        require(msg.sender == owner);
        balances[to] += value; // want
    }

    function byOwner(uint256 value) public {
        require(msg.sender == owner);
        supply += value;
    }
}
