pragma solidity ^0.8.20;

library Sums {
    function add(uint256 x, uint256 y) internal pure returns (uint256) {
        require(x + y >= x);
        return x + y;
    }
}

contract Stakes {
    using Sums for uint256;

    struct Stake {
        uint256 amount;
        uint256 debt;
        bool closed;
    }
    struct Set {
        address[] members;
        mapping(address => uint256) positions;
    }

    address private immutable admin = msg.sender;
    mapping(address => Stake) private stakes;
    mapping(uint256 => Set) private sets;
    mapping(address => Stake) private limits;
    uint256 private total;
    uint256 private fees;
    bool private done;

    event Changed(uint256 amount);

    function close() external {
        Stake memory stake = stakes[msg.sender];
        stake.closed = true; // want warning "`stake` is a copy in memory"
        stake.debt = 0;
    }

    function lower(uint256 amount) external {
        Stake memory stake = stakes[msg.sender];
        stake.amount -= amount; // want "keeps its old value"
        emit Changed(stake.amount);
    }

    function refund() external {
        Stake memory stake = stakes[msg.sender];
        require(!stake.closed);
        stake.closed = true; // want error
        payable(msg.sender).transfer(stake.amount);
    }

    function storedTooEarly(uint256 amount) external {
        Stake memory stake = stakes[msg.sender];
        stake.amount += amount;
        stakes[msg.sender] = stake;
        stake.debt = amount; // want warning
    }

    function raiseLimit() external {
        bump(limits[msg.sender]);
    }

    function bump(Stake memory copy) private pure {
        copy.amount += 1; // want
    }

    function writtenBack(uint256 amount) external {
        Stake memory stake = stakes[msg.sender];
        stake.amount -= amount;
        stakes[msg.sender] = stake;
    }

    function scratch(uint256 amount) external {
        Stake memory stake = stakes[msg.sender];
        stake.amount += amount;
        total = stake.amount * 2;
    }

    function preview(uint256 amount) external view returns (Stake memory stake) {
        stake = stakes[msg.sender];
        stake.amount += amount;
    }

    function dropped(uint256 amount) external {
        total.add(amount); // want "`total.add(amount)` is dropped"
        done == true; // want
        existing(msg.sender);
        total = total.add(amount);
    }

    function existing(address account) private view returns (uint256) {
        require(stakes[account].amount > 0);
        return stakes[account].amount;
    }

    function setTotal(uint256 total) external {
        total = total; // want "assigned to itself"
    }

    function setFees(uint256 next) external {
        next = fees; // want "look swapped"
    }

    function orDefault(uint256 amount) external {
        if (amount == 0) amount = fees;
        total = amount;
    }

    function setLowFee(uint8 fee) external {
        require(msg.sender == admin);
        uint256 next = fees & ~uint256(255) | fee; // want "never stores it"
        require(next != 0);
        emit Changed(fee);
    }

    function clear(uint256 id) external {
        delete sets[id]; // want warning "the mapping `positions`"
        delete stakes[msg.sender];
    }

    function clearFully(uint256 id) external {
        for (uint256 i = 0; i < sets[id].members.length; i++) delete sets[id].positions[sets[id].members[i]];
        delete sets[id];
    }
}

contract OnPurpose {
    struct Order { uint256 nonce; }

    function check(Order calldata order) external pure returns (uint256) { return order.nonce; }
    function silence(uint256 nonce) external pure { nonce = nonce; }
    function inOrder(uint256 from, uint256 to) external pure { to - from; }
}
