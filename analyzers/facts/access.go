package facts

import (
	"cmp"
	"slices"

	"github.com/ethereum/go-ethereum/core/vm"

	"solward/analyzers/evm"
	"solward/analyzers/standards"
)

// Access says who can make an event happen.
type Access int

// The levels of access, from the widest to the narrowest.
const (
	Anyone Access = iota
	// Member is a caller who is on a record that anyone can get on.
	Member
	// Holder is a caller with a right to the thing at hand: its owner, a spender, or the bearer of a signature or a proof.
	Holder
	// Appointee is meant to be an Admin, but some function lets an outsider appoint one. That function is the fault.
	Appointee
	// Admin is a fixed account, or one that only such accounts can appoint.
	Admin
)

func (a Access) String() string {
	return [...]string{"anyone", "member", "holder", "appointee", "admin"}[a]
}

// IsOpen reports whether an outsider gets through with no right of its own.
func (a Access) IsOpen() bool { return a <= Member }

// IsPrivileged reports whether only accounts that are meant to be trusted get through.
func (a Access) IsPrivileged() bool { return a >= Appointee }

// A Guard is the test that decides who can make an event happen. The zero Guard lets anyone.
type Guard struct {
	Access Access
	Test   *evm.Term
	// Place is the storage that says who passes, if any does.
	Place  *evm.Place
	Reason Reason

	// isSetUp marks a test that anyone passes until the contract is set up, and nobody after.
	isSetUp bool
}

// entryGuards holds the guards of one entry point.
type entryGuards struct {
	*grader
	// aliases are the arguments that must equal the caller.
	aliases []*evm.Term
	// recorded holds the stored values that arguments must equal.
	recorded map[*evm.Term]*evm.Term
	// hasAny is false if no test at all looks at who calls.
	hasAny bool
	events map[*evm.Event]Guard
	whole  *Guard
}

// findOpeners first takes every variable to be closed, then opens those that an outsider can set, until nothing changes.
func (c *Contract) findOpeners() {
	c.openers, c.earned, c.isOpenWrite = map[*evm.Variable][]*evm.Write{}, map[*evm.Write]bool{}, map[*evm.Write]bool{}
	for changed := true; changed; {
		changed = false
		c.guards, c.receipts, c.pins = map[*evm.Entry]*entryGuards{}, map[*evm.Entry][]Receipt{}, map[*evm.Term]*grader{}
		for _, entry := range c.External {
			for _, write := range entry.Writes {
				isEarned, isKnown := c.earned[write]
				if (isKnown || c.opens(write)) && !c.isOpenWrite[write] && c.Access(&write.Event).IsOpen() {
					c.isOpenWrite[write], changed = true, true
				}
				if isEarned || !isKnown && !c.opens(write) {
					continue
				}
				if !isKnown {
					c.openers[write.Variable] = append(c.openers[write.Variable], write)
				}
				c.earned[write] = c.earns(write)
				changed = changed || !isKnown || c.earned[write]
			}
		}
	}
}

func (c *Contract) opens(w *evm.Write) bool {
	if w.Value.Is(0) {
		return false
	}
	access := c.Access(&w.Event)
	// Anyone can have a token call its hook, with an account and data of their choice.
	isHooked := Implements(w.Entry, standards.Hook) && len(w.Keys) > 0 && w.Value.From(evm.FromInput)
	return (access.IsOpen() || isHooked || access == Holder && len(w.Keys) > 0) && !c.closesGate(&w.Event)
}

// earns reports whether a write makes an outsider what it is meant to become: a member, a buyer or the last player.
func (c *Contract) earns(write *evm.Write) bool {
	isSetUp := slices.ContainsFunc(write.Writes, func(other *evm.Write) bool {
		return !other.Value.Is(0) && (other.Entry.Kind == evm.Constructor || other.Entry.Kind == evm.External && !slices.Contains(c.openers[write.Variable], other))
	})
	isOwnRecord := slices.ContainsFunc(write.Keys, IsSender)
	isGrant := write.Value.Op == evm.Const || write.Value.Bits <= FlagBits || len(write.Keys) == 0 || IsListIndex(write.Value)
	return isOwnRecord && !isSetUp || !isGrant || c.Access(&write.Event) == Holder || c.Sold(write) != "" || c.IsLock(write.Entry, write.Variable)
}

// IsListIndex matches the position at which a set keeps a new member: the length of its list.
func IsListIndex(value *evm.Term) bool {
	value = value.Bare()
	return value.Op == evm.Add && value.Args[1].Is(1) && value.Args[0].Op == evm.Stored || value.Op == evm.Or
}

func (c *Contract) isEarned(write *evm.Write) bool { return c.earned[write] }

// Openers returns the writes with which an outsider can set a place to something other than zero.
// Constant keys, such as roles, tell apart the lists in one variable.
func (c *Contract) Openers(place *evm.Place) []*evm.Write {
	differ := func(x, y *evm.Term) bool {
		return x != y && x.Sources&^evm.FromHash == 0 && y.Sources&^evm.FromHash == 0
	}
	return slices.DeleteFunc(slices.Clone(c.openers[place.Variable]), func(write *evm.Write) bool {
		return len(write.Keys) == len(place.Keys) && !slices.EqualFunc(write.Keys, place.Keys, func(x, y *evm.Term) bool { return !differ(x, y) })
	})
}

// IsOpen reports whether an outsider can set some entry of a variable to something other than zero.
func (c *Contract) IsOpen(v *evm.Variable) bool { return len(c.openers[v]) > 0 }

func (c *Contract) guardsOf(entry *evm.Entry) *entryGuards {
	if g := c.guards[entry]; g != nil {
		return g
	}
	g := &entryGuards{events: map[*evm.Event]Guard{}, recorded: map[*evm.Term]*evm.Term{}}
	g.grader = newGrader(func(test *evm.Term) Guard { return c.guardOfTest(entry, test) })
	c.guards[entry] = g
	for _, branch := range entry.Branches {
		canSkip := func(effect *evm.Event) bool { return !GoesWith(effect, &branch.Event) }
		if branch.Required == nil || !branch.Required.From(evm.FromInput) || branch.Generated || len(EnclosingTests(&branch.Event)) > 0 && slices.ContainsFunc(Effects(entry), canSkip) {
			continue
		}
		for _, test := range branch.Required.Conjuncts() {
			l := LiteralOf(test)
			if other := l.Equates(IsSender); IsInput(other) {
				g.aliases = append(g.aliases, other)
			} else if record := l.Equates(IsInput); record != nil && record.Bare().Op == evm.Stored {
				g.recorded[l.Equates(func(side *evm.Term) bool { return side == record }).Bare()] = record.Bare()
			}
		}
	}
	seen := map[*evm.Condition]bool{}
	for event := range entry.Events() {
		for condition := range event.Conditions.All() {
			if seen[condition] {
				break
			}
			seen[condition] = true
			g.ofCondition(condition.Term)
			g.hasAny = g.hasAny || g.strictest[condition.Term] > Anyone
		}
	}
	return g
}

// isCaller is like IsSender, and also knows the arguments that an entry point requires to be the caller.
func (c *Contract) isCaller(entry *evm.Entry, value *evm.Term) bool {
	return IsSender(value) || slices.ContainsFunc(c.guardsOf(entry).aliases, func(alias *evm.Term) bool { return IsSameValue(alias, value) })
}

// asRecorded returns the stored value that an entry point requires an argument to equal, or else the value itself.
func (c *Contract) asRecorded(entry *evm.Entry, value *evm.Term) *evm.Term {
	return cmp.Or(c.guardsOf(entry).recorded[value.Bare()], value.Bare())
}

// isEarnedByAnyone reports whether some of the writes make whoever asks what it is meant to become.
func (c *Contract) isEarnedByAnyone(openers []*evm.Write) bool {
	return slices.ContainsFunc(openers, func(write *evm.Write) bool { return c.earned[write] && c.isOpenWrite[write] })
}

// Guard returns the strictest test that a successful call through the event cannot avoid.
func (c *Contract) Guard(event *evm.Event) Guard {
	g := c.guardsOf(event.Entry)
	guard, known := g.events[event]
	if !known && g.hasAny {
		guard = g.ofEvent(event)
		g.events[event] = guard
	}
	return guard
}

// Access returns who can make the event happen in a call that succeeds.
func (c *Contract) Access(event *evm.Event) Access { return c.Guard(event).Access }

// ConditionGuard returns whom one condition of an entry point lets through.
func (c *Contract) ConditionGuard(entry *evm.Entry, condition *evm.Term) Guard {
	return c.guardsOf(entry).ofCondition(condition)
}

// EntryGuard returns the weakest guard of anything that an entry point does.
func (c *Contract) EntryGuard(entry *evm.Entry) Guard {
	g := c.guardsOf(entry)
	if g.whole == nil {
		guard := Guard{Access: Admin, Reason: "it always reverts"}
		for _, event := range Effects(entry) {
			guard = weaker(c.Guard(event), guard)
		}
		g.whole = &guard
	}
	return *g.whole
}

// EntryAccess returns who can complete a call of the entry point with any effect that it has.
func (c *Contract) EntryAccess(entry *evm.Entry) Access { return c.EntryGuard(entry).Access }

// Effects returns the writes and calls of an entry point that can change state. For a view they are its exits.
func Effects(entry *evm.Entry) (events []*evm.Event) {
	for _, write := range entry.Writes {
		events = append(events, &write.Event)
	}
	for _, call := range entry.Calls {
		if !call.IsStatic() {
			events = append(events, &call.Event)
		}
	}
	isView := len(events) == 0
	for _, exit := range entry.Exits {
		if exit.Op == vm.SELFDESTRUCT || isView {
			events = append(events, &exit.Event)
		}
	}
	return events
}

// Privileged returns why only trusted accounts can make an event happen, if that is so.
func (c *Contract) Privileged(event *evm.Event) Reason {
	if guard := c.Guard(event); guard.Access.IsPrivileged() {
		return guard.Reason
	}
	return When(event.Entry.Kind == evm.Constructor, "only the deployer runs the constructor")
}

// Guarded returns why an outsider cannot make an event happen without some right, if that is so.
func (c *Contract) Guarded(event *evm.Event) Reason {
	if guard := c.Guard(event); !guard.Access.IsOpen() {
		return guard.Reason
	}
	return ""
}
