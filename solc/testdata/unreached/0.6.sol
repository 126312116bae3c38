pragma solidity ^0.6.0;

interface IShop {
    function sell(bytes calldata order) external returns (uint256);
    fallback() external;
}

contract Owned {
    address owner;
    constructor(address first) internal { owner = first; }
    modifier onlyOwner() { require(msg.sender == owner); _; }
}

abstract contract NeedsArguments is Owned {
    function renounce() private { owner = address(0); }
}

abstract contract Shop is IShop, NeedsArguments {
    function hook(uint) internal virtual;
    function buy() external onlyOwner { hook(1); }
}

library Maths {
    function sub(uint a, uint b) internal pure returns (uint) { return sub(a, b, "low"); }
    function sub(uint a, uint b, string memory why) internal pure returns (uint) { require(b <= a, why); return a - b; }
}
