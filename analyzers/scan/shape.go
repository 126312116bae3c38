package scan

import (
	"encoding/binary"
	"slices"

	"github.com/ethereum/go-ethereum/common"
	"github.com/ethereum/go-ethereum/core/types"
	"github.com/ethereum/go-ethereum/core/vm"

	"solward/analyzers/evm"
	"solward/analyzers/standards"
)

// IsCreation reports whether code deploys a contract: it returns a copy of a part of itself before it reads any calldata.
func IsCreation(code []byte) bool {
	copied := false
	for _, in := range liveInstructions(code) {
		switch in.Op {
		case vm.CALLDATALOAD:
			return false
		case vm.CODECOPY:
			copied = true
		case vm.RETURN:
			return copied
		case vm.JUMP, vm.REVERT, vm.DELEGATECALL:
			copied = false
		}
	}
	return false
}

// Delegates reports whether code can run another contract's code as its own.
func Delegates(code []byte) bool { return slices.Contains(Read(code).Opcodes, byte(vm.DELEGATECALL)) }

// IsBareProxy reports whether code only forwards its calls, and so says nothing of what they do.
func IsBareProxy(code []byte) bool {
	if _, delegated := types.ParseDelegation(code); delegated {
		return true
	}
	instructions := liveInstructions(code)
	uses := func(op vm.OpCode) bool {
		return slices.ContainsFunc(instructions, func(in evm.Instruction) bool { return in.Op == op })
	}
	return uses(vm.DELEGATECALL) && uses(vm.CALLDATACOPY) && !uses(vm.CALL) && !uses(vm.SELFDESTRUCT) && !dispatchesOthers(instructions)
}

// dispatchesOthers reports whether the code compares something with a selector that is not a proxy's own.
func dispatchesOthers(instructions []evm.Instruction) bool {
	for index, in := range instructions {
		next := instructions[index+1 : min(index+3, len(instructions))]
		compared := slices.ContainsFunc(next, func(in evm.Instruction) bool { return in.Op == vm.EQ || in.Op == vm.XOR })
		if compared && in.Op == vm.PUSH4 && len(in.Operand) == 4 && !managesProxy(binary.BigEndian.Uint32(in.Operand)) {
			return true
		}
	}
	return false
}

func managesProxy(selector uint32) bool {
	known := standards.Find(selector)
	return known != nil && known.Action == standards.Upgrade
}

// fixedTarget returns the address in an EIP-1167 clone or one of its variants, or in an EIP-7702 delegation.
func fixedTarget(code []byte) (target common.Address, standard string) {
	if target, delegated := types.ParseDelegation(code); delegated {
		return target, "EIP-7702"
	}
	// An address with leading zeros may be pushed without them.
	const shortestAddress = 12
	instructions := liveInstructions(code)
	call := slices.IndexFunc(instructions, func(in evm.Instruction) bool { return in.Op == vm.DELEGATECALL })
	if call < 2 || instructions[call-1].Op != vm.GAS || len(instructions[call-2].Operand) < shortestAddress || !IsBareProxy(code) {
		return target, ""
	}
	// Code that decides anything before the call may do more than forward.
	if slices.ContainsFunc(instructions[:call], func(in evm.Instruction) bool { return in.Op == vm.JUMPI || in.Op == vm.JUMP }) {
		return target, ""
	}
	return common.BytesToAddress(instructions[call-2].Operand), "EIP-1167"
}
