package rules

import (
	"fmt"
	"slices"

	"solward/analyzers/evm"
)

var _ = register(&Rule{
	Name:    "reentrancy",
	Summary: "State is updated only after a call that can come back and use it.",
	Slither: []string{"reentrancy-eth", "reentrancy-no-eth", "reentrancy-balance"},
	Evidence: []string{
		Strength, "callee-is-chosen", "moves-token", "sends-ether", "stale-value-sizes-call", "stale-value-guards-call",
		"same-function", "read-only", "admin-only",
	},
	find: findReentrancy,
})

// A reliance says what the code before a call did with a value that it updates after the call.
type reliance int

const (
	unused reliance = iota
	consulted
	// guarding values decide that the call happens; sizing values flow into it or overwrite the state afterwards.
	guarding
	sizing
)

// An exposure is a late write together with a way back in that sees the old value.
type exposure struct {
	write *evm.Write
	// against is what the call is wrongly ordered against: the write, or the check of a batch.
	against  *evm.Event
	reliance reliance
	door     *evm.Entry
	// partner is set when the harm is that the door combines the old value with this one, which is already updated.
	partner string
	// lost is set when the harm is that the late write wipes out what the door added.
	lost bool
}

func findReentrancy(p *pass) {
	for _, entry := range p.Entries {
		if entry.Kind == evm.Constructor {
			continue
		}
		for _, call := range entry.Calls {
			reach := p.reachOf(call)
			if reach == sealed {
				continue
			}
			if worst, found := p.worstExposure(call, reach); found {
				p.reportReentrancy(call, reach, worst)
			}
			if reach >= hooked && entry.Kind == evm.External {
				p.checkOutsideState(call, reach)
			}
		}
	}
}

func (p *pass) worstExposure(call *evm.Call, reach reach) (worst exposure, found bool) {
	seen := map[*evm.Term]bool{}
	for _, write := range call.Entry.Writes {
		e := exposure{write: write, against: &write.Event}
		overrun := overrunCap(call, reach, write)
		switch {
		case seen[write.Address] && write.Bits == 256:
			continue
		case overrun != nil:
			e.reliance, e.against = guarding, &overrun.Event
		case !call.Precedes(&write.Event) || isSettledBefore(call, write) || isRestored(call.Entry, write.Variable):
			continue
		default:
			e.reliance = relianceOn(call, write)
		}
		seen[write.Address] = true
		if found && e.reliance <= worst.reliance && worst.partner == "" && !worst.lost {
			continue
		}
		doors := p.doorsTo(call, write)
		if e.reliance != unused {
			e.door = doors.find(func(door *evm.Entry) bool {
				return actsOn(door, write.Variable) && (door != call.Entry || !isIdempotent(call))
			})
		}
		if e.door == nil && e.reliance == sizing && reach == handedOver && stepOf(write) == nil && !found {
			e.door = doors.otherWriter()
			e.lost = e.door != nil
		}
		if e.door == nil && reach >= hooked && !found {
			e.door, e.partner = doors.tornReader(reach)
		}
		if e.door == nil && reach == handedOver && !found {
			e.door, e.partner = doors.tornPair()
		}
		if e.door != nil {
			worst, found = e, true
		}
	}
	return worst, found
}

// overrunCap returns the check of a batch that tests a count once, and then raises it and calls out item by item.
// The later items are the late writes.
func overrunCap(call *evm.Call, reach reach, write *evm.Write) *evm.Branch {
	if reach != handedOver || call.Loop == nil || !call.Loop.Contains(write.Loop) {
		return nil
	}
	if added, _ := write.Change(); !added.Is(1) || write.Address.From(evm.FromLoop) {
		return nil
	}
	for condition := range call.Conditions.All() {
		check := condition.Branch
		if check != nil && check.Check && !check.Generated && !call.Loop.Contains(check.Loop) && condition.Term.From(evm.FromInput) &&
			condition.Term.Reads(write.Variable) && !isOverflowCheck(condition.Term) {
			return check
		}
	}
	return nil
}

// isSettledBefore reports whether the late write only follows up one made before the call: it frees a lock,
// or restores a balance when the call failed.
func isSettledBefore(call *evm.Call, late *evm.Write) bool {
	earlier := 0
	for _, early := range call.Entry.Writes {
		// What is only changed before the call, and cleared after it, is still there in between.
		if !early.Same(late.Place) || !early.Precedes(&call.Event) || late.Value.Is(0) && early.Value.Op != evm.Const {
			continue
		}
		// Two writes are taken to be the two sides of a branch.
		if earlier++; earlier > 1 || early.Dominates(&call.Event) {
			return true
		}
	}
	return false
}

func relianceOn(call *evm.Call, late *evm.Write) reliance {
	holds := func(value *evm.Term) bool {
		for place := range value.Places() {
			if place.Same(late.Place) {
				return true
			}
		}
		return false
	}
	var readBefore, readAfter bool
	for _, read := range call.Entry.Reads {
		if read.Same(late.Place) {
			readBefore = readBefore || read.Precedes(&call.Event)
			readAfter = readAfter || call.Precedes(&read.Event) && read.Precedes(&late.Event)
		}
	}
	switch {
	case !readBefore || isRechecked(call, late):
		return unused
	case holds(call.Value) || holds(call.Data) || holds(call.Target) || holds(late.Value) && !readAfter:
		return sizing
	}
	if readAfter && stepOf(late) == nil && late.Value.From(evm.FromStorage) {
		// The code reads the value afresh and builds the new one from that, so the earlier look is not what it acts on.
		return unused
	}
	for condition := range call.Conditions.All() {
		if condition.Branch != nil && !condition.Branch.Generated && holds(condition.Term) {
			return guarding
		}
	}
	return consulted
}

// isRechecked reports whether a flag is tested again between the call and the write that sets it, so that of two nested calls one fails.
func isRechecked(call *evm.Call, late *evm.Write) bool {
	return stepOf(late) == nil && !call.Value.Reads(late.Variable) && !call.Data.Reads(late.Variable) &&
		slices.ContainsFunc(call.Entry.Rechecks, func(check *evm.Branch) bool {
			return check.Condition.Reads(late.Variable) && call.Precedes(&check.Event) && check.Precedes(&late.Event)
		})
}

func (p *pass) reportReentrancy(call *evm.Call, reach reach, e exposure) {
	name, kind := quoteVariable(e.write.Variable), "cross-function"
	message := fmt.Sprintf("%s is updated only after this call, so the callee can enter %s and use its old value.", name, quoteEntry(e.door))
	switch {
	case e.partner != "":
		if !e.door.ChangesState() {
			kind = "read-only"
		}
		message = fmt.Sprintf("During this call %s has changed but %s has not, so the callee can get a wrong value from %s.", e.partner, name, quoteEntry(e.door))
	case e.lost:
		kind = "lost-update"
		message = fmt.Sprintf("%s is overwritten after this call, so what the callee adds to it through %s in between is lost.", name, quoteEntry(e.door))
	case e.door == call.Entry:
		kind = "same-function"
		message = fmt.Sprintf("%s is updated only after this call, so the callee can enter %s again and use its old value.", name, quoteEntry(e.door))
	}
	position, steps := Place(&call.Event, partingDepth(&call.Event, e.against), "the call that can come back")
	steps = append(steps, StepAt(&e.write.Event, name+" is updated here, too late"))
	if e.door != call.Entry && e.door.Function != nil {
		steps = append(steps, Step{e.door.Function.NameSpan, quoteEntry(e.door) + " can be called in between"})
	}
	payment, _ := call.Payment()
	adminOnly := isAdminPath(call, e.write) || isSetup(call, e.write)
	p.report(Candidate{
		Kind: kind, Position: position, Message: message, Related: steps,
		Event: &call.Event, Variable: e.write.Variable, Cause: &e.write.Event,
	}, reentrancyStrength(call, reach, e, adminOnly), evidence{
		"callee-is-chosen":        reach == handedOver,
		"moves-token":             payment.Token != nil,
		"sends-ether":             call.SendsEther(),
		"stale-value-sizes-call":  e.reliance == sizing,
		"stale-value-guards-call": e.reliance == guarding,
		"same-function":           e.door == call.Entry,
		"read-only":               kind == "read-only",
		"admin-only":              adminOnly,
	})
}

// isAdminPath reports whether only trusted accounts can make a call. Those on a list that an admin keeps are mere
// users if each has a record of their own at stake, such as an allocation.
func isAdminPath(call *evm.Call, late *evm.Write) bool {
	return call.Access() == evm.Admin && (!late.KeyedBy(evm.FromCaller) || requires(&call.Event, func(r requirement) bool {
		_, _, named := r.ComparedWithSender()
		return named && call.Entry.Contract.AccessOf(r.Term) == evm.Admin
	}))
}

// isSetup reports whether the callee is an argument of a function that runs once and pays nothing. Whoever calls that owns the contract anyway.
func isSetup(call *evm.Call, late *evm.Write) bool {
	return isInput(call.Target) && len(late.Keys) == 0 && !slices.ContainsFunc(call.Entry.Calls, makesPayment) && late.RunsOnce()
}

func isInTokenTransfer(call *evm.Call) bool {
	return call.Entry.Selector == evm.SelectorTransfer || call.Entry.Selector == evm.SelectorTransferFrom
}

// isCheckedDebit reports whether a write reverts unless the value that it finds covers what it takes.
func isCheckedDebit(write *evm.Write) bool {
	_, subtracted := write.Change()
	return subtracted != nil && write.Bounds().AtMost(subtracted, write.Previous)
}

// concernsCaller reports whether a call can be what the caller's record is spent on: it pays, or is told of the caller,
// an argument or the record.
func concernsCaller(call *evm.Call, record *evm.Write) bool {
	return makesPayment(call) || call.Data.From(evm.FromCaller|evm.FromInput) || call.Data.Reads(record.Variable)
}

// settlesClaim reports whether the late write ends the right to the call: it debits the caller, sets the flag that
// allowed the call, or clears the Ether that was paid. A token's housekeeping in a transfer or an approval does none of these.
func settlesClaim(call *evm.Call, e exposure) bool {
	if isInTokenTransfer(call) || isAllowance(e.write.Variable) && !makesPayment(call) {
		return false
	}
	paysEther := call.SendsEther() && !call.HasSelector
	// A debit that is checked afresh cannot be spent twice, unless the old value also sizes the call.
	debitsCaller := e.write.KeyedBy(evm.FromCaller) && !isInput(e.write.Value) &&
		(e.reliance == sizing || !isCheckedDebit(e.write)) && concernsCaller(call, e.write)
	setsFlag := e.reliance == guarding && e.write.Value.Op == evm.Const && e.write.Bits <= 8
	return debitsCaller || setsFlag || paysEther
}

func reentrancyStrength(call *evm.Call, reach reach, e exposure, adminOnly bool) float64 {
	decisive := e.reliance >= guarding && e.partner == ""
	added, _ := e.write.Change()
	switch {
	case adminOnly:
		return unlikely
	case e.lost:
		return arguable
	case reach == hooked && pullsPayment(call) && added != nil:
		// Coming back while paying in is no better than having paid in twice.
		return doubtful
	case reach == hooked && isInTokenTransfer(call) && !e.write.KeyedBy(evm.FromCaller|evm.FromInput|evm.FromStorage):
		// A token that hands out a fixed reward token as it is traded then moves a cursor or a timer, which is nobody's claim.
		return doubtful
	case reach == handedOver && decisive:
		return textbook
	case reach == handedOver || reach == hooked && decisive:
		return likely
	case decisive && added == nil && settlesClaim(call, e) && !call.Replay().Blocks(&call.Event):
		// The callee is no stranger, but its code is unknown, and the very same call can be repeated.
		return arguable
	case reach >= informed || decisive:
		return doubtful
	}
	return unlikely
}
