// Want arithmetic in 2 steps: `2 * (2**255)` wraps to `0`
pragma solidity 0.6.12;

contract Coin {
    mapping(address => uint256) public balanceOf;

    function spread(address[] calldata recipients, uint256 each) external {
        uint256 total = recipients.length * each;
        // Fixed: require(total / recipients.length == each);
        require(recipients.length == 2 && balanceOf[msg.sender] >= total);
        balanceOf[msg.sender] -= total;
        balanceOf[recipients[0]] = each;
        balanceOf[recipients[1]] = each;
    }
}
