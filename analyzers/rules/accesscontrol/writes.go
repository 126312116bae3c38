package accesscontrol

import (
	"cmp"
	"slices"

	"solward/analyzers/evm"
	"solward/analyzers/facts"
	"solward/analyzers/rule"
)

// ofWrite judges a write that an outsider can make.
func (d detector) ofWrite(write *evm.Write) (o opening) {
	role := d.RoleOf(write.Variable)
	switch {
	case d.opensAllSlots(write):
		o = open("array-length", rule.Likely, &write.Event, "stretch %s over all of storage, and then overwrite any variable", write)
	case role.IsHoldings:
		o = d.ofHoldings(write)
	case len(write.Keys) >= 2 && facts.IsAllowance(write.Variable):
		if !write.KeyedBy(evm.FromCaller) && d.Picks(write.Keys[0], &write.Event) && facts.IsInput(write.Value) {
			o = open("allowance", rule.Textbook, &write.Event, "set any holder's entry in %s", write).unless(d.consentOfKeys(write))
		}
	default:
		if o = d.ofAuthority(write, role); o.Kind == "" {
			o = d.ofSetting(write, role)
		}
		o.Drop(facts.When(o.Kind != "" && d.IsContext(write), "it is only a note for a callback, which clears it"))
	}
	if o.Variable = write.Variable; o.Kind != "" && !d.isClaimedLate(write, role) {
		o.Drop(d.RunsOnce(&write.Event))
	}
	return o
}

// isClaimedLate tells an initializer from a function that lets one outsider replace an account which the constructor has named.
func (d detector) isClaimedLate(write *evm.Write, role *facts.Role) bool {
	gate := d.Gate(&write.Event)
	if gate != nil && !d.IsDisabled(gate) && d.isLateSetter(gate, write, role) {
		return true
	}
	if gate == nil || gate.Variable == write.Variable || d.IsDisabled(gate) || role.Admits == nil || role.SetUp == nil || role.SetUp.Entry.Kind != evm.Constructor {
		return false
	}
	return !slices.ContainsFunc(write.Entry.Writes, func(other *evm.Write) bool {
		return other.Variable != gate.Variable && other.Variable != write.Variable && (d.IsLock(other.Entry, other.Variable) || d.RoleOf(other.Variable).Matters())
	})
}

// isLateSetter reports whether a write that can be made once is the only thing that its function sets, or decides
// something grave in a contract that is set up elsewhere.
func (d detector) isLateSetter(gate, write *evm.Write, role *facts.Role) bool {
	if len(d.LastingWrites(write.Entry)) == 1 && role.Admits == nil {
		return d.HasAdmin()
	}
	const mostWrites = 3
	return (role.Admits != nil || role.Directs != nil || role.Runs != nil) && len(d.LastingWrites(write.Entry)) <= mostWrites && d.hasAdminBefore(gate)
}

// hasAdminBefore reports whether the contract gets its admins elsewhere, so that a function which runs once is a setter and no initializer.
func (d detector) hasAdminBefore(gate *evm.Write) bool {
	isHere := func(write *evm.Write) bool { return write.Entry == gate.Entry }
	isShared := slices.ContainsFunc(gate.Writes, func(write *evm.Write) bool { return !isHere(write) && write.Entry.Kind == evm.External })
	return !isShared && d.HasAdmin() && !slices.ContainsFunc(gate.Entry.Writes, func(write *evm.Write) bool {
		role := d.RoleOf(write.Variable)
		return role.Admits != nil && slices.ContainsFunc(write.Writes, func(other *evm.Write) bool { return other.Entry.Kind == evm.Constructor })
	}) && slices.ContainsFunc(d.Variables, func(admin *evm.Variable) bool {
		role := d.RoleOf(admin)
		return role.Admits != nil && role.SetUp != nil && !slices.ContainsFunc(admin.Writes, isHere)
	})
}

// opensAllSlots reports whether a caller can give an array a huge length, which Solidity allowed before 0.6:
// by choosing it, or by shortening an empty array. Some element must be open to a chosen index.
func (d detector) opensAllSlots(write *evm.Write) bool {
	node := write.Syntax()
	target := cmp.Or(node.Child("leftHandSide"), node.Child("subExpression"))
	if target == nil || target.Kind != "MemberAccess" || target.Name != "length" || target.Declaration != nil {
		return false
	}
	_, subtracted := write.Change()
	stretches := write.Value.From(evm.FromInput) && subtracted == nil && d.BoundsAt(&write.Event).Realistic().Max(write.Value).BitLen() > 128 ||
		subtracted != nil && !d.Requires(&write.Event, func(l facts.Literal) bool { return l.Value.Reads(write.Variable) })
	return stretches && slices.ContainsFunc(d.Variables, func(element *evm.Variable) bool {
		return element.Slot == write.Slot && slices.ContainsFunc(element.Writes, func(w *evm.Write) bool {
			return w.Variable != write.Variable && w.KeyedBy(evm.FromInput) && w.Value.From(evm.FromInput) && d.Access(&w.Event).IsOpen()
		})
	})
}
