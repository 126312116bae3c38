/// Stands in for any other contract: an ERC-20 token that answers every other call with ones.
contract StandIn {
    mapping(address => uint256) public balanceOf;
    mapping(address => mapping(address => uint256)) public allowance;
    mapping(bytes4 => bool) private answersWithSelf;
    uint256 public totalSupply;
    uint8 public constant decimals = 18;
    bool private declines;

    function standInFund(address holder, address spender) external {
        balanceOf[holder] += 1e24;
        totalSupply += 1e24;
        allowance[holder][spender] = uint256(0x1 << 255);
    }

    function standInAnswerWithSelf(bytes4 selector) external {
        answersWithSelf[selector] = true;
    }

    function standInDecline() external {
        declines = true;
    }

    function approve(address spender, uint256 amount) external returns (bool) {
        allowance[msg.sender][spender] = amount;
        return true;
    }

    function transfer(address to, uint256 amount) external returns (bool) {
        return move(msg.sender, to, amount);
    }

    function transferFrom(address from, address to, uint256 amount) external returns (bool) {
        require(from == msg.sender || allowance[from][msg.sender] >= amount);
        return move(from, to, amount);
    }

    function move(address from, address to, uint256 amount) private returns (bool) {
        if (declines) return false;
        notify(from);
        require(balanceOf[from] >= amount);
        balanceOf[from] -= amount;
        balanceOf[to] += amount;
        notify(to);
        return true;
    }

    /// The attacker has hooks for sending and receiving, as ERC-777 allows.
    function notify(address holder) private {
        if (holder == address(0xA77AC0000000)) {
            (bool ok, ) = holder.call("");
            require(ok);
        }
    }

    fallback() external payable {
        if (msg.data.length == 0) return;
        uint256 word = gasleft() > 10000 && answersWithSelf[msg.sig] ? uint256(uint160(address(this))) : 1;
        assembly {
            for { let at := 0 } lt(at, 256) { at := add(at, 32) } { mstore(at, word) }
            return(0, 256)
        }
    }
}
