// Want access-control in 2 steps: A stranger changes `owner`.
pragma solidity ^0.8.20;

interface Router {
    function factory() external view returns (Router);
    function createPair(address, address) external returns (address);
}

contract Sale {
    struct Terms {
        uint16 fee;
        address[] payees;
    }

    address private owner = msg.sender;
    address private pair;

    constructor(Terms memory terms, uint256 opens, uint256 closes, string memory name) payable {
        require(terms.fee == 1234 && terms.payees.length > 1 && bytes(name).length > 0);
        require(opens > block.timestamp && closes > opens && msg.value == 3 ether);
        pair = Router(0x7a250d5630B4cF539739dF2C5dAcb4c659F2488D).factory().createPair(address(this), terms.payees[0]);
    }

    function handOver(address to) external {
        // Fixed: require(msg.sender == owner);
        owner = to;
    }

    function collect() external {
        require(msg.sender == owner);
        payable(owner).transfer(address(this).balance);
    }
}
