pragma solidity ^0.8.24;

interface Token {
    function transfer(address, uint256) external returns (bool);
    function transferFrom(address, address, uint256) external returns (bool);
}

interface Child { function start(address owner) external; }

library Safe {
    function pay(Token token, address to, uint256 amount) internal { run(address(token), abi.encodeCall(token.transfer, (to, amount))); }

    function run(address to, bytes memory data) private {
        (bool ok, bytes memory answer) = to.call(data);
        require(ok && (answer.length == 0 || abi.decode(answer, (bool))));
    }
}

contract EachReward {
    mapping(address => mapping(Token => uint256)) private due;

    function add(Token token, address to, uint256 amount) external { require(msg.sender == address(77777)); due[to][token] += amount; }

    function claim(Token[] calldata tokens) external {
        for (uint256 i; i < tokens.length; i++) {
            Safe.pay(tokens[i], msg.sender, due[msg.sender][tokens[i]]); // want "`due`"
            due[msg.sender][tokens[i]] = 0;
        }
    }
}

contract MarkedInASet {
    uint256[] private done;
    mapping(uint256 => uint256) private positions;
    mapping(uint256 => address) private winners;

    function name(uint256 id, address winner) external payable { require(msg.sender == address(77777)); winners[id] = winner; }

    function claim(uint256 id) external {
        require(winners[id] == msg.sender && positions[id] == 0);
        (bool ok, ) = msg.sender.call{value: 1 ether}(""); // want "`positions`"
        require(ok);
        if (positions[id] == 0) {
            done.push(id);
            positions[id] = done.length;
        }
    }
}

contract Stakes {
    Token private immutable coin = Token(msg.sender);
    Token private immutable bonus = Token(msg.sender);
    mapping(address => uint256) private staked;
    mapping(address => uint256) private earned;

    // The old balance is written back over a withdrawal in between.
    function stake(uint256 amount) external {
        uint256 before = staked[msg.sender];
        require(coin.transferFrom(msg.sender, address(this), amount)); // want "`unstake`"
        staked[msg.sender] = before + amount;
    }

    // A second withdrawal in between makes the debit fail.
    function unstake(uint256 amount) external {
        require(staked[msg.sender] >= amount);
        require(coin.transfer(msg.sender, amount));
        staked[msg.sender] -= amount;
    }

    function reward(address to, uint256 amount) external { require(msg.sender == address(77777)); earned[to] += amount; }

    // One lock repairs both calls.
    function leave() external {
        require(bonus.transfer(msg.sender, earned[msg.sender])); // want "`earned`"
        earned[msg.sender] = 0;
        require(coin.transfer(msg.sender, staked[msg.sender]));
        staked[msg.sender] = 0;
    }
}

contract Hooked {
    address private immutable collection = msg.sender;
    mapping(address => bool) private welcomed;

    receive() external payable {}

    // Anyone can make the collection call this.
    function onERC721Received(address, address from, uint256, bytes calldata) external returns (bytes4) {
        require(msg.sender == collection && !welcomed[from]);
        (bool ok, ) = from.call{value: 1 ether}(""); // want "`welcomed`"
        require(ok);
        welcomed[from] = true;
        return this.onERC721Received.selector;
    }
}

interface Yielding {
    function harvest() external;
    function balanceOf(address) external view returns (uint256);
}

contract Farm {
    Token private immutable coin = Token(msg.sender);
    mapping(address => uint256) private staked;
    uint256 public rewards;

    function stake(uint256 amount) external {
        require(coin.transferFrom(msg.sender, address(this), amount));
        staked[msg.sender] += amount;
    }

    function collect(Yielding market) external {
        uint256 before = Yielding(address(coin)).balanceOf(address(this));
        market.harvest(); // want "through `stake`"
        rewards += Yielding(address(coin)).balanceOf(address(this)) - before;
    }
}

library Linked {
    function pay(address to, uint256 amount) external {
        (bool ok, ) = to.call{value: amount}("");
        require(ok);
    }
}

contract Loans {
    struct Loan { address lender; uint256 amount; }

    mapping(uint256 => Loan) private loans;
    uint256 private count;

    function lend() external payable { loans[++count] = Loan(msg.sender, msg.value); }

    function close(uint256 id) external {
        Loan memory loan = loans[id];
        require(loan.lender == msg.sender);
        Linked.pay(loan.lender, loan.amount); // want "`loans.lender`"
        delete loans[id];
    }
}

contract Queue {
    enum Status { Unset, Ready, Done }

    mapping(bytes32 => uint256) private times;

    function schedule(bytes32 id) external payable { require(msg.sender == address(77777)); times[id] = 2; }

    function status(bytes32 id) private view returns (Status) {
        if (times[id] == 0) return Status.Unset;
        if (times[id] == 1) return Status.Done;
        return Status.Ready;
    }

    // Of two nested runs, the outer one fails its second check.
    function run(address to, uint256 value) external {
        bytes32 id = keccak256(abi.encode(to, value));
        require(status(id) == Status.Ready);
        (bool ok, ) = to.call{value: value}("");
        require(ok);
        require(status(id) == Status.Ready);
        times[id] = 1;
    }
}
