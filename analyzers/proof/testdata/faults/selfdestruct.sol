// Want access-control in 3 steps: A stranger takes 1 ether
pragma solidity 0.4.26;

contract Mortal {
    address private owner = msg.sender;

    function close() public {
        // Fixed: require(msg.sender == owner);
        selfdestruct(msg.sender);
    }
}
