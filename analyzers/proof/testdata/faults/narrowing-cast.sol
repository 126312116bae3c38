// Want arithmetic in 2 steps: The conversion turns
pragma solidity ^0.8.20;

contract Locks {
    struct Lock {
        bool open;
        uint32 until;
    }

    mapping(address => Lock) public locks;

    function lock(uint256 until) external {
        require(until > block.timestamp);
        // Fixed: require(until <= type(uint32).max);
        locks[msg.sender].until = uint32(until);
    }
}
