package solc

import (
	"encoding/json"
	"fmt"

	"github.com/Masterminds/semver/v3"
)

// A Unit is one finished compilation. It is never changed after it is returned, so goroutines may share it.
type Unit struct {
	// Version is nil if no compiler could be chosen. If it rejected some targets, their contracts may have another.
	Version *semver.Version
	// Sources holds the targets and all that they import, sorted by path.
	Sources []*Source
	// Contracts holds the code of everything that the targets define, harnesses included.
	Contracts []*Contract
	Problems  []Problem
}

// A Source is one of the user's files, or a dependency, inside a Unit.
type Source struct {
	// Path is absolute, in the operating system's form.
	Path string
	// Text is the file as saved, less its byte order mark. Every offset counts bytes of it,
	// whatever was added, blanked or pruned before solc saw the file.
	Text string
	// Target is true for the files that the caller asked about.
	Target bool
	// Dependency is true for code that the user did not write.
	Dependency bool
	// AST is nil if the file could not be compiled. An imported file's lacks the contracts and
	// library functions that no target can reach.
	AST *Node
}

// A Span is a range of bytes. Its Source is nil for code that the compiler or the harness made up.
type Span struct {
	Source     *Source
	Start, End int
}

// Text returns the source text that the span covers.
func (s Span) Text() string {
	if s.Source == nil {
		return ""
	}
	return s.Source.Text[s.Start:s.End]
}

// Contains reports whether inner lies within s.
func (s Span) Contains(inner Span) bool {
	return s.Source != nil && s.Source == inner.Source && s.Start <= inner.Start && inner.End <= s.End
}

// A Contract is the bytecode of a contract, a library, or a file's free functions.
type Contract struct {
	Name string
	// Definition is the user's ContractDefinition, also when a harness supplied the code.
	// For free functions it is the SourceUnit.
	Definition *Node
	// Version is the compiler that made the code.
	Version *semver.Version
	// Runtime and Creation are the deployed and the constructor's code. Creation may be nil.
	Runtime, Creation *Code
	// Harnessed is true when the code is not that of a contract the user could deploy.
	Harnessed bool
	// Signatures maps each real selector to its signature, such as "transfer(address,uint256)".
	Signatures map[uint32]string
	// Wrappers holds the selectors that only the harness added; they are not entry points.
	// The value is the modifier that the wrapper applies, the internal function that it calls in Optimized code, or nil if it only forces functions to be emitted.
	Wrappers map[uint32]*Node
	// ABI describes the constructor, the real entry points, the events and the errors.
	ABI json.RawMessage
	// Storage holds the state variables, inherited and transient ones too, in the order in which they are laid out.
	Storage []StorageVariable
	// Rescues is set on a second Contract for the same Definition, compiled with viaIR. It holds the
	// functions that are too deep for the stack, and so are stubs in the first. Use it for them alone.
	Rescues []*Node
}

// Declaration returns the function or variable that answers a selector, or nil if the trees do not say.
func (c *Contract) Declaration(selector uint32) *Node {
	digits := fmt.Sprintf("%08x", selector)
	for _, base := range c.Definition.Bases {
		for _, member := range base.Children {
			if member.Selector == digits {
				return member
			}
		}
	}
	return nil
}

// Code is bytecode with its source map.
type Code struct {
	// Bytes is the whole object, with library placeholders replaced by an address.
	Bytes []byte
	// Map has one entry per instruction, and ends where the code's data begins.
	Map []Mapping
	// Immutables maps the offset of each 32-byte hole to the variable that fills it.
	Immutables map[int]*Node
	// Libraries maps the offset of each 20-byte library address to the library's definition.
	Libraries map[int]*Node
	// Optimized is true for code from viaIR or the project's optimizer, whose source map is coarse.
	Optimized bool
}

// A Mapping ties one instruction to the source.
type Mapping struct {
	Span Span
	Jump Jump
	// Stub marks an instruction of a body that stands in for unknown code: an unimplemented
	// function or modifier, or one that was blanked because it does not compile.
	Stub bool
}

// Jump tells a call and a return of an internal function from other jumps.
type Jump byte

// The jump marks of a source map.
const (
	JumpRegular Jump = '-'
	JumpIn      Jump = 'i'
	JumpOut     Jump = 'o'
)

// A Problem names code that could not be compiled, and why.
type Problem struct {
	Path string
	// Span is where the fault is. Its Source is nil when the problem concerns the whole file.
	Span Span
	// Skipped is the function or modifier that was left out so that the rest could be compiled, if any.
	Skipped *Node
	Message string
	// CompileError is true for a fault in the code that any compiler run would show, such as a type
	// error or a missing import. It is false where the limit is solward's or the machine's.
	CompileError bool
}
