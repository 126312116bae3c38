package unsafeupgrade

import (
	"slices"

	"solward/analyzers/evm"
	"solward/analyzers/facts"
	"solward/analyzers/rule"
)

// checkConstructor reports storage that only the constructor or a declaration fills. A proxy never sees it.
func (d detector) checkConstructor(gates []*evm.Write) {
	for _, entry := range d.Entries {
		if entry.Kind != evm.Constructor {
			continue
		}
		var lost *rule.Candidate
		for _, write := range entry.Writes {
			reads := slices.DeleteFunc(slices.Clone(write.Reads), func(read *evm.Read) bool { return read.Entry.Kind != evm.External })
			if write.Value.Is(0) || len(reads) == 0 || slices.ContainsFunc(gates, func(gate *evm.Write) bool { return gate.Variable == write.Variable }) {
				continue
			}
			c := rule.Candidate{Kind: "constructor-state", Strength: rule.Likely, Event: &write.Event, Variable: write.Variable}
			c.Position, c.Related = rule.Place(&write.Event, 0, "set for the implementation alone")
			c.Related = append(c.Related, rule.StepAt(&rule.FirstInText(reads).Event, "a proxy reads zero here"))
			c.Message = facts.Sentence("%s is set when the implementation is deployed, and no initializer sets it. Every proxy's users get zero in its place.", write)
			c.Drop(facts.When(slices.ContainsFunc(write.Writes, d.isSetUp), "an initializer sets it too"), facts.When(d.worksFromZero(write), "the lock also works from zero"),
				facts.When(d.isAskedOfImplementation(write.Variable), "clones ask the implementation itself for it"),
				facts.When(write.Bits <= facts.FlagBits && d.isBrake(write), "it only keeps the implementation itself from being used"))
			switch c.Drop(d.deployedDirectly(entry, gates)); {
			case c.Dropped != "":
				d.Report(c)
			case lost == nil:
				lost = &c
			default:
				lost.Related = append(lost.Related, rule.Step{Span: c.Span, Message: facts.Sentence("%s is lost too", write)})
			}
		}
		if lost != nil {
			d.Report(*lost)
		}
	}
}

// deployedDirectly says that an initializer is all that points to a proxy, while the constructor does its own share of setting up.
func (d detector) deployedDirectly(constructor *evm.Entry, gates []*evm.Write) facts.Reason {
	isForProxy := slices.ContainsFunc(gates, d.IsDisabled) || slices.ContainsFunc(d.Variables, facts.IsProxySlot)
	return facts.When(!isForProxy && slices.ContainsFunc(constructor.Writes, func(write *evm.Write) bool {
		return write.Value.From(evm.FromCaller|evm.FromInput) || write.KeyedBy(evm.FromCaller|evm.FromInput)
	}), "the constructor names accounts or takes settings, and leaves the initializer open, as in a contract that is used directly")
}

func (d detector) isSetUp(write *evm.Write) bool {
	return !write.Value.Is(0) && (write.Entry.Kind == evm.Internal || write.Entry.Kind == evm.External && d.Gate(&write.Event) != nil)
}

func (d detector) isAskedOfImplementation(variable *evm.Variable) bool {
	return slices.ContainsFunc(d.External, func(entry *evm.Entry) bool {
		return slices.ContainsFunc(entry.Calls, func(call *evm.Call) bool {
			getter := d.Entry(call.Selector)
			return call.HasSelector && call.Target.Bare().Op == evm.Immutable && getter != nil && facts.Publishes(getter, variable) &&
				call.Callee() != nil && slices.Contains(d.Definition.Bases, call.Callee().Parent)
		})
	})
}

// worksFromZero reports whether a variable is a lock that only refuses the value which it has while it is held.
func (d detector) worksFromZero(write *evm.Write) bool {
	return slices.ContainsFunc(write.Writes, func(held *evm.Write) bool {
		return held.Entry.Kind == evm.External && d.IsLock(held.Entry, write.Variable) && !d.Requires(&held.Event, func(l facts.Literal) bool {
			return l.Equates(func(side *evm.Term) bool { return side.Bare().Op == evm.Stored && side.Reads(write.Variable) }) != nil
		})
	})
}

// isBrake reports whether some function runs only while a flag is down.
func (d detector) isBrake(flag *evm.Write) bool {
	return slices.ContainsFunc(flag.Reads, func(read *evm.Read) bool {
		return d.Requires(&read.Event, func(l facts.Literal) bool {
			return !l.Holds && l.Value.Op == evm.Stored && l.Value.Place.Variable == flag.Variable
		})
	})
}

// checkAdmins reports a check of the caller that nobody can ever pass, since the initializer appoints no one.
func (d detector) checkAdmins(gates []*evm.Write) {
	// A later version's initializer builds on what the first one set.
	i := slices.IndexFunc(gates, func(gate *evm.Write) bool { return gate.Value.Is(1) && d.IsVersioned(gate) })
	if i < 0 || slices.ContainsFunc(gates[i].Entry.Calls, (*evm.Call).IsDelegate) {
		return
	}
	initializer := gates[i].Entry
	for _, entry := range d.External {
		guard := d.EntryGuard(entry)
		if guard.Access != facts.Admin || guard.Place == nil || !entry.ChangesState() || facts.IsProxySlot(guard.Place.Variable) || d.canBeSet(guard.Place.Variable, facts.Variables{}) {
			continue
		}
		c := rule.Candidate{Kind: "missing-init", Strength: rule.Likely, Event: &gates[i].Event, Variable: guard.Place.Variable, Position: rule.PlaceOnName(initializer)}
		c.Related = []rule.Step{{Span: rule.PlaceOnName(entry).Span, Message: facts.Sentence("only %s may call this", guard.Place)}}
		c.Message = facts.Sentence("%s does not set %s, and nothing else can. Nobody will ever be able to call %s.", initializer, guard.Place, entry)
		if slices.ContainsFunc(guard.Place.Writes, func(write *evm.Write) bool {
			return write.Entry == initializer
		}) {
			c.Message = facts.Sentence("%s checks its caller against %s, which nothing can set before it has run. No proxy can ever be initialized.", initializer, guard.Place)
		}
		d.Report(c)
		return
	}
}

// canBeSet reports whether some write to a variable is open to an account that is not itself still to be appointed.
func (d detector) canBeSet(variable *evm.Variable, waiting facts.Variables) bool {
	if waiting[variable] {
		return false
	}
	waiting[variable] = true
	// What no code here writes is left to a proxy or a facet that shares the storage.
	return len(variable.Writes) == 0 || slices.ContainsFunc(variable.Writes, func(write *evm.Write) bool {
		guard := d.guardBefore(write)
		return !write.Value.Is(0) && (write.Entry.Kind != evm.External || guard == nil || d.canBeSet(guard.Variable, waiting))
	})
}

// guardBefore returns the storage that admits the caller on the way to a write, or nil. A later check sees what the write did.
func (d detector) guardBefore(write *evm.Write) *evm.Place {
	for condition := range write.Conditions.All() {
		guard := d.ConditionGuard(write.Entry, condition.Term)
		if !guard.Access.IsOpen() && guard.Place != nil && (condition.Branch == nil || condition.Branch.Holding(guard.Place).Op == evm.Stored) {
			return guard.Place
		}
	}
	return nil
}
