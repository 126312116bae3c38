package facts

import (
	"slices"

	"github.com/ethereum/go-ethereum/core/vm"

	"solward/analyzers/evm"
	"solward/analyzers/standards"
)

// A Role is what a contract uses one variable for. Each event shows such a use, and is nil if there is none.
type Role struct {
	// Admits is a check that lets callers through because of the variable. Excludes only compares them with it.
	Admits, Excludes *evm.Event
	// Directs is a payment whose recipient, token or amount the variable decides. Runs is a delegatecall to it.
	Directs, Runs *evm.Event
	// Asks is a call to the contract that it names.
	Asks *evm.Event
	// Steers is a call, a decision or a computation that depends on it, in a function that does not itself write it.
	Steers *evm.Event
	// Shows is the exit of a view that returns it as it is.
	Shows *evm.Event
	// AdminWrite sets it for an admin alone, SetUp in the constructor or an initializer, and HolderWrite for an entry's holder alone.
	AdminWrite, SetUp, HolderWrite *evm.Event
	// IsHoldings marks what accounts own: a balance, shares or a due. IsBalance marks what balanceOf reads for an account.
	IsHoldings, IsBalance bool
}

// RoleOf returns what the contract uses a variable for.
func (c *Contract) RoleOf(variable *evm.Variable) *Role {
	c.findRoles()
	if c.roles[variable] == nil {
		c.roles[variable] = &Role{}
	}
	return c.roles[variable]
}

// HasAdmin reports whether some check of the contract admits only privileged accounts. An account that can only pause the
// contract or ban others does not run it.
func (c *Contract) HasAdmin() bool {
	c.findRoles()
	return c.hasAdmin
}

func (c *Contract) isForAdmin(entry *evm.Entry) bool {
	if entry.Kind == evm.External && !entry.HasSelector && !entry.ChangesState() {
		// The one sender whose Ether is accepted, such as WETH, runs nothing.
		return false
	}
	isSwitch := func(write *evm.Write) bool {
		return write.Bits <= FlagBits && c.RoleOf(write.Variable).Admits == nil && len(write.Reads) > 0 && !c.isAllowList(write.Place)
	}
	if len(entry.Writes) > 0 && len(Effects(entry)) == len(entry.Writes) && !slices.ContainsFunc(entry.Writes, func(write *evm.Write) bool { return !isSwitch(write) }) && !hasModifier(entry) {
		return false
	}
	return entry.Kind == evm.External && entry.ChangesState() && len(entry.Exits) > 0 && c.EntryAccess(entry).IsPrivileged() ||
		slices.ContainsFunc(entry.Branches, func(branch *evm.Branch) bool {
			return branch.Required != nil && c.ConditionGuard(entry, branch.Required).Access.IsPrivileged()
		})
}

// isAllowList reports whether some check needs an entry of a list to be set.
func (c *Contract) isAllowList(list *evm.Place) bool {
	return len(list.Keys) > 0 && slices.ContainsFunc(list.Reads, func(read *evm.Read) bool {
		return slices.ContainsFunc(read.Entry.Branches, func(check *evm.Branch) bool {
			return check.Required.From(evm.FromStorage) && c.needsRecord(check.Required, read.Same)
		})
	})
}

// hasModifier reports whether a function's check has a name of its own, and so is meant for more than that function.
func hasModifier(entry *evm.Entry) bool { return entry.Function.Child("modifiers") != nil }

// KeepsAccounts reports whether the contract records what accounts own.
func (c *Contract) KeepsAccounts() bool {
	return slices.ContainsFunc(c.Variables, func(variable *evm.Variable) bool { return c.RoleOf(variable).IsHoldings })
}

// IsAllowance reports whether holders set their own entries of a variable, and others spend from them.
func IsAllowance(variable *evm.Variable) bool {
	return slices.ContainsFunc(variable.Writes, func(grant *evm.Write) bool {
		holder := slices.IndexFunc(grant.Keys, IsSender)
		if len(grant.Keys) < 2 || holder < 0 || !StoresArgument(grant) {
			return false
		}
		return Implements(grant.Entry, standards.Approve) || slices.ContainsFunc(variable.Reads, func(read *evm.Read) bool {
			return len(read.Keys) == len(grant.Keys) && IsInput(read.Keys[holder]) && slices.ContainsFunc(read.Keys, IsSender)
		})
	})
}

// CreditsNamedAccount reports whether a write adds an amount that is passed in to the record of an account that is too.
func CreditsNamedAccount(write *evm.Write) bool {
	added, _ := write.Change()
	return added.From(evm.FromInput) && write.KeyedBy(evm.FromInput)
}

// IsSwitch reports whether a stored value is a flag that only an admin turns on and off, for everyone. It says when a
// function runs, not for whom.
func (c *Contract) IsSwitch(place *evm.Place) bool {
	return place.Bits <= FlagBits && len(place.Keys) == 0 && !slices.ContainsFunc(place.Writes, func(write *evm.Write) bool {
		return write.Entry.Kind == evm.External && !c.Access(&write.Event).IsPrivileged() && !c.closesGate(&write.Event)
	})
}

// Publishes reports whether an entry point is a view that a variable flows out of.
func Publishes(entry *evm.Entry, variable *evm.Variable) bool {
	return entry.Kind == evm.External && !entry.ChangesState() && slices.ContainsFunc(Returned(entry), func(result *evm.Term) bool { return result.Reads(variable) })
}

func (c *Contract) findRoles() {
	if c.roles != nil {
		return
	}
	c.roles = map[*evm.Variable]*Role{}
	for _, entry := range c.Entries {
		uses := useFinder{c, entry, Variables{}}
		for _, write := range entry.Writes {
			uses.written[write.Variable] = true
		}
		for _, branch := range entry.Branches {
			uses.noteBranch(branch)
		}
		for _, call := range entry.Calls {
			uses.noteCall(call)
		}
		for _, write := range entry.Writes {
			uses.noteWrite(write)
		}
		for _, exit := range entry.Exits {
			uses.noteExit(exit)
		}
	}
	c.hasAdmin = slices.ContainsFunc(c.Entries, c.isForAdmin)
}

// A useFinder notes what one entry point does with variables.
type useFinder struct {
	*Contract
	entry   *evm.Entry
	written Variables
}

func keepFirst(slot **evm.Event, event *evm.Event) {
	if *slot == nil {
		*slot = event
	}
}

func (u useFinder) noteSteering(value *evm.Term, event *evm.Event) {
	for place := range value.Places() {
		if !u.written[place.Variable] && u.entry.Kind != evm.Constructor {
			keepFirst(&u.RoleOf(place.Variable).Steers, event)
		}
	}
}

func (u useFinder) noteDirecting(value *evm.Term, event *evm.Event) {
	for place := range value.Places() {
		keepFirst(&u.RoleOf(place.Variable).Directs, event)
	}
}

func (u useFinder) noteBranch(branch *evm.Branch) {
	if branch.Generated {
		return
	}
	event := &branch.Event
	if u.entry.ChangesState() || branch.Required != nil {
		u.noteSteering(branch.Condition, event)
	}
	for test := range branch.Condition.Literals() {
		guard := u.ConditionGuard(u.entry, test)
		if branch.Required == nil {
			guard = stricter(guard, u.ConditionGuard(u.entry, u.Not(test)))
		} else if branch.Required != branch.Condition {
			guard = u.ConditionGuard(u.entry, u.Not(test))
		}
		_, account, isCompared := ComparedWithSender(LiteralOf(test).Value)
		switch {
		case guard.Place != nil && (isCompared || guard.Place.KeyedBy(evm.FromCaller|evm.FromOrigin|evm.FromSigner) || test.From(evm.FromSigner)):
			// A record that only picks a rate or a route for the caller admits nobody.
			if isCompared || branch.Required != nil || u.isAlternative(branch, test) {
				keepFirst(&u.RoleOf(guard.Place.Variable).Admits, event)
			}
		case isCompared:
			for place := range account.Places() {
				keepFirst(&u.RoleOf(place.Variable).Excludes, event)
			}
		}
	}
}

// isAlternative reports whether a test that a branch makes lets callers through a later check, as the first operand of || does.
func (u useFinder) isAlternative(branch *evm.Branch, test *evm.Term) bool {
	value, _ := test.Tested()
	return slices.ContainsFunc(branch.Entry.Branches, func(check *evm.Branch) bool {
		return check.Required != nil && check.Required.IsLogical() && slices.ContainsFunc(slices.Collect(check.Required.Literals()), func(literal *evm.Term) bool {
			tested, _ := literal.Tested()
			return tested == value && u.ConditionGuard(u.entry, literal).Place != nil
		})
	})
}

func (u useFinder) noteCall(call *evm.Call) {
	event := &call.Event
	if payment, pays := PaymentOf(call); pays {
		for _, value := range []*evm.Term{payment.To, payment.Amount, payment.Token} {
			u.noteDirecting(value, event)
		}
		for place := range payment.Amount.Places() {
			isPayees := payment.From == nil && HasKey(place, payment.To) && place.Bits > FlagBits && u.written[place.Variable]
			u.RoleOf(place.Variable).IsHoldings = u.RoleOf(place.Variable).IsHoldings || isPayees && isAddedTo(place.Variable)
		}
	}
	for place := range call.Target.Places() {
		role := u.RoleOf(place.Variable)
		if call.HasSelector && call.ResultUsed && !u.written[place.Variable] {
			keepFirst(&role.Asks, event)
		}
		if keepFirst(&role.Steers, event); call.IsDelegate() {
			keepFirst(&role.Runs, event)
		}
	}
	u.noteSteering(call.Data, event)
}

func isAddedTo(variable *evm.Variable) bool {
	return slices.ContainsFunc(variable.Writes, func(write *evm.Write) bool {
		added, _ := write.Change()
		return added != nil && added.Op != evm.Const
	})
}

func (u useFinder) noteWrite(write *evm.Write) {
	own, event := u.RoleOf(write.Variable), &write.Event
	added, subtracted := write.Change()
	switch access := u.Access(event); {
	case u.entry.Kind == evm.Constructor || u.entry.Kind == evm.External && u.closesGate(event):
		keepFirst(&own.SetUp, event)
	case u.entry.Kind != evm.External || u.IsLock(u.entry, write.Variable):
	case access.IsPrivileged() && StepOf(write) == nil && (StoresArgument(write) || write.Value.Op == evm.Const || write.Bits <= FlagBits):
		keepFirst(&own.AdminWrite, event)
	case access == Holder && (IsInput(write.Value) || write.Value.Op == evm.Const) && isHoldersEntry(u.Guard(event).Place, write):
		keepFirst(&own.HolderWrite, event)
	}
	isSpent := subtracted != nil && subtracted.Op != evm.Const && slices.ContainsFunc(write.Keys, IsSender)
	own.IsHoldings = own.IsHoldings || isSpent && !IsAllowance(write.Variable)
	if u.entry.Kind == evm.External {
		u.noteSteering(write.Value, event)
	}
	if added != nil && len(write.Keys) == 1 && write.Keys[0].Bits == AddressBits {
		u.noteDirecting(write.Keys[0], event)
	}
}

// isHoldersEntry reports whether a write is to an entry that an argument names, and the same argument leads to its holder.
func isHoldersEntry(holder *evm.Place, write *evm.Write) bool {
	return slices.ContainsFunc(write.Keys, func(key *evm.Term) bool {
		return key.From(evm.FromInput) && (holder == nil && IsInput(write.Value) || holder != nil && HasKey(holder, key))
	})
}

func (u useFinder) noteExit(exit *evm.Exit) {
	if exit.Op == vm.SELFDESTRUCT {
		u.noteDirecting(exit.Values[0], &exit.Event)
	}
	if u.entry.ChangesState() || u.entry.Kind != evm.External {
		return
	}
	for _, value := range exit.Values {
		for place := range value.Places() {
			role := u.RoleOf(place.Variable)
			keepFirst(&role.Shows, &exit.Event)
			if Implements(u.entry, standards.Holdings) && place.KeyedBy(evm.FromInput) {
				role.IsBalance, role.IsHoldings = true, role.IsHoldings || place.Bits > FlagBits && isAddedToOrSpent(place.Variable)
			}
		}
		for part := range value.Parts(evm.FromStorage) {
			if (part.Op == evm.Mul || part.Op == evm.Div) && part.Args[1].Op != evm.Const {
				u.noteSteering(part, &exit.Event)
			}
		}
	}
}

// isAddedToOrSpent tells balances from the times and locks that balanceOf may also read.
func isAddedToOrSpent(variable *evm.Variable) bool {
	return slices.ContainsFunc(variable.Writes, func(write *evm.Write) bool { return TrendOf(write) >= Raised && !write.Value.Is(0) })
}

// Matters reports whether anything but its own upkeep depends on a variable.
func (r *Role) Matters() bool {
	return r.IsHoldings || r.Admits != nil || r.Directs != nil || r.Runs != nil || r.Steers != nil
}

// HasEffectOnOthers reports whether an entry point writes something that matters beyond itself, as a counter or a nonce does not.
func (c *Contract) HasEffectOnOthers(entry *evm.Entry) bool {
	return slices.ContainsFunc(c.LastingWrites(entry), func(write *evm.Write) bool { return c.RoleOf(write.Variable).Matters() })
}
