// Package malicious holds the models that say how much a contract resembles known scams and attack contracts.
package malicious

import (
	"bytes"
	"slices"

	"github.com/ethereum/go-ethereum/core/vm"
)

// Code is what the models see of a contract's runtime code.
type Code struct {
	// Opcodes holds the instructions without operands, data and compiler metadata.
	Opcodes []byte
	// Selectors holds the distinct four-byte constants: the contract's own functions and those that it calls.
	Selectors []uint32
	// Words holds the words of the texts in the code, mostly revert messages, in lower case.
	Words []string
	// Traits holds phrases on what the code does, from an analysis of it. They are compared, never parsed.
	Traits []string
}

// longestPrefix bounds the opening of a Solidity contract, from the memory pointer to the first selector.
const longestPrefix = 32

// Commands returns the opcodes that compute or act. It leaves out the opening that all Solidity contracts share,
// and the moves within the stack and the code, which are two thirds of the opcodes and tell mostly of the compiler.
func (c Code) Commands() []byte {
	opcodes := c.Opcodes
	if bytes.HasPrefix(opcodes, []byte{byte(vm.PUSH1), byte(vm.PUSH1), byte(vm.MSTORE)}) {
		firstTest := bytes.IndexByte(opcodes[:min(len(opcodes), longestPrefix)], byte(vm.EQ))
		opcodes = opcodes[max(firstTest, 3):]
	}
	return slices.DeleteFunc(slices.Clone(opcodes), func(op byte) bool { return onlyMoves(vm.OpCode(op)) })
}

func onlyMoves(op vm.OpCode) bool {
	return op >= vm.PUSH0 && op <= vm.SWAP16 || op == vm.POP || op == vm.JUMP || op == vm.JUMPDEST
}
