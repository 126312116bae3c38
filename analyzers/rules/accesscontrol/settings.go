package accesscontrol

import (
	"cmp"
	"slices"

	"solward/analyzers/diag"
	"solward/analyzers/evm"
	"solward/analyzers/facts"
	"solward/analyzers/rule"
)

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
		return o.unless(d.isSideEffect(write), d.awaits(write, role), d.isFreeEntry(write))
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
		!d.HasEffectOnOthers(entry)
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
		if isOwn || d.IsSwitch(place) || place.KeyedBy(evm.FromCaller) || place.KeyedBy(evm.FromInput) && role.AdminWrite != nil ||
			len(place.Keys) == 0 && write.KeyedBy(evm.FromInput) {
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
