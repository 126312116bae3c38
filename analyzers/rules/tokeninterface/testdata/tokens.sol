pragma solidity ^0.8.20;

interface Tether {
    function transfer(address to, uint256 amount) external;
}

abstract contract Books {
    uint256 public totalSupply;
    mapping(address => uint256) public balanceOf;
    mapping(address => mapping(address => uint256)) public allowance;
}

contract Silent is Books {
    function transfer(address to, uint256 amount) external { // want warning "ERC-20 says that `transfer` returns `bool`"
        balanceOf[msg.sender] -= amount;
        balanceOf[to] += amount;
    }

    function approve(address spender, uint256 amount) external {
        allowance[msg.sender][spender] = amount;
    }
}

contract Forgetful is Books {
    function transfer(address, uint256) external pure returns (bool) {
        revert();
    }

    function approve(address spender, uint256 amount) external returns (bool) { // want "returns false even when it succeeds"
        allowance[msg.sender][spender] = amount;
    }
}

contract Deeds {
    mapping(uint256 => address) private holders;
    mapping(address => uint256) public balanceOf;

    function ownerOf(uint256 id) external view returns (bool) { // want "ERC-721"
        return holders[id] == msg.sender;
    }

    function transferFrom(address from, address to, uint256 id) external {
        require(holders[id] == from && from == msg.sender);
        holders[id] = to;
    }
}

contract NoToken {
    function transfer(address payable to, uint256 amount) external payable {
        to.transfer(amount);
    }
}
