package facts

import (
	"slices"

	"github.com/ethereum/go-ethereum/core/vm"

	"solward/analyzers/evm"
	"solward/analyzers/standards"
)

// guardOfTest says whom one comparison keeps out. It keeps out nobody unless it has one of the forms below: a deadline,
// a nonce, a ban or a check for overflow is something that an outsider can meet.
func (c *Contract) guardOfTest(entry *evm.Entry, test *evm.Term) Guard {
	l := LiteralOf(test)
	if l.Value.Op == evm.Missing {
		return Guard{Access: Holder, Test: test, Reason: "it calls a function whose body is not known, which may check the caller"}
	}
	if !l.Holds && l.Value.Op == evm.Op(vm.EXTCODESIZE) && IsThis(l.Value.Detail) {
		return Guard{Access: Admin, Test: test, Reason: "it runs only while the contract is being deployed"}
	}
	guard := c.guardOfEquality(entry, l)
	if guard.Access == Anyone && !IsOverflowCheck(test) {
		guard = stricter(stricter(c.guardOfRecord(entry, test), c.guardOfAnswer(entry, test)), c.guardOfTally(entry, test))
	}
	if guard.Access == Anyone && test.Sources == evm.FromStorage {
		guard = c.guardOfState(entry, test)
	}
	guard.Test = test
	return guard
}

func (c *Contract) guardOfEquality(entry *evm.Entry, l Literal) Guard {
	isCaller := func(value *evm.Term) bool { return c.isCaller(entry, value) }
	if account := l.Equates(isCaller); account != nil && !isCaller(account) && !account.From(evm.FromSigner) {
		return c.guardOfAccount(entry, account)
	}
	if account := l.Equates(IsSigner); account != nil && !isCaller(account) && !account.Is(0) {
		if guard := c.guardOfAccount(entry, account); !guard.Access.IsOpen() {
			return Guard{Access: Holder, Place: guard.Place, Reason: "it needs the signature of an account that the caller does not choose"}
		}
		return Guard{}
	}
	if own := l.Negated().Equates(IsThis); own != nil && own.Bare().Op == evm.Immutable && c.keepsNoSettings() {
		return Guard{Access: Holder, Reason: "the code keeps no settings, and runs only inside a proxy that has admitted the caller"}
	}
	var hash *evm.Term
	recorded := l.Equates(func(side *evm.Term) bool {
		hash = side
		return side.From(evm.FromHash) && side.From(evm.FromInput|evm.FromCaller) && !side.From(evm.FromClock|evm.FromEntropy|evm.FromSigner)
	})
	isOwn := func(place *evm.Place) bool { return place.KeyedBy(evm.FromCaller) && len(c.Openers(place)) > 0 }
	// A constant may be the hash of a text in the source, unless the caller or a proof goes into it.
	if recorded == nil || recorded.From(evm.FromInput) || HasPlace(recorded, isOwn) || recorded.Sources&^evm.FromHash == 0 && !hash.From(evm.FromCaller|evm.FromLoop) {
		return Guard{}
	}
	if !hash.From(evm.FromInput|evm.FromLoop) && !HasPlace(recorded, func(place *evm.Place) bool { return len(c.Openers(place)) > 0 }) {
		return Guard{Access: Admin, Reason: "the caller must hash to a value that no outsider can set"}
	}
	return Guard{Access: Holder, Reason: "the arguments must hash to a recorded value, as a proof does"}
}

// IsSigner reports whether a value is the account that a signature was recovered to.
func IsSigner(value *evm.Term) bool {
	return value.From(evm.FromSigner) && !value.Bare().From(evm.FromHash) && value.Bits > 1
}

// guardOfAccount classifies the account that the caller must be.
func (c *Contract) guardOfAccount(entry *evm.Entry, account *evm.Term) Guard {
	switch account = c.asRecorded(entry, account); {
	case account.Op == evm.Choice:
		x, y := account.Args[0], account.Args[1]
		return weaker(c.guardOfAccount(entry, x), c.guardOfAccount(entry, y))
	case account.Op == evm.Stored:
		return c.guardOfNamed(account.Place)
	case account.Op == evm.Result && account.Call.Target != nil:
		call := account.Call
		switch {
		case c.Picks(call.Target, &call.Event):
			// The caller's own contract can give any answer.
			return Guard{}
		case !Does(call, standards.FindPool) && (call.Target.From(evm.FromInput) || call.Data.From(evm.FromInput)):
			return Guard{Access: Holder, Reason: Because("the caller must be the account that %s returns", call)}
		}
		return Guard{Access: Admin, Reason: Because("the caller must be the account that %s returns", call)}
	case account.From(evm.FromHash) && account.From(evm.FromInput):
		return Guard{Access: Admin, Reason: "the caller must be a contract at an address that is derived from a factory's"}
	case account.From(evm.FromInput):
		return Guard{}
	case account.From(evm.FromParameter | evm.FromUnknown):
		return Guard{Access: Holder, Reason: "the caller must be an account that other code names"}
	case account.Op == evm.Immutable && account.Node != nil:
		return Guard{Access: Admin, Reason: Because("the caller must be %s, which is fixed", Quote(account.Node.Name))}
	}
	guard := Guard{Access: Admin, Reason: "the caller must be a fixed account"}
	for place := range account.Places() {
		guard = weaker(c.guardOfNamed(place), guard)
	}
	return guard
}

// guardOfNamed classifies the account that a place holds.
func (c *Contract) guardOfNamed(place *evm.Place) Guard {
	openers := c.Openers(place)
	switch {
	case len(openers) == 0:
		return Guard{Access: Admin, Place: place, Reason: Because("the caller must be %s, which no outsider can set", place)}
	case place.KeyedBy(evm.FromInput | evm.FromParameter | evm.FromStorage | evm.FromCall):
		return Guard{Access: Holder, Place: place, Reason: Because("the caller must be the account that %s holds for this entry", place)}
	case c.isEarnedByAnyone(openers):
		return Guard{Access: Member, Place: place, Reason: Because("the caller must be %s, which anyone can become", place)}
	case slices.ContainsFunc(openers, c.isEarned):
		return Guard{Access: Holder, Place: place, Reason: Because("the caller must be %s, which only its holder can hand on", place)}
	}
	return Guard{Access: Appointee, Place: place, Reason: Because("the caller must be %s; the fault is that %s can set it", place, openers[0].Entry)}
}

// guardOfRecord classifies a test of storage that is keyed by the caller or by a signer.
func (c *Contract) guardOfRecord(entry *evm.Entry, test *evm.Term) (guard Guard) {
	for _, place := range c.testedPlaces(test) {
		isCallers := place.KeyedBy(evm.FromCaller|evm.FromOrigin) || slices.ContainsFunc(place.Keys, func(key *evm.Term) bool { return c.isCaller(entry, key) })
		if !isCallers && !place.KeyedBy(evm.FromSigner) || isRaisedBefore(entry, test, place) {
			continue
		}
		isNeeded, openers := c.needsRecord(test, place.Same), c.Openers(place)
		found := Guard{Place: place}
		switch {
		case !isNeeded && (!isApproval(place) || !covers(test, place)):
			continue
		case isNeeded && len(openers) == 0 && isCallers:
			found.Access, found.Reason = Admin, Because("the caller must be in %s, which no outsider can enter", place)
		case len(openers) == 0 || isApproval(place) && !slices.ContainsFunc(openers, grantsItself):
			found.Access, found.Reason = Holder, Because("it needs a right that is recorded in %s", place)
		case c.isEarnedByAnyone(openers):
			found.Access, found.Reason = Member, Because("the caller must be in %s, which anyone can enter", place)
		case slices.ContainsFunc(openers, c.isEarned):
			found.Access, found.Reason = Holder, Because("the caller must be in %s, which takes a right to enter", place)
		default:
			found.Access, found.Reason = Appointee, Because("the caller must be in %s; the fault is that %s can enter anyone", place, openers[0].Entry)
		}
		guard = stricter(guard, found)
	}
	return guard
}

// isRaisedBefore reports whether a test reads a place afresh, after a call, that the entry point has itself added to.
func isRaisedBefore(entry *evm.Entry, test *evm.Term, place *evm.Place) bool {
	return HasPart(test, evm.FromStorage, func(part *evm.Term) bool {
		return part.Op == evm.Stored && part.Place == place && part.Detail != nil && part.Detail.Call != nil && slices.ContainsFunc(entry.Writes, func(write *evm.Write) bool {
			return write.Same(place) && TrendOf(write) == Raised && write.Precedes(&part.Detail.Call.Event)
		})
	})
}

// isApproval matches what some other account or item has granted to the caller.
func isApproval(place *evm.Place) bool {
	last := len(place.Keys) - 1
	return last > 0 && place.Keys[last].From(evm.FromCaller|evm.FromSigner) && place.KeyedBy(evm.FromInput|evm.FromStorage|evm.FromParameter|evm.FromCall)
}

// grantsItself tells a record that callers open for themselves, such as a position in a pool, from an approval.
func grantsItself(write *evm.Write) bool {
	return len(write.Keys) > 0 && IsSender(write.Keys[len(write.Keys)-1]) && TrendOf(write) != Lowered
}

// covers reports whether a test needs a place to hold at least some other amount.
func covers(test *evm.Term, place *evm.Place) bool {
	order, isOrder := LiteralOf(test).Ordering()
	if !isOrder {
		return false
	}
	order = order.Unwrapped()
	return HasPlace(order.High, place.Same) && !HasPlace(order.Low, place.Same) && !order.Low.From(evm.FromClock)
}

// guardOfAnswer classifies a test of what another contract says about the caller or about a signature.
func (c *Contract) guardOfAnswer(entry *evm.Entry, test *evm.Term) (guard Guard) {
	for _, call := range c.verdictsIn(test) {
		words := Words(call)
		found := Guard{Access: Admin, Reason: Because("another contract must accept the caller in %s", call)}
		switch {
		case c.Picks(call.Target, &call.Event):
			continue
		case Does(call, standards.Signature) || slices.ContainsFunc(words, IsSigner):
			found = Guard{Access: Holder, Reason: "it needs a signature that another contract accepts"}
		case !slices.ContainsFunc(words, func(word *evm.Term) bool { return c.isCaller(entry, word) }) && !looksUpCaller(call, 0):
			continue
		case Does(call, standards.Holdings) || !IsView(call) || Does(call, standards.Right) && len(words) > 0 && IsSender(words[0]):
			found.Access = Member
		case slices.ContainsFunc(append(words, call.Target), func(word *evm.Term) bool { return word.From(evm.FromInput) && !c.isCaller(entry, word) }):
			found.Access = Holder
		}
		guard = stricter(guard, found)
	}
	return guard
}

// looksUpCaller reports whether a view is asked for a key that is made from the caller, or from an answer about it.
func looksUpCaller(call *evm.Call, depth int) bool {
	const deepest = 3
	return IsView(call) && (call.Data.From(evm.FromCaller) && (depth > 0 || call.Data.From(evm.FromHash)) ||
		depth < deepest && call.Data.From(evm.FromHash) && slices.ContainsFunc(CallsBehind(call.Data), func(other *evm.Call) bool { return looksUpCaller(other, depth+1) }))
}

// verdictsIn returns the calls of which a test needs a yes: an answer other than zero or, from a view that returns nothing, success.
func (c *Contract) verdictsIn(test *evm.Term) []*evm.Call {
	calls, known := c.verdicts[test]
	if known {
		return calls
	}
	for _, part := range c.decidingParts(test) {
		call := part.Call
		switch {
		case part.Op != evm.Result && part.Op != evm.Success, call.Target == nil, call.IsPrecompile(), slices.Contains(calls, call), Pays(call):
		case part.Op == evm.Result && c.needsYes(test, call), part == test && IsView(call) && returnsNothing(call):
			calls = append(calls, call)
		}
	}
	c.verdicts[test] = calls
	return calls
}

func returnsNothing(call *evm.Call) bool {
	if callee := call.Callee(); callee != nil {
		return callee.Kind == "FunctionDefinition" && len(callee.Child("returnParameters").All("parameters")) == 0
	}
	return !call.ResultUsed && Known(call) == nil
}

// guardOfTally classifies a test of a flag or a count that a loop raises, as when it looks for the caller in a list
// or counts signatures.
func (c *Contract) guardOfTally(entry *evm.Entry, test *evm.Term) (guard Guard) {
	for tally := range test.Parts(evm.FromLoop) {
		if tally.Op != evm.Carried || !tally.Args[0].Is(0) || tally.Detail == nil || tally.Detail.Op != evm.Choice {
			continue
		}
		raised := tally.Detail.Detail
		if tally.Detail.Args[0].Bare() == tally {
			raised = c.Not(raised)
		}
		if !raised.Contains(tally) && c.failsAtZero(test, evm.FromLoop, func(part *evm.Term) bool { return part == tally }) {
			guard = stricter(guard, c.ConditionGuard(entry, raised))
		}
	}
	return guard
}

// IsDisguised reports whether an event depends on a hash of the caller or on arithmetic with it, which hides the privileged account.
func IsDisguised(event *evm.Event) bool {
	for condition := range event.Conditions.All() {
		test := LiteralOf(condition.Term)
		if test.Value.Op == evm.Equal && test.Holds && test.Value.From(evm.FromCaller) && !test.Value.From(evm.FromOrigin|evm.FromInput) || picksByCaller(test.Value, 0) {
			return true
		}
	}
	return false
}

// picksByCaller reports whether a value is made of constants alone, among which a test of the caller chooses.
func picksByCaller(value *evm.Term, depth int) bool {
	const deepest = 4
	if value.Sources != 0 || depth == deepest {
		return false
	}
	return value.Op == evm.Choice && value.Detail.From(evm.FromCaller) ||
		slices.ContainsFunc(value.Args, func(arg *evm.Term) bool { return picksByCaller(arg, depth+1) })
}
