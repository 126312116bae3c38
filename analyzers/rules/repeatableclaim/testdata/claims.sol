pragma solidity ^0.8.20;

interface Coin {
    function balanceOf(address account) external view returns (uint256);
    function transfer(address to, uint256 amount) external returns (bool);
    function transferFrom(address from, address to, uint256 amount) external returns (bool);
}

interface Receipts {
    function amountOf(address account) external view returns (uint256);
    function cancel(address account) external;
}

contract Rewards {
    struct Stake {
        uint256 amount;
        uint256 since;
    }

    Coin private immutable coin = Coin(msg.sender);
    Receipts private immutable receipts = Receipts(msg.sender);
    address private immutable agency = msg.sender;
    bytes32 private root = keccak256(abi.encode(msg.sender));
    mapping(address => Stake) private stakes;
    mapping(address => bool) private claimed;
    mapping(uint256 => bool) private spent;
    uint256 private staked;
    bool private paid;

    function stake(uint256 amount) external {
        require(coin.transferFrom(msg.sender, address(this), amount));
        stakes[msg.sender] = Stake(stakes[msg.sender].amount + amount, block.timestamp);
        staked += amount;
    }

    function interest() external {
        Stake storage own = stakes[msg.sender];
        require(coin.transfer(msg.sender, own.amount * (block.timestamp - own.since) / 365 days)); // want error "again and again"
    }

    function interestOnce() external {
        Stake storage own = stakes[msg.sender];
        uint256 due = own.amount * (block.timestamp - own.since) / 365 days;
        own.since = block.timestamp;
        require(coin.transfer(msg.sender, due));
    }

    function share() external {
        claimed[msg.sender] = true;
        require(coin.transfer(msg.sender, coin.balanceOf(address(this)) * stakes[msg.sender].amount / staked)); // want error
    }

    function shareOnce() external {
        require(!claimed[msg.sender]);
        claimed[msg.sender] = true;
        require(coin.transfer(msg.sender, coin.balanceOf(address(this)) * stakes[msg.sender].amount / staked));
    }

    function marksAnother(address to) external {
        require(!claimed[msg.sender]);
        claimed[to] = true;
        require(coin.transfer(to, stakes[msg.sender].amount / 10)); // want error
    }

    function drop(uint256 amount, bytes32[] calldata proof) external {
        require(rootOf(keccak256(abi.encode(msg.sender, amount)), proof) == root);
        require(coin.transfer(msg.sender, amount)); // want error "whoever may claim it once"
    }

    function dropsOnce(uint256[] calldata rounds, bytes32[][] calldata proofs) external {
        for (uint256 i = 0; i < rounds.length; i++) {
            require(!spent[rounds[i]] && rootOf(keccak256(abi.encode(msg.sender, rounds[i])), proofs[i]) == root);
            spent[rounds[i]] = true;
        }
        require(coin.transfer(msg.sender, rounds.length * 1e18));
    }

    function fee() external {
        require(coin.transfer(agency, 1e18)); // want warning "anyone can have it paid"
    }

    function feeOnce() external {
        if (paid) return;
        paid = true;
        require(coin.transfer(agency, 1e18));
    }

    function sweep() external {
        require(coin.transfer(agency, coin.balanceOf(address(this)) - staked));
    }

    function settledElsewhere() external {
        uint256 due = receipts.amountOf(msg.sender);
        receipts.cancel(msg.sender);
        require(coin.transfer(msg.sender, due));
    }

    function byAdmin(address to) external {
        require(msg.sender == agency);
        require(coin.transfer(to, 1e18));
    }

    function rootOf(bytes32 node, bytes32[] calldata proof) private pure returns (bytes32) {
        for (uint256 i = 0; i < proof.length; i++) node = keccak256(abi.encode(node, proof[i]));
        return node;
    }
}
