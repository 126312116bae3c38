package evm

import (
	"slices"

	"github.com/ethereum/go-ethereum/core/vm"
)

// Access says who can make an event happen.
type Access int

// The levels of access, from the widest to the narrowest.
const (
	Anyone Access = iota
	// Member is a caller who is recorded in storage that anyone can write, or who is named in an argument.
	Member
	// Incumbent is the one account that a variable names, where anyone can become that account.
	Incumbent
	// Holder is a caller with a right to the thing at hand: its owner, a spender, or the bearer of a signature or proof.
	// Code that is missing counts as such a check.
	Holder
	// Admin is a fixed account, or one that only such accounts can appoint.
	Admin
)

// authority derives who can do what from the checks on the caller and from who can write what they read.
type authority struct {
	open       map[*Variable]bool
	terms      map[*Term]Access
	conditions map[*Condition]Access
}

// newAuthority first takes every variable to be closed, then opens those that a weaker caller can set, until nothing changes.
func newAuthority(c *Contract) *authority {
	a := &authority{open: map[*Variable]bool{}}
	c.authority = a
	for changed := true; changed; {
		changed = false
		a.terms, a.conditions = map[*Term]Access{}, map[*Condition]Access{}
		for _, variable := range c.Variables {
			if !a.open[variable] && slices.ContainsFunc(variable.Writes, opens) {
				a.open[variable], changed = true, true
			}
		}
	}
	return a
}

// opens reports whether a write lets an unprivileged caller choose or grow the variable.
func opens(w *Write) bool {
	if w.Entry.Kind != External || w.Value.Is(0) {
		return false
	}
	access := w.Access()
	return (access < Holder || access == Holder && len(w.Keys) > 0) && (len(w.Keys) > 0 || !w.RunsOnce())
}

// IsOpen reports whether a caller who is no Admin can set the variable to something other than zero.
func (c *Contract) IsOpen(v *Variable) bool { return c.authority.open[v] }

// Access returns who can make the event happen in a call that succeeds. A check counts wherever it stands.
func (e *Event) Access() Access {
	a := e.Entry.Contract.authority
	before := a.ofConditions(e.Conditions)
	if before == Admin {
		return before
	}
	after, found := Admin, false
	for _, exit := range e.Entry.Exits {
		if access := a.ofConditions(exit.Conditions); len(e.Entry.Exits) == 1 || e.Precedes(&exit.Event) {
			after, found = min(after, access), true
		}
	}
	if !found {
		return before
	}
	return max(before, after)
}

// Access returns who can complete a call of the entry point with any effect it has.
func (e *Entry) Access() Access {
	var events []*Event
	for _, write := range e.Writes {
		events = append(events, &write.Event)
	}
	for _, call := range e.Calls {
		if !call.IsStatic() {
			events = append(events, &call.Event)
		}
	}
	for _, exit := range e.Exits {
		if exit.Op == vm.SELFDESTRUCT || !e.ChangesState() {
			events = append(events, &exit.Event)
		}
	}
	access := Admin
	for _, event := range events {
		access = min(access, event.Access())
	}
	return access
}

// AccessOf returns whom a single condition lets through.
func (c *Contract) AccessOf(condition *Term) Access { return c.authority.ofTerm(condition) }

func (a *authority) ofConditions(c *Condition) Access {
	if c == nil {
		return Anyone
	}
	access, known := a.conditions[c]
	if !known {
		access = max(a.ofTerm(c.Term), a.ofConditions(c.previous))
		a.conditions[c] = access
	}
	return access
}

func (a *authority) ofTerm(t *Term) Access {
	access, known := a.terms[t]
	switch {
	case known:
		return access
	case !t.IsLogical():
		access = a.ofComparison(t)
	case t.Op == And:
		access = max(a.ofTerm(t.Args[0]), a.ofTerm(t.Args[1]))
	default:
		access = min(a.ofTerm(t.Args[0]), a.ofTerm(t.Args[1]))
	}
	a.terms[t] = access
	return access
}

// IsSender reports whether the value is the caller or the transaction's origin, perhaps as a forwarder relays it.
func (t *Term) IsSender() bool {
	if !t.From(FromCaller | FromOrigin) {
		return false
	}
	t = t.Bare()
	switch t.Op {
	case Choice:
		return t.Args[0].IsSender() || t.Args[1].IsSender()
	case Shl:
		return t.Args[1].IsSender()
	}
	return t.Op == Caller || t.Op == Origin
}

// ComparedWithSender returns the two sides of an equality in which one side is the sender and the other is not.
func (t *Term) ComparedWithSender() (sender, other *Term, ok bool) {
	if t.Op != Equal || t.Args[0].IsSender() == t.Args[1].IsSender() {
		return nil, nil, false
	}
	if t.Args[0].IsSender() {
		return t.Args[0], t.Args[1], true
	}
	return t.Args[1], t.Args[0], true
}

func (a *authority) ofComparison(t *Term) Access {
	if t.From(FromUnknown) {
		return Holder
	}
	value, holds := t.Tested()
	if _, other, ok := value.ComparedWithSender(); ok {
		if !holds {
			return Anyone
		}
		return a.ofAccount(other)
	}
	if holds && value.Op == Equal {
		if x, y := value.Args[0], value.Args[1]; value.From(FromSigner) || provesKnowledge(x, y) || provesKnowledge(y, x) {
			return Holder
		}
	}
	access := Anyone
	for part := range value.Parts(FromStorage | FromCall) {
		switch part.Op {
		case Stored:
			access = max(access, a.ofRecord(part, value, holds))
		case Result, Success:
			access = max(access, a.ofAnswer(part, value, holds))
		}
	}
	return access
}

// provesKnowledge matches a hash of the caller's input that must equal a recorded one, as in a Merkle proof.
func provesKnowledge(hash, recorded *Term) bool {
	return hash.From(FromHash) && hash.From(FromInput|FromCaller) && !hash.From(FromClock|FromEntropy) && !recorded.From(FromInput)
}

// ofAccount classifies the account that the caller must be.
func (a *authority) ofAccount(account *Term) Access {
	if account.Bare().Op == Input {
		return Member
	}
	access := Admin
	if account.From(FromInput | FromParameter) {
		access = Holder
	}
	for part := range account.Parts(FromStorage | FromCall) {
		switch {
		case part.Op == Stored && part.Place.KeyedBy(FromInput|FromParameter) && a.open[part.Place.Variable]:
			access = min(access, Holder)
		case part.Op == Stored && a.open[part.Place.Variable]:
			access = min(access, Incumbent)
		case part.Op == Result && part.Call.Target != nil && part.Call.Target.Bare().Op == Input:
			// The caller's own contract can give any answer.
			access = min(access, Member)
		case part.Op == Result && (part.Call.Target.From(FromInput) || part.Call.Data.From(FromInput)):
			access = min(access, Holder)
		}
	}
	return access
}

// ofRecord classifies a test of storage that is keyed by the caller or by a signer.
func (a *authority) ofRecord(stored, test *Term, holds bool) Access {
	place := stored.Place
	switch {
	case place.KeyedBy(FromSigner):
		return Holder
	case !place.KeyedBy(FromCaller | FromOrigin):
		return Anyone
	case IsMembershipTest(test, holds) && !a.open[place.Variable]:
		return Admin
	case isApproval(place) && (holds || test.Op == Less):
		return Holder
	case IsMembershipTest(test, holds):
		return Member
	}
	return Anyone
}

// isApproval matches what some other account or item has granted to the caller.
func isApproval(place *Place) bool {
	last := len(place.Keys) - 1
	return last > 0 && place.Keys[last].From(FromCaller) && place.KeyedBy(FromInput|FromStorage|FromParameter)
}

// IsMembershipTest reports whether a test passes only when a record is set: not zero, equal to a constant, or above one.
func IsMembershipTest(test *Term, holds bool) bool {
	switch test.Op {
	case Equal:
		return holds && (test.Args[1].Op == Const || !test.From(FromInput|FromClock|FromCallValue))
	case Less:
		return holds && test.Args[0].Op == Const || !holds && test.Args[1].Op == Const
	}
	return holds && test.Op != Op(vm.SLT)
}

// ofAnswer classifies a test of what another contract says about the caller or about a signature.
func (a *authority) ofAnswer(answer, test *Term, holds bool) Access {
	const isValidSignature = 0x1626ba7e
	call := answer.Call
	_, pays := call.Payment()
	asks := answer.Op == Result || call.IsStatic() && !call.ResultUsed
	switch {
	case !asks || pays || !IsMembershipTest(test, holds) || test.Op == Equal && test.Args[1].Op != Const:
		return Anyone
	case call.Selector == isValidSignature:
		return Holder
	case !slices.ContainsFunc(call.Args, (*Term).IsSender):
		return Anyone
	case call.Selector == SelectorBalanceOf || !call.IsStatic() && !call.DeclaredView():
		return Member
	case call.Target.From(FromInput) || call.Data.From(FromInput):
		return Holder
	}
	return Admin
}

// standardViews are the getters that a standard declares as views.
var standardViews = []uint32{SelectorBalanceOf, SelectorTotalSupply, SelectorAllowance, SelectorDecimals, SelectorOwnerOf, SelectorOwner, selectorCanCall}

// DeclaredView reports whether the source, or without source a standard, declares the callee view or pure.
// Before 0.5 such a call is still a CALL.
func (c *Call) DeclaredView() bool {
	if c.Entry.Contract.Definition == nil {
		return c.HasSelector && slices.Contains(standardViews, c.Selector)
	}
	callee := c.Syntax().Child("expression")
	if callee == nil || callee.Declaration == nil {
		return false
	}
	declaration := callee.Declaration
	isGetter := declaration.Kind == "VariableDeclaration" && callee.Kind == "MemberAccess"
	return isGetter || declaration.Mutability == "view" || declaration.Mutability == "pure"
}
