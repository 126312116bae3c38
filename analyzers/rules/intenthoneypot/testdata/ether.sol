pragma solidity ^0.8.20;

contract Doubler {
    function double() external payable {
        if (msg.value >= address(this).balance) {
            payable(msg.sender).transfer(address(this).balance + msg.value); // want warning intent-honeypot "already includes"
        }
    }
}

contract Quiz {
    address host = msg.sender;
    bytes32 answer;

    function guess(string calldata text) external payable {
        if (answer == keccak256(bytes(text)) && msg.value > 1 ether) {
            payable(msg.sender).transfer(address(this).balance); // want warning intent-honeypot "`ask` can change the winning `answer`"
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

contract Gift {
    bytes32 key;
    bool sealedUp;

    function put(bytes32 hash) external payable {
        if (!sealedUp && msg.value > 1 ether) key = hash; // want warning intent-honeypot "once `seal` has set `sealedUp`"
    }

    function seal(bytes32 hash) external {
        if (hash == key) sealedUp = true;
    }

    function take(bytes calldata secret) external {
        if (key == keccak256(secret)) payable(msg.sender).transfer(address(this).balance);
    }
}

contract GiftThatRefusesLatePayments {
    bytes32 key;
    bool sealedUp;

    function put(bytes32 hash) external payable {
        require(!sealedUp && msg.value > 1 ether);
        key = hash;
    }

    function seal(bytes32 hash) external {
        if (hash == key) sealedUp = true;
    }

    function take(bytes calldata secret) external {
        if (key == keccak256(secret)) payable(msg.sender).transfer(address(this).balance);
    }
}
