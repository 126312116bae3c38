pragma solidity ^0.4.24;

contract Owned {
    address owner = msg.sender;

    modifier onlyOwner() {
        require(msg.sender == owner);
        _;
    }
}

contract Hill is Owned {
    address public owner;
    uint256 public highest;

    function climb() public payable {
        if (msg.value > highest) {
            owner = msg.sender; // want warning intent-honeypot "another variable of that name"
            highest = msg.value;
        }
    }

    function collect() public onlyOwner {
        msg.sender.transfer(address(this).balance);
    }
}
