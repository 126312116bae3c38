pragma solidity ^0.8.20;

interface Token {
    function transfer(address to, uint256 amount) external returns (bool);
    function transferFrom(address from, address to, uint256 amount) external returns (bool);
    function balanceOf(address who) external view returns (uint256);
}

interface Authority {
    function keeper() external view returns (address);
    function allows(address who, bytes4 action) external view returns (bool);
}

contract Coin {
    address private owner = msg.sender;
    mapping(address => uint256) public balanceOf;
    mapping(address => mapping(address => uint256)) public allowance;
    uint256 public totalSupply;
    bool private paused;

    function transfer(address to, uint256 amount) external returns (bool) {
        _move(msg.sender, to, amount);
        return true;
    }

    function approve(address spender, uint256 amount) external returns (bool) {
        allowance[msg.sender][spender] = amount;
        return true;
    }

    function transferFrom(address from, address to, uint256 amount) external returns (bool) {
        if (allowance[from][msg.sender] != type(uint256).max) allowance[from][msg.sender] -= amount;
        _move(from, to, amount);
        return true;
    }

    function _move(address from, address to, uint256 amount) private {
        balanceOf[from] -= amount;
        balanceOf[to] += amount;
    }

    function moveAny(address from, address to, uint256 amount) external {
        _move(from, to, amount); // want "without its consent"
    }

    function burn(address from, uint256 amount) external {
        require(balanceOf[from] >= amount);
        balanceOf[from] -= amount; // want
        totalSupply -= amount;
    }

    function approveFor(address holder, address spender, uint256 amount) external {
        allowance[holder][spender] = amount; // want
    }

    function mint(address to, uint256 amount) external {
        require(!paused && totalSupply + amount <= 1e27);
        totalSupply += amount;
        balanceOf[to] += amount; // want "create any amount"
    }

    function pause(bool state) external {
        require(msg.sender == owner);
        paused = state;
    }

    function faucet(uint256 amount) external {
        require(amount <= 10);
        balanceOf[msg.sender] += amount;
    }

    function issue(address to, uint256 amount) external {
        require(msg.sender == owner);
        balanceOf[to] += amount;
    }

    function buy(uint256 amount) external payable {
        require(msg.value == amount * 2);
        balanceOf[msg.sender] += amount;
    }
}

contract Safe {
    address payable private owner = payable(msg.sender);
    Token private token;
    Authority private authority;
    bytes32 private root;
    mapping(address => uint256) private held;
    mapping(bytes32 => bool) private claimed;

    function setToken(Token next) external {
        require(msg.sender == owner);
        token = next;
    }

    function drain() external {
        payable(msg.sender).transfer(address(this).balance); // want "Ether"
    }

    function drainTokens(address to) external {
        require(token.transfer(to, token.balanceOf(address(this)))); // want "tokens"
    }

    function drainSome(address to, uint256 amount) external {
        require(amount <= address(this).balance);
        (bool ok, ) = to.call{value: amount}(""); // want
        require(ok);
    }

    function toOwner() external { owner.transfer(address(this).balance); }

    function byAuthority(address payable to) external {
        require(authority.allows(msg.sender, msg.sig));
        to.transfer(address(this).balance);
    }

    function withdraw(uint256 amount) external {
        held[msg.sender] -= amount;
        payable(msg.sender).transfer(amount);
    }

    function forgetsToDebit() external {
        payable(msg.sender).transfer(held[msg.sender]); // want "again and again"
    }

    function spendsAnothers(address from) external {
        uint256 amount = held[from];
        held[from] = 0; // want "without its consent"
        payable(msg.sender).transfer(amount);
    }

    function paysOnBehalf(address payable holder) external {
        uint256 amount = held[holder];
        held[holder] = 0;
        holder.transfer(amount);
    }

    function namesItself(address pool, uint256 amount) external {
        require(msg.sender == pool);
        require(token.transfer(msg.sender, amount)); // want
    }

    function asksAnyone(Authority chosen, address payable to) external {
        require(msg.sender == chosen.keeper());
        to.transfer(address(this).balance); // want
    }

    function lends(uint256 amount) external {
        uint256 before = address(this).balance;
        (bool ok, ) = msg.sender.call{value: amount}("");
        require(ok && address(this).balance >= before);
    }

    function byAssemblySignature(address payable to, bytes32 r, bytes32 s) external {
        address signer;
        assembly {
            mstore(0x00, to)
            mstore(0x20, r)
            mstore(0x60, s)
            pop(staticcall(gas(), 1, 0x00, 0x80, 0x40, 0x20))
            mstore(0x60, 0)
            signer := mload(xor(0x60, returndatasize()))
        }
        require(signer == owner);
        to.transfer(1);
    }

    function refundsExcess() external payable {
        held[msg.sender] += 1 ether;
        payable(msg.sender).transfer(msg.value - 1 ether);
    }

    function sell(uint256 amount) external {
        require(token.transferFrom(msg.sender, address(this), amount));
        payable(msg.sender).transfer(amount / 2);
    }

    function byProof(uint256 amount, bytes32[] calldata proof) external {
        bytes32 node = keccak256(abi.encode(msg.sender, amount));
        require(!claimed[node]);
        claimed[node] = true;
        for (uint256 i = 0; i < proof.length; i++) node = keccak256(abi.encode(node, proof[i]));
        require(node == root);
        payable(msg.sender).transfer(amount);
    }

    function pull(address from, address to, uint256 amount) external {
        require(token.transferFrom(from, to, amount)); // want "has approved"
    }

    function run(address code, bytes calldata data) external {
        (bool ok, ) = code.delegatecall(data); // want "any code"
        require(ok);
    }

    function batch(bytes[] calldata calls) external {
        for (uint256 i = 0; i < calls.length; i++) {
            (bool ok, ) = address(this).delegatecall(calls[i]);
            require(ok);
        }
    }

    function kill() external {
        selfdestruct(owner); // want "destroy"
    }

    modifier byOrigin() {
        require(tx.origin == owner); // want "tx.origin"
        _;
    }

    function first() external byOrigin { held[owner] = 1; }

    function second() external byOrigin { held[owner] = 2; }

    function noContracts() external {
        require(msg.sender == tx.origin);
        held[msg.sender] += 1;
    }
}

abstract contract LeavesTheCheckToHeirs {
    address internal owner;

    function setOwner(address next) external {
        _authorise();
        owner = next;
    }

    function pay(address payable to) external {
        require(msg.sender == owner);
        to.transfer(1);
    }

    function _authorise() internal virtual;

    function _setOwner(address next) internal { owner = next; }
}

contract FeeFromRecipient {
    mapping(address => uint256) private held;

    function transfer(address to, uint256 amount) external {
        held[msg.sender] -= amount;
        held[to] += amount;
        held[to] -= amount * 2 / 100;
    }

    function tip(address to, uint256 amount, uint256 fee) external {
        held[msg.sender] -= amount;
        held[to] += amount;
        held[to] -= fee; // want "take from any account"
    }
}
