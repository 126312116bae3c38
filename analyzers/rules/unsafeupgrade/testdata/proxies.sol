pragma solidity ^0.8.20;

abstract contract Forwarder {
    bytes32 internal constant LOGIC = 0x360894a13ba1a3210667c828492db98dca3e2076cc3735a920a3ca505d382bbc;

    function forward(address logic) internal {
        assembly {
            calldatacopy(0, 0, calldatasize())
            let ok := delegatecall(gas(), logic, 0, calldatasize(), 0, 0)
            returndatacopy(0, 0, returndatasize())
            if iszero(ok) { revert(0, returndatasize()) }
            return(0, returndatasize())
        }
    }

    function current() internal view returns (address logic) {
        assembly { logic := sload(LOGIC) }
    }
}

contract KeepsAdminInFirstSlot is Forwarder {
    address private admin = msg.sender; // want warning "keeps `admin` in slot 0"

    function upgrade(address logic) external {
        require(msg.sender == admin);
        assembly { sstore(LOGIC, logic) }
    }

    fallback() external payable {
        forward(current());
    }
}

contract KeepsNothing is Forwarder {
    address private immutable admin = msg.sender;

    function upgrade(address logic) external {
        require(msg.sender == admin);
        assembly { sstore(LOGIC, logic) }
    }

    fallback() external payable {
        forward(current());
    }
}

abstract contract Shared {
    bytes32 internal label;
    address internal target;
}

contract SharesLayout is Shared, Forwarder {
    constructor(address first) {
        target = first;
    }

    fallback() external payable {
        forward(target);
    }
}
