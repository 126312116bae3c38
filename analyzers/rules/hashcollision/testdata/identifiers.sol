pragma solidity ^0.8.20;

contract Registry {
    string private constant ZONE = "example";
    mapping(bytes32 => address) private holders;
    mapping(bytes32 => uint256) private orders;
    uint256 private count;

    event Named(bytes32 id);

    function register(string calldata name, string calldata zone) external {
        holders[keccak256(abi.encodePacked(name, zone))] = msg.sender; // want warning "`name` and `zone` are packed"
    }

    function enrol(address[] calldata admins, address[] calldata users) external {
        holders[keccak256(packed(admins, users))] = msg.sender;
    }

    function packed(address[] calldata admins, address[] calldata users) private pure returns (bytes memory) {
        return abi.encodePacked(admins, users); // want
    }

    function joined(string calldata name, string calldata zone) external {
        string memory whole = string.concat(name, zone); // want
        holders[keccak256(bytes(whole))] = msg.sender;
    }

    function pairs(address[] calldata payees, uint256[] calldata amounts) external {
        require(payees.length == amounts.length);
        holders[keccak256(abi.encodePacked(payees, amounts))] = msg.sender;
    }

    function apart(string calldata name, string calldata zone) external {
        holders[keccak256(abi.encode(name, zone))] = msg.sender;
        holders[keccak256(abi.encodePacked(bytes(name).length, name, zone))] = msg.sender;
        holders[keccak256(abi.encodePacked(name, ZONE))] = msg.sender;
        holders[prefixed("fee", name)] = msg.sender;
        emit Named(keccak256(abi.encodePacked(name, zone)));
    }

    function prefixed(string memory prefix, string memory name) private pure returns (bytes32) {
        return keccak256(abi.encodePacked(prefix, name));
    }

    function display(string calldata name, string calldata zone) external pure returns (string memory) {
        return string(abi.encodePacked(name, zone));
    }

    function order() external payable {
        orders[keccak256(abi.encode(msg.sender, block.timestamp))] = msg.value; // want "in the same block"
    }

    function countedOrder() external payable {
        orders[keccak256(abi.encode(msg.sender, block.timestamp, count++))] = msg.value;
    }

    function checkedOrder() external payable {
        bytes32 id = keccak256(abi.encode(msg.sender, block.timestamp));
        require(orders[id] == 0);
        orders[id] = msg.value;
    }
}
