pragma solidity ^0.8.20;

contract Points {
    struct Account {
        uint128 amount;
        uint128 moves;
    }

    address private immutable treasury = msg.sender;
    mapping(address => uint256) private points;
    mapping(uint256 => mapping(address => uint256)) private items;
    mapping(address => Account) private accounts;
    uint256[] private ranks;

    function give(address to, uint256 amount) external {
        (uint256 own, uint256 theirs) = (points[msg.sender], points[to]);
        points[msg.sender] = own - amount;
        points[to] = theirs + amount; // want error "out of nothing"
    }

    function giveItem(uint256 id, address to, uint256 amount) external {
        uint256 theirs = items[id][to];
        debit(id, amount);
        items[id][to] = theirs + amount; // want error
    }

    function giveByCopies(address to, uint128 amount) external {
        Account memory own = accounts[msg.sender];
        Account memory theirs = accounts[to];
        own.amount -= amount;
        theirs.amount += amount;
        accounts[msg.sender] = own;
        accounts[to] = theirs; // want error
    }

    function creditFirst(address to, uint256 amount) external {
        uint256 own = points[msg.sender];
        points[to] += amount;
        points[msg.sender] = own - amount; // want warning "one of the two changes is lost"
    }

    function giveToAnother(address to, uint256 amount) external {
        if (to == msg.sender) return;
        (uint256 own, uint256 theirs) = (points[msg.sender], points[to]);
        points[msg.sender] = own - amount;
        points[to] = theirs + amount;
    }

    function giveAfresh(address to, uint256 amount) external {
        require(points[to] + amount < 1e30);
        points[msg.sender] -= amount;
        points[to] += amount;
    }

    function tax(address from, uint256 amount) external {
        uint256 held = points[from];
        points[treasury] += amount;
        points[from] = held - amount;
    }

    function swap(uint256 i, uint256 j) external {
        (ranks[i], ranks[j]) = (ranks[j], ranks[i]);
    }

    function debit(uint256 id, uint256 amount) private {
        items[id][msg.sender] -= amount;
    }
}

contract Tickets {
    mapping(uint256 => address) private holders;
    mapping(uint256 => bool) private cashed;

    function buy(uint256 id) external payable {
        require(msg.value == 1 ether && holders[id] == address(0));
        holders[id] = msg.sender;
    }

    function cash(uint256[] calldata ids) external {
        uint256 due;
        for (uint256 i = 0; i < ids.length; i++) {
            require(holders[ids[i]] == msg.sender && !cashed[ids[i]]); // want error "list one entry many times"
            due += 1 ether;
        }
        for (uint256 i = 0; i < ids.length; i++) cashed[ids[i]] = true;
        payable(msg.sender).transfer(due);
    }

    function cashInOrder(uint256[] calldata ids) external {
        uint256 due;
        for (uint256 i = 0; i < ids.length; i++) {
            require(holders[ids[i]] == msg.sender && !cashed[ids[i]] && (i == 0 || ids[i - 1] < ids[i]));
            due += 1 ether;
        }
        for (uint256 i = 0; i < ids.length; i++) cashed[ids[i]] = true;
        payable(msg.sender).transfer(due);
    }

    function cashAtOnce(uint256[] calldata ids) external {
        uint256 due;
        for (uint256 i = 0; i < ids.length; i++) {
            require(holders[ids[i]] == msg.sender && !cashed[ids[i]]);
            cashed[ids[i]] = true;
            due += 1 ether;
        }
        payable(msg.sender).transfer(due);
    }
}
