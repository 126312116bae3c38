package proof

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/ethereum/go-ethereum/accounts/abi"
	"github.com/ethereum/go-ethereum/common"
	"github.com/ethereum/go-ethereum/core/vm"
	"github.com/holiman/uint256"

	"solward/analyzers/evm"
	"solward/analyzers/facts"
	"solward/solc"
)

// maxFixedAddresses bounds how many of the addresses in a contract's code get a stand-in.
const maxFixedAddresses = 8

// A subject is all that a search knows of the contract and the fault.
type subject struct {
	name, key string
	creation  *solc.Code
	// stubs marks the instructions that stand in for code which did not compile.
	stubs []bool

	constructor *function
	// initializer, if set, finishes the deployment. proxied is true if the constructor locks it.
	initializer *function
	proxied     bool
	// functions holds what can be called, and helpful what may prepare the fault, each as often as it should be tried.
	functions, helpful []*function
	// faulty is the function that leads to the instruction at faultPC. ways holds it, and others that run the same statement.
	faulty  *function
	ways    []*function
	faultPC uint64
	// fields says what each of their writes changes.
	fields map[uint64]field

	constants      []uint256.Int
	fixedAddresses []common.Address
	// addressGetters holds the selectors of other contracts' functions that return an address.
	addressGetters []uint32
}

// A field is a variable's part of a storage word.
type field struct {
	name         string
	offset, bits int
}

func newSubject(fault Fault, harm *Goal) (*subject, error) {
	contract, entry := fault.Contract, fault.Event.Entry
	switch {
	case contract.Harnessed || contract.Creation == nil || contract.Definition.Variant != "contract":
		return nil, fmt.Errorf("%s cannot be deployed on its own", facts.Quote(contract.Name))
	case entry.Kind == evm.Constructor:
		return nil, errors.New("it lies in the constructor, which no later transaction runs")
	case entry.Kind != evm.External:
		return nil, fmt.Errorf("no transaction can call %s", facts.Quote(entry.Name()))
	case hasStubs(contract.Creation):
		return nil, errors.New("a part of the constructor does not compile")
	}
	s := &subject{
		name: contract.Name, creation: contract.Creation, faultPC: uint64(fault.Event.PC()),
		fields: map[uint64]field{},
	}
	if err := s.readFunctions(contract); err != nil {
		return nil, err
	}
	if s.faulty = s.functionOf(entry); s.faulty == nil {
		return nil, errHugeInput(entry.Name())
	}
	s.findWays(fault, harm.isOneFunction)
	s.readCode(contract)
	s.findAddressGetters(contract)
	s.findHelpful(contract, entry)
	s.findInitializer(contract)
	s.key = s.digest(fault)
	return s, nil
}

// findWays looks for other functions that run the faulty statement, as transfer does beside transferFrom.
func (s *subject) findWays(fault Fault, isOneFunction bool) {
	isFault := func(event *evm.Event) bool {
		return event.SameInstruction(fault.Event) &&
			slices.ContainsFunc(event.Trail(), func(level evm.Level) bool { return fault.Span.Contains(level.Span) })
	}
	s.ways = []*function{s.faulty}
	for _, f := range s.functions {
		entry := fault.Contract.Entries[f.entry]
		if f == s.faulty || isOneFunction {
			continue
		}
		if slices.ContainsFunc(entry.Calls, func(call *evm.Call) bool { return isFault(&call.Event) }) ||
			slices.ContainsFunc(entry.Branches, func(branch *evm.Branch) bool { return isFault(&branch.Event) }) ||
			slices.ContainsFunc(entry.Operations, func(operation *evm.Operation) bool { return isFault(&operation.Event) }) {
			s.ways = append(s.ways, f)
		}
	}
	for _, way := range slices.Backward(s.ways) {
		for _, write := range slices.Backward(fault.Contract.Entries[way.entry].Writes) {
			s.fields[uint64(write.PC())] = field{write.Name(), write.Offset, write.Bits}
		}
	}
}

func hasStubs(code *solc.Code) bool {
	return slices.ContainsFunc(code.Map, func(mapping solc.Mapping) bool { return mapping.Stub })
}

func (s *subject) readFunctions(contract *facts.Contract) error {
	described, err := abi.JSON(bytes.NewReader(contract.ABI))
	if err != nil {
		return fmt.Errorf("its ABI cannot be read: %w", err)
	}
	s.constructor = &function{Method: described.Constructor, entry: NoEntry}
	methods := map[string]abi.Method{}
	for _, method := range described.Methods {
		methods[method.Sig] = method
	}
	for i, entry := range contract.Entries {
		f := &function{entry: i, credits: slices.ContainsFunc(entry.Writes, facts.CreditsNamedAccount)}
		switch {
		case entry.Kind == evm.Constructor:
			s.constructor.entry = i
			continue
		case entry.Kind != evm.External:
			continue
		case entry.HasSelector:
			f.Method = methods[contract.Signatures[entry.Selector]]
		case entry.Function.Variant == "receive":
			f.Method = described.Receive
			f.RawName = "receive"
		default:
			// Input that matches no selector passes by receive.
			f.Method = described.Fallback
			f.RawName, f.ID = "fallback", []byte{0xff}
		}
		if !f.hasHugeInput() {
			s.functions = append(s.functions, f)
		}
	}
	if s.constructor.hasHugeInput() {
		return errHugeInput("constructor")
	}
	return nil
}

func errHugeInput(function string) error {
	return fmt.Errorf("an argument of %s has more than %d words", facts.Quote(function), maxArgumentWords)
}

func (s *subject) functionOf(entry *evm.Entry) *function {
	for _, f := range s.functions {
		if entry.Contract.Entries[f.entry] == entry {
			return f
		}
	}
	return nil
}

// readCode collects the numbers and addresses that the source spells out, and the stubs.
func (s *subject) readCode(contract *facts.Contract) {
	s.stubs = make([]bool, len(contract.Runtime.Bytes))
	seen := map[uint256.Int]bool{}
	for _, code := range []*solc.Code{contract.Creation, contract.Runtime} {
		for _, instruction := range evm.Disassemble(code) {
			if instruction.Stub {
				s.stubs[instruction.PC] = true
			}
			word := *new(uint256.Int).SetBytes(instruction.Operand)
			if seen[word] || !instruction.Op.IsPush() || !isNumber(instruction.Span.Text()) {
				continue
			}
			seen[word] = true
			isAddress := instruction.Op <= vm.PUSH20 && word.BitLen() > 128 && strings.Contains(instruction.Span.Text(), "0x")
			if !isAddress {
				s.constants = append(s.constants, word)
			} else if len(s.fixedAddresses) < maxFixedAddresses {
				s.fixedAddresses = append(s.fixedAddresses, word.Bytes20())
			}
		}
	}
}

func isNumber(text string) bool { return text != "" && text[0] >= '0' && text[0] <= '9' }

func (s *subject) findAddressGetters(contract *facts.Contract) {
	for _, entry := range contract.Entries {
		for _, call := range entry.Calls {
			if !call.HasSelector || slices.Contains(s.addressGetters, call.Selector) {
				continue
			}
			if node := call.Syntax(); node != nil && (strings.HasPrefix(node.Type, "address") || strings.HasPrefix(node.Type, "contract ")) {
				s.addressGetters = append(s.addressGetters, call.Selector)
			}
		}
	}
}

// findHelpful weighs each function by how directly it writes what the faulty one reads, and by whether it brings funds.
func (s *subject) findHelpful(contract *facts.Contract, faulty *evm.Entry) {
	weights := map[*evm.Entry]int{}
	readers := []*evm.Entry{faulty}
	for _, weight := range []int{8, 2} {
		var writers []*evm.Entry
		for _, reader := range readers {
			for _, read := range reader.Reads {
				for _, write := range read.Writes {
					if weights[write.Entry] == 0 {
						weights[write.Entry], writers = weight, append(writers, write.Entry)
					}
				}
			}
		}
		readers = writers
	}
	for _, f := range s.functions {
		entry := contract.Entries[f.entry]
		weight := weights[entry]
		if f.IsPayable() {
			weight += 4
		}
		if entry.ChangesState() {
			weight++
		}
		s.helpful = append(s.helpful, slices.Repeat([]*function{f}, weight)...)
	}
	s.helpful = append(s.helpful, s.faulty)
}

func (s *subject) digest(fault Fault) string {
	hash := sha256.New()
	fmt.Fprintln(hash, s.name, fault.Name, s.faulty.entry, s.faultPC, s.fields)
	hash.Write(withoutSourceHashes(s.creation.Bytes))
	for _, offset := range slices.Sorted(maps.Keys(s.creation.Libraries)) {
		if library := s.creation.Libraries[offset]; library != nil {
			fmt.Fprintln(hash, library.Span.Source.Text)
		}
	}
	return fmt.Sprintf("%x", hash.Sum(nil))
}

// withoutSourceHashes blanks the hashes in solc's metadata, which change with every comment.
func withoutSourceHashes(code []byte) []byte {
	code = slices.Clone(code)
	for _, marker := range []string{"bzzr0\x58\x20", "bzzr1\x58\x20", "ipfs\x58\x22\x12\x20"} {
		for rest, found := code, true; found; {
			_, rest, found = bytes.Cut(rest, []byte(marker))
			clear(rest[:min(len(rest), common.HashLength)])
		}
	}
	return code
}
