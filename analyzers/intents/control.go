package intents

import (
	"fmt"
	"maps"
	"slices"

	"solward/analyzers/evm"
)

// setters returns the writes with which someone steers a variable after deployment, those that take an argument first.
// What a transfer writes by itself is bookkeeping, and so is what users write to their own records.
func (t *token) setters(variable *evm.Variable) []*evm.Write {
	if known, found := t.controls[variable]; found {
		return known
	}
	var chosen, fixed []*evm.Write
	for _, write := range variable.Writes {
		switch {
		case write.Entry.Kind != evm.External || !t.steers(write):
		case write.Value.From(evm.FromInput):
			chosen = append(chosen, write)
		default:
			fixed = append(fixed, write)
		}
	}
	t.controls[variable] = append(chosen, fixed...)
	return t.controls[variable]
}

func (t *token) steers(write *evm.Write) bool {
	if t.balances[write.Variable] || t.allowances[write.Variable] {
		return false
	}
	if write.Access() == evm.Admin {
		return write.Value.From(evm.FromInput) && t.flowOf(write.Entry) == nil || !t.isRepeatedOnTransfer(write)
	}
	// A setter whose check is missing or weak hands the power to whoever passes it.
	isGiven := write.Value.Bare().Op == evm.Input || write.Value.Op == evm.Const && !isLock(write.Entry, write.Variable)
	isOwnRecord := len(write.Keys) > 0 && (!write.KeyedBy(evm.FromInput) || write.KeyedBy(evm.FromCaller) || write.Value.Bits > 8 && write.Access() == evm.Anyone)
	return isGiven && !isOwnRecord && t.flowOf(write.Entry) == nil && !t.isRepeatedOnTransfer(write) && !setsUpAll(write)
}

// setsUpAll tells an initializer from a function that opens trading, which also runs once but writes little else.
func setsUpAll(write *evm.Write) bool {
	const launchWrites = 4
	return len(write.Entry.Writes) > launchWrites && isInitializing(write)
}

// isRepeatedOnTransfer recognises the bookkeeping of a transfer inside a privileged function that also moves tokens.
func (t *token) isRepeatedOnTransfer(write *evm.Write) bool {
	return slices.ContainsFunc(write.Writes, func(other *evm.Write) bool {
		return t.flowOf(other.Entry) != nil && other.SameInstruction(&write.Event) && other.Access() != evm.Admin
	})
}

// adminGuard returns the storage that says who may cause an event, or nil.
func adminGuard(event *evm.Event) *evm.Place {
	for condition := range event.Conditions.All() {
		if event.Entry.Contract.AccessOf(condition.Term) != evm.Admin {
			continue
		}
		for literal := range condition.Term.Literals() {
			for place := range literal.Places() {
				if literal.From(evm.FromCaller|evm.FromOrigin) || place.KeyedBy(evm.FromCaller|evm.FromOrigin) {
					return place
				}
			}
		}
	}
	return nil
}

// isSecretlyGuarded reports whether an event depends on a hash of the caller or on arithmetic with it,
// which hides the privileged account.
func isSecretlyGuarded(event *evm.Event) bool {
	for condition := range event.Conditions.All() {
		test := literalOf(condition.Term)
		if test.value.Op == evm.Equal && test.holds && test.value.From(evm.FromCaller) && !test.value.From(evm.FromOrigin|evm.FromInput) || picksByCaller(test.value, 0) {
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

// who names the accounts that can cause an event, as the subject of a sentence.
func who(event *evm.Event) string {
	switch guard := adminGuard(event); {
	case event.Access() != evm.Anyone && event.Access() != evm.Admin:
		return "An authorised caller"
	case event.Access() != evm.Admin && isSecretlyGuarded(event):
		return "An account that passes a disguised check"
	case event.Access() != evm.Admin:
		return "Anyone"
	case guard == nil:
		return "A privileged account"
	case len(guard.Keys) > 0:
		return fmt.Sprintf("An account in `%s`", guard.Name())
	case event.Entry.Contract.Definition == nil:
		return fmt.Sprintf("The account in `%s`", guard.Name())
	default:
		return fmt.Sprintf("`%s`", guard.Name())
	}
}

// power writes the sentence that says who can do something, and through which function.
func power(setter *evm.Event, format string, values ...any) string {
	return fmt.Sprintf("%s can %s through `%s`", who(setter), fmt.Sprintf(format, values...), setter.Entry.Name())
}

// isTypeLimit recognises the bounds of overflow checks and narrowing conversions, which are next to a large power of two.
func isTypeLimit(limit *evm.Term) bool {
	if limit.Op != evm.Const || limit.Bits < 64 {
		return false
	}
	value := &limit.Value
	above, below := value.Clone().AddUint64(value, 1), value.Clone().SubUint64(value, 1)
	return above.And(above, value).IsZero() || below.And(below, value).IsZero()
}

// isInitializing reports whether a write can happen only once.
func isInitializing(write *evm.Write) bool {
	return write.RunsOnce() && closesOwnGate(write) || retiresOwnGuard(write) || slices.ContainsFunc(write.Entry.Calls, func(call *evm.Call) bool {
		// A factory creates each pool only once.
		return call.Selector == selectorCreatePair && !call.Data.From(evm.FromInput) && call.Dominates(&write.Event)
	})
}

// closesOwnGate reports whether a write lies behind a flag that the same call raises, or a value that it first sets.
func closesOwnGate(write *evm.Write) bool {
	tested, testedAlone := variables{}, variables{}
	for condition := range write.Conditions.All() {
		if value := literalOf(condition.Term).value; value.Op == evm.Stored {
			testedAlone[value.Place.Variable] = true
		}
		maps.Copy(tested, variablesIn(condition.Term))
	}
	return slices.ContainsFunc(write.Entry.Writes, func(other *evm.Write) bool {
		return (testedAlone[other.Variable] || tested[other.Variable] && other.Value.Op == evm.Const) && !isOptional(other, write)
	})
}

// isOptional reports whether the caller's arguments can skip one write and keep another.
func isOptional(skipped, kept *evm.Write) bool {
	for condition := range skipped.Conditions.All() {
		if isChoice(condition) && condition.Term.From(evm.FromInput) && !kept.Conditions.Holds(condition.Term) {
			return true
		}
	}
	return false
}

// retiresOwnGuard reports whether a call clears the account that alone may make it, and nothing can name another.
func retiresOwnGuard(write *evm.Write) bool {
	guard := adminGuard(&write.Event)
	return guard != nil && len(guard.Keys) == 0 &&
		slices.ContainsFunc(guard.Writes, func(other *evm.Write) bool { return other.Entry == write.Entry }) &&
		!slices.ContainsFunc(guard.Writes, func(other *evm.Write) bool { return other.Entry.Kind == evm.External && !other.Value.Is(0) })
}
