package accesscontrol

import (
	"cmp"
	"slices"
	"strings"

	"solward/analyzers/evm"
	"solward/analyzers/facts"
	"solward/analyzers/rule"
)

// ofAuthority judges a write to what decides who may call, or which code runs.
func (d detector) ofAuthority(write *evm.Write, role *facts.Role) opening {
	event := &write.Event
	isNamed := d.isOutsiders(write.Value, event)
	isSlot := facts.IsProxySlot(write.Variable)
	isKnown := role.AdminWrite != nil || role.SetUp != nil
	check := cmp.Or(role.Admits, role.Excludes)
	var o opening
	switch {
	case isNamed && (role.Runs != nil || isSlot):
		name := facts.Quote(write.Name())
		if isSlot && strings.HasPrefix(write.Name(), "slot ") {
			name = "the proxy's implementation"
		}
		return open("upgrade", rule.Textbook, event, "set %s, the code that this contract runs", name).shownBy(role.Runs, "the contract delegates to %s", name)
	case role.Admits == nil && (role.Excludes == nil || !isKnown || len(write.Keys) > 0), facts.StepOf(write) != nil && write.Bits == facts.WordBits && !facts.IsListIndex(write.Value):
		return opening{}
	case len(write.Keys) == 0 && (isNamed || d.isNominee(write.Value)):
		o = open("authority", rule.Textbook, event, "take over %s, which decides who is authorised", write).unless(d.Sold(write), d.isTurn(write, isKnown))
	case len(write.Keys) == 0 && write.Value.Is(0) && write.Bits == facts.AddressBits:
		o = open("authority", rule.Likely, event, "clear %s, which locks out those who are authorised", write).unless(d.isSideEffect(write))
	case len(write.Keys) == 0:
		return opening{}
	default:
		o = d.ofGrant(write, isKnown)
	}
	return o.shownBy(check, "%s authorises the caller here", write)
}

// isNominee reports whether a value is an account that was offered a role, and whose own check is what is missing.
func (d detector) isNominee(value *evm.Term) bool {
	value = value.Bare()
	return value.Op == evm.Stored && value.Bits == facts.AddressBits && d.RoleOf(value.Place.Variable).AdminWrite != nil
}

// isTurn says that the role is one that callers take in turns, for a price, and that no admin ever gives.
func (d detector) isTurn(write *evm.Write, isKnown bool) facts.Reason {
	return facts.When(!isKnown && facts.IsSender(write.Value) && d.Priced(&write.Event) != "", "the caller pays for a role that no admin gives")
}

// ofGrant judges a write to an entry of a list that admits callers.
func (d detector) ofGrant(write *evm.Write, isKnown bool) opening {
	event := &write.Event
	isOthers := !write.KeyedBy(evm.FromCaller|evm.FromOrigin|evm.FromSigner) && slices.ContainsFunc(write.Keys, func(key *evm.Term) bool { return d.Picks(key, event) })
	isOwn := facts.IsSender(write.Keys[len(write.Keys)-1]) && !write.Keys[0].From(evm.FromStorage)
	var o opening
	switch {
	case write.Bits == facts.AddressBits && isOthers && (d.isOutsiders(write.Value, event) || write.Value.Is(0)):
		o = open("authority", rule.Likely, event, "overwrite any entry of %s, which decides who is authorised", write)
		o.Drop(facts.When(!write.Value.Is(0) && d.IsFirstCome(write), "only a free entry can be taken"), d.settles(event), d.Priced(event))
		if write.Value.Is(0) {
			o.Drop(d.isSideEffect(write))
		}
	case write.Bits == facts.AddressBits:
	case write.Value.Is(0) && isOthers:
		o = open("authority", rule.Likely, event, "take any account out of %s, which decides who is authorised", write).unless(d.isSideEffect(write))
	case !write.Value.Is(0) && (isOthers || isOwn && isKnown && d.isGivenByAdmin(write)):
		o = open("authority", rule.Textbook, event, "grant a place in %s, which decides who is authorised", write)
		if !isKnown {
			o.Strength = rule.Arguable
		}
		o.Drop(d.Priced(event), d.Backed(write.Value, event), d.isRecordOf(write))
	}
	if o.Kind == "" {
		return o
	}
	return o.unless(d.consentOfKeys(write).Unless(isOwn), d.Sold(write))
}

// isGivenByAdmin reports whether an admin or the deployer puts accounts on a list, and does not only take them off it.
func (d detector) isGivenByAdmin(write *evm.Write) bool {
	return slices.ContainsFunc(write.Writes, func(other *evm.Write) bool {
		return !other.Value.Is(0) && other != write && (d.Privileged(&other.Event) != "" || d.RunsOnce(&other.Event) != "")
	})
}

// isRecordOf says that an entry is a number or a time which comes with the caller's own business, and no grant.
func (d detector) isRecordOf(write *evm.Write) facts.Reason {
	if write.Bits <= facts.FlagBits || write.Value.Op == evm.Const || facts.IsListIndex(write.Value) && facts.StepOf(write) == nil {
		return ""
	}
	return cmp.Or(d.ServesCaller(write.Entry), facts.When(!d.Steers(write.Value, &write.Event), "the contract works the value out"))
}
