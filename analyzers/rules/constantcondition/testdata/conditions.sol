pragma solidity ^0.8.20;

contract Conditions {
    enum State { Open, Closed, Paid }

    uint256 private constant LEAST = 0;
    uint256 private count;

    function constants(uint256 amount, uint256 fee, uint8 rate, State state) external view {
        require(amount >= amount); // want warning "always true"
        require(amount >= 0); // want info
        require(amount - fee >= 0); // want warning
        require(256 > rate); // want info
        if (amount < 0) revert(); // want info "always false"
        require(count > 1 || true); // want warning "`true`"
        require(state != State.Open || state != State.Closed); // want warning "two different constants"
    }

    function countDown(uint256 from) external {
        for (uint256 i = from; i >= 0; i--) count++; // want warning
    }

    function sound(uint256 amount, int256 change, uint8 rate, State state) external {
        require(amount > 0 && change >= 0 && rate < 255 && amount >= LEAST);
        require(state == State.Open || state == State.Closed);
        require(next() != next());
        while (true) if (next() > 9) break;
    }

    function next() private returns (uint256) {
        return count++;
    }
}

contract Unpayable {
    function buy() external view {
        charge(1 ether);
    }

    function charge(uint256 fee) private view {
        if (fee == 0) require(msg.value == 0);
        require(msg.value >= fee); // want warning "no payable function"
    }
}
