package rules

import (
	"cmp"
	"iter"
	"slices"

	"solward/analyzers/evm"
)

// A requirement is one comparison that the source demands on the way to an event, or in a check after it.
type requirement struct {
	*evm.Term
	// merged is true if the comparison is only one of several alternatives.
	merged bool
}

// requirements yields what the source tests around an event. The compiler's own checks are left out.
func requirements(event *evm.Event) iter.Seq[requirement] {
	return func(yield func(requirement) bool) {
		each := func(condition *evm.Term) bool {
			if hasFreeAlternative(condition) {
				return true
			}
			for literal := range condition.Literals() {
				if !yield(requirement{literal, condition.IsLogical() && condition.Op == evm.Or}) {
					return false
				}
			}
			return true
		}
		for condition := range event.Conditions.All() {
			if (condition.Branch == nil || !condition.Branch.Generated) && !each(condition.Term) {
				return
			}
		}
		for _, branch := range event.Entry.Branches {
			if branch.Check && !branch.Generated && event.Precedes(&branch.Event) && !each(branch.Condition) {
				return
			}
		}
	}
}

// hasFreeAlternative reports whether the caller's arguments alone can satisfy an Or.
func hasFreeAlternative(condition *evm.Term) bool {
	return condition.IsLogical() && condition.Op == evm.Or &&
		slices.ContainsFunc(condition.Args, func(side *evm.Term) bool { return side.Sources == evm.FromInput })
}

func requires(event *evm.Event, matches func(requirement) bool) bool {
	for r := range requirements(event) {
		if matches(r) {
			return true
		}
	}
	return false
}

// isPaidFor reports whether the caller must send Ether or tokens for the event to happen.
func isPaidFor(event *evm.Event) bool {
	return slices.ContainsFunc(event.Entry.Calls, pullsPayment) || requires(event, func(r requirement) bool {
		value, nonZero := r.Tested()
		return r.From(evm.FromCallValue) && (nonZero || len(value.Args) > 0)
	})
}

// pullsPayment reports whether a call takes tokens from the caller.
func pullsPayment(call *evm.Call) bool {
	payment, ok := call.Payment()
	return ok && payment.From.From(evm.FromCaller)
}

// dependsOnState reports whether anything but the caller's input decides that an event happens.
// A reentrancy lock, a comparison with the old value, the success of calls and the answers of the
// caller's own contract do not count.
func dependsOnState(event *evm.Event, ignored *evm.Variable) bool {
	return requires(event, func(r requirement) bool {
		if isOverflowCheck(r.Term) {
			return false
		}
		for part := range r.Parts(evm.FromStorage | evm.FromCall | evm.FromClock | evm.FromEntropy | evm.FromHash) {
			switch {
			case part.Op == evm.Stored:
				if v := part.Place.Variable; v != ignored && isControlled(v) && !isPauseSwitch(part) && !isRestored(event.Entry, v) {
					return true
				}
			case part.Op == evm.Result && !isInput(part.Call.Target), part.Op == evm.Hash, part.Op < evm.Const && len(part.Args) == 0:
				return true
			}
		}
		return false
	})
}

// isControlled reports whether a variable can hold a caller back: something sets it, and not just anyone at any time.
func isControlled(variable *evm.Variable) bool {
	return len(variable.Writes) > 0 && !slices.ContainsFunc(variable.Writes, func(write *evm.Write) bool {
		isSwitch := len(write.Keys) == 0 && (isInput(write.Value) || write.Value.Op == evm.Const && len(variable.Writes) <= 2)
		return isSwitch && write.Entry.Kind == evm.External && write.Access() == evm.Anyone && !isRestored(write.Entry, variable) &&
			!isPaidFor(&write.Event) && !requires(&write.Event, func(r requirement) bool { return r.From(^(evm.FromInput | evm.FromCallValue)) })
	})
}

// isPauseSwitch matches a flag that an admin turns on and off for everyone. It says when a function runs, not for whom.
func isPauseSwitch(flag *evm.Term) bool {
	return flag.Bits <= 8 && len(flag.Place.Keys) == 0 && !slices.ContainsFunc(flag.Place.Writes, func(write *evm.Write) bool {
		return write.Entry.Kind == evm.External && !isMeantForAdmin(write.Access())
	})
}

// isRestored reports whether an entry point sets a variable and later sets it back to a constant, as it does a lock.
func isRestored(entry *evm.Entry, variable *evm.Variable) bool {
	var first *evm.Write
	for _, write := range entry.Writes {
		switch {
		case write.Variable != variable:
		case first == nil && write.Value.From(evm.FromStorage) && write.Bits > 8:
			return false
		case first == nil:
			first = write
		case write.Value.Op == evm.Const && write.Value != first.Value && write.Same(first.Place) && first.Precedes(&write.Event):
			return true
		}
	}
	return false
}

// isChosen reports whether an unprivileged caller can decide a value, directly or through storage.
func (p *pass) isChosen(value *evm.Term) bool {
	if value.From(evm.FromCaller | evm.FromOrigin | evm.FromInput | evm.FromParameter) {
		return true
	}
	for place := range value.Places() {
		if p.IsOpen(place.Variable) && slices.ContainsFunc(place.Writes, storesCallersChoice) {
			return true
		}
	}
	return false
}

func storesCallersChoice(write *evm.Write) bool {
	return write.Entry.Kind == evm.External && write.Value.From(evm.FromCaller|evm.FromOrigin|evm.FromInput) && write.Access() < evm.Admin
}

// isInput reports whether a value is one of the call's arguments, unchanged.
func isInput(value *evm.Term) bool { return value != nil && value.Bare().Op == evm.Input }

// stepOf returns what a write adds or subtracts, or nil if it overwrites.
func stepOf(write *evm.Write) *evm.Term {
	added, subtracted := write.Change()
	return cmp.Or(added, subtracted)
}

// storedBy returns the first write of an entry point that a value flows into, or nil.
func storedBy(entry *evm.Entry, value *evm.Term) *evm.Write {
	for _, write := range entry.Writes {
		if write.Value.Contains(value) {
			return write
		}
	}
	return nil
}

// sentBy returns the first call of an entry point whose value or arguments a value flows into, or nil.
func sentBy(entry *evm.Entry, value *evm.Term) *evm.Call {
	for _, call := range entry.Calls {
		if !call.IsStatic() && (call.Value.Contains(value) || call.Data.Contains(value)) {
			return call
		}
	}
	return nil
}

// testedBy returns the first branch in an entry point's source that a value flows into, or nil.
func testedBy(entry *evm.Entry, value *evm.Term) *evm.Branch {
	for _, branch := range entry.Branches {
		if !branch.Generated && branch.Condition.Contains(value) {
			return branch
		}
	}
	return nil
}

func makesPayment(call *evm.Call) bool {
	_, pays := call.Payment()
	return pays
}
