// Want gas-dos in 3 steps: passes a transaction's limit of 16777216
pragma solidity ^0.8.20;

contract Registry {
    bytes32[] private names;
    mapping(bytes32 => uint256) private age;

    function add(string calldata, bytes32 name) external {
        require(age[name] == 0);
        // Fixed: require(names.length < 100);
        age[name] = 1;
        names.push(name);
    }

    function tick() external {
        for (uint256 i = 0; i < names.length; i++) age[names[i]] += 1;
    }
}
