// Want access-control in 3 steps: A stranger changes `keepers[stranger]`.
pragma solidity ^0.8.20;

contract Upgradeable {
    bool private initialized;
    address private admin;
    mapping(address => bool) private keepers;
    uint256 private rate;

    constructor() {
        initialized = true;
    }

    function initialize(address firstAdmin) external {
        require(!initialized);
        initialized = true;
        admin = firstAdmin;
    }

    function appoint(address keeper) external {
        // Fixed: require(msg.sender == admin);
        keepers[keeper] = true;
    }

    function dismiss(address keeper) external {
        require(msg.sender == admin);
        keepers[keeper] = false;
    }

    function setRate(uint256 value) external {
        require(keepers[msg.sender]);
        rate = value;
    }
}
