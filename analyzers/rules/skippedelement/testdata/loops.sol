pragma solidity ^0.8.20;

library Sets {
    struct Set {
        address[] members;
        mapping(address => uint256) positions;
    }

    function at(Set storage set, uint256 index) internal view returns (address) {
        return set.members[index];
    }

    function remove(Set storage set, address member) internal {
        uint256 position = set.positions[member];
        if (position == 0) return;
        address moved = set.members[set.members.length - 1];
        set.members[position - 1] = moved;
        set.positions[moved] = position;
        set.members.pop();
        delete set.positions[member];
    }
}

contract Lists {
    using Sets for Sets.Set;

    Sets.Set private voters;
    mapping(address => uint256[]) private ends;

    function clear() external {
        uint256 count = voters.members.length;
        for (uint256 i = 0; i < count; i++) {
            voters.remove(voters.at(i)); // want warning "is skipped"
        }
    }

    function prune() external {
        uint256[] storage own = ends[msg.sender];
        for (uint256 i = 0; i < own.length; i++) {
            if (own[i] < block.timestamp) {
                own[i] = own[own.length - 1];
                own.pop(); // want
            }
        }
    }

    function clearFromTheFront() external {
        while (voters.members.length > 0) voters.remove(voters.at(0));
    }

    function advanceOnlyIfKept() external {
        uint256[] storage own = ends[msg.sender];
        for (uint256 i = 0; i < own.length; ) {
            if (own[i] < block.timestamp) {
                own[i] = own[own.length - 1];
                own.pop();
            } else {
                i++;
            }
        }
    }

    function removeOne(uint256 end) external {
        uint256[] storage own = ends[msg.sender];
        for (uint256 i = 0; i < own.length; i++) {
            if (own[i] == end) {
                own[i] = own[own.length - 1];
                own.pop();
            }
        }
    }

    function removeFirstExpired() external {
        uint256[] storage own = ends[msg.sender];
        for (uint256 i = 0; i < own.length; i++) {
            if (own[i] < block.timestamp) {
                own[i] = own[own.length - 1];
                own.pop();
                break;
            }
        }
    }
}
