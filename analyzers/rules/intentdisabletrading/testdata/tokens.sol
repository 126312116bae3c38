pragma solidity ^0.8.20;

import "../../testdata/Base.sol";

contract Launch is Base {
    bool open;
    mapping(address => bool) exempt;

    function start() external onlyOwner { open = true; }
    function spare(address holder) external onlyOwner { exempt[holder] = true; }

    function move(address from, address to, uint256 amount) internal override {
        if (!open) {
            require(exempt[from] || exempt[to]); // want info intent-disable-trading "cannot close it again"
        }
        super.move(from, to, amount);
    }
}

contract RefusedByWhatIsKnown is Base {
    bool open;

    function start() external onlyOwner { open = true; }

    function move(address from, address to, uint256 amount) internal override {
        if (from != owner) {
            if (!open) require(from == owner); // want info intent-disable-trading "`open`"
        }
        super.move(from, to, amount);
    }
}

contract StartingBlock is Base {
    uint256 start;

    function launch() external onlyOwner { start = block.number; }

    function move(address from, address to, uint256 amount) internal override {
        if (0 == start) require(from == owner); // want info intent-disable-trading "cannot close it again"
        super.move(from, to, amount);
    }
}

contract IncidentalChecks is Base {
    address wallet;
    uint256 parts;
    uint256 status = 1;
    bool swaps;

    function tune(address account, uint256 count, bool flag) external onlyOwner { (wallet, parts, swaps) = (account, count, flag); }

    function move(address from, address to, uint256 amount) internal override {
        if (swaps) {
            require(status != 2);
            status = 2;
            require(wallet != address(0));
            require(parts > 0);
            status = 1;
        }
        super.move(from, to, amount);
    }
}
