pragma solidity ^0.4.24;

contract Lists {
    uint256[] private items;

    function resize(uint256 size) public {
        items.length = size; // want "all of storage"
    }

    function pop() public {
        items.length--; // want
    }

    function popChecked() public {
        require(items.length > 0);
        items.length--;
    }

    function set(uint256 index, uint256 item) public { items[index] = item; }
}

contract Wallet {
    address private owner;

    modifier onlyOwner() {
        if (msg.sender == owner) _;
    }

    function wallet() public {
        owner = msg.sender; // want "take over `owner`"
    }

    function pay(address to, uint256 amount) public onlyOwner {
        to.transfer(amount);
    }

    function forward(address code, bytes data) public {
        require(code.delegatecall(data)); // want
    }

    function notify(address spender, uint256 amount) public {
        require(spender.call(bytes4(keccak256("notified(uint256)")), amount));
    }

    function relay(address to, bytes data) public {
        require(to.call(data)); // want "any call"
    }

    function() public payable {}
}
