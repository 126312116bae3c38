pragma solidity ^0.8.20;

struct Order { uint256 amount; }
type Price is uint128;

function twice(uint256 x) pure returns (uint256) { return 2 * x; }
function twice(Order memory order) pure returns (uint256) { return 2 * order.amount; }

interface IShop {
    enum Size { Small, Large }
    function sell(Order calldata order, Size size) external returns (Price);
    function stock() external view returns (uint);
    function rate(uint id) external view returns (uint);
    receive() external payable;
}

library Ledger {
    struct Book { mapping(address => uint256) owed; }
    modifier positive(uint256 x) { require(x > 0); _; }
    function add(Book storage book, address who) internal { book.owed[who] += 1; }
    function log2(uint256 x) private pure returns (uint256 y) { assembly { y := add(x, 1) } }
    function size(string storage stored) internal view returns (uint256) { return bytes(stored).length; }
    function size(string memory copied) internal pure returns (uint256) { return bytes(copied).length; }
}

abstract contract Base is IShop {
    uint256 public override stock;
    address immutable keeper;

    constructor(address first, Order memory order) { keeper = first; stock = order.amount; }

    modifier open() virtual;
    modifier owing(Ledger.Book storage book, Order memory order) { require(book.owed[keeper] > order.amount); _; }

    function rate(uint256 id) external view returns (uint256) { return id + book().owed[keeper]; }
    function book() internal view virtual returns (Ledger.Book storage);
    function tail(bytes calldata data) internal virtual returns (bytes calldata);
    function restock(uint256 count) internal open { stock = count; }
    function hidden(bytes calldata data) private returns (uint256) { return tail(data).length; }
}

contract Counter {
    uint256 count;
    constructor(uint256 start) payable { count = start; }
    function stop() external { revert(); afterRevert(); }
    function afterRevert() internal { count = 0; }
    function bump() internal { count += 1; }
    function bump(uint256 by) internal { count += by; }
    fallback() external { count = 7; }
}

contract Placed layout at 100 {
    uint256 count;
    function bump() private { count += 1; }
}
