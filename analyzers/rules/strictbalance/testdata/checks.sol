pragma solidity ^0.8.20;

interface Coin {
    function balanceOf(address account) external view returns (uint256);
    function transfer(address to, uint256 amount) external returns (bool);
    function transferFrom(address from, address to, uint256 amount) external returns (bool);
}

contract Pool {
    Coin private immutable coin = Coin(msg.sender);
    uint256 private booked;
    bool private closed;

    function deposit() external payable {
        booked += msg.value;
        assert(address(this).balance == booked); // want warning "force one wei"
    }

    function close() external {
        if (coin.balanceOf(address(this)) != 0) revert(); // want warning "one unit of the token"
        closed = true;
    }

    function measured(uint256 amount) external {
        uint256 held = coin.balanceOf(address(this));
        require(coin.transferFrom(msg.sender, address(this), amount));
        require(coin.balanceOf(address(this)) - held == amount);
    }

    function atLeast() external payable {
        booked += msg.value;
        require(address(this).balance >= booked);
    }

    function skipIfEmpty() external {
        if (coin.balanceOf(address(this)) == 0) return;
        closed = false;
    }

    function emptied() external {
        require(coin.transfer(address(1), coin.balanceOf(address(this))));
        require(coin.balanceOf(address(this)) == 0);
    }
}
