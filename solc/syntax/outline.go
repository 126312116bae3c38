package syntax

import (
	"iter"
	"sort"
)

// A File is the outline of one source file.
type File struct {
	Text string
	// Tokens leaves out the comments.
	Tokens    []Token
	Contracts []*Contract
	// Members holds what the file declares outside its contracts.
	Members
	// UnclosedComment is the "/*" of a comment that runs to the end of the text, or the zero Range.
	UnclosedComment Range
}

// Members are the declarations of a contract, or those at the top level of a file.
type Members struct {
	// Functions includes constructors and modifiers.
	Functions []*Function
	// Others holds variables, types, events, errors and directives.
	Others []Declaration
}

// A Declaration is a member that has no code of its own.
type Declaration struct {
	Range
	// Keyword is the first word, such as "struct", "event", "using" or a variable's type.
	Keyword string
	Name    string
	// Public is true for a state variable that has a getter.
	Public bool
}

// A Contract is a contract, an interface or a library.
type Contract struct {
	Range
	Name string
	// Kind is "contract", "interface" or "library".
	Kind string
	// Abstract is true if the keyword is there. Compilers before 0.6 have none.
	Abstract bool
	Bases    []Invocation
	// Body includes the braces. Closed is false if the text lacks the second.
	Body   Range
	Closed bool
	Members
}

// An Invocation names a base contract or a modifier.
type Invocation struct {
	// Name may be qualified, as in "Module.Base".
	Name         string
	HasArguments bool
}

// A Function is a function or a modifier.
type Function struct {
	Range
	// Name is empty for a constructor, a fallback and a receive function.
	Name string
	// Kind is "function", "constructor", "fallback", "receive" or "modifier".
	Kind string
	// Visibility and Mutability are as written, or empty.
	Visibility, Mutability string
	Parameters, Returns    []Parameter
	// Overrides is true if the function says "override".
	Overrides bool
	// Invocations holds the modifiers, and a constructor's calls of its bases.
	Invocations []Invocation
	// Body includes the braces. It is the zero Range if there is none.
	Body Range
	// Unbalanced is true if the body's braces do not match, so that its end is a guess.
	Unbalanced bool
}

// A Parameter is a parameter or a return value.
type Parameter struct {
	// Type holds the tokens of the type.
	Type []string
	// Location is "memory", "storage", "calldata" or empty.
	Location string
	Name     string
}

// Implemented reports whether the function has a body.
func (f *Function) Implemented() bool { return f.Body.End > 0 }

// Internal reports whether the function is declared internal or private.
func (f *Function) Internal() bool { return f.Visibility == "internal" || f.Visibility == "private" }

// Constructor returns the contract's own constructor, or nil.
func (c *Contract) Constructor() *Function {
	for _, function := range c.Functions {
		if function.Kind == "constructor" {
			return function
		}
	}
	return nil
}

// TokensIn returns the tokens that start inside r.
func (f *File) TokensIn(r Range) []Token {
	from := func(offset int) int {
		return sort.Search(len(f.Tokens), func(i int) bool { return f.Tokens[i].Start >= offset })
	}
	return f.Tokens[from(r.Start):from(r.End)]
}

// AllFunctions yields every function and modifier with its contract, which is nil for a free function.
func (f *File) AllFunctions() iter.Seq2[*Contract, *Function] {
	return func(yield func(*Contract, *Function) bool) {
		for _, function := range f.Functions {
			if !yield(nil, function) {
				return
			}
		}
		for _, contract := range f.Contracts {
			for _, function := range contract.Functions {
				if !yield(contract, function) {
					return
				}
			}
		}
	}
}

// At returns the contract and the function that hold the byte at offset. Either may be nil.
func (f *File) At(offset int) (*Contract, *Function) {
	var holder *Contract
	functions := f.Functions
	for _, contract := range f.Contracts {
		if contract.Contains(offset) {
			holder, functions = contract, contract.Functions
		}
	}
	for _, function := range functions {
		if function.Contains(offset) {
			return holder, function
		}
	}
	return holder, nil
}
