pragma solidity ^0.8.20;

library Sets {
    struct Set { address[] values; }

    function add(Set storage set, address value) internal { set.values.push(value); }

    function size(Set storage set) internal view returns (uint256) { return set.values.length; }
}

contract ThroughLibrary {
    using Sets for Sets.Set;

    Sets.Set private members;
    uint256 private rounds;

    function join() external { members.add(msg.sender); }

    function count() external {
        for (uint256 i = 0; i < members.size(); i++) rounds++; // want "all of `members.values`"
    }
}

contract Loops {
    address private owner = msg.sender;
    address payable[] private players;
    address payable[] private partners;
    address[] private few;
    mapping(address => uint256) private points;
    mapping(address => uint256[]) private orders;
    mapping(uint256 => address) private byNumber;
    uint256 private count;
    uint256 private cursor;
    string private title;

    constructor(address payable[] memory founders) { partners = founders; }

    function join() external {
        players.push(payable(msg.sender));
        byNumber[count++] = msg.sender;
        orders[msg.sender].push(1);
    }

    function joinFew() external {
        if (few.length >= 10) revert();
        few.push(msg.sender);
    }

    function all() external {
        for (uint256 i = 0; i < players.length; i++) points[players[i]]++; // want "anyone can grow through `join`"
    }

    function backwards() external {
        for (uint256 i = players.length; i > 0; i--) points[players[i - 1]]++; // want
    }

    function counted() external {
        uint256 i;
        while (i < count) { // want "`count`"
            points[byNumber[i]]++;
            unchecked { ++i; }
        }
    }

    function searches() external {
        for (uint256 i = 0; i < players.length; i++) { // want
            if (players[i] == msg.sender) return;
        }
        points[msg.sender] = 1;
    }

    function clears() external {
        delete players; // want
    }

    function drains() external {
        while (players.length > 0) players.pop(); // want
    }

    function testsLast() external {
        uint256 i;
        do { points[players[i++]]++; } while (i < players.length); // want
    }

    function refusesLongLists() external {
        require(players.length <= 100);
        for (uint256 i = 0; i < players.length; i++) points[players[i]]++;
    }

    function capped() external {
        for (uint256 i = 0; i < few.length; i++) points[few[i]]++;
    }

    function neverGrows() external {
        for (uint256 i = 0; i < partners.length; i++) points[partners[i]]++;
    }

    function paysFixedList() external {
        for (uint256 i = 0; i < partners.length; i++) partners[i].transfer(1); // want "rejects Ether"
    }

    function paged(uint256 from, uint256 to) external {
        if (to > players.length) to = players.length;
        for (uint256 i = from; i < to; i++) points[players[i]]++;
    }

    function metered() external {
        uint256 i = cursor;
        for (; i < players.length && gasleft() > 50000; i++) points[players[i]]++;
        cursor = i;
    }

    function own() external {
        for (uint256 i = 0; i < orders[msg.sender].length; i++) points[msg.sender] += orders[msg.sender][i];
    }

    function bisects(address who) external {
        uint256 low;
        uint256 high = players.length;
        while (low < high) {
            uint256 middle = (low + high) / 2;
            if (players[middle] < who) low = middle + 1;
            else high = middle;
        }
        cursor = low;
    }

    function views() external view returns (uint256 sum) {
        for (uint256 i = 0; i < players.length; i++) sum += points[players[i]];
    }

    function rename(string calldata text) external { title = text; }

    function paysFew() external {
        for (uint256 i = 0; i < few.length; i++) {
            (bool ok, ) = few[i].call{value: 1}(""); // want "rejects Ether"
            require(ok);
        }
    }

    function skipsFailures() external {
        for (uint256 i = 0; i < few.length; i++) {
            if (!payable(few[i]).send(1)) points[few[i]]++;
        }
    }

    function paysArguments(address payable[] calldata list) external payable {
        for (uint256 i = 0; i < list.length; i++) list[i].transfer(1);
    }
}
