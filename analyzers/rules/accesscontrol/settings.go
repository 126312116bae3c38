package accesscontrol

import (
	"cmp"
	"slices"
	"strings"

	"solward/analyzers/diag"
	"solward/analyzers/evm"
	"solward/analyzers/facts"
	"solward/analyzers/rule"
	"solward/analyzers/standards"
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

// ofAuthority judges a write to what decides who may call, or which code runs.
func (d detector) ofAuthority(write *evm.Write, role *facts.Role) opening {
	event := &write.Event
	isNamed := d.isOutsiders(write.Value, event)
	isSlot := write.Slot != nil && standards.IsProxySlot(&write.Slot.Value)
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

// isSoleEffect reports whether all that matters of an entry point is to set things: it moves no funds and no holdings but this write's.
func (d detector) isSoleEffect(write *evm.Write) bool {
	return !slices.ContainsFunc(write.Entry.Calls, func(call *evm.Call) bool {
		payment, pays := facts.PaymentOf(call)
		return !facts.IsView(call) && (pays && payment.From == nil || !pays && facts.HasPlace(call.Data, func(place *evm.Place) bool { return len(place.Keys) > 0 }))
	}) && d.ServesCaller(write.Entry) == "" && !slices.ContainsFunc(write.Entry.Writes, func(other *evm.Write) bool {
		return other.Variable != write.Variable && d.RoleOf(other.Variable).IsHoldings && !d.RoleOf(write.Variable).IsHoldings
	})
}

// isSideEffect says that a value which the caller does not choose is written along with some business of the function's own.
func (d detector) isSideEffect(write *evm.Write) facts.Reason {
	return cmp.Or(facts.When(!d.isSoleEffect(write), "it only records what the function does"), d.settles(&write.Event))
}

// ofSetting judges a write to anything else that the contract or its neighbours rely on.
func (d detector) ofSetting(write *evm.Write, role *facts.Role) opening {
	event := &write.Event
	if write.KeyedBy(evm.FromCaller|evm.FromOrigin|evm.FromSigner) || facts.IsSender(write.Value) && len(write.Keys) > 0 && role.Directs == nil {
		return opening{}
	}
	isChosen := d.Steers(write.Value, event) || d.Picks(write.Value, event) || facts.IsSender(write.Value)
	isNamed := slices.ContainsFunc(write.Keys, func(key *evm.Term) bool {
		return d.Steers(key, event) || key.From(evm.FromInput) && (role.AdminWrite != nil || role.HolderWrite != nil)
	})
	isToggle := write.Value.Op == evm.Const || write.Bits <= facts.FlagBits && facts.StepOf(write) == nil || facts.IsListIndex(write.Value) && isNamed ||
		len(write.Keys) == 0 && (write.Value.Sources == evm.FromClock && !d.isCheckpoint(write) || isNudged(write))
	if !isChosen && (!isToggle || len(write.Keys) > 0 && !isNamed && write.KeyedBy(evm.FromStorage|evm.FromLoop|evm.FromCall)) {
		return opening{}
	}
	o := d.describeSetting(write, role, isChosen)
	if o.Kind == "" {
		return o
	}
	if o.Drop(d.consentOfKeys(write), d.actsForOwner(event), d.Sold(write), d.Backed(write.Value, event)); !isChosen {
		if role.HolderWrite == nil && d.hasTerms(event) {
			o.Severity = diag.Info
		}
		return o.unless(d.isSideEffect(write), d.awaits(write, role))
	}
	if role.AdminWrite == nil || len(write.Keys) > 0 || facts.StepOf(write) != nil {
		o.Drop(d.ServesCaller(write.Entry), d.isRecordedMove(write))
	}
	return o.unless(d.isFreeEntry(write))
}

// isCheckpoint reports whether a stored time is what the same function measures the time since its last run from.
func (d detector) isCheckpoint(write *evm.Write) bool {
	return slices.ContainsFunc(write.Entry.Writes, func(other *evm.Write) bool {
		return other != write && other.Value.Reads(write.Variable)
	}) || slices.ContainsFunc(write.Entry.Calls, func(call *evm.Call) bool { return !facts.IsView(call) && !d.Picks(call.Target, &call.Event) })
}

// isNudged reports whether a write moves a number by a fixed step, in a direction that an argument gives.
func isNudged(write *evm.Write) bool {
	step := facts.StepOf(write)
	return step != nil && step.Op == evm.Const && !step.Is(1) && slices.ContainsFunc(facts.EnclosingTests(&write.Event), func(l facts.Literal) bool { return facts.IsInput(l.Value) })
}

func (d detector) describeSetting(write *evm.Write, role *facts.Role, isChosen bool) opening {
	event, verb := &write.Event, "set"
	if len(write.Keys) > 0 {
		verb = "change any entry of"
	}
	isElsewhere := func(use *evm.Event) bool { return use != nil && use.Entry != write.Entry }
	switch {
	case isChosen && isElsewhere(role.Directs):
		return open("funds-setting", rule.Likely, event, "%s %s, which directs the contract's funds", verb, write).shownBy(role.Directs, "%s decides this payment", write)
	case role.AdminWrite != nil:
		return open("setting", rule.Likely, event, "%s %s, which other functions reserve for an admin", verb, write).shownBy(role.AdminWrite, "here only an admin can change %s", write)
	case role.HolderWrite != nil && write.KeyedBy(evm.FromInput):
		return open("setting", rule.Likely, event, "%s %s, which other functions reserve for its holder", verb, write).shownBy(role.HolderWrite, "here only the holder can change %s", write)
	case role.Steers != nil && (d.HasAdmin() || isChosen && (role.SetUp != nil || role.Asks != nil && write.Bits == facts.AddressBits)):
		return open("setting", rule.Arguable, event, "%s %s, which other functions rely on", verb, write).shownBy(role.Steers, "%s is used here", write)
	case role.Shows != nil && !facts.IsSender(write.Value) && d.HasAdmin() && d.isSoleEffect(write) && d.hasOnlySettings(write.Entry):
		return open("setting", rule.Arguable, event, "%s %s, which the contract publishes", verb, write).shownBy(role.Shows, "%s is read here", write)
	}
	return opening{}
}

// hasOnlySettings reports whether an entry point does nothing that its own contract depends on, so that what it publishes is its whole purpose.
func (d detector) hasOnlySettings(entry *evm.Entry) bool {
	return !slices.ContainsFunc(entry.Calls, func(call *evm.Call) bool { return !facts.IsView(call) }) &&
		!slices.ContainsFunc(d.LastingWrites(entry), func(write *evm.Write) bool { return d.RoleOf(write.Variable).Matters() })
}

// isRecordedMove says that a total or a record only follows an amount that is taken from, or credited to, some account.
// If that account has not agreed, the fault lies there.
func (d detector) isRecordedMove(write *evm.Write) facts.Reason {
	return facts.When(slices.ContainsFunc(write.Entry.Writes, func(other *evm.Write) bool {
		return d.RoleOf(other.Variable).IsHoldings && d.AreRelated(other.Value, write.Value)
	}), "it only follows a change to some account's holdings")
}

// isFreeEntry says that a write creates an entry, in a contract that is open to all.
func (d detector) isFreeEntry(write *evm.Write) facts.Reason {
	isNumbered := len(write.Keys) > 0 && !write.Keys[0].From(evm.FromInput) && write.Keys[0].From(evm.FromStorage|evm.FromCall)
	isNew := d.IsFirstCome(write) || isNumbered && !slices.ContainsFunc(write.Keys, facts.IsInput)
	isCreated := slices.ContainsFunc(write.Entry.Calls, func(call *evm.Call) bool { return call.Target == nil })
	hasOwner := slices.ContainsFunc(write.Entry.Writes, func(other *evm.Write) bool {
		return isNew && (other.Value.From(evm.FromCaller) && facts.HasKey(other.Place, write.Keys[0]) || other.KeyedBy(evm.FromCaller) && facts.IsSameValue(other.Value, write.Keys[0]))
	})
	return facts.When(isNew && (!d.HasAdmin() || isCreated || hasOwner || d.TakesPayment(&write.Event)), "it only creates a new entry")
}

// awaits says that a step which the caller cannot shape is taken only once the contract's own state calls for it, as when a sale ends.
func (d detector) awaits(write *evm.Write, role *facts.Role) facts.Reason {
	isMilestone := func(place *evm.Place) bool {
		isOwn := slices.ContainsFunc(place.Writes, func(other *evm.Write) bool { return other.Entry == write.Entry })
		if isOwn || d.IsSwitch(place) || place.KeyedBy(evm.FromCaller) || place.KeyedBy(evm.FromInput) && role.AdminWrite != nil {
			return false
		}
		// Against a setting that is reserved for an admin, only a state that the admin sets along with it says otherwise.
		return slices.ContainsFunc(place.Writes, func(other *evm.Write) bool {
			return other.Entry != write.Entry && (role.AdminWrite == nil || other.Entry == role.AdminWrite.Entry || facts.StepOf(other) != nil && d.RoleOf(place.Variable).Matters())
		})
	}
	return facts.When(d.Consults(&write.Event, func(l facts.Literal) bool {
		isOutside := role.AdminWrite == nil && slices.ContainsFunc(facts.CallsBehind(l.Value), func(call *evm.Call) bool {
			return !d.Picks(call.Target, &call.Event) && !facts.Pays(call) && !slices.ContainsFunc(facts.Words(call), facts.IsSender)
		})
		isTimed := role.AdminWrite == nil && l.Value.From(evm.FromClock|evm.FromBalance) && l.Value.From(evm.FromImmutable)
		return !facts.IsOverflowCheck(l.Value) && !l.Value.From(evm.FromInput) && (facts.HasPlace(l.Value, isMilestone) || isOutside || isTimed)
	}), "it happens only when the contract's own state calls for it")
}
