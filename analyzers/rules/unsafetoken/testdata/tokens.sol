pragma solidity ^0.8.20;

interface Coin {
    function balanceOf(address who) external view returns (uint256);
    function totalSupply() external view returns (uint256);
    function approve(address spender, uint256 amount) external returns (bool);
    function transfer(address to, uint256 amount) external returns (bool);
    function transferFrom(address from, address to, uint256 amount) external returns (bool);
    function mint(address to, uint256 amount) external;
}

library Safe {
    function pull(Coin coin, address from, uint256 amount) internal {
        run(coin, abi.encodeCall(Coin.transferFrom, (from, address(this), amount)));
    }

    function push(Coin coin, address to, uint256 amount) internal {
        run(coin, abi.encodeCall(Coin.transfer, (to, amount)));
    }

    function allow(Coin coin, address spender, uint256 amount) internal {
        run(coin, abi.encodeCall(Coin.approve, (spender, amount)));
    }

    function run(Coin coin, bytes memory data) private {
        (bool ok, bytes memory answer) = address(coin).call(data);
        require(ok && (answer.length == 0 || abi.decode(answer, (bool))));
    }
}

interface Item {
    function ownerOf(uint256 id) external view returns (address);
    function transferFrom(address from, address to, uint256 id) external;
}

interface Farm {
    function plant(Coin coin, uint256 amount) external;
    function settle(uint256 id) external;
}

abstract contract Lockers {
    struct Lot { Coin coin; address bidder; uint256 bid; }

    address internal owner = msg.sender;
    Coin internal usual;
    Farm internal farm;
    mapping(uint256 => Coin) internal pools;
    mapping(uint256 => Lot) internal lots;
    mapping(Coin => mapping(address => uint256)) internal credit;

    function list(uint256 id, Coin coin) external {
        require(msg.sender == owner);
        pools[id] = coin;
        lots[id].coin = coin;
    }

    function take(Coin coin, uint256 amount) external {
        credit[coin][msg.sender] -= amount;
        Safe.push(coin, msg.sender, amount);
    }
}

contract Faults is Lockers {
    function put(Coin coin, uint256 amount) external {
        Safe.pull(coin, msg.sender, amount); // want warning "`credit`"
        credit[coin][msg.sender] += amount;
    }

    function stake(uint256 id, uint256 amount) external {
        Safe.pull(pools[id], msg.sender, amount); // want info "last to withdraw"
        credit[pools[id]][msg.sender] += amount;
    }

    function forward(Coin coin, uint256 amount) external {
        Safe.pull(coin, msg.sender, amount); // want info "`plant`"
        Safe.allow(coin, address(farm), amount);
        farm.plant(coin, amount);
    }

    function repay(uint256 id, uint256 most) external {
        Safe.allow(pools[id], address(farm), most); // want info "not zero"
        farm.settle(id);
    }

    function sweep(Coin coin, uint256 amount) external {
        require(msg.sender == owner);
        require(coin.transfer(owner, amount)); // want info "expects a bool"
    }

    function outbid(uint256 id) external {
        Lot storage lot = lots[id];
        uint256 held = lot.coin.balanceOf(address(this));
        Safe.pull(lot.coin, msg.sender, lot.bid * 2);
        uint256 arrived = lot.coin.balanceOf(address(this)) - held;
        Safe.push(lot.coin, lot.bidder, lot.bid); // want info "block lists"
        (lot.bidder, lot.bid) = (msg.sender, arrived);
    }
}

contract Sound is Lockers {
    mapping(Item => mapping(address => uint256)) private items;

    function measured(Coin coin, uint256 amount) external {
        uint256 held = coin.balanceOf(address(this));
        Safe.pull(coin, msg.sender, amount);
        credit[coin][msg.sender] += coin.balanceOf(address(this)) - held;
    }

    function exact(Coin coin, uint256 amount) external {
        uint256 held = coin.balanceOf(address(this));
        Safe.pull(coin, msg.sender, amount);
        require(coin.balanceOf(address(this)) == held + amount);
        credit[coin][msg.sender] += amount;
    }

    function fixedToken(uint256 amount) external {
        require(usual.transferFrom(msg.sender, address(this), amount));
        credit[usual][msg.sender] += amount;
    }

    function pinned(Coin coin, uint256 amount) external {
        require(coin == usual);
        Safe.pull(coin, msg.sender, amount);
        credit[coin][msg.sender] += amount;
    }

    function nonFungible(Item item, uint256 id) external {
        item.transferFrom(msg.sender, address(this), id);
        items[item][msg.sender] = id;
    }

    function itemOf(Item item) external view returns (uint256) {
        return items[item][msg.sender];
    }

    function repay(uint256 id, uint256 most) external {
        Safe.allow(pools[id], address(farm), most);
        farm.settle(id);
        Safe.allow(pools[id], address(farm), 0);
    }
}
