package scan

import (
	"bytes"
	"encoding/binary"
	"slices"
	"strings"
	"unicode"

	"github.com/ethereum/go-ethereum/core/vm"

	"solward/analyzers/evm"
	"solward/models/intent"
	"solward/models/malicious"
	"solward/solc"
)

// metadataKeys are the ways in which the compilers' CBOR metadata starts, after the byte that opens the map.
var metadataKeys = []string{"\x65bzzr", "\x64ipfs", "\x64solc", "\x65vyper", "\x6cexperimental"}

// withoutMetadata drops the compiler's closing metadata, whose last two bytes give its length.
func withoutMetadata(code []byte) []byte {
	if len(code) < 2 {
		return code
	}
	start := len(code) - 2 - int(binary.BigEndian.Uint16(code[len(code)-2:]))
	if start >= 0 && slices.ContainsFunc(metadataKeys, func(key string) bool { return bytes.HasPrefix(code[start+1:], []byte(key)) }) {
		return code[:start]
	}
	return code
}

// liveInstructions leaves out what nothing can reach: all between a halt or a jump and the next JUMPDEST.
func liveInstructions(code []byte) []evm.Instruction {
	live := true
	return slices.DeleteFunc(evm.Disassemble(&solc.Code{Bytes: withoutMetadata(code)}), func(in evm.Instruction) bool {
		reached := live || in.Op == vm.JUMPDEST
		live = reached && !slices.Contains([]vm.OpCode{vm.STOP, vm.JUMP, vm.RETURN, vm.REVERT, vm.INVALID, vm.SELFDESTRUCT}, in.Op)
		return !reached
	})
}

// Read turns runtime code into the models' input.
func Read(runtime []byte) (code malicious.Code) {
	for _, in := range liveInstructions(runtime) {
		code.Opcodes = append(code.Opcodes, byte(in.Op))
		if len(in.Operand) == 4 {
			code.Selectors = append(code.Selectors, binary.BigEndian.Uint32(in.Operand))
		}
	}
	slices.Sort(code.Selectors)
	code.Selectors, code.Words = slices.Compact(code.Selectors), wordsIn(withoutMetadata(runtime))
	return code
}

// wordsIn returns the words in the code's runs of printable bytes. Short runs and short words are mostly opcodes.
func wordsIn(code []byte) (words []string) {
	const shortestText, shortestWord = 8, 3
	for text := range bytes.FieldsFuncSeq(code, func(r rune) bool { return r < ' ' || r > '~' }) {
		if len(text) < shortestText {
			continue
		}
		for word := range strings.FieldsFuncSeq(string(text), func(r rune) bool { return !unicode.IsLetter(r) }) {
			for part := range intent.Parts(word) {
				if len(part) >= shortestWord {
					words = append(words, part)
				}
			}
		}
	}
	return words
}
