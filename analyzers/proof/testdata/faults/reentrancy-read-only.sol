// Want reentrancy in 4 steps: which holds neither before nor after it
pragma solidity ^0.8.20;

contract Pool {
    mapping(address => uint256) private shares;
    uint256 private issued;
    uint256 private backing;
    bool private inside;

    modifier locked() {
        require(!inside);
        inside = true;
        _;
        inside = false;
    }

    function enter() external payable locked {
        shares[msg.sender] += msg.value;
        issued += msg.value;
        backing += msg.value;
    }

    function price() external view returns (uint256) {
        // Fixed: require(!inside);
        return (backing * 1e18) / issued;
    }

    function exit(uint256 count) external locked {
        uint256 amount = (count * backing) / issued;
        shares[msg.sender] -= count;
        issued -= count;
        (bool ok, ) = msg.sender.call{value: amount}("");
        require(ok);
        backing -= amount;
    }
}
