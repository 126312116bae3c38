// Want gas-dos in 5 steps: One recipient that rejects Ether makes `refund` revert
pragma solidity ^0.8.20;

contract Fund {
    address payable[] private backers;
    mapping(address => uint256) private owed;

    function back() external payable {
        require(msg.value == 1 ether && backers.length < 20);
        backers.push(payable(msg.sender));
    }

    function refund() external {
        for (uint256 i = 0; i < backers.length; i++) {
            backers[i].transfer(1 ether); // Faulty.
            // Fixed: owed[backers[i]] += 1 ether;
        }
        delete backers;
    }
}
