package unsafeupgrade

import (
	"slices"

	"github.com/ethereum/go-ethereum/core/vm"

	"solward/analyzers/diag"
	"solward/analyzers/evm"
	"solward/analyzers/facts"
	"solward/analyzers/rule"
)

// checkOpen reports an initializer that the first outsider to come can run on the deployed code itself.
func (d detector) checkOpen(gate *evm.Write) {
	entry := gate.Entry
	if !d.Access(&gate.Event).IsOpen() {
		return
	}
	c := rule.Candidate{Kind: "open-implementation", Strength: rule.Textbook, Event: &gate.Event, Variable: gate.Variable, Position: rule.PlaceOnName(entry)}
	c.Drop(facts.When(d.IsDisabled(gate), "the constructor sets %s", gate), facts.When(d.HasHeir(), "another contract of the file builds on it"),
		facts.When(slices.ContainsFunc(entry.Branches, needsProxy), "it runs only through a proxy"))
	taken := d.takenBy(entry)
	if power, deed := d.powerThrough(taken, entry); power != nil {
		c.Cause, c.Related = power, []rule.Step{rule.StepAt(power, facts.Sentence("the new holder gets here through %s", power.Entry))}
		c.Message = facts.Sentence("Anyone can call %s on the deployed `%s` itself, and then %s. Its funds, and every proxy that relies on it, are at that caller's mercy.", entry, d.Name, deed)
		d.Report(c)
	}
}

// needsProxy matches the check that the code runs at another address than its own.
func needsProxy(check *evm.Branch) bool {
	if check.Required == nil {
		return false
	}
	return slices.ContainsFunc(check.Required.Conjuncts(), func(test *evm.Term) bool {
		return facts.LiteralOf(test).Negated().Equates(facts.IsThis).From(evm.FromImmutable)
	})
}

// takenBy returns the variables that whoever runs an initializer decides, at once or with the rights that it gets.
func (d detector) takenBy(initializer *evm.Entry) facts.Variables {
	taken := facts.Variables{}
	for _, write := range d.LastingWrites(initializer) {
		if chosen := evm.FromInput | evm.FromCaller | evm.FromCall; write.Value.From(chosen) || write.KeyedBy(chosen) {
			taken[write.Variable] = true
		}
	}
	for _, entry := range d.External {
		for _, write := range entry.Writes {
			if facts.StoresArgument(write) && d.isGuardedBy(&write.Event, taken) {
				taken[write.Variable] = true
			}
		}
	}
	return taken
}

func (d detector) isGuardedBy(event *evm.Event, taken facts.Variables) bool {
	guard := d.Guard(event)
	return !guard.Access.IsOpen() && dependsOn(guard.Test, taken)
}

func dependsOn(value *evm.Term, variables facts.Variables) bool {
	for variable := range facts.Dependencies(value) {
		if variables[variable] {
			return true
		}
	}
	return false
}

// powerThrough returns a delegatecall or a selfdestruct that the holder of some variables can bring about without a proxy.
func (d detector) powerThrough(taken facts.Variables, initializer *evm.Entry) (power *evm.Event, deed string) {
	for _, entry := range d.External {
		if slices.ContainsFunc(entry.Branches, needsProxy) {
			continue
		}
		isAllowed := func(event *evm.Event) bool {
			return entry == initializer || d.Access(event).IsOpen() || d.isGuardedBy(event, taken)
		}
		for _, call := range entry.Calls {
			isPicked := call.IsDelegate() && call.Target.From(evm.FromInput) && !call.Target.From(evm.FromHash) && (entry == initializer || d.isGuardedBy(&call.Event, taken))
			if isPicked || call.IsDelegate() && dependsOn(call.Target, taken) && isAllowed(&call.Event) {
				return &call.Event, "have it run any code with `delegatecall`"
			}
		}
		for _, exit := range entry.Exits {
			if exit.Op == vm.SELFDESTRUCT && d.isGuardedBy(&exit.Event, taken) {
				return &exit.Event, "destroy it"
			}
		}
	}
	return nil, ""
}

// checkRepeat reports an initializer whose mark can stay zero, or be put back to zero.
func (d detector) checkRepeat(entry *evm.Entry) {
	writes := d.LastingWrites(entry)
	i := slices.IndexFunc(writes, func(write *evm.Write) bool { return d.Gate(&write.Event) == write })
	if i < 0 {
		return
	}
	gate := writes[i]
	isZeroTest := func(l facts.Literal) bool {
		return !l.Holds && l.Value.Op == evm.Stored && l.Value.Place.Same(gate.Place)
	}
	if !d.Requires(&gate.Event, isZeroTest) {
		return
	}
	c := rule.Candidate{Kind: "reinitializable", Strength: rule.Likely, Event: &gate.Event, Variable: gate.Variable}
	c.Position, c.Related = rule.Place(&gate.Event, 0, "the only mark that it has run")
	isOpen := d.Access(&gate.Event).IsOpen()
	for _, clearing := range gate.Writes {
		if isOpen && clearing.Value.Is(0) && clearing.Same(gate.Place) && clearing.Entry != entry && clearing.Entry.Kind == evm.External && d.RoleOf(gate.Variable).Admits != nil &&
			d.Access(&clearing.Event).IsPrivileged() {
			c.Related = append(c.Related, rule.StepAt(&clearing.Event, "set back to zero here"))
			c.Message = facts.Sentence("%s only checks that %s is zero, and %s makes it zero again. Anyone can then run it anew and take the contract over.", entry, gate, clearing.Entry)
			d.Report(c)
			return
		}
	}
	// An address of zero leaves a contract unusable, which its deployer notices. A number of zero can be a real setting.
	setsMore := slices.ContainsFunc(writes, func(write *evm.Write) bool { return !write.Same(gate.Place) && facts.StoresArgument(write) })
	if !facts.IsInput(gate.Value) || gate.Value.Bits == facts.AddressBits || gate.Bits == facts.AddressBits || !setsMore {
		return
	}
	c.Strength, c.Severity = rule.Arguable, diag.Warning
	c.Message = facts.Sentence("%s takes %s being zero to mean that it has not run, but its caller may pass zero. It can then run again and change settings that were meant to be final.", entry, gate)
	c.Drop(facts.When(d.Consults(&gate.Event, func(l facts.Literal) bool { return l.Value.Contains(gate.Value.Bare()) }), "the value is checked"),
		facts.When(slices.ContainsFunc(entry.Writes, func(other *evm.Write) bool {
			return !other.Same(gate.Place) && d.Consults(&gate.Event, func(l facts.Literal) bool { return facts.HasPlace(l.Value, other.Same) })
		}), "another mark is checked too"))
	d.Report(c)
}
