package token

import (
	"fmt"
	"slices"

	"solward/analyzers/evm"
	"solward/analyzers/facts"
)

// Setters returns the writes with which someone steers a variable after deployment, those that take an argument first.
// What a transfer writes by itself is bookkeeping, and so is what users write to their own records.
func (t *Token) Setters(variable *evm.Variable) []*evm.Write {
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

func (t *Token) steers(write *evm.Write) bool {
	if t.Balances[write.Variable] || t.allowances[write.Variable] {
		return false
	}
	if t.Access(&write.Event) == facts.Admin {
		return write.Value.From(evm.FromInput) && t.FlowOf(write.Entry) == nil || !t.isRepeatedOnTransfer(write)
	}
	// A setter whose check is missing or weak hands the power to whoever passes it.
	isGiven := write.Value.Bare().Op == evm.Input || write.Value.Op == evm.Const && !t.IsLock(write.Entry, write.Variable)
	isOwnRecord := len(write.Keys) > 0 && (!write.KeyedBy(evm.FromInput) || write.KeyedBy(evm.FromCaller) || write.Value.Bits > 8 && t.Access(&write.Event) == facts.Anyone)
	return isGiven && !isOwnRecord && t.FlowOf(write.Entry) == nil && !t.isRepeatedOnTransfer(write) && !t.setsUpAll(write)
}

// setsUpAll tells an initializer from a function that opens trading, which also runs once but writes little else.
func (t *Token) setsUpAll(write *evm.Write) bool {
	const launchWrites = 4
	return len(write.Entry.Writes) > launchWrites && t.RunsOnce(&write.Event) != ""
}

// isRepeatedOnTransfer recognises the bookkeeping of a transfer inside a privileged function that also moves tokens.
func (t *Token) isRepeatedOnTransfer(write *evm.Write) bool {
	return slices.ContainsFunc(write.Writes, func(other *evm.Write) bool {
		return t.FlowOf(other.Entry) != nil && other.SameInstruction(&write.Event) && t.Access(&other.Event) != facts.Admin
	})
}

// Power writes the sentence that says who can do something, and through which function.
func (t *Token) Power(setter *evm.Event, format string, values ...any) string {
	return facts.Sentence("%s can %s through %s", t.who(setter), fmt.Sprintf(format, values...), setter.Entry)
}

// who names the accounts that can cause an event, as the subject of a sentence.
func (t *Token) who(event *evm.Event) string {
	switch guard := t.Guard(event); {
	case guard.Access != facts.Anyone && guard.Access != facts.Admin:
		return "An authorised caller"
	case guard.Access != facts.Admin && facts.IsDisguised(event):
		return "An account that passes a disguised check"
	case guard.Access != facts.Admin:
		return "Anyone"
	case guard.Place == nil:
		return "A privileged account"
	case len(guard.Place.Keys) > 0:
		return facts.Sentence("An account in %s", guard.Place)
	case t.Definition == nil:
		return facts.Sentence("The account in %s", guard.Place)
	default:
		return facts.Quote(guard.Place.Name())
	}
}
