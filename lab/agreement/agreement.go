// Package agreement checks the interpreter against go-ethereum's EVM. It runs random contracts on random inputs, and
// compares the writes, calls and logs that happen with those that the interpreter's terms evaluate to.
package agreement

import (
	"context"
	"fmt"
	"math/big"
	"math/rand/v2"
	"slices"

	"github.com/ethereum/go-ethereum/common"
	"github.com/ethereum/go-ethereum/core/tracing"
	"github.com/ethereum/go-ethereum/core/vm"
	"github.com/holiman/uint256"

	"solward/analyzers/evm"
	"solward/analyzers/proof/sandbox"
	"solward/lab/corpus"
	"solward/solc"
)

const (
	peerNumber = 0xbeef00
	// transactions is how many calls each contract gets, one after another on the same storage.
	transactions = 60
)

// Pragmas name one release of each code generator that the random contracts suit.
var Pragmas = []string{"^0.8.20", "0.7.6", "0.6.12"}

var (
	subject, peer = common.Address{1}, common.BigToAddress(big.NewInt(peerNumber))
	// peerAnswers are the words that the peer returns to any call.
	peerAnswers = []byte{11, 22, 33}
)

// A Tally counts what was compared.
type Tally struct {
	// Runs counts the transactions that succeeded, and Aliased those of them that were left out because two keys met.
	Runs, Aliased int
	// Effects counts what happened in the rest. Exact effects had a value for every term.
	Effects, Exact int
}

// Check compares the contract of one seed. Its error describes the first disagreement.
func (t *Tally) Check(ctx context.Context, compiler *solc.Compiler, seed uint64) error {
	random := rand.New(rand.NewPCG(seed, 0))
	source := Contract(random, Pragmas[seed%uint64(len(Pragmas))])
	compiled, err := compile(ctx, compiler, source)
	if err != nil {
		return fmt.Errorf("seed %d: %w\n%s", seed, err, source)
	}
	if compiled == nil {
		return nil
	}
	contract, chain := evm.Analyse(compiled), newChain(compiled)
	for range transactions {
		selector := evm.Selector(fmt.Sprintf("f%d(uint256,uint256,address,uint8,bool,uint256[])", random.IntN(functionCount)))
		message, seen := randomMessage(random, selector), &recorder{}
		message.Observer = seen
		chain.Fund(message.From, &message.Value)
		if chain.Send(message).Err != nil {
			continue
		}
		e := &evaluator{contract, chain, message, map[*evm.Term]*uint256.Int{}}
		if err := t.compare(e, contract.Entry(selector), seen.effects); err != nil {
			return fmt.Errorf("seed %d, input %x: %w\n%s", seed, message.Input, err, source)
		}
	}
	return nil
}

// compile returns nil for a contract that is too deep for the stack.
func compile(ctx context.Context, compiler *solc.Compiler, source string) (*solc.Contract, error) {
	program, err := corpus.InMemory(map[string]string{"Subject.sol": source}, "")
	if err != nil {
		return nil, err
	}
	compilations, err := program.Compile(ctx, compiler)
	if err != nil {
		return nil, err
	}
	unit := compilations[0].Unit
	if i := slices.IndexFunc(unit.Problems, func(p solc.Problem) bool { return p.CompileError || p.Skipped == nil }); i >= 0 {
		return nil, fmt.Errorf("at %q: %s", unit.Problems[i].Span.Text(), unit.Problems[i].Message)
	}
	if len(unit.Problems) > 0 || slices.ContainsFunc(unit.Contracts, func(c *solc.Contract) bool { return len(c.Rescues) > 0 }) {
		return nil, nil
	}
	return unit.Contracts[slices.IndexFunc(unit.Contracts, func(c *solc.Contract) bool { return c.Name == "Subject" })], nil
}

func newChain(compiled *solc.Contract) *sandbox.Chain {
	var answer []byte
	for i, word := range peerAnswers {
		answer = append(answer, byte(vm.PUSH1), word, byte(vm.PUSH1), byte(32*i), byte(vm.MSTORE))
	}
	chain := sandbox.New()
	chain.Install(peer, append(answer, byte(vm.PUSH1), byte(32*len(peerAnswers)), byte(vm.PUSH0), byte(vm.RETURN)))
	chain.Install(subject, compiled.Runtime.Bytes)
	chain.Fund(subject, uint256.NewInt(1e18))
	return chain
}

func randomMessage(random *rand.Rand, selector uint32) sandbox.Message {
	number := func() *uint256.Int {
		return []*uint256.Int{{uint64(random.IntN(4))}, {random.Uint64()}, {random.Uint64(), random.Uint64(), 7}}[random.IntN(3)]
	}
	const listOffset = 6 * 32
	length := random.IntN(3)
	words := []*uint256.Int{number(), number(), {0xa0 + uint64(random.IntN(3))}, {uint64(random.IntN(6))}, {uint64(random.IntN(2))}, {listOffset}, {uint64(length)}}
	for range length {
		words = append(words, number())
	}
	from := common.Address{2, byte(random.IntN(3))}
	message := sandbox.Message{From: from, Origin: from, To: subject, Input: uint256.NewInt(uint64(selector)).PaddedBytes(4), MaxSteps: 1 << 20}
	for _, word := range words {
		message.Input = append(message.Input, word.PaddedBytes(32)...)
	}
	message.Value.SetUint64(uint64(random.IntN(3)))
	return message
}

// An effect is a write, a call or a log that happened, with the stack's top first and the memory that it names.
type effect struct {
	pc    int
	op    vm.OpCode
	stack []uint256.Int
	data  []byte
}

type recorder struct{ effects []effect }

func (r *recorder) Enter(vm.OpCode, common.Address, []byte, *big.Int) {}
func (r *recorder) Exit(bool)                                         {}

// rangeAt says how deep in the stack an opcode's memory range lies.
var rangeAt = map[vm.OpCode]int{vm.CALL: 3, vm.STATICCALL: 2, vm.LOG2: 0}

func (r *recorder) Step(pc uint64, op vm.OpCode, frame tracing.OpContext, _ int) bool {
	at, hasRange := rangeAt[op]
	if !hasRange && op != vm.SSTORE {
		return true
	}
	seen := effect{pc: int(pc), op: op, stack: slices.Clone(frame.StackData())}
	slices.Reverse(seen.stack)
	if hasRange {
		start := seen.stack[at].Uint64()
		seen.data = slices.Clone(frame.MemoryData()[start : start+seen.stack[at+1].Uint64()])
	}
	// A call through "this" is unfolded, and leaves no event of its own.
	if op != vm.CALL || seen.stack[1].Bytes20() != subject {
		r.effects = append(r.effects, seen)
	}
	return true
}
