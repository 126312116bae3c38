pragma solidity ^0.8.20;

interface Token {
    function transfer(address to, uint256 amount) external returns (bool);
    function transferFrom(address from, address to, uint256 amount) external returns (bool);
    function approve(address spender, uint256 amount) external returns (bool);
    function balanceOf(address who) external view returns (uint256);
}

interface Collectible {
    function transferFrom(address from, address to, uint256 id) external;
}

contract Results {
    event Paid(bool ok);

    Token private token;
    mapping(address => uint256) private due;

    function dropped(address to) external {
        due[to] = 0;
        to.call{value: 1}(""); // want "`dropped`"
    }

    function named(address to) external {
        due[to] = 0;
        (bool ok, ) = to.call{value: 1}(""); // want
        ok;
    }

    function sweeps() external {
        (bool ok, ) = address(token).call{value: address(this).balance}("");
        ok;
    }

    function overwritten(address a, address b) external {
        (bool ok, ) = a.call(""); // want
        (ok, ) = b.call("");
        require(ok);
    }

    function _try(address to) private returns (bool) {
        return payable(to).send(1);
    }

    function callerDrops(address to) external {
        _try(to); // want
    }

    function callerChecks(address to) external { require(_try(to)); }

    function logged(address to) external { emit Paid(payable(to).send(1)); }

    function returned(address to) external returns (bool ok) { (ok, ) = to.call(""); }

    function collected(address[] calldata list) external returns (bool[] memory results) {
        results = new bool[](list.length);
        for (uint256 i = 0; i < list.length; i++) (results[i], ) = list[i].call("");
    }

    function accumulated(address payable[] calldata list) external {
        bool ok = true;
        for (uint256 i = 0; i < list.length; i++) ok = list[i].send(1) && ok;
        require(ok);
    }

    function pulled(uint256 amount) external {
        token.transferFrom(msg.sender, address(this), amount); // want "returning false"
        due[msg.sender] += amount;
    }

    function tokenChecked(uint256 amount) external {
        bool ok = token.transfer(msg.sender, amount);
        if (!ok) revert();
    }

    function tokenReturned(uint256 amount) external returns (bool) { return token.transfer(msg.sender, amount); }

    function measured(uint256 amount) external {
        uint256 before = token.balanceOf(address(this));
        token.transferFrom(msg.sender, address(this), amount);
        due[msg.sender] += token.balanceOf(address(this)) - before;
    }

    function looksButNeverCompares(address to) external {
        token.transfer(to, token.balanceOf(address(this)) / 2); // want
        due[to] = token.balanceOf(address(this));
    }

    function noResult(Collectible nft) external { nft.transferFrom(msg.sender, address(this), 1); }

    function approves() external { token.approve(msg.sender, 1); } // want warning "returning false"

    function approvesWhatIsSpent(Collectible spender) external {
        token.approve(address(spender), 1); // want info
        spender.transferFrom(address(this), msg.sender, 1);
    }

    function paysTwo(address to) external {
        due[to] = 0;
        token.transfer(to, 1); // want warning
        token.transfer(msg.sender, 1);
    }

    function onlySweeps() external {
        token.transfer(address(1), token.balanceOf(address(this))); // want info
    }

    function attemptsEach(Collectible[] calldata list) external {
        for (uint256 i = 0; i < list.length; i++) {
            try list[i].transferFrom(msg.sender, address(this), 1) {} catch {}
        }
    }

    function attempts() external {
        try token.transfer(msg.sender, 1) returns (bool ok) { require(ok); } catch {}
    }
}

contract Idle {
    event Failed();

    Token private token;

    function bothWaysEmpty(address payable to) external {
        if (!to.send(1)) {} else {} // want
    }

    function tokenRefusalIgnored(address to) external {
        if (token.transfer(to, 1)) {} // want "returning false"
    }

    function onlyElse(address payable to) external {
        if (to.send(1)) {} else { emit Failed(); }
    }

    function noBraces(address payable to) external {
        if (!to.send(1)) revert();
    }

    function answerIgnored(address spender) external {
        if (token.approve(spender, 1)) {} // want warning
    }
}
