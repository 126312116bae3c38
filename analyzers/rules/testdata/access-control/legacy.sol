pragma solidity ^0.4.24;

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

    function() public payable {}
}
