pragma solidity ^0.8.20;

abstract contract Base {
    address internal owner = msg.sender;
    uint256 public totalSupply = 1e24;
    mapping(address => uint256) public balanceOf;

    modifier onlyOwner() {
        require(msg.sender == owner);
        _;
    }

    function transfer(address to, uint256 amount) external returns (bool) {
        move(msg.sender, to, amount);
        return true;
    }

    function move(address from, address to, uint256 amount) internal virtual {
        balanceOf[from] -= amount;
        balanceOf[to] += amount;
    }
}

interface Oracle {
    function weigh(address holder, uint256 balance) external returns (uint256);
}

interface Factory {
    function createPair(address first, address second) external returns (address);
}

interface Gate {
    function admit(address from, address to, uint256 amount) external;
}

abstract contract Traded is Base {
    address internal pool = Factory(msg.sender).createPair(address(this), address(1));
}

interface Router {
    function WETH() external view returns (address);
}
