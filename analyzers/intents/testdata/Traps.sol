pragma solidity ^0.8.20;

contract Doubler {
    function double() external payable {
        if (msg.value >= address(this).balance) {
            payable(msg.sender).transfer(address(this).balance + msg.value); // warning intent-honeypot: already includes
        }
    }
}

contract Quiz {
    address host = msg.sender;
    bytes32 answer;

    function guess(string calldata text) external payable {
        if (answer == keccak256(bytes(text)) && msg.value > 1 ether) {
            payable(msg.sender).transfer(address(this).balance); // warning intent-honeypot: `ask` can change the winning `answer`
        }
    }

    function ask(bytes32 hash) external {
        require(msg.sender == host);
        answer = hash;
    }

    function stop() external {
        require(msg.sender == host);
        payable(host).transfer(address(this).balance);
    }
}

contract Forwarder {
    function forward(address payable to) external payable {
        require(msg.value > 1 gwei);
        to.transfer(address(this).balance);
    }
}
