pragma solidity ^0.8.20;

import "../../testdata/Base.sol";

contract DictatedBalance is Base {
    Oracle immutable oracle = Oracle(msg.sender);

    function move(address from, address to, uint256 amount) internal override {
        // want info intent-mint "another contract"
        balanceOf[from] = oracle.weigh(from, balanceOf[from]); // want info intent-blacklist "another contract"
        super.move(from, to, amount);
    }
}

contract DebitOfNothing is Base {
    address wallet = msg.sender;

    function move(address from, address to, uint256 amount) internal override {
        uint256 spared = from == wallet ? amount : 0;
        balanceOf[from] -= amount - spared;
        balanceOf[to] += amount; // want info intent-mint "never debited"
    }
}

contract CreditedTwice is Base {
    function move(address from, address to, uint256 amount) internal override {
        if (from == owner) balanceOf[from] += amount; // want info intent-mint "twice"
        super.move(from, to, amount);
    }
}

contract WrapsAround is Base {
    function move(address from, address to, uint256 amount) internal override {
        if (from != owner) require(balanceOf[from] >= amount);
        unchecked {
            balanceOf[from] -= amount; // want info intent-mint "more than they hold"
            balanceOf[to] += amount;
        }
    }
}

contract DebitsInTwoPlaces is Base {
    function move(address from, address to, uint256 amount) internal override {
        bool taxed = from != owner;
        if (taxed) super.move(from, owner, amount / 100);
        if (taxed) balanceOf[from] -= amount - amount / 100;
        if (!taxed) balanceOf[from] -= amount;
        balanceOf[to] += taxed ? amount - amount / 100 : amount;
    }
}

contract TakesAllFromTheDeployer is Base {
    function move(address from, address to, uint256 amount) internal override {
        uint256 fee = from == owner ? amount : amount / 50;
        balanceOf[from] -= amount;
        balanceOf[address(this)] += fee;
        balanceOf[to] += amount - fee;
    }
}

contract BatchWithRunningBalance is Base {
    function batch(address[] calldata holders, uint256 amount) external {
        uint256 left = balanceOf[msg.sender];
        for (uint256 i; i < holders.length; i++) {
            left -= amount;
            balanceOf[holders[i]] += amount;
        }
        balanceOf[msg.sender] = left;
    }
}

contract MintCalledBurn is Base {
    function burn(uint256 amount) external onlyOwner {
        balanceOf[owner] += amount; // want info intent-mint "`owner` can create any number of tokens through `burn`"
    }
}

contract Capped is Base {
    function issue(address to, uint256 amount) external onlyOwner {
        require(totalSupply + amount <= 2e24);
        totalSupply += amount;
        balanceOf[to] += amount; // want info intent-mint "up to a limit"
    }
}

contract CapThatMoves is Base {
    uint256 cap;

    function setCap(uint256 value) external onlyOwner { cap = value; }

    function issue(address to, uint256 amount) external onlyOwner {
        require(totalSupply + amount <= cap);
        totalSupply += amount;
        balanceOf[to] += amount; // want info intent-mint "any number"
    }
}

contract CapOnTheOldTotal is Base {
    function issue(address to, uint256 amount) external onlyOwner {
        require(totalSupply < 2e24);
        totalSupply += amount;
        balanceOf[to] += amount; // want info intent-mint "any number"
    }
}

contract NeverDebited is Base {
    function move(address from, address to, uint256 amount) internal override {
        if (from != owner) balanceOf[from] -= amount;
        balanceOf[to] += amount; // want info intent-mint "create"
    }
}

contract Unguarded is Base {
    function set(address holder, uint256 amount) external {
        balanceOf[holder] = amount; // want info intent-mint "Anyone can create"
    }
}

contract Initialized is Base {
    bool done;

    function initialize(uint256 amount) external {
        require(!done);
        done = true;
        totalSupply += amount;
        balanceOf[msg.sender] += amount;
    }
}

contract Wrapper is Base {
    function mint() external payable {
        totalSupply += msg.value;
        balanceOf[msg.sender] += msg.value;
    }

    function redeem(uint256 amount) external {
        uint256 due = amount * address(this).balance / totalSupply;
        balanceOf[msg.sender] -= amount;
        totalSupply -= amount;
        payable(msg.sender).transfer(due);
    }
}

contract Airdrop is Base {
    function mint(address[] calldata holders, uint256 amount) external onlyOwner {
        for (uint256 i; i < holders.length; i++) move(owner, holders[i], amount);
    }
}

contract NoToken {
    address owner = msg.sender;
    mapping(address => uint256) public balanceOf;

    function mint(address to, uint256 amount) external {
        require(msg.sender == owner);
        balanceOf[to] += amount;
    }
}
