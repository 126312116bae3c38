package evm

import (
	"slices"
	"strings"
	"sync"

	"github.com/ethereum/go-ethereum/accounts/abi"
)

const (
	// maxItems bounds how many elements of an array, or words of an input of unknown types, are read one by one.
	maxItems = 32
	// guessedWords is how many words are read if neither the types nor the size of an input are known.
	guessedWords = 8
)

// An Argument is one value in the input of a call.
type Argument struct {
	// Type is its name in the ABI, or "" if that is not known.
	Type string
	// Value is the word itself. For a struct, an array or bytes, it is made of all the content.
	Value *Term
	// Length is set for bytes, a string and an array of any length.
	Length *Term
	// Items holds a struct's members, or the elements of an array whose length is known.
	Items []Argument
}

// Arguments returns the call's arguments by the types of its Signature. Without one they are the words after the selector.
func (c *Call) Arguments() []Argument { return c.ArgumentsAs(c.Signature()) }

// ArgumentsAs is like Arguments, for a signature that is known in some other way.
func (c *Call) ArgumentsAs(signature string) []Argument {
	if c.arguments == nil {
		c.arguments = map[string][]Argument{}
	}
	if _, known := c.arguments[signature]; !known {
		c.arguments[signature] = c.decode(signature)
	}
	return c.arguments[signature]
}

func (c *Call) decode(signature string) []Argument {
	if !c.HasSelector && !c.IsRecovery() {
		return nil
	}
	d := decoder{c.Entry.Contract.builder, c.input.memory}
	start := c.input.start.term
	if c.HasSelector {
		start = d.past(start, selectorBytes)
	}
	if types, known := parameterTypes(signature); known {
		return d.tuple(types, start)
	}
	count := guessedWords
	if size, isFixed := c.input.size.Small(); isFixed {
		count = min((size-selectorBytes)/wordBytes, maxItems)
	}
	words := make([]Argument, count)
	for i := range words {
		words[i].Value = d.word(d.past(start, i*wordBytes))
	}
	return words
}

// Leaves returns the single words among some arguments, however deep they lie, and the content of the rest.
func Leaves(arguments []Argument) (leaves []*Term) {
	for _, argument := range arguments {
		if len(argument.Items) > 0 {
			leaves = append(leaves, Leaves(argument.Items)...)
		} else {
			leaves = append(leaves, argument.Value)
		}
	}
	return leaves
}

// parsedTypes holds each signature's types, since the same few are met in every contract.
var parsedTypes sync.Map

func parameterTypes(signature string) (types []*abi.Type, known bool) {
	if cached, found := parsedTypes.Load(signature); found {
		return cached.([]*abi.Type), true
	}
	if !strings.Contains(signature, "(") {
		return nil, false
	}
	parsed, err := abi.ParseSelector(signature)
	if err != nil {
		return nil, false
	}
	for _, input := range parsed.Inputs {
		kind, err := abi.NewType(input.Type, "", input.Components)
		if err != nil {
			return nil, false
		}
		types = append(types, &kind)
	}
	parsedTypes.Store(signature, types)
	return types, true
}

// A decoder reads ABI-encoded values from memory.
type decoder struct {
	*builder
	memory *memory
}

func (d decoder) past(at *Term, bytes int) *Term { return d.binary(Add, at, d.number(bytes)) }
func (d decoder) word(at *Term) *Term            { return d.peek(d.memory, d.locate(at)) }

func (d decoder) tuple(types []*abi.Type, start *Term) []Argument {
	values, head := make([]Argument, len(types)), start
	for i, kind := range types {
		size, isDynamic := headSize(kind)
		at := head
		if isDynamic {
			at = d.tail(start, d.word(head))
		}
		values[i], head = d.value(kind, at), d.past(head, size)
	}
	return values
}

// tail returns where an offset leads. The encoder works an offset out by subtracting, which leaves the address at hand.
func (d decoder) tail(start, offset *Term) *Term {
	if offset.Op == Sub && offset.Args[0].From(fromPointer) {
		return offset.Args[0]
	}
	return d.binary(Add, start, offset)
}

func headSize(kind *abi.Type) (bytes int, isDynamic bool) {
	switch kind.T {
	case abi.SliceTy, abi.BytesTy, abi.StringTy:
		return wordBytes, true
	case abi.ArrayTy:
		bytes, isDynamic = headSize(kind.Elem)
		bytes *= kind.Size
	case abi.TupleTy:
		for _, member := range kind.TupleElems {
			size, isMemberDynamic := headSize(member)
			bytes, isDynamic = bytes+size, isDynamic || isMemberDynamic
		}
	default:
		return wordBytes, false
	}
	if isDynamic {
		return wordBytes, true
	}
	return bytes, false
}

func (d decoder) value(kind *abi.Type, at *Term) Argument {
	argument, count := Argument{Type: kind.String()}, kind.Size
	switch kind.T {
	case abi.SliceTy, abi.BytesTy, abi.StringTy:
		argument.Length, at = d.word(at), d.past(at, wordBytes)
		count = sizeOf(argument.Length)
	case abi.TupleTy, abi.ArrayTy:
	default:
		argument.Value = d.word(at)
		return argument
	}
	switch {
	case kind.T == abi.TupleTy:
		argument.Items = d.tuple(kind.TupleElems, at)
	case kind.Elem == nil:
		argument.Value = d.mix(d.parts(d.memory, d.locate(at), count)...)
		return argument
	case count > maxItems:
		argument.Value = d.mix(d.parts(d.memory, d.locate(at), Computed)...)
		return argument
	default:
		argument.Items = d.tuple(slices.Repeat([]*abi.Type{kind.Elem}, count), at)
	}
	argument.Value = d.mix(Leaves(argument.Items)...)
	return argument
}
