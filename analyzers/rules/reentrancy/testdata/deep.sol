pragma solidity ^0.8.20;

// Only viaIR can compile `take`, whose locals are too many for the stack.
contract Deep {
    mapping(address => uint256) held;
    uint256 seed;

    function put() external payable {
        held[msg.sender] += msg.value;
    }

    function take() external {
        uint256 a0 = seed + 0; uint256 a1 = seed + 1; uint256 a2 = seed + 2;
        uint256 a3 = seed + 3; uint256 a4 = seed + 4; uint256 a5 = seed + 5;
        uint256 a6 = seed + 6; uint256 a7 = seed + 7; uint256 a8 = seed + 8;
        uint256 a9 = seed + 9; uint256 a10 = seed + 10; uint256 a11 = seed + 11;
        uint256 a12 = seed + 12; uint256 a13 = seed + 13; uint256 a14 = seed + 14;
        uint256 a15 = seed + 15; uint256 a16 = seed + 16; uint256 a17 = seed + 17;
        (bool ok, ) = msg.sender.call{value: held[msg.sender]}(""); // want "enter `take` again"
        require(ok);
        held[msg.sender] = 0;
        seed = a0 ^ a1 ^ a2 ^ a3 ^ a4 ^ a5 ^ a6 ^ a7 ^ a8 ^ a9 ^ a10 ^ a11 ^ a12 ^ a13 ^ a14 ^ a15 ^ a16 ^ a17;
    }
}
