package sandbox

import (
	"bytes"
	"errors"
	"slices"
	"testing"

	"github.com/ethereum/go-ethereum/common"
	"github.com/ethereum/go-ethereum/core/state"
	"github.com/ethereum/go-ethereum/core/types"
	"github.com/ethereum/go-ethereum/core/vm"
	"github.com/ethereum/go-ethereum/core/vm/program"
	"github.com/ethereum/go-ethereum/core/vm/runtime"
	"github.com/ethereum/go-ethereum/params"
	"pgregory.net/rapid"
)

var (
	sender    = common.Address{0: 1}
	contracts = []common.Address{{0: 2}, {0: 3}}
)

// drawCode returns code that reads and writes a few slots, calls the given contracts, and may revert.
func drawCode(t *rapid.T, callees []common.Address) []byte {
	code, small := program.New(), rapid.IntRange(0, 2)
	for range rapid.IntRange(1, 8).Draw(t, "length") {
		switch slot := small.Draw(t, "slot"); rapid.IntRange(0, 4).Draw(t, "kind") {
		case 0:
			code.Sstore(slot, small.Draw(t, "value"))
		case 1:
			code.Push(slot).Op(vm.SLOAD).Push(1).Op(vm.ADD).Push(small.Draw(t, "to")).Op(vm.SSTORE)
		case 2:
			code.Tstore(slot, small.Draw(t, "value"))
		case 3:
			code.Push(slot).Op(vm.TLOAD).Push(small.Draw(t, "to")).Op(vm.SSTORE)
		case 4:
			for _, callee := range callees {
				code.Call(nil, callee, 0, 0, 0, 0, 0).Op(vm.POP)
			}
		}
	}
	if rapid.IntRange(0, 3).Draw(t, "ending") == 0 {
		code.Push(0).Push(0).Op(vm.REVERT)
	}
	return code.Bytes()
}

func TestAgreesWithGoEthereumsOwnState(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		chain := New()
		reference, err := state.New(types.EmptyRootHash, state.NewDatabaseForTesting())
		if err != nil {
			t.Fatal(err)
		}
		for i, address := range contracts {
			code := drawCode(t, contracts[i+1:])
			chain.Install(address, code)
			reference.SetCode(address, code, 0)
		}
		start := chain.Snapshot()
		for _, to := range rapid.SliceOfN(rapid.SampledFrom(contracts), 1, 4).Draw(t, "calls") {
			receipt := chain.Send(Message{From: sender, Origin: sender, To: to, MaxSteps: 1000})
			config := &runtime.Config{State: reference, Origin: sender, GasLimit: CallGas, ChainConfig: params.MergedTestChainConfig}
			_, left, err := runtime.Call(to, nil, config)
			reference.Finalise(chain.evm.GetRules())
			if !errors.Is(receipt.Err, err) || receipt.Gas != CallGas-left {
				t.Fatalf("got %v and %d gas, want %v and %d", receipt.Err, receipt.Gas, err, CallGas-left)
			}
			eachSlot(chain, func(address common.Address, slot, value common.Hash) {
				if want := reference.GetState(address, slot); value != want {
					t.Fatalf("slot %s of %s holds %s, want %s", slot, address, value, want)
				}
			})
		}
		chain.Restore(start)
		eachSlot(chain, func(address common.Address, slot, value common.Hash) {
			if value != (common.Hash{}) {
				t.Fatalf("slot %s of %s is not restored", slot, address)
			}
		})
	})
}

func eachSlot(chain *Chain, visit func(address common.Address, slot, value common.Hash)) {
	for _, address := range contracts {
		for slot := range byte(3) {
			value, _ := chain.Storage(address, common.Hash{31: slot})
			visit(address, common.Hash{31: slot}, value)
		}
	}
}

func TestAStoppedTransactionLeavesNoTraceAndTheChainGoesOn(t *testing.T) {
	chain := New()
	endless, top := program.New().Sstore(0, 1).Jumpdest()
	chain.Install(contracts[0], endless.Jump(top).Bytes())
	chain.Install(contracts[1], program.New().ReturnData([]byte("done")).Bytes())
	if receipt := chain.Send(Message{From: sender, To: contracts[0], MaxSteps: 100}); !errors.Is(receipt.Err, ErrStopped) {
		t.Errorf("got %v", receipt.Err)
	}
	if value, _ := chain.Storage(contracts[0], common.Hash{}); value != (common.Hash{}) {
		t.Errorf("the slot holds %s", value)
	}
	if receipt := chain.Send(Message{From: sender, To: contracts[1], MaxSteps: 100}); !bytes.Equal(receipt.Output, []byte("done")) {
		t.Errorf("got %+v", receipt)
	}
}

func TestKeysOfAStructInNestedMappings(t *testing.T) {
	chain := New()
	code := program.New().Push(7).Push(0).Op(vm.MSTORE).Push(3).Push(32).Op(vm.MSTORE).Push(64).Push(0).Op(vm.KECCAK256)
	code.Push(32).Op(vm.MSTORE).Push(9).Push(0).Op(vm.MSTORE).Push(64).Push(0).Op(vm.KECCAK256).Push(2).Op(vm.ADD)
	chain.Install(contracts[0], code.Push(0).Op(vm.MSTORE).Return(0, 32).Bytes())
	slot := chain.Send(Message{From: sender, To: contracts[0], MaxSteps: 100}).Output
	if keys := chain.Keys(common.Hash(slot)); !slices.Equal(keys, []common.Hash{{31: 7}, {31: 9}}) {
		t.Errorf("got %v", keys)
	}
}
