pragma solidity ^0.8.20;

// want warning "U+2066"
// Before the first contract: ⁦ isolated ⁩ and ⁦ again ⁩

contract First {
    // שלום needs no control character.
    function pay(address payable to) external payable {
        to.transfer(/* ‮ eulav ‬ */ msg.value); // want "U+202E"
    }
}

interface Between {
    function name() external; /* ⁧ ⁩ */ // want
}

contract Last {
    string public constant ESCAPED = "\u202e";
}
