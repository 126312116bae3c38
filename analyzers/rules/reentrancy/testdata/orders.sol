pragma solidity ^0.8.20;

contract Orders {
    mapping(address => uint256) private held;
    address private leader;
    uint256 private best;

    function _pay(address to, uint256 amount) private {
        (bool ok, ) = to.call{value: amount}("");
        require(ok);
    }

    function outbid() external payable {
        require(msg.value > best);
        if (leader != address(0)) _pay(leader, best); // want
        leader = msg.sender;
        best = msg.value;
    }

    function halvesFirst() external {
        uint256 amount = held[msg.sender];
        held[msg.sender] = amount / 2;
        _pay(msg.sender, amount); // want
        held[msg.sender] = 0;
    }

    function sometimesFirst(bool early) external {
        uint256 amount = held[msg.sender];
        if (early) held[msg.sender] = 0;
        _pay(msg.sender, amount); // want
        held[msg.sender] = 0;
    }

    function overwrites(address to, uint256 amount) external {
        uint256 before = held[to];
        held[msg.sender] -= amount;
        _pay(to, 0); // want
        held[to] = before + amount;
    }

    function checksAgain() external {
        require(best != 0);
        _pay(msg.sender, 1);
        require(best != 0);
        best = 0;
    }
}

contract Mints {
    mapping(uint256 => address) private holders;
    mapping(address => bool) private served;
    uint256 private next;

    function _mint(address to, uint256 id) private {
        require(holders[id] == address(0));
        holders[id] = to;
        (bool ok, ) = to.call("");
        require(ok);
    }

    function nextFree() external {
        require(!served[msg.sender]);
        _mint(msg.sender, next++); // want "`served`"
        served[msg.sender] = true;
    }

    function batch(uint256 count) external {
        require(next + count <= 100);
        for (uint256 i = 0; i < count; i++) _mint(msg.sender, next++); // want "`next`"
    }

    function batchCheckedEachTime(uint256 count) external {
        for (uint256 i = 0; i < count; i++) {
            require(next < 100);
            _mint(msg.sender, next++);
        }
    }

    function chosen(address to, uint256 id) external {
        require(!served[to]);
        _mint(to, id); // want "enter `chosen` again"
        served[to] = true;
    }
}

contract Grants {
    address private owner = msg.sender;
    mapping(address => uint256) private granted;

    function grant(address to, uint256 amount) external {
        require(msg.sender == owner);
        granted[to] = amount;
    }

    function claim() external {
        require(granted[msg.sender] > 0);
        (bool ok, ) = msg.sender.call{value: granted[msg.sender]}(""); // want
        require(ok);
        granted[msg.sender] = 0;
    }

    function claimAsOwner() external {
        require(msg.sender == owner);
        (bool ok, ) = msg.sender.call{value: granted[msg.sender]}("");
        require(ok);
        granted[msg.sender] = 0;
    }
}

contract Totals {
    uint256 public assets;
    uint256 public shares;

    function invest(address strategy) external payable {
        assets += msg.value;
        (bool ok, ) = strategy.call(""); // want "`assets` has changed but `shares` has not"
        require(ok);
        shares += msg.value;
    }
}

contract Reserves {
    uint256 private owed;
    bool private busy;

    function surplus() external view returns (uint256) { return address(this).balance - owed; }

    function repay(uint256 amount) external {
        require(!busy);
        busy = true;
        (bool ok, ) = msg.sender.call{value: amount}(""); // want "wrong value from `surplus`"
        require(ok);
        owed -= amount;
        busy = false;
    }
}
