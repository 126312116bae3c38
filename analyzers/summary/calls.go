package summary

import (
	"cmp"
	"reflect"
	"slices"
	"strings"

	"github.com/ethereum/go-ethereum/core/vm"

	"solward/analyzers/evm"
	"solward/analyzers/facts"
	"solward/analyzers/standards"
	"solward/solc"
)

// A Flow says who has a say in a value. Its low bits stand for the words in the head of the function's arguments.
type Flow uint32

const (
	// FromCaller is the account that calls the function.
	FromCaller Flow = 1 << (31 - iota)
	// FromOutsider is the transaction's origin, or storage that an outsider can set.
	FromOutsider

	// lastWord also stands for all that follow it.
	lastWord = 29
	// Everything is what an outsider who calls a function itself has a say in.
	Everything = ^Flow(0)
)

// Word returns the flow from one word of the arguments.
func Word(index int) Flow { return 1 << min(index, lastWord) }

// A Call runs another contract's code, or creates it.
type Call struct {
	Name     string
	Selector uint32 `json:",omitzero"`
	Site     Site   `json:",omitzero"`
	// To is nil where an outsider chooses the callee, or nothing is known of it.
	To         *Address `json:",omitzero"`
	IsView     bool     `json:",omitzero"`
	IsDelegate bool     `json:",omitzero"`
	IsCreation bool     `json:",omitzero"`
	// Reach is what the contract alone shows. Party is who chooses the account that gets control.
	Reach facts.Reach `json:",omitzero"`
	Party Flow        `json:",omitzero"`
	// Arguments holds the flow into each word of the head of the arguments.
	Arguments []Flow       `json:",omitzero"`
	Access    facts.Access `json:",omitzero"`
	// IsLocked is set if the function cannot be entered again during the call.
	IsLocked bool `json:",omitzero"`
	// Decides is set for a view whose answer a check demands, or that goes into a later call.
	Decides bool `json:",omitzero"`
	// Moves says in words what funds it moves.
	Moves string `json:",omitzero"`
	// Passes holds the contracts among the arguments, of which something is known.
	Passes []Passed `json:",omitzero"`
}

// Passed is an address that a call hands over as its argument with an index.
type Passed struct {
	Index int
	Source
}

// Passing returns who has a say in the callee's arguments, given who has one in the caller's.
func (c *Call) Passing(say Flow) Flow {
	passed := FromOutsider
	for index, flow := range c.Arguments {
		if flow&say != 0 {
			passed |= Word(index)
		}
	}
	return passed
}

func (s *Summariser) calls(entry *evm.Entry) (calls []Call) {
	for _, call := range entry.Calls {
		if call.IsPrecompile() || isDeclaredView(entry) && !passesOn(call) {
			continue
		}
		next := s.Call(call)
		isRepeat := func(other Call) bool {
			other.Site = next.Site
			return other.Name == next.Name && reflect.DeepEqual(other, next)
		}
		if (!next.IsView || next.Reach > facts.Sealed || next.Decides && next.To != nil) && !slices.ContainsFunc(calls, isRepeat) {
			calls = append(calls, next)
		}
	}
	return calls
}

// Call sums up one call.
func (s *Summariser) Call(call *evm.Call) Call {
	c := Call{
		Name: call.Name(), Selector: call.Selector, Site: s.siteOf(&call.Event), IsView: facts.IsView(call), IsDelegate: call.IsDelegate(),
		IsCreation: call.Target == nil, Reach: s.ReachOf(call), Party: s.partyOf(call.Target, call), Access: s.Access(&call.Event), Moves: moves(call),
	}
	if c.IsCreation {
		if source := s.sourceOf(call.Syntax(), 0); source.Created != nil {
			c.Name, c.To = source.Created.Name, &Address{Name: source.Created.Name, Given: []Source{source}}
		}
	} else {
		c.To, c.Arguments = s.addressOf(call), s.headOf(facts.Arguments(call))
	}
	if known := facts.Known(call); known != nil && (known.Notifies || c.Reach == facts.Hooked) {
		c.Party |= s.partyOf(facts.Argument(call, standards.To), call)
	}
	if c.IsView {
		c.Decides = decides(call)
		return c
	}
	if taken := s.takingOfLock(call.Entry); taken != nil {
		c.IsLocked = s.StateAt(&call.Event, nil).Obstacle(&taken.Event) != nil
	}
	if syntax := call.Syntax(); c.To != nil && syntax != nil && syntax.Kind == "FunctionCall" {
		for index, argument := range syntax.All("arguments") {
			if source := s.sourceOf(argument, 0); source.Created != nil || len(source.Types) > 0 {
				c.Passes = append(c.Passes, Passed{index, source})
			}
		}
	}
	return c
}

// partyOf returns who is free to choose an account. An admin's list of callees is no such choice.
func (s *Summariser) partyOf(account *evm.Term, call *evm.Call) Flow {
	if account == nil || account.Bare().Op == evm.Stored && len(account.Bare().Place.Keys) == 0 || facts.IsInput(account) && !s.Picks(account, &call.Event) {
		return 0
	}
	return s.FlowOf(account)
}

// passesOn reports whether a view returns the answer of a function that no standard describes, as an oracle that asks another does.
func passesOn(call *evm.Call) bool {
	return isDeclaredView(call.Entry) && facts.Known(call) == nil && slices.ContainsFunc(facts.Returned(call.Entry), func(value *evm.Term) bool { return facts.Answers(call, value) })
}

func decides(view *evm.Call) bool {
	isStored := func(write *evm.Write) bool { return facts.Answers(view, write.Value) }
	return passesOn(view) || slices.ContainsFunc(view.Entry.Writes, isStored) || (slices.ContainsFunc(view.Entry.Branches, func(branch *evm.Branch) bool {
		return !branch.Generated && branch.Required != nil && facts.Answers(view, branch.Condition)
	}) || slices.ContainsFunc(view.Entry.Calls, func(call *evm.Call) bool {
		return !call.IsStatic() && (facts.Answers(view, call.Data) || facts.Answers(view, call.Value))
	}))
}

func (s *Summariser) headOf(arguments []evm.Argument) (head []Flow) {
	for _, argument := range arguments {
		if len(argument.Items) > 0 && !isDynamic(argument) {
			head = append(head, s.headOf(argument.Items)...)
		} else {
			head = append(head, s.FlowOf(argument.Value))
		}
	}
	return head
}

func isDynamic(argument evm.Argument) bool {
	return argument.Length != nil || slices.ContainsFunc(argument.Items, isDynamic)
}

// FlowOf returns who has a say in some values.
func (s *Summariser) FlowOf(values ...*evm.Term) (flow Flow) {
	for _, value := range values {
		if value.From(evm.FromCaller) {
			flow |= FromCaller
		}
		if value.From(evm.FromOrigin) || value.From(evm.FromStorage) && slices.ContainsFunc(facts.PlacesIn(value), s.holdsChosen) {
			flow |= FromOutsider
		}
		if !value.From(evm.FromInput) {
			continue
		}
		for part := range value.Parts(evm.FromInput) {
			if index, isWord := wordOf(part); isWord {
				flow |= Word(index)
			}
		}
	}
	return flow
}

func (s *Summariser) holdsChosen(place *evm.Place) bool {
	return s.IsOpen(place.Variable) && slices.ContainsFunc(s.Openers(place), func(write *evm.Write) bool {
		return write.Value.From(evm.FromCaller | evm.FromOrigin | evm.FromInput)
	})
}

// wordOf returns the position in the head of the arguments of the one that a piece of calldata belongs to.
func wordOf(input *evm.Term) (int, bool) {
	const selectorBytes, wordBytes = 4, 32
	if input.Op != evm.Input || input.Detail == nil {
		return 0, false
	}
	head := facts.ArgumentOf(input).Detail
	if head == nil {
		return 0, false
	}
	offset, isFixed := head.Small()
	return (offset - selectorBytes) / wordBytes, isFixed && offset >= selectorBytes
}

// moves words what a call pays, takes, mints or lets another account take.
func moves(call *evm.Call) string {
	name := func(value *evm.Term) string { return nameOf(value, call.Entry) }
	payment, pays := facts.PaymentOf(call)
	switch {
	case pays && payment.Token == nil:
		return "sends Ether to " + name(payment.To)
	case pays && payment.From == nil:
		return "sends " + name(payment.Token) + " to " + name(payment.To)
	case pays && facts.IsThis(payment.To):
		return "takes " + name(payment.Token) + " from " + name(payment.From)
	case pays:
		return "moves " + name(payment.Token) + " from " + name(payment.From) + " to " + name(payment.To)
	case call.Op != vm.CALL:
	case facts.Does(call, standards.Approve):
		return "lets " + name(facts.Argument(call, standards.To)) + " spend " + name(cmp.Or(facts.Argument(call, standards.Token), call.Target))
	case facts.Does(call, standards.Mint):
		return "mints " + name(call.Target) + " to " + name(facts.Argument(call, standards.To))
	case facts.Does(call, standards.Burn):
		return "burns " + name(call.Target)
	}
	return ""
}

// nameOf says what an account or a token is called, with names from the code in backticks.
func nameOf(value *evm.Term, entry *evm.Entry) string {
	if value == nil {
		return "some account"
	}
	switch bare := value.Bare(); {
	case facts.IsSender(value):
		return "the caller"
	case bare.Op == evm.This:
		return "the contract itself"
	case bare.Op == evm.Stored:
		return facts.Quote(bare.Place.Name() + strings.Repeat("[…]", min(len(bare.Place.Keys), 1)))
	case bare.Op == evm.Immutable && bare.Node != nil:
		return facts.Quote(bare.Node.Name)
	case bare.Op == evm.Result && bare.Call.Target != nil && !bare.Call.IsPrecompile():
		if owner := nameOf(bare.Call.Target, entry); strings.HasPrefix(owner, "`") {
			return facts.Quote(strings.Trim(owner, "`") + "." + bare.Call.Name() + "()")
		}
		return facts.Quote(bare.Call.Name() + "()")
	case bare.Op == evm.Const:
		return facts.Quote(bare.Value.Hex())
	case bare.Op == evm.Choice:
		if x, y := nameOf(bare.Args[0], entry), nameOf(bare.Args[1], entry); x == y || bare.Args[1].Is(0) {
			return x
		}
	case bare.Op == evm.Input:
		if parameter := parameterAt(entry, bare); parameter != nil && parameter.Name != "" {
			return facts.Quote(parameter.Name)
		}
	}
	if value.From(evm.FromInput) {
		return "an address from the arguments"
	}
	return "a computed address"
}

// parameterAt returns the parameter that a piece of calldata belongs to, unless a struct before it makes that hard to tell.
func parameterAt(entry *evm.Entry, input *evm.Term) *solc.Node {
	index, isWord := wordOf(input)
	for at, parameter := range entry.Function.Child("parameters").All("parameters") {
		if at == index && isWord {
			return parameter
		}
		if strings.HasPrefix(parameter.Type, "struct ") || strings.Contains(parameter.Type, "[") && !strings.Contains(parameter.Type, "[]") {
			break
		}
	}
	return nil
}
