// Want access-control in 2 steps: A stranger's code writes to the contract's storage.
pragma solidity 0.7.6;

contract Runner {
    address private owner = msg.sender;

    function run(address code, bytes calldata input) external {
        // Fixed: require(msg.sender == owner);
        (bool ok, ) = code.delegatecall(input);
        require(ok);
    }
}
