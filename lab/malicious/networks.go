package malicious

import (
	"slices"

	"github.com/ethereum/go-ethereum/core/vm"

	model "solward/models/malicious"
)

// networkOpcodes are the opcodes that say what a contract does, and that compilers of all ages use alike.
var networkOpcodes = []vm.OpCode{
	vm.CALLER, vm.ORIGIN, vm.ADDRESS, vm.CALLVALUE, vm.BALANCE, vm.GASPRICE, vm.GAS, vm.EXTCODESIZE,
	vm.TIMESTAMP, vm.NUMBER, vm.BLOCKHASH, vm.COINBASE, vm.SLOAD, vm.SSTORE, vm.KECCAK256,
	vm.MUL, vm.DIV, vm.MOD, vm.LT, vm.GT, vm.EQ, vm.PUSH20,
	vm.LOG1, vm.LOG2, vm.LOG3, vm.CALL, vm.DELEGATECALL, vm.CREATE, vm.SELFDESTRUCT,
}

func fitNetworks(contracts []*contract) *model.Networks {
	networks := &model.Networks{Version: model.Version}
	counts := mapped(contracts, func(c *contract) [256]int { return c.code.Counts() })
	for _, op := range networkOpcodes {
		used := slices.DeleteFunc(mapped(counts, func(of [256]int) int { return of[op] }), func(count int) bool { return count == 0 })
		slices.Sort(used)
		networks.Variables = append(networks.Variables, model.Variable{Opcode: byte(op), Median: used[len(used)/2]})
	}
	weights := trainingWeights(contracts)
	fit := func(keep func(*contract) bool) model.Network {
		var sample observations
		for index, c := range contracts {
			if keep(c) {
				sample.Rows, sample.Weights = append(sample.Rows, networks.Observe(c.code)), append(sample.Weights, weights[index])
			}
		}
		return fitNetwork(sample)
	}
	networks.Ordinary = fit(func(c *contract) bool { return !c.Malicious })
	networks.Malicious = fit(func(c *contract) bool { return c.Malicious })
	for kind := range model.Kinds {
		networks.ByKind[kind] = fit(func(c *contract) bool { return c.Malicious && c.Kind == kind })
	}
	return networks
}
