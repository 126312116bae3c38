package unsafeupgrade

import (
	"slices"

	"solward/analyzers/diag"
	"solward/analyzers/evm"
	"solward/analyzers/facts"
	"solward/analyzers/rule"
	"solward/solc"
)

// checkSlots reports a proxy whose own variables lie where any implementation puts its first ones.
func (d detector) checkSlots() {
	forwarding := d.Forwarding()
	own := slices.DeleteFunc(slices.Clone(d.Storage), func(variable solc.StorageVariable) bool {
		// A mapping keeps nothing in its own slot.
		return variable.Transient || variable.Slot.BitLen() > 64 || variable.Type.Kind == solc.StoredMapping || forwarding == nil ||
			!slices.ContainsFunc(d.Variables, func(used *evm.Variable) bool {
				return used.Slot != nil && used.Slot.Op == evm.Const && used.Slot.Value.Eq(&variable.Slot)
			})
	})
	if len(own) == 0 {
		return
	}
	first := own[0].Declaration
	c := rule.Candidate{Kind: "slot-clash", Strength: rule.Likely, Event: &forwarding.Event}
	c.Position, c.Related = rule.Place(&forwarding.Event, 0, "the implementation runs on this storage")
	c.Related = append(c.Related, rule.Step{Span: first.NameSpan, Message: "the proxy's own variable"})
	c.Message = facts.Sentence("This proxy keeps `%s` in slot %s, where an implementation keeps its own variables. A write to either overwrites the other.", first.Name, own[0].Slot.Dec())
	if !first.Span.Source.Dependency && first.Parent == d.Definition {
		c.Related[len(c.Related)-1] = rule.Step{Span: c.Span, Message: "the implementation runs on this storage"}
		c.Position = rule.PlaceOnSyntax(first)
	}
	isUnstructured := slices.ContainsFunc(facts.PlacesIn(forwarding.Target), func(place *evm.Place) bool {
		return place.Slot != nil && (place.Slot.Op != evm.Const || place.Slot.Bits > 64)
	})
	sharer, rival := d.neighbours(first)
	switch isShareable := first.Parent != d.Definition && !first.Span.Source.Dependency; {
	case isShareable && (!isUnstructured || first.Type != "address"):
		// The implementation may inherit the same base.
		c.Severity = diag.Info
	case rival != nil:
		c.Related = append(c.Related, rule.Step{Span: rival.NameSpan, Message: "a contract of this file has this in the same slot"})
	case !isUnstructured:
		// The author may well have mirrored the layout, in a file that this one does not show.
		c.Severity = diag.Info
	}
	c.Drop(facts.When(sharer != nil, "another contract of the file starts with the same variables"),
		facts.When(first.Parent != d.Definition && !first.Parent.HasCode(), "the variables come from a base that only declares storage, for both sides to inherit"),
		facts.When(len(d.External) > 1 && d.KeepsAccounts(), "the contract is no mere proxy, and its extension must share its layout"))
	d.Report(c)
}

// neighbours looks among the file's other deployable contracts for one that starts with the same variable as the proxy,
// and for the first variable of one that does not.
func (d detector) neighbours(first *solc.Node) (sharer, rival *solc.Node) {
	for _, other := range d.Definition.Parent.Children {
		if other.Variant != "contract" || other.Abstract || slices.Contains(d.Definition.Bases, other) || slices.Contains(other.Bases, d.Definition) {
			continue
		}
		switch variable := firstVariable(other); {
		case variable == nil:
		case variable.Type == first.Type && (variable.Name == first.Name || variable.Parent == other):
			sharer = other
		case rival == nil:
			rival = variable
		}
	}
	return sharer, rival
}

func firstVariable(contract *solc.Node) *solc.Node {
	for _, base := range slices.Backward(contract.Bases) {
		for _, member := range base.Children {
			if member.IsStateVariable() && member.Mutability == "mutable" {
				return member
			}
		}
	}
	return nil
}
