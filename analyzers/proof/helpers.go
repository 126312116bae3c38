package proof

import (
	_ "embed"
	"sync"

	"github.com/ethereum/go-ethereum/common"
	"github.com/ethereum/go-ethereum/core/vm"
	"github.com/ethereum/go-ethereum/crypto"
	"github.com/holiman/uint256"
)

// The helper contracts run as bytecode here and as source in a Foundry test, so that both behave alike.
// "go test ./analyzers/proof -run Helpers -update" compiles them anew.
var (
	//go:embed solidity/Attacker.sol
	attackerSource string
	//go:embed solidity/Attacker.bin
	attackerCode []byte
	//go:embed solidity/StandIn.sol
	standInSource string
	//go:embed solidity/StandIn.bin
	standInCode []byte
)

// refusingCode reverts every call.
var refusingCode = []byte{byte(vm.PUSH1), 0, byte(vm.DUP1), byte(vm.REVERT)}

// The accounts of every proof. Their addresses are too large to be mistaken for a count or a precompile.
var (
	// deployer and user act in good faith: they are the insiders.
	deployer = common.Address{14: 0xde, 15: 0x91, 16: 0x0e}
	user     = common.Address{14: 0xa1, 15: 0x1c, 16: 0xe0}
	// stranger and its contract, attacker, are the outsiders.
	stranger = common.Address{14: 0x57, 15: 0x4a, 16: 0x6e}
	attacker = common.Address{14: 0xa7, 15: 0x7a, 16: 0xc0}

	people    = []common.Address{deployer, user, stranger, attacker}
	outsiders = []common.Address{stranger, attacker}

	// attackerMark is the slot that the attacker's code sets when it runs on another contract's storage.
	attackerMark = common.Hash{26: 0xa7, 27: 0x7a, 28: 0xc0}
)

// target is the address of the contract under test.
var target = sync.OnceValue(func() common.Address { return crypto.CreateAddress(deployer, 0) })

// standInAt returns the address of the nth stand-in that is given to a contract as an argument.
func standInAt(n int) common.Address { return common.Address{14: 0x70, 15: 0xce, 19: byte(n + 1)} }

func isOutsider(address common.Address) bool { return address == stranger || address == attacker }

const (
	ether = 1_000_000_000_000_000_000
	// startingEther is what each account holds at first.
	startingEther = 1000
)

func inEther(amount uint64) *uint256.Int {
	return new(uint256.Int).Mul(uint256.NewInt(amount), uint256.NewInt(ether))
}

func wordOf(address common.Address) uint256.Int { return *new(uint256.Int).SetBytes20(address[:]) }

// addressIn returns the address that a word holds, unless the word is more likely a count, a time or a hash.
func addressIn(word *uint256.Int) (common.Address, bool) {
	return word.Bytes20(), word.BitLen() > 40 && word.BitLen() <= 160
}

// helperCalls holds the functions of the helper contracts that proofs call.
var helperCalls = sync.OnceValue(func() (calls struct {
	arm, disarm, seen, fund, answerWithSelf, decline, balanceOf, transfer, transferFrom *function
}) {
	calls.arm, calls.disarm, calls.seen = declare("arm", "address", "bytes"), declare("disarm"), declare("seen")
	calls.fund, calls.decline = declare("standInFund", "address", "address"), declare("standInDecline")
	calls.answerWithSelf, calls.balanceOf = declare("standInAnswerWithSelf", "bytes4"), declare("balanceOf", "address")
	calls.transfer, calls.transferFrom = declare("transfer", "address", "uint256"), declare("transferFrom", "address", "address", "uint256")
	return calls
})
