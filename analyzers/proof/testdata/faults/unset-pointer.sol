// Want uninitialized-storage in 2 steps: overwrites `registrar`
pragma solidity 0.4.26;

contract Register {
    struct Entry {
        address account;
        uint256 size;
    }

    address public registrar = msg.sender;
    Entry[] private history;

    function file(uint256 size) public {
        Entry item; // Faulty.
        // Fixed: Entry memory item;
        item.account = msg.sender;
        item.size = size;
        history.push(item);
    }
}
