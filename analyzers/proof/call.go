package proof

import (
	"iter"
	"reflect"
	"slices"

	"github.com/ethereum/go-ethereum/accounts/abi"
	"github.com/ethereum/go-ethereum/common"
	"github.com/holiman/uint256"
)

// A function is something to call: a method, the constructor, receive or fallback.
type function struct {
	abi.Method
	// entry is its index among the analysed contract's entry points.
	entry int
	// credits is true if it adds to the record of an account that the caller names.
	credits bool
}

// declare describes a method whose parameters are of elementary types.
func declare(name string, parameters ...string) *function {
	inputs := make(abi.Arguments, len(parameters))
	for i, parameter := range parameters {
		inputs[i].Type, _ = abi.NewType(parameter, "", nil) // The callers spell valid types.
	}
	return &function{Method: abi.NewMethod(name, name, abi.Function, "nonpayable", false, false, inputs, nil), entry: NoEntry}
}

// maxArgumentWords bounds the input of the functions that a proof calls.
const maxArgumentWords = 8192

func (f *function) hasHugeInput() bool {
	return slices.ContainsFunc(f.Inputs, func(input abi.Argument) bool { return wordsOf(&input.Type) > maxArgumentWords })
}

// wordsOf returns how many words a made-up value of a type can have.
func wordsOf(kind *abi.Type) float64 {
	count := 1.0
	switch kind.T {
	case abi.SliceTy:
		count += longestArray * wordsOf(kind.Elem)
	case abi.ArrayTy:
		count = float64(kind.Size) * wordsOf(kind.Elem)
	case abi.TupleTy:
		for _, member := range kind.TupleElems {
			count += wordsOf(member)
		}
	}
	return count
}

// An argument is a value of any ABI type: a word, bytes or a string, or the items of an array or a tuple.
type argument struct {
	kind *abi.Type
	// word is as the EVM sees it: a negative number in two's complement, and bytesN at the left.
	word  uint256.Int
	data  []byte
	items []argument
}

func isWord(kind *abi.Type) bool {
	return slices.Contains([]byte{abi.UintTy, abi.IntTy, abi.BoolTy, abi.AddressTy, abi.FixedBytesTy}, kind.T)
}

// set stores a word, cut to the argument's type.
func (a *argument) set(word uint256.Int) {
	keepLow := func(bits int) { word.Rsh(word.Lsh(&word, uint(256-bits)), uint(256-bits)) }
	switch a.kind.T {
	case abi.UintTy:
		keepLow(a.kind.Size)
	case abi.AddressTy:
		keepLow(8 * common.AddressLength)
	case abi.BoolTy:
		keepLow(1)
	case abi.IntTy:
		word.ExtendSign(&word, uint256.NewInt(uint64(a.kind.Size/8-1)))
	case abi.FixedBytesTy:
		padding := uint(256 - 8*a.kind.Size)
		word.Lsh(word.Rsh(&word, padding), padding)
	}
	a.word = word
}

// native returns the argument in the form that package abi packs.
func (a *argument) native() reflect.Value {
	value := reflect.New(a.kind.GetType()).Elem()
	switch {
	case a.kind.T == abi.TupleTy:
		for i := range a.items {
			value.Field(i).Set(a.items[i].native())
		}
	case a.kind.T == abi.SliceTy:
		for i := range a.items {
			value = reflect.Append(value, a.items[i].native())
		}
	case a.kind.T == abi.ArrayTy:
		for i := range a.items {
			value.Index(i).Set(a.items[i].native())
		}
	case a.kind.T == abi.StringTy:
		value.SetString(string(a.data))
	case a.kind.T == abi.BytesTy:
		value.SetBytes(a.data)
	case isWord(a.kind):
		// A word that went through set always unpacks.
		unpacked, _ := abi.Arguments{{Type: *a.kind}}.Unpack(a.word.PaddedBytes(32))
		return reflect.ValueOf(unpacked[0])
	}
	return value
}

func cloneArguments(arguments []argument) []argument {
	clones := slices.Clone(arguments)
	for i := range clones {
		clones[i].items = cloneArguments(clones[i].items)
	}
	return clones
}

// words yields the arguments that are single words, however deep they lie.
func words(arguments []argument) iter.Seq[*argument] {
	return func(yield func(*argument) bool) {
		for i := range arguments {
			if isWord(arguments[i].kind) && !yield(&arguments[i]) {
				return
			}
			for inner := range words(arguments[i].items) {
				if !yield(inner) {
					return
				}
			}
		}
	}
}

// A call is a function with its arguments. It never changes, so scenarios may share it.
type call struct {
	*function
	arguments []argument
	input     []byte
}

func newCall(f *function, arguments []argument) *call {
	values := make([]any, len(arguments))
	for i := range arguments {
		values[i] = arguments[i].native().Interface()
	}
	packed, _ := f.Inputs.Pack(values...) // The values are made from the very types that pack them.
	return &call{function: f, arguments: arguments, input: slices.Concat(f.ID, packed)}
}

// with returns a call of a function whose parameters are all words.
func (f *function) with(values ...uint256.Int) *call {
	arguments := make([]argument, len(values))
	for i, value := range values {
		arguments[i].kind = &f.Inputs[i].Type
		arguments[i].set(value)
	}
	return newCall(f, arguments)
}

// mapWords returns the call with a change applied to a copy of each of its words.
func (c *call) mapWords(change func(*argument)) *call {
	arguments, changed := cloneArguments(c.arguments), false
	for word := range words(arguments) {
		old := word.word
		change(word)
		changed = changed || word.word != old
	}
	if !changed {
		return c
	}
	return newCall(c.function, arguments)
}
