pragma solidity ^0.8.20;

interface Coin {
    function balanceOf(address who) external view returns (uint256);
    function totalSupply() external view returns (uint256);
    function approve(address spender, uint256 amount) external returns (bool);
    function transfer(address to, uint256 amount) external returns (bool);
    function transferFrom(address from, address to, uint256 amount) external returns (bool);
    function mint(address to, uint256 amount) external;
}

interface Oracle {
    function price() external view returns (uint256);
    function fill(address to, uint256 least) external payable;
}

contract Curve {
    Coin private coin;
    Coin private cash;
    Oracle private oracle;
    uint256 private coins;
    uint256 private dollars;

    function buy(uint256 amount) external {
        cash.transferFrom(msg.sender, address(this), amount);
        coin.transfer(msg.sender, move(amount)); // want "a curve"
    }

    function buyAtLeast(uint256 amount, uint256 least) external {
        uint256 out = amount * coins / (dollars + amount);
        require(out >= least);
        cash.transferFrom(msg.sender, address(this), amount);
        coin.transfer(msg.sender, out);
    }

    function move(uint256 amount) private returns (uint256 out) {
        out = amount * coins / (dollars + amount);
        (coins, dollars) = (coins - out, dollars + amount);
    }

    function mint(uint256 amount) external {
        cash.transferFrom(msg.sender, address(this), amount * oracle.price() / 1e18); // want "takes no maximum"
        coin.mint(msg.sender, amount);
    }

    function mintWithin(uint256 amount) external payable {
        require(msg.value >= amount * oracle.price() / 1e18);
        coin.mint(msg.sender, amount);
    }

    function order() external payable {
        oracle.fill{value: msg.value}(msg.sender, msg.value * oracle.price() / 1.01e18);
    }

    function wrap(uint256 amount) external {
        cash.transferFrom(msg.sender, address(this), amount);
        coin.mint(msg.sender, amount * 1e12);
    }
}
