pragma solidity ^0.4.24;

// Pays each investor twice their deposit out of later deposits.
contract Doubler {
    struct Investor { address account; uint amount; }
    Investor[] public investors;
    uint public payoutIndex;
    uint public balance;
    uint public fees;
    address public owner = msg.sender;

    function() public payable { enter(); }

    function enter() public payable {
        if (msg.value < 1 ether) { msg.sender.send(msg.value); return; }
        uint index = investors.length;
        investors.length += 1;
        investors[index].account = msg.sender;
        investors[index].amount = msg.value;
        fees += msg.value / 10;
        balance += msg.value - msg.value / 10;
        while (balance > investors[payoutIndex].amount * 2) {
            uint payout = investors[payoutIndex].amount * 2;
            investors[payoutIndex].account.send(payout);
            balance -= payout;
            payoutIndex += 1;
        }
    }

    function collectFees() public {
        if (msg.sender == owner) { owner.send(fees); fees = 0; }
    }
}
