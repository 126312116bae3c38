pragma solidity ^0.8.20;

contract Deeds {
    mapping(uint256 => address) private holders;
    mapping(uint256 => address) private approved;
    mapping(uint256 => uint256) private prices;

    function claim(uint256 id) external {
        require(holders[id] == address(0));
        holders[id] = msg.sender;
    }

    function approve(address spender, uint256 id) external {
        require(holders[id] == msg.sender);
        approved[id] = spender;
    }

    function move(address from, address to, uint256 id) external {
        require(holders[id] == from);
        holders[id] = to; // want "`holders`"
    }

    function moveOwn(address from, address to, uint256 id) external {
        require(holders[id] == from && from == msg.sender);
        holders[id] = to;
    }

    function setPrice(uint256 id, uint256 price) external {
        require(holders[id] == msg.sender);
        prices[id] = price;
    }

    function setAnyPrice(uint256 id, uint256 price) external {
        prices[id] = price; // want "for its holder"
    }

    function burn(uint256 id) external {
        delete holders[id]; // want
    }
}

contract Sales {
    mapping(uint256 => address payable) private sellers;

    function list(uint256 id, address payable seller) external {
        require(sellers[id] == address(0));
        sellers[id] = seller;
    }

    function redirect(uint256 id, address payable seller) external {
        sellers[id] = seller; // want "directs"
    }

    function buy(uint256 id) external payable { sellers[id].transfer(msg.value); }
}

contract Upgradeable {
    bytes32 private constant LOGIC = 0x360894a13ba1a3210667c828492db98dca3e2076cc3735a920a3ca505d382bbc;
    address private owner = msg.sender;
    uint256 private value;

    function set(uint256 next) external {
        require(msg.sender == owner);
        value = next;
    }

    function renounce() external {
        owner = address(0); // want "locks out"
    }

    function upgradeTo(address logic) external {
        require(Upgradeable(logic).slot() == LOGIC);
        assembly { sstore(LOGIC, logic) } // want "`LOGIC`"
    }

    function slot() external pure returns (bytes32) {
        return LOGIC;
    }
}
