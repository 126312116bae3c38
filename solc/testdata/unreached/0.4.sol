pragma solidity ^0.4.11;

contract Token {
    function totalSupply() constant returns (uint);
    function transfer(address to, uint value) returns (bool);
}

contract Owned {
    address owner;
    function Owned(address first) { owner = first; }
    modifier onlyOwner { if (msg.sender != owner) throw; _; }
    function renounce() private { owner = 0; }
}

contract Coin is Token, Owned {
    function (uint) internal returns (uint) stored;
    function totalSupply() constant returns (uint256) { return 1; }
    function give() internal { transfer(owner, 1); }
    function () payable { owner = msg.sender; }
}

library Maths {
    function add(uint a, uint b) internal constant returns (uint) { return a + b; }
    function add(uint a) internal constant returns (uint) { return a + 1; }
}

contract Mixin is Token {
    function transfer(address to, uint value) returns (bool) { return super.transfer(to, value); }
}
