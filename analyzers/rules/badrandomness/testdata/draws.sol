pragma solidity ^0.8.20;

interface Oracle {
    function random() external view returns (uint256);
}

contract Draws {
    address payable[] private players;
    mapping(bytes32 => address) private orders;
    mapping(uint256 => uint8) private rarity;
    mapping(uint256 => uint256) private daily;
    Oracle private oracle;
    bytes32 private lastOrder;
    uint256 private deadline;
    uint256 private started;

    function join() external { players.push(payable(msg.sender)); }

    function _random() private view returns (uint256) {
        return uint256(keccak256(abi.encodePacked(block.timestamp, players.length))); // want "time or number"
    }

    function pick() external { players[_random() % players.length].transfer(1); }

    function byClock() external {
        players[block.timestamp % players.length].transfer(1); // want
    }

    function byParity() external {
        if (block.number % 2 == 0) payable(msg.sender).transfer(1); // want
    }

    function byHash(uint256 id) external {
        rarity[id] = uint8(uint256(blockhash(block.number - 1))); // want "hash or randomness"
    }

    function byBeacon(uint256 id) external {
        rarity[id] = uint8(block.prevrandao % 5); // want
    }

    function start() external { started = block.number; }

    function byStart(uint256 id) external {
        rarity[id] = uint8(uint256(keccak256(abi.encode(started, msg.sender))) % 5); // want
    }

    function stakes() external payable {
        require(msg.value == 1 ether);
        if (block.number % 2 == 0) players.push(payable(msg.sender)); // want
    }

    function chore() external {
        if (block.number % 10 == 0) daily[0] = 0;
    }

    function identifier() external {
        bytes32 id = keccak256(abi.encode(msg.sender, block.timestamp));
        orders[id] = msg.sender;
        lastOrder = id;
    }

    function rounds() external payable { daily[block.timestamp - (block.timestamp % 1 days)] += msg.value; }

    function weekday() external {
        if ((block.timestamp / 1 days + 4) % 7 == 0) payable(msg.sender).transfer(1);
    }

    function wraps() external { deadline = uint32(block.timestamp % 2 ** 32); }

    function withOracle(uint256 id) external {
        rarity[id] = uint8(uint256(keccak256(abi.encode(oracle.random(), block.number))) % 5);
    }
}
