pragma solidity ^0.8.20;

interface Coin {
    function transferFrom(address from, address to, uint256 amount) external returns (bool);
}

contract NoWayOut {
    receive() external payable {} // want warning "no function of the contract can send any out"
}

contract PayableToSaveGas {
    address private owner = msg.sender;

    function handOver(address next) external payable {
        require(msg.sender == owner);
        owner = next;
    }
}

contract Jar {
    receive() external payable {}
}

contract SweptJar is Jar {
    address payable private immutable owner = payable(msg.sender);

    function sweep() external {
        owner.transfer(address(this).balance);
    }
}

contract Shop {
    address payable private immutable seller = payable(msg.sender);
    uint256 private price = 1 ether;
    mapping(address => uint256) private credit;

    function keepsTheChange() external payable {
        require(msg.value >= price); // want warning "stays in the contract for good"
        seller.transfer(price);
    }

    function exact() external payable {
        require(msg.value == price);
        seller.transfer(price);
    }

    function givesChange() external payable {
        if (msg.value < price) revert();
        seller.transfer(price);
        if (msg.value > price) payable(msg.sender).transfer(msg.value - price);
    }

    function passesAllOn() external payable {
        require(msg.value >= price);
        seller.transfer(msg.value);
    }

    function eitherWay(Coin coin, uint256 amount) external payable {
        if (address(coin) == address(0)) {
            require(msg.value == amount);
        } else {
            require(coin.transferFrom(msg.sender, seller, amount)); // want warning "neither refuses nor uses"
        }
        credit[address(coin)] += amount;
    }

    function oneWayOnly(Coin coin, uint256 amount) external payable {
        if (address(coin) == address(0)) {
            require(msg.value == amount);
        } else {
            require(msg.value == 0 && coin.transferFrom(msg.sender, seller, amount));
        }
        credit[address(coin)] += amount;
    }

    function payableByMistake() external payable { // want warning "neither uses nor returns"
        credit[msg.sender] = 0;
    }
}

contract SweptShop {
    address payable private immutable seller = payable(msg.sender);
    uint256 public sold;

    function buy() external payable {
        require(msg.value >= 1 ether); // want info "whoever `sweep` pays"
        sold++;
    }

    function sweep() external {
        seller.transfer(address(this).balance);
    }
}
