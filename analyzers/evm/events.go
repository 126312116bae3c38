package evm

import (
	"cmp"
	"iter"
	"slices"

	"github.com/ethereum/go-ethereum/core/vm"

	"solward/solc"
)

// An EntryKind says how an entry point is reached.
type EntryKind int

// The kinds of entry point.
const (
	// External is open to transactions: a public function, a getter, receive or fallback.
	External EntryKind = iota
	// Internal is code whose callers are unknown: a library's function, or a function or modifier that nothing uses.
	Internal
	Constructor
)

// An Entry is one way into a contract, with all that can happen on its successful paths, in execution order.
type Entry struct {
	Contract *Contract
	Kind     EntryKind
	// Selector is set if HasSelector is.
	Selector    uint32
	HasSelector bool
	// Function is the FunctionDefinition, ModifierDefinition or a getter's VariableDeclaration. It is nil without source.
	Function *solc.Node

	Reads    []*Read
	Writes   []*Write
	Calls    []*Call
	Branches []*Branch
	// Rechecks test storage in a way that earlier conditions already decide, unless a callback changed it.
	Rechecks   []*Branch
	Operations []*Operation
	Logs       []*Log
	CopyWrites []*CopyWrite
	Exits      []*Exit
	// Err says why part of the entry point was not analysed.
	Err error

	program   *program
	nodeCount int
}

// ChangesState reports whether the entry point can write storage or make a call that can.
func (e *Entry) ChangesState() bool {
	for _, call := range e.Calls {
		if !call.IsStatic() {
			return true
		}
	}
	return len(e.Writes) > 0
}

// Events yields every event of the entry point, one kind after another.
func (e *Entry) Events() iter.Seq[*Event] {
	return slices.Values(slices.Concat(
		eventsOf(e.Reads), eventsOf(e.Writes), eventsOf(e.Calls), eventsOf(e.Branches),
		eventsOf(e.Operations), eventsOf(e.Logs), eventsOf(e.CopyWrites), eventsOf(e.Exits)))
}

func eventsOf[E interface{ base() *Event }](list []E) []*Event {
	events := make([]*Event, len(list))
	for i, each := range list {
		events[i] = each.base()
	}
	return events
}

func (e *Event) base() *Event { return e }

// An Event is one execution of an instruction.
type Event struct {
	Entry *Entry
	// Conditions hold whenever the event happens. It may be nil.
	Conditions *Condition
	// Loop is the innermost loop around the event, or nil.
	Loop *Loop

	node        *node
	instruction int
	storage     *storage
	later       []bool
}

// Precedes reports whether other can happen after e in the same call, in the same iteration of every loop around both.
func (e *Event) Precedes(other *Event) bool {
	if e.node == other.node {
		return e.instruction < other.instruction
	}
	if e.node.order > other.node.order && e.Loop == nil {
		return false
	}
	if e.later == nil {
		e.later = e.Entry.reachableFrom(e.node)
	}
	return e.later[other.node.id] && !e.Conditions.Contradicts(other.Conditions)
}

// Compare orders two events of an entry point so that each comes after those that precede it.
func (e *Event) Compare(other *Event) int {
	return cmp.Or(cmp.Compare(e.node.order, other.node.order), cmp.Compare(e.instruction, other.instruction))
}

// Dominates reports whether e happens on every path to other.
func (e *Event) Dominates(other *Event) bool {
	for condition := range e.Conditions.All() {
		if condition.Branch != nil && !condition.Branch.Check && !other.Conditions.Holds(condition.Term) {
			return false
		}
	}
	return e.Precedes(other)
}

// reachableFrom follows the feasible edges. From the end of an iteration it goes on after the loop, not round it.
func (e *Entry) reachableFrom(start *node) []bool {
	reached := make([]bool, e.nodeCount)
	left := map[*Loop]bool{}
	for work := []*node{start}; len(work) > 0; {
		n := work[len(work)-1]
		work = work[:len(work)-1]
		visit := func(next *node) {
			if !reached[next.id] {
				reached[next.id] = true
				work = append(work, next)
			}
		}
		for side, next := range n.next {
			switch {
			case !n.taken[side]:
			case next.order > n.order:
				visit(next)
			case next.loop != nil && !left[next.loop]:
				left[next.loop] = true
				for _, exit := range next.loop.exits {
					visit(exit)
				}
			}
		}
	}
	return reached
}

// A Read loads storage.
type Read struct {
	Event
	*Place
}

// A Write stores Value where Previous was.
type Write struct {
	Event
	*Place
	Value, Previous *Term
}

// Change returns what the write adds to or subtracts from the previous value. At most one of the two is set.
func (w *Write) Change() (added, subtracted *Term) {
	value := w.Value.Bare()
	isOld := func(t *Term) bool {
		t = t.Bare()
		return t == w.Previous.Bare() || t.Op == Stored && t.Place.Same(w.Place)
	}
	switch {
	case value.Op == Add && isOld(value.Args[0]):
		return value.Args[1], nil
	case value.Op == Add && isOld(value.Args[1]):
		return value.Args[0], nil
	case value.Op == Sub && isOld(value.Args[0]):
		return nil, value.Args[1]
	}
	return nil, nil
}

// A Branch is a conditional jump whose outcome is not constant.
type Branch struct {
	Event
	// Condition is what must hold to pass a check, to stay in the loop, or else to take the jump.
	Condition *Term
	// Check is true when the other way always reverts.
	Check bool
	// Required is what must hold for the call to succeed, or nil if both ways can. Unlike Check, it also
	// covers a way that only reverts because of what is known there.
	Required *Term
	// Leaves is the loop that ends when the condition fails, if any.
	Leaves *Loop
	// Generated is true in the compiler's own code, such as overflow checks, array bounds and ABI decoding.
	Generated bool
}

func (b *Branch) findRequired(commits []bool) {
	succeeds := func(side int) bool { return b.node.taken[side] && commits[b.node.next[side].id] }
	switch {
	case b.Check:
		b.Required = b.Condition
	case b.Leaves != nil || succeeds(0) == succeeds(1):
	case succeeds(0):
		b.Required = b.Condition
	default:
		b.Required = b.Entry.Contract.builder.not(b.Condition)
	}
}

// An Operation is a computation that rules look at: unchecked arithmetic that the source spells out, a narrowing
// Cast, a Div, a Mod, a Discard, or a Hash or a read of the block's values.
type Operation struct {
	Event
	Op Op
	// Right is nil for a Cast. A Hash and a Discard have only a Result.
	Left, Right, Result *Term
	// Bits and Signed give the declared type of the result of arithmetic or of a Cast.
	Bits   int
	Signed bool
}

// A Log emits an event of the contract.
type Log struct {
	Event
	Topics, Data []*Term
}

// A CopyWrite assigns to a member or an element of something in memory.
type CopyWrite struct {
	Event
	// Previous comes from storage if the memory is a copy of stored data.
	Value, Previous *Term

	cell *memory
}

// IsRead reports whether any later code of the entry point loads what was written.
func (w *CopyWrite) IsRead() bool { return w.cell.read }

// An Exit ends the call successfully.
type Exit struct {
	Event
	Op vm.OpCode
	// Values is what is returned, or the heir of a SELFDESTRUCT.
	Values []*Term
}
