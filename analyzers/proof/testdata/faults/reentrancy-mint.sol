// Want reentrancy in 3 steps: Re-entering leaves attacker with 1 more
pragma solidity ^0.8.20;

interface Receiver {
    function onERC721Received(address, address, uint256, bytes calldata) external returns (bytes4);
}

contract Drop {
    mapping(address => uint256) public balanceOf;
    mapping(address => bool) private claimed;

    function claim() external {
        require(!claimed[msg.sender]);
        // Fixed: claimed[msg.sender] = true;
        balanceOf[msg.sender] += 1;
        require(Receiver(msg.sender).onERC721Received(msg.sender, address(0), 0, "") == Receiver.onERC721Received.selector);
        claimed[msg.sender] = true; // Faulty.
    }
}
