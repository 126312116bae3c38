pragma solidity ^0.8.20;

interface Token {
    function transfer(address to, uint256 amount) external returns (bool);
    function transferFrom(address from, address to, uint256 amount) external returns (bool);
    function burn(address from, uint256 amount) external;
    function balanceOf(address who) external view returns (uint256);
}

interface Receiver {
    function onERC721Received(address, address, uint256, bytes calldata) external returns (bytes4);
}

interface Router {
    function swap(uint256 amount) external;
}

library Safe {
    function send(Token token, address to, uint256 amount) internal {
        (bool ok, bytes memory answer) = address(token).call(abi.encodeWithSelector(token.transfer.selector, to, amount));
        require(ok && (answer.length == 0 || abi.decode(answer, (bool))));
    }
}

contract Tally {
    uint256 public sum;

    function transfer(address, uint256 amount) external returns (bool) {
        sum += amount;
        return true;
    }
}

contract Callees {
    using Safe for Token;

    struct Stake { uint128 amount; uint64 since; bool claimed; }

    Token private immutable token;
    Router private router;
    Tally private immutable tally = new Tally();
    address private owner = msg.sender;
    mapping(address => uint256) private held;
    mapping(address => Stake) private stakes;
    mapping(address => bool) private minted;
    uint256 private fees;
    bool private swapping;

    constructor(Token t, Router r) {
        token = t;
        router = r;
    }

    function fixedToken() external {
        require(token.transfer(msg.sender, held[msg.sender])); // want "`held`"
        held[msg.sender] = 0;
    }

    function throughLibrary() external {
        Stake storage stake = stakes[msg.sender];
        require(!stake.claimed);
        token.send(msg.sender, stake.amount); // want "claimed"
        stake.claimed = true;
    }

    function mint() external {
        require(!minted[msg.sender]);
        _announce(msg.sender); // want "`minted`"
        minted[msg.sender] = true;
    }

    function _announce(address to) private {
        if (to.code.length > 0) {
            try Receiver(to).onERC721Received(msg.sender, address(0), 1, "") returns (bytes4) {} catch { revert(); }
        }
    }

    function deposit(uint256 amount) external {
        require(token.transferFrom(msg.sender, address(this), amount));
        held[msg.sender] += amount;
    }

    function stipend() external {
        payable(msg.sender).transfer(held[msg.sender]);
        held[msg.sender] = 0;
    }

    function onlyLooks(Token any) external {
        require(any.balanceOf(msg.sender) > held[msg.sender]);
        held[msg.sender] = 0;
    }

    function knownCode() external {
        require(tally.transfer(msg.sender, held[msg.sender]));
        held[msg.sender] = 0;
    }

    function trustedCallee() external {
        router.swap(fees);
        fees = 0;
    }

    function claimThroughUnknownCode() external {
        router.swap(held[msg.sender]); // want "`held`"
        held[msg.sender] = 0;
    }

    function trustedCalleeOnce() external {
        if (!swapping) {
            swapping = true;
            router.swap(held[msg.sender]);
            swapping = false;
        }
        held[msg.sender] -= 1;
    }

    function measuredDeposit(uint256 amount) external {
        uint256 before = token.balanceOf(address(this));
        require(token.transferFrom(msg.sender, address(this), amount)); // want "counted twice"
        held[msg.sender] += token.balanceOf(address(this)) - before;
    }

    function cappedDeposit(uint256 amount) external {
        require(held[msg.sender] + amount <= 100);
        require(token.transferFrom(msg.sender, address(this), amount));
        held[msg.sender] += amount;
    }

    function redeemShares() external {
        uint256 shares = token.balanceOf(msg.sender);
        (bool ok, ) = msg.sender.call{value: shares}(""); // want "another contract"
        require(ok);
        token.burn(msg.sender, shares);
    }

    function ownerOnly(address to) external {
        require(msg.sender == owner);
        (bool ok, ) = to.call{value: fees}("");
        require(ok);
        fees = 0;
    }

    function restoresOnFailure() external {
        uint256 amount = held[msg.sender];
        held[msg.sender] = 0;
        (bool ok, ) = msg.sender.call{value: amount}("");
        if (!ok) held[msg.sender] = amount;
    }

    function eitherOr(bool pay) external {
        uint256 amount = held[msg.sender];
        if (pay) {
            (bool ok, ) = msg.sender.call("");
            require(ok);
        }
        if (!pay) held[msg.sender] = amount / 2;
    }

    modifier greets() {
        (bool ok, ) = msg.sender.call("");
        require(ok);
        _;
    }

    modifier once() {
        require(!minted[msg.sender]);
        _;
        minted[msg.sender] = true;
    }

    function inModifiers()
        external
        once
        greets // want "`minted`"
    {
        held[msg.sender] += 1;
    }
}

library Ledger {
    struct Book { mapping(address => uint256) due; }

    function settle(Book storage book, address to) internal {
        (bool ok, ) = to.call{value: book.due[to]}(""); // want "book.due"
        require(ok);
        book.due[to] = 0;
    }
}
