// Package sandbox is a chain in memory: go-ethereum's EVM under the newest rules, with no limit on the size of code,
// a step limit for each transaction, and snapshots that span transactions.
package sandbox

import (
	"errors"
	"math/big"
	"slices"
	"strconv"

	"github.com/ethereum/go-ethereum/common"
	"github.com/ethereum/go-ethereum/core/tracing"
	"github.com/ethereum/go-ethereum/core/vm"
	"github.com/ethereum/go-ethereum/crypto"
	"github.com/ethereum/go-ethereum/params"
	"github.com/holiman/uint256"
)

const (
	// StartTime is the timestamp of a new chain, in January 2026.
	StartTime = 1_768_000_008
	// BlockTime is the number of seconds between blocks. A block's number is its timestamp divided by it.
	BlockTime = 12
	// GasPrice is what contracts see. Nobody is charged, so that balances show only what the code moved.
	GasPrice = params.GWei
	// CallGas is what a transaction can spend on execution under the cap of EIP-7825.
	CallGas = params.MaxTxGas - params.TxGas

	// gasPerStep turns the gas of hashing, copying and precompiles into steps that take about as long.
	gasPerStep    = 16
	deploymentGas = 1 << 27
	blockGas      = 60_000_000
)

// ErrStopped says that a transaction reached its step limit, or that the observer ended it.
var ErrStopped = errors.New("it does not end within the step limit")

// An Observer follows the execution. Depth is 1 in a transaction's own frame.
type Observer interface {
	// Step is called before each instruction, and returns false to end the transaction.
	Step(pc uint64, op vm.OpCode, frame tracing.OpContext, depth int) bool
	Enter(op vm.OpCode, to common.Address, input []byte, value *big.Int)
	Exit(failed bool)
}

// A Chain runs transactions. It is for one goroutine.
type Chain struct {
	// Steps counts all the instructions that were ever run, also those that were undone. Slow ones count for more.
	Steps int

	ledger       *ledger
	evm          *vm.EVM
	precompiles  []common.Address
	time         uint64
	observer     Observer
	deadline     int
	inPrecompile bool
}

// New returns a chain with no accounts.
func New() *Chain {
	c := &Chain{ledger: newLedger(), time: StartTime}
	c.start()
	c.precompiles = vm.ActivePrecompiles(c.evm.GetRules())
	return c
}

func (c *Chain) start() {
	config := *params.MergedTestChainConfig
	// The limit on the size of code hangs on this fork alone, and unoptimised builds often pass it.
	config.EIP158Block = nil
	block := vm.BlockContext{
		CanTransfer: func(db vm.StateDB, from common.Address, amount *uint256.Int) bool {
			return !db.GetBalance(from).Lt(amount)
		},
		Transfer: func(db vm.StateDB, from, to common.Address, amount *uint256.Int, _ *params.Rules) {
			if !amount.IsZero() {
				db.SubBalance(from, amount, tracing.BalanceChangeTransfer)
				db.AddBalance(to, amount, tracing.BalanceChangeTransfer)
			}
		},
		// These are the hashes that Foundry makes up.
		GetHash:  func(number uint64) common.Hash { return crypto.Keccak256Hash(strconv.AppendUint(nil, number, 10)) },
		GasLimit: blockGas, BlockNumber: new(big.Int), Random: &common.Hash{},
		Difficulty: new(big.Int), BaseFee: new(big.Int), BlobBaseFee: big.NewInt(1),
	}
	hooks := &tracing.Hooks{OnOpcode: c.onOpcode, OnEnter: c.onEnter, OnExit: c.onExit}
	c.evm = vm.NewEVM(block, c.ledger, &config, vm.Config{Tracer: hooks, EnablePreimageRecording: true})
}

func (c *Chain) onOpcode(pc uint64, op byte, _, cost uint64, frame tracing.OpContext, _ []byte, depth int, err error) {
	c.Steps++
	if cost >= gasPerStep && err == nil && isComputation(vm.OpCode(op)) {
		c.Steps += int(cost / gasPerStep)
	}
	if c.Steps > c.deadline || err == nil && c.observer != nil && !c.observer.Step(pc, vm.OpCode(op), frame, depth) {
		c.evm.Cancel()
	}
}

// isComputation is false for the instructions whose gas pays for state or goes to a callee.
func isComputation(op vm.OpCode) bool {
	switch op {
	case vm.SLOAD, vm.SSTORE, vm.TLOAD, vm.TSTORE, vm.BALANCE, vm.EXTCODESIZE, vm.EXTCODEHASH:
		return false
	}
	return op < vm.LOG0
}

func (c *Chain) onEnter(_ int, op byte, _, to common.Address, input []byte, _ uint64, value *big.Int) {
	c.inPrecompile = slices.Contains(c.precompiles, to)
	if c.observer != nil {
		c.observer.Enter(vm.OpCode(op), to, input, value)
	}
}

func (c *Chain) onExit(_ int, _ []byte, gas uint64, _ error, reverted bool) {
	if c.inPrecompile {
		c.Steps += int(gas / gasPerStep)
	}
	c.inPrecompile = false
	if c.observer != nil {
		c.observer.Exit(reverted)
	}
}

// A Message is a transaction, or a call that a contract forwards for the transaction's Origin.
type Message struct {
	From, Origin common.Address
	// To is the zero address to deploy Input.
	To       common.Address
	Input    []byte
	Value    uint256.Int
	MaxSteps int
	Observer Observer
}

// A Receipt is the outcome of a message. If Err is set, the message had no effect.
type Receipt struct {
	Output []byte
	Gas    uint64
	Err    error
}

// Send runs a message as a transaction of its own.
func (c *Chain) Send(message Message) Receipt {
	c.observer, c.deadline = message.Observer, c.Steps+message.MaxSteps
	c.evm.Context.Time = c.time
	c.evm.Context.BlockNumber.SetUint64(c.time / BlockTime)
	c.evm.TxContext = vm.TxContext{Origin: message.Origin, GasPrice: uint256.NewInt(GasPrice)}
	c.ledger.Prepare(params.Rules{}, message.From, common.Address{}, &message.To, c.precompiles, nil)
	snapshot := c.ledger.Snapshot()
	var receipt Receipt
	var left vm.GasBudget
	if message.To == (common.Address{}) {
		receipt.Output, _, left, receipt.Err = c.evm.Create(message.From, message.Input, vm.NewGasBudget(deploymentGas, 0), &message.Value)
		receipt.Gas = deploymentGas - left.ExecutionGas
	} else {
		receipt.Output, left, receipt.Err = c.evm.Call(message.From, message.To, message.Input, vm.NewGasBudget(CallGas, 0), &message.Value)
		receipt.Gas = CallGas - left.ExecutionGas
	}
	if c.evm.Cancelled() {
		// A cancelled EVM reports success, and stays cancelled.
		receipt = Receipt{Err: ErrStopped}
		c.start()
	}
	if receipt.Err != nil {
		c.ledger.RevertToSnapshot(snapshot)
	}
	return receipt
}

// A Snapshot is a moment that the chain can return to, as long as it has not returned to an earlier one.
type Snapshot struct {
	journal int
	time    uint64
}

// Snapshot returns the present moment.
func (c *Chain) Snapshot() Snapshot { return Snapshot{c.ledger.Snapshot(), c.time} }

// Restore undoes all that happened since the snapshot.
func (c *Chain) Restore(snapshot Snapshot) {
	c.ledger.RevertToSnapshot(snapshot.journal)
	c.time = snapshot.time
}

// Time returns the moment's timestamp.
func (s Snapshot) Time() uint64 { return s.time }

// Wait lets seconds pass.
func (c *Chain) Wait(seconds uint64) { c.time += seconds }

// Fund gives an account Ether.
func (c *Chain) Fund(address common.Address, wei *uint256.Int) {
	c.ledger.AddBalance(address, wei, tracing.BalanceIncreaseGenesisBalance)
}

// Install puts code at an address.
func (c *Chain) Install(address common.Address, code []byte) {
	c.ledger.SetCode(address, code, tracing.CodeChangeGenesis)
}

// Code returns the code at an address.
func (c *Chain) Code(address common.Address) []byte { return c.ledger.GetCode(address) }

// Balance returns the Ether of an account, in wei.
func (c *Chain) Balance(address common.Address) *uint256.Int { return c.ledger.GetBalance(address) }

// Storage returns what a slot holds, and what it held before the last transaction.
func (c *Chain) Storage(address common.Address, slot common.Hash) (now, before common.Hash) {
	return c.ledger.GetStateAndCommittedState(address, slot)
}

// Keys returns the mapping keys that lead to a slot, outermost first.
func (c *Chain) Keys(slot common.Hash) []common.Hash {
	const maxMembers = 32
	base := new(uint256.Int).SetBytes32(slot[:])
	for range maxMembers {
		if preimage, found := c.ledger.preimages[base.Bytes32()]; found {
			return append(c.Keys(preimage[1]), preimage[0])
		}
		base.SubUint64(base, 1)
	}
	return nil
}
