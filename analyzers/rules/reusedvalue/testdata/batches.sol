pragma solidity ^0.8.20;

contract Batches {
    mapping(address => uint256) private deposits;
    mapping(uint256 => uint256) private prices;
    mapping(uint256 => address) private holders;

    function withdraw(uint256 amount) external {
        deposits[msg.sender] -= amount;
        payable(msg.sender).transfer(amount);
    }

    function creditAll(address[] calldata accounts) external payable {
        for (uint256 i = 0; i < accounts.length; i++) credit(accounts[i]);
    }

    function credit(address account) private {
        deposits[account] += msg.value; // want error "credited in every round"
    }

    function buyAll(uint256[] calldata ids) external payable {
        for (uint256 i = 0; i < ids.length; i++) {
            require(msg.value >= prices[ids[i]]); // want error "checked in every round"
            holders[ids[i]] = msg.sender;
        }
    }

    function payAll(address payable[] calldata payees) external payable {
        for (uint256 i = 0; i < payees.length; i++) payees[i].transfer(msg.value); // want warning "sent in every round"
    }

    function payBoth(address payable first, address payable second) external payable {
        first.transfer(msg.value);
        second.transfer(msg.value); // want warning "twice"
    }

    function payOrReturn(address payable payee) external payable {
        if (!payee.send(msg.value)) payable(msg.sender).transfer(msg.value);
    }

    function split(address payable[] calldata payees) external payable {
        for (uint256 i = 0; i < payees.length; i++) payees[i].transfer(msg.value / payees.length);
    }

    function runningTotal(uint256[] calldata ids) external payable {
        uint256 total;
        for (uint256 i = 0; i < ids.length; i++) {
            total += prices[ids[i]];
            require(msg.value >= total);
            holders[ids[i]] = msg.sender;
        }
    }

    function whatIsLeft(uint256[] calldata ids) external payable {
        uint256 left = msg.value;
        for (uint256 i = 0; i < ids.length; i++) {
            left -= prices[ids[i]];
            holders[ids[i]] = msg.sender;
        }
        payable(msg.sender).transfer(left);
    }

    function firstOnly(address payable[] calldata payees) external payable {
        for (uint256 i = 0; i < payees.length; i++) {
            if (i == 0) payees[i].transfer(msg.value);
        }
    }

    function firstHop(address payable[] calldata payees) external payable {
        for (uint256 i = 0; i < payees.length; i++) payees[i].transfer(i == 0 ? msg.value : 0);
    }
}

contract Multicall {
    mapping(address => uint256) private deposits;

    function deposit() external payable {
        deposits[msg.sender] += msg.value;
    }

    function withdraw(uint256 amount) external {
        deposits[msg.sender] -= amount;
        payable(msg.sender).transfer(amount);
    }

    function batch(bytes[] calldata calls) external payable {
        for (uint256 i = 0; i < calls.length; i++) {
            (bool ok, ) = address(this).delegatecall(calls[i]); // want error "have `deposit` count it many times"
            require(ok);
        }
    }

    function batchWithoutEther(bytes[] calldata calls) external {
        for (uint256 i = 0; i < calls.length; i++) {
            (bool ok, ) = address(this).delegatecall(calls[i]);
            require(ok);
        }
    }
}
