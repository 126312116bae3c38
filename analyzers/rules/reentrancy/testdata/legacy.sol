pragma solidity ^0.4.24;

contract Prices {
    function price() public view returns (uint256);
}

contract Fund {
    mapping(address => uint256) public credit;
    bool private locked;

    function withdraw(uint256 amount) public {
        if (credit[msg.sender] >= amount) {
            require(msg.sender.call.value(amount)()); // want "`credit`"
            credit[msg.sender] -= amount;
        }
    }

    function trustsAView() public {
        require(credit[msg.sender] == 0);
        require(Prices(msg.sender).price() > 0); // want
        credit[msg.sender] += 20;
    }

    function sendOnly() public {
        if (!msg.sender.send(credit[msg.sender])) throw;
        credit[msg.sender] = 0;
    }

    function fixedOrder() public {
        uint256 amount = credit[msg.sender];
        credit[msg.sender] = 0;
        require(msg.sender.call.value(amount)());
    }
}
