pragma solidity ^0.8.20;

interface Coin {
    function transfer(address to, uint256 amount) external returns (bool);
    function transferFrom(address from, address to, uint256 amount) external returns (bool);
    function mint(address to, uint256 amount) external;
}

interface Ledger {
    function spend(address account, uint256 nonce) external;
}

interface Account {
    function isValidSignature(bytes32 digest, bytes calldata proof) external view returns (bytes4);
}

library Recovery {
    function signerOf(bytes32 digest, bytes memory proof) internal pure returns (address signer) {
        require(proof.length == 65);
        bytes32 r;
        bytes32 s;
        uint8 v;
        assembly {
            r := mload(add(proof, 32))
            s := mload(add(proof, 64))
            v := byte(0, mload(add(proof, 96)))
        }
        signer = ecrecover(digest, v, r, s);
        require(signer != address(0));
    }
}

abstract contract Signed {
    address internal issuer = msg.sender;
    Coin internal coin = Coin(address(0xc01));

    function here(bytes32 content) internal view returns (bytes32) {
        return keccak256(abi.encode(block.chainid, address(this), content));
    }
}

contract Replays is Signed {
    mapping(bytes32 => bool) private used;
    mapping(address => bool) private served;

    function never(uint256 amount, bytes calldata proof) external {
        require(Recovery.signerOf(here(keccak256(abi.encode(msg.sender, amount))), proof) == issuer); // want error "again and again"
        coin.mint(msg.sender, amount);
    }

    function markedAndNotChecked(address to, uint256 amount, bytes calldata proof) external {
        bytes32 digest = here(keccak256(abi.encode(to, amount)));
        require(Recovery.signerOf(digest, proof) == issuer); // want error "uses the signature up"
        used[digest] = true;
        require(coin.transfer(to, amount));
    }

    function onceForEachCaller(address to, uint256 amount, bytes calldata proof) external {
        require(!served[msg.sender]);
        served[msg.sender] = true;
        require(Recovery.signerOf(here(keccak256(abi.encode(to, amount))), proof) == issuer); // want error
        require(coin.transfer(to, amount));
    }

    function fromAccount(address from, address to, uint256 amount, bytes calldata proof) external {
        require(Account(from).isValidSignature(here(keccak256(abi.encode(to, amount))), proof) == 0x1626ba7e); // want "the signer's expense"
        require(coin.transferFrom(from, to, amount));
    }
}

contract UsedUp is Signed {
    mapping(bytes32 => bool) private used;
    mapping(address => uint256) private nonces;
    mapping(address => uint256) private claimed;
    mapping(uint256 => uint256) private bitmap;
    mapping(address => address) private delegates;
    uint256 private round;
    Ledger private ledger = Ledger(address(0x1ed));

    function byDigest(address to, uint256 amount, bytes calldata proof) external {
        bytes32 digest = here(keccak256(abi.encode(to, amount)));
        require(!used[digest] && Recovery.signerOf(digest, proof) == issuer);
        used[digest] = true;
        require(coin.transfer(to, amount));
    }

    function byNonce(address from, address to, uint256 amount, uint256 nonce, bytes calldata proof) external {
        require(Recovery.signerOf(here(keccak256(abi.encode(to, amount, nonce))), proof) == from);
        require(nonce == nonces[from]++);
        require(coin.transferFrom(from, to, amount));
    }

    function byBit(address to, uint256 amount, uint256 index, bytes calldata proof) external {
        require(Recovery.signerOf(here(keccak256(abi.encode(to, amount, index))), proof) == issuer);
        require(bitmap[index >> 8] & (1 << (index & 255)) == 0);
        bitmap[index >> 8] |= 1 << (index & 255);
        require(coin.transfer(to, amount));
    }

    function byTotal(uint256 total, bytes calldata proof) external {
        require(Recovery.signerOf(here(keccak256(abi.encode(msg.sender, total))), proof) == issuer);
        uint256 due = total - claimed[msg.sender];
        claimed[msg.sender] = total;
        require(coin.transfer(msg.sender, due));
    }

    function byRound(address to, uint256 amount, string calldata memo, bytes calldata proof) external {
        require(Recovery.signerOf(keccak256(abi.encodePacked(memo, block.chainid, address(this), to, amount, round++)), proof) == issuer);
        require(coin.transfer(to, amount));
    }

    function elsewhere(address to, uint256 amount, uint256 nonce, bytes calldata proof) external {
        require(Recovery.signerOf(here(keccak256(abi.encode(to, amount, nonce))), proof) == issuer);
        ledger.spend(to, nonce);
        require(coin.transfer(to, amount));
    }

    function allowListed(uint256 count, bytes calldata proof) external payable {
        require(Recovery.signerOf(keccak256(abi.encode(msg.sender)), proof) == issuer && msg.value == count * 1 ether);
        coin.mint(msg.sender, count);
    }

    function harmlessTwice(address delegate, bytes calldata proof) external {
        delegates[Recovery.signerOf(here(keccak256(abi.encode(delegate))), proof)] = delegate;
    }
}

contract Rewritable is Signed {
    mapping(bytes => bool) private seen;
    mapping(bytes32 => bool) private used;

    function byBytes(address to, uint256 amount, bytes calldata proof) external {
        require(!seen[proof]);
        seen[proof] = true;
        require(Recovery.signerOf(here(keccak256(abi.encode(to, amount))), proof) == issuer); // want error "second valid form"
        require(coin.transfer(to, amount));
    }

    mapping(address => mapping(bytes32 => bool)) private filled;

    function bySignerAndDigest(address to, uint256 amount, uint8 v, bytes32 r, bytes32 s) external {
        bytes32 digest = here(keccak256(abi.encode(to, amount)));
        address maker = ecrecover(digest, v, r, s);
        require(!filled[maker][digest]);
        filled[maker][digest] = true;
        require(coin.transferFrom(maker, to, amount));
    }

    function lowHalfOnly(address to, uint256 amount, uint8 v, bytes32 r, bytes32 s) external {
        bytes32 id = keccak256(abi.encode(r, s));
        require(!used[id] && uint256(s) <= 0x7FFFFFFFFFFFFFFFFFFFFFFFFFFFFFFF5D576E7357A4501DDFE92F46681B20A0);
        used[id] = true;
        require(ecrecover(here(keccak256(abi.encode(to, amount))), v, r, s) == issuer);
        require(coin.transfer(to, amount));
    }
}

contract Partial is Signed {
    mapping(uint256 => uint256) private lanes;
    mapping(uint256 => address) private holders;
    mapping(bytes32 => uint256) private filled;
    uint256 private nonce;

    function anyPayee(address to, uint256 amount, bytes calldata proof) external {
        require(Recovery.signerOf(here(keccak256(abi.encode(amount, nonce++))), proof) == issuer); // want error "does not cover `to`"
        require(coin.transfer(to, amount));
    }

    function anyLane(address to, uint256 amount, uint256 lane, bytes calldata proof) external {
        require(Recovery.signerOf(here(keccak256(abi.encode(to, amount, lanes[lane]++))), proof) == issuer); // want error "does not cover `lane`"
        require(coin.transfer(to, amount));
    }

    function partOfAnOrder(address to, uint256 most, uint256 part, bytes calldata proof) external {
        bytes32 digest = here(keccak256(abi.encode(to, most)));
        require(Recovery.signerOf(digest, proof) == issuer && (filled[digest] += part) <= most);
        require(coin.transfer(to, part));
    }

    function anyChain(address to, uint256 amount, bytes calldata proof) external {
        require(Recovery.signerOf(keccak256(abi.encode(address(this), to, amount, nonce++)), proof) == issuer); // want warning "not the chain"
        require(coin.transfer(to, amount));
    }

    function chainIsChecked(address to, uint256 amount, uint256 chain, bytes calldata proof) external {
        require(chain == block.chainid);
        require(Recovery.signerOf(keccak256(abi.encode(address(this), chain, to, amount, nonce++)), proof) == issuer);
        require(coin.transfer(to, amount));
    }

    function unheld(uint256 id, address to, uint8 v, bytes32 r, bytes32 s) external {
        require(ecrecover(here(keccak256(abi.encode(id, to, nonce++))), v, r, s) == holders[id]); // want warning "`holders` is not set"
        holders[id] = to;
    }
}

contract Separated is Signed {
    bytes32 private separator = keccak256(abi.encode(block.chainid, address(this)));
    uint256 private nonce;

    function pay(address to, uint256 amount, bytes calldata proof) external {
        require(Recovery.signerOf(keccak256(abi.encodePacked("\x19\x01", separator, keccak256(abi.encode(to, amount, nonce++)))), proof) == issuer);
        require(coin.transfer(to, amount));
    }
}

contract Council is Signed {
    mapping(address => bool) private members;
    uint256 private nonce;

    constructor() {
        members[msg.sender] = true;
    }

    function anyNumber(address to, uint256 amount, bytes[] calldata proofs) external {
        bytes32 digest = here(keccak256(abi.encode(to, amount, nonce++)));
        for (uint256 i = 0; i < proofs.length; i++) {
            require(members[Recovery.signerOf(digest, proofs[i])]); // want error "an empty list"
        }
        require(coin.transfer(to, amount));
    }

    function anyThree(address to, uint256 amount, bytes[] calldata proofs) external {
        bytes32 digest = here(keccak256(abi.encode(to, amount, nonce++)));
        uint256 votes;
        for (uint256 i = 0; i < proofs.length; i++) {
            if (members[Recovery.signerOf(digest, proofs[i])]) votes++; // want warning "different signers"
        }
        require(votes >= 3);
        require(coin.transfer(to, amount));
    }

    function threeInOrder(address to, uint256 amount, bytes[] calldata proofs) external {
        bytes32 digest = here(keccak256(abi.encode(to, amount, nonce++)));
        require(proofs.length >= 3);
        address last;
        for (uint256 i = 0; i < proofs.length; i++) {
            address signer = Recovery.signerOf(digest, proofs[i]);
            require(members[signer] && signer > last);
            last = signer;
        }
        require(coin.transfer(to, amount));
    }
}

contract Admissions is Signed {
    mapping(address => bool) private admitted;
    uint256 public visits;

    function admit(bytes calldata proof) external {
        require(Recovery.signerOf(here(keccak256(abi.encode(msg.sender))), proof) == issuer); // want warning "undo a removal"
        admitted[msg.sender] = true;
    }

    function expel(address account) external {
        require(msg.sender == issuer);
        admitted[account] = false;
    }

    function visit() external {
        require(admitted[msg.sender]);
        visits++;
    }
}

contract SeparatedByContractOnly is Signed {
    bytes32 private immutable separator = keccak256(abi.encode(keccak256("Orders"), address(this)));
    uint256 private nonce;

    function pay(address to, uint256 amount, bytes calldata proof) external {
        require(Recovery.signerOf(keccak256(abi.encode(separator, to, amount, nonce++)), proof) == issuer); // want "this contract but not the chain"
        require(coin.transfer(to, amount));
    }
}
