pragma solidity ^0.8.20;

contract Owned {
    address public owner = msg.sender;
    address public pending;
    address payable public treasury;
    uint256 public fee;
    uint256 public limit;
    bool public paused;
    mapping(address => bool) public operators;
    mapping(address => bool) public joined;
    mapping(address => bytes32) public names;
    uint256 public visits;

    modifier onlyOwner() {
        require(_sender() == owner, "not the owner");
        _;
    }

    function _sender() internal view returns (address) { return msg.sender; }

    function offer(address next) external onlyOwner { pending = next; }

    function accept() external {
        if (msg.sender != pending) revert();
        owner = msg.sender;
    }

    function grab(address next) external {
        require(next != address(0));
        owner = next; // want "take over `owner`"
    }

    function reversed() external {
        require(msg.sender != owner);
        owner = msg.sender; // want
    }

    function checksLast(address next) external {
        address before = owner;
        owner = next;
        require(msg.sender == before);
    }

    function eitherRole(address next) external {
        require(msg.sender == owner || msg.sender == pending);
        owner = next;
    }

    function oneWeakAlternative(address next, bool force) external {
        require(msg.sender == owner || force);
        owner = next; // want
    }

    function silentGuard(address next) external {
        if (msg.sender != owner) return;
        owner = next;
    }

    function setTreasury(address payable next) external {
        treasury = next; // want "directs"
    }

    function sweep() external { treasury.transfer(address(this).balance); }

    function pause() external onlyOwner { paused = true; }

    function unpause() external {
        paused = false; // want "reserve for an admin"
    }

    function setLimit(uint256 next) external {
        limit = next; // want "rely on"
    }

    function dismiss(address who) external onlyOwner { operators[who] = false; }

    function appoint(address who) external {
        operators[who] = true; // want "`operators`"
    }

    function appointOrNot(address who, bool state) external {
        require(operators[who] != state);
        operators[who] = state; // want
    }

    function setFee(uint256 next) external {
        require(operators[msg.sender]);
        fee = next;
    }

    function join() external { joined[msg.sender] = true; }

    function visit(bytes32 name) external {
        require(joined[msg.sender] && !paused && visits < limit);
        names[msg.sender] = name;
        visits++;
    }

    function bySignature(address next, uint8 v, bytes32 r, bytes32 s) external {
        require(ecrecover(keccak256(abi.encode(next, visits++)), v, r, s) == owner);
        owner = next;
    }
}

contract UnusedModifier {
    address private admin;

    modifier onlyAdmin() {
        require(msg.sender == admin);
        _;
    }

    function setAdmin(address next) external {
        admin = next; // want "`admin`"
    }
}

contract Initializers {
    address private owner;
    bool private ready;
    bool private neverSet;
    uint8 private version;
    bool private running;

    modifier initializer() {
        bool top = !running;
        require((top && version < 1) || (address(this).code.length == 0 && version == 1));
        version = 1;
        if (top) running = true;
        _;
        if (top) running = false;
    }

    function byFlag(address first) external {
        require(!ready);
        ready = true;
        owner = first;
    }

    function byEmptyOwner(address first) external {
        require(owner == address(0));
        owner = first;
    }

    function byVersion(address first) external initializer { owner = first; }

    function byNestedCheck(address first) external {
        if (version != 0) require(version == 1 && address(this).code.length == 0);
        version = 1;
        owner = first;
    }

    function again(address first) external {
        require(!neverSet);
        owner = first; // want
    }

    function close() external {
        require(msg.sender == owner);
        selfdestruct(payable(owner));
    }
}

contract Roles {
    struct Role { mapping(address => bool) members; bytes32 admin; }
    mapping(bytes32 => Role) private roles;

    constructor() { roles[0].members[msg.sender] = true; }

    function grant(bytes32 role, address who) external {
        require(roles[roles[role].admin].members[msg.sender]);
        _grant(role, who);
    }

    function grantOpenly(bytes32 role, address who) external {
        _grant(role, who); // want "roles.members"
    }

    function _grant(bytes32 role, address who) private {
        if (!roles[role].members[who]) roles[role].members[who] = true;
    }

    function renounce(bytes32 role, address who) external {
        require(who == msg.sender);
        roles[role].members[who] = false;
    }
}

contract Switch {
    address private owner = msg.sender;
    bool private paused;

    function pause() external {
        require(!paused);
        paused = true; // want "`paused`"
    }

    function resume() external {
        require(msg.sender == owner && paused);
        paused = false;
    }
}

contract Throne {
    address payable public king = payable(msg.sender);
    uint256 public price;
    string public motto;

    function claim() external payable {
        require(msg.value > price);
        king = payable(msg.sender);
        price = msg.value;
    }

    function decree(string calldata text) external {
        require(msg.sender == king);
        motto = text;
    }
}

contract Scratchpad {
    uint256 public value;

    function set(uint256 next) external { value = next; }
}
