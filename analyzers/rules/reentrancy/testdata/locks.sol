pragma solidity ^0.8.24;

abstract contract Bank {
    mapping(address => uint256) internal held;

    function _pay(uint256 amount) internal {
        (bool ok, ) = msg.sender.call{value: amount}("");
        require(ok);
    }
}

contract PackedLock is Bank {
    address private owner;
    bool private busy;
    uint32 private payouts;

    function take() external {
        require(!busy);
        busy = true;
        payouts++;
        _pay(held[msg.sender]);
        held[msg.sender] = 0;
        busy = false;
    }
}

contract LockPerAccount is Bank {
    mapping(address => bool) private busy;

    function take() external {
        require(!busy[msg.sender]);
        busy[msg.sender] = true;
        _pay(held[msg.sender]);
        held[msg.sender] = 0;
        busy[msg.sender] = false;
    }
}

contract LockPerAccountOnSharedState is Bank {
    mapping(address => bool) private busy;
    uint256 private prize;

    function take() external {
        require(!busy[msg.sender]);
        busy[msg.sender] = true;
        _pay(prize); // want "`prize`"
        prize = 0;
        busy[msg.sender] = false;
    }
}

contract CounterLock is Bank {
    uint256 private entries = 1;

    modifier counted() {
        entries += 1;
        uint256 mine = entries;
        _;
        require(mine == entries);
    }

    function take() external counted {
        _pay(held[msg.sender]);
        held[msg.sender] = 0;
    }
}

contract ToggledLock is Bank {
    bool private busy;

    function take() external {
        require(!busy);
        busy = !busy;
        _pay(held[msg.sender]);
        held[msg.sender] = 0;
        busy = !busy;
    }
}

contract DepthLock is Bank {
    uint8 private depth = 1;

    function take() external {
        require(depth == 1);
        depth++;
        _pay(held[msg.sender]);
        held[msg.sender] = 0;
        depth--;
    }
}

contract BitLock is Bank {
    uint256 private flags;

    function take() external {
        require(flags & 2 == 0);
        flags |= 2;
        _pay(held[msg.sender]);
        held[msg.sender] = 0;
        flags &= ~uint256(2);
    }
}

contract LockPerFunction is Bank {
    mapping(bytes4 => bool) private busy;

    modifier alone() {
        require(!busy[msg.sig]);
        busy[msg.sig] = true;
        _;
        busy[msg.sig] = false;
    }

    function take() external alone {
        _pay(held[msg.sender]); // want "enter `give`"
        held[msg.sender] = 0;
    }

    function give(address to) external alone {
        held[to] += held[msg.sender];
        held[msg.sender] = 0;
    }
}

contract CallerLock is Bank {
    address private inside;

    function take() external {
        require(inside == address(0));
        inside = msg.sender;
        _pay(held[msg.sender]);
        held[msg.sender] = 0;
        inside = address(0);
    }
}

contract EnumLock is Bank {
    enum Phase { Idle, Paying }
    Phase private phase;

    function take() external {
        if (phase != Phase.Idle) revert();
        phase = Phase.Paying;
        _pay(held[msg.sender]);
        held[msg.sender] = 0;
        phase = Phase.Idle;
    }
}

contract NamespacedLock is Bank {
    struct Guard { uint256 status; }
    bytes32 private constant PLACE = keccak256("guard.storage");

    function _guard() private pure returns (Guard storage g) {
        bytes32 place = PLACE;
        assembly { g.slot := place }
    }

    function take() external {
        require(_guard().status != 2);
        _guard().status = 2;
        _pay(held[msg.sender]);
        held[msg.sender] = 0;
        _guard().status = 1;
    }

    function put() external payable {
        require(_guard().status != 2);
        held[msg.sender] += msg.value;
    }
}

contract LockAroundTwoCalls is Bank {
    bool private busy;

    function take(address[] calldata friends) external {
        require(!busy);
        busy = true;
        for (uint256 i = 0; i < friends.length; i++) {
            (bool ok, ) = friends[i].call("");
            require(ok);
        }
        _pay(held[msg.sender]);
        held[msg.sender] = 0;
        busy = false;
    }
}

contract NeverSet is Bank {
    bool private busy;

    function take() external {
        require(!busy);
        _pay(held[msg.sender]); // want "enter `take` again"
        held[msg.sender] = 0;
        busy = false;
    }
}

contract OpenDeposit is Bank {
    bool private busy;

    function take() external {
        require(!busy);
        busy = true;
        _pay(held[msg.sender]); // want "through `put` in between is lost"
        held[msg.sender] = 0;
        busy = false;
    }

    // Adding and subtracting give the same in either order.
    function takeSome(uint256 amount) external {
        require(!busy && held[msg.sender] >= amount);
        busy = true;
        _pay(amount);
        held[msg.sender] -= amount;
        busy = false;
    }

    function put() external payable { held[msg.sender] += msg.value; }
}

contract AnyoneFreesTheLock is Bank {
    bool private busy;
    uint256 private pings;

    function take() external {
        require(!busy);
        busy = true;
        _pay(held[msg.sender]); // want "enter `take` again"
        held[msg.sender] = 0;
        busy = false;
    }

    function ping() external {
        busy = true;
        pings++;
        busy = false;
    }
}

contract TwoLocks is Bank {
    bool private paying;
    bool private moving;

    function take() external {
        require(!paying);
        paying = true;
        _pay(held[msg.sender]); // want "enter `give`"
        held[msg.sender] = 0;
        paying = false;
    }

    function give(address to) external {
        require(!moving);
        moving = true;
        held[to] += held[msg.sender];
        held[msg.sender] = 0;
        moving = false;
    }
}
