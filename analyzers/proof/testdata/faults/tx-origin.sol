// Want access-control in 3 steps: A stranger takes 1 ether
pragma solidity ^0.8.20;

contract Wallet {
    address private constant HOLDER = 0x5B38Da6a701c568545dCfcB03FcB875f56beddC4;

    function pay(address payable to, uint256 amount) external {
        require(tx.origin == HOLDER); // Faulty.
        // Fixed: require(msg.sender == HOLDER);
        to.transfer(amount);
    }

    receive() external payable {}
}
