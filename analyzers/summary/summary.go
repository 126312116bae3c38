// Package summary turns the facts of a contract into plain data: who may call each entry point, what it writes, and whom
// it calls. Summaries are what the cache keeps of a contract, and all that other contracts get to know of it.
package summary

import (
	"slices"
	"strings"

	"solward/analyzers/facts"
	"solward/solc"
)

// A Ref names a contract, an interface or a library by its file.
type Ref struct{ Path, Name string }

// RefOf returns the name of a definition.
func RefOf(definition *solc.Node) Ref { return Ref{definition.Span.Source.Path, definition.Name} }

// A Site is a range of bytes that counts from the start of a contract, so that it outlasts changes around that contract.
type Site struct {
	Ref
	Start, End int
}

// SiteOf returns the site of a span, or the zero Site for code outside contracts.
func SiteOf(span solc.Span) Site {
	contract := span.Node().Enclosing("ContractDefinition")
	if contract == nil {
		return Site{}
	}
	return Site{RefOf(contract), span.Start - contract.Span.Start, span.End - contract.Span.Start}
}

// A Contract is the summary of a contract or a library, with all that it inherits.
type Contract struct {
	Ref
	// Site is that of its name.
	Site Site `json:",omitzero"`
	// IsAbstract is set if it cannot be deployed.
	IsAbstract bool `json:",omitzero"`
	IsLibrary  bool `json:",omitzero"`
	// IsTemplate marks a token that nobody can ever hold, which is only there to be inherited or to serve as a type.
	IsTemplate bool `json:",omitzero"`
	// Bases starts with the contract itself. Layout holds those of them that declare state variables.
	Bases  []Ref `json:",omitzero"`
	Layout []Ref `json:",omitzero"`
	// Namespaces are the fixed slots, far from the declared variables, under which the user's own code keeps state.
	Namespaces []string    `json:",omitzero"`
	Functions  []*Function `json:",omitzero"`
	// Storage is set for an upgradeable contract.
	Storage []Field `json:",omitzero"`
	// Types describes those that its addresses are declared with.
	Types []Type `json:",omitzero"`
}

// A Function is an entry point.
type Function struct {
	// Signature is "receive()" or "fallback()" for those two, which have no selector.
	Signature string
	Selector  uint32 `json:",omitzero"`
	// Site is that of its name or, if it is a dependency's, of that base in the inheritance list.
	Site        Site `json:",omitzero"`
	IsInherited bool `json:",omitzero"`
	IsView      bool `json:",omitzero"`
	// ChangesState is false for a view, and for a function that always reverts.
	ChangesState bool `json:",omitzero"`
	// IsIncomplete is set if some of its code is missing or was not analysed, so that it may do or check more.
	IsIncomplete bool `json:",omitzero"`
	// Stubs names the missing functions.
	Stubs      []string `json:",omitzero"`
	RunsOnce   bool     `json:",omitzero"`
	TakesEther bool     `json:",omitzero"`
	// Access is the widest of any of its effects, as far as the contract alone shows.
	Access facts.Access `json:",omitzero"`
	Checks []Check      `json:",omitzero"`
	// Switched holds, if it has no Checks, those that apply only while a setting says so. SeesChecks is set if any
	// check has a say in its effects, even one that an outsider can get round.
	Switched   []Check `json:",omitzero"`
	SeesChecks bool    `json:",omitzero"`
	// Amounts holds the IDs of the tests that would be Checks, if outsiders could not raise the amount that they look at.
	Amounts []string `json:",omitzero"`
	// Effects is empty for a view.
	Effects []Effect `json:",omitzero"`
	Lock    *Lock    `json:",omitzero"`
	Writes  []Write  `json:",omitzero"`
	Calls   []Call   `json:",omitzero"`
	// IgnoresCaller is set if it does the same whoever calls it.
	IgnoresCaller bool `json:",omitzero"`
	// ReturnsTrue is set if every way to succeed returns true.
	ReturnsTrue bool `json:",omitzero"`
	// Counts is set for a view whose answer grows with a list.
	Counts *List `json:",omitzero"`
	// ActsOn is what decides the entries that it writes, the values that it stores and whom it pays.
	ActsOn Flow `json:",omitzero"`
}

// Name returns the signature without its parameters.
func (f *Function) Name() string {
	name, _, _ := strings.Cut(f.Signature, "(")
	return name
}

// The signatures of the entry points that have no selector.
const (
	Fallback = "fallback()"
	Receive  = "receive()"
)

// A Write is a variable that a function changes.
type Write struct {
	Name string
	// Slot tells the variable in all contracts that share the storage.
	Slot string
	// Grants is false if the function only clears it.
	Grants bool `json:",omitzero"`
	// Role is the constant first key of the entries that it writes, if they have one.
	Role string `json:",omitzero"`
}

// A List is storage whose length a view gives away.
type List struct {
	Name string
	// Keys is what picks one of several lists.
	Keys    Flow `json:",omitzero"`
	Growths []Growth
}

// A Growth lengthens a list without a limit.
type Growth struct {
	Signature string
	Site      Site
	Access    facts.Access `json:",omitzero"`
	Keys      Flow         `json:",omitzero"`
}

// Function returns the entry point with a signature, or nil.
func (c *Contract) Function(signature string) *Function {
	if i := slices.IndexFunc(c.Functions, func(f *Function) bool { return f.Signature == signature }); i >= 0 {
		return c.Functions[i]
	}
	return nil
}

// Selected returns the entry point with a selector, or nil.
func (c *Contract) Selected(selector uint32) *Function {
	if i := slices.IndexFunc(c.Functions, func(f *Function) bool { return f.Selector == selector }); i >= 0 && selector != 0 {
		return c.Functions[i]
	}
	return nil
}

// Type returns the description of one of the contract's Types, or nil.
func (c *Contract) Type(ref Ref) *Type {
	if i := slices.IndexFunc(c.Types, func(t Type) bool { return t.Ref == ref }); i >= 0 {
		return &c.Types[i]
	}
	return nil
}

// Forwarding returns the delegatecall with which the fallback has other code answer for the contract, or nil.
func (c *Contract) Forwarding() *Call {
	if fallback := c.Function(Fallback); fallback != nil {
		if i := slices.IndexFunc(fallback.Calls, func(call Call) bool { return call.IsDelegate && call.Selector == 0 }); i >= 0 {
			return &fallback.Calls[i]
		}
	}
	return nil
}
