package facts

import (
	"cmp"
	"slices"

	"solward/analyzers/evm"
	"solward/analyzers/standards"
)

// IsChosen reports whether an outsider can decide a value: as the caller, by an argument, or through storage.
func (c *Contract) IsChosen(value *evm.Term) bool {
	return value.From(evm.FromCaller|evm.FromOrigin|evm.FromInput|evm.FromParameter) || HasPlace(value, func(place *evm.Place) bool {
		return slices.ContainsFunc(c.Openers(place), func(write *evm.Write) bool {
			return write.Value.From(evm.FromCaller | evm.FromOrigin | evm.FromInput)
		})
	})
}

// StoresArgument reports whether some argument flows into what a write stores.
func StoresArgument(write *evm.Write) bool { return write.Value.From(evm.FromInput) }

// Picks reports whether the caller can make a value whatever it likes at an event: the value is an argument that no check
// pins down, a piece of one, or the answer of a contract that the caller picks.
func (c *Contract) Picks(value *evm.Term, event *evm.Event) bool {
	return slices.ContainsFunc(c.pickable(value, 0), func(input *evm.Term) bool { return c.Pinned(input, event) == "" })
}

// pickable returns the arguments through which a value can be made anything.
func (c *Contract) pickable(value *evm.Term, depth int) []*evm.Term {
	const deepest = 8
	if !value.From(evm.FromInput|evm.FromCall) || depth == deepest {
		return nil
	}
	switch value = value.Bare(); value.Op {
	case evm.Input:
		return []*evm.Term{value}
	case evm.Result:
		return c.pickable(value.Call.Target, depth+1)
	case evm.Choice, evm.Or, evm.Carried:
		var inputs []*evm.Term
		for _, side := range value.Args {
			inputs = append(inputs, c.pickable(side, depth+1)...)
		}
		return inputs
	case evm.Shr, evm.Shl:
		return c.pickable(value.Args[1], depth+1)
	case evm.Div, evm.And, evm.Mix:
		if len(value.Args) > 1 && value.Args[1].Op == evm.Const {
			return c.pickable(value.Args[0], depth+1)
		}
	}
	return nil
}

// Steers reports whether some argument that no check pins down flows into a value.
func (c *Contract) Steers(value *evm.Term, event *evm.Event) bool {
	return HasPart(value, evm.FromInput, func(part *evm.Term) bool {
		return part.Op == evm.Input && !part.IsInputLength() && c.Pinned(part, event) == ""
	})
}

// Pinned returns why the caller is not free in an argument at an event, if that is so.
func (c *Contract) Pinned(input *evm.Term, event *evm.Event) Reason {
	isIt := func(value *evm.Term) bool { return IsSameValue(value, input) }
	holdsIt := func(value *evm.Term) bool {
		return HasPart(value, evm.FromInput, func(part *evm.Term) bool { return part.Op == evm.Input && isSameAtom(part, input) })
	}
	pins := func(test *evm.Term) Reason {
		if other := LiteralOf(test).Equates(isIt); other != nil && !other.From(evm.FromSigner) && !c.isNamedByCaller(other) {
			return "it must equal a value that the caller does not choose"
		}
		for _, place := range c.testedPlaces(test) {
			isCommitted := slices.ContainsFunc(place.Keys, func(key *evm.Term) bool { return key.From(evm.FromHash) && holdsIt(key) })
			isListed := slices.ContainsFunc(place.Keys, isIt) && !slices.ContainsFunc(c.Openers(place), c.isEarnedEntry)
			if (isCommitted || isListed) && c.needsRecord(test, place.Same) {
				return Because("it must be entered in %s first", place)
			}
		}
		for _, call := range c.verdictsIn(test) {
			isOpenRegistry := Does(call, standards.Holdings, standards.FindPool, standards.Right)
			if !isOpenRegistry && !call.Target.From(evm.FromInput|evm.FromCall) && IsView(call) && holdsIt(call.Data) {
				return Because("another contract must accept it in %s", call)
			}
		}
		return ""
	}
	if c.pins[input] == nil {
		c.pins[input] = newGrader(func(test *evm.Term) Guard {
			if reason := pins(test); reason != "" {
				return Guard{Access: Admin, Reason: reason}
			}
			return Guard{}
		})
	}
	return c.pins[input].ofEvent(event).Reason
}

// isEarnedEntry tells a list that outsiders are meant to enter from one whose setter lacks a check, and is the fault itself.
func (c *Contract) isEarnedEntry(write *evm.Write) bool {
	return !write.KeyedBy(evm.FromInput) || !slices.ContainsFunc(write.Writes, func(other *evm.Write) bool { return other.Entry != write.Entry }) || len(write.Entry.Calls) > 0 || StepOf(write) != nil ||
		slices.ContainsFunc(write.Entry.Writes, func(other *evm.Write) bool { return IsSender(other.Value) })
}

func (c *Contract) isNamedByCaller(value *evm.Term) bool {
	return value.From(evm.FromCaller|evm.FromOrigin) || len(c.pickable(value, 0)) > 0 || value.From(evm.FromInput) && !value.From(evm.FromHash) ||
		value.Bare().Op == evm.Stored && c.IsChosen(value)
}

// Consent returns why an account, or the owner of an item, has agreed to an event, if it has.
func (c *Contract) Consent(account *evm.Term, event *evm.Event) Reason {
	switch {
	case c.isCaller(event.Entry, account):
		return "the account is the caller"
	case account.Op == evm.Hash && slices.ContainsFunc(account.Pieces(), func(piece *evm.Term) bool { return c.isCaller(event.Entry, piece) }):
		return "the entry's key is made from the caller"
	case IsSigner(account):
		return "the account is the one that signed"
	}
	// An admin may be allowed to stand in for the account.
	var reason Reason
	passed := c.MustPass(event, func(test *evm.Term) bool {
		found := c.consentIn(test, account, event.Entry)
		reason = cmp.Or(reason, found)
		return found != "" || c.Access(event).IsOpen() && c.ConditionGuard(event.Entry, test).Access.IsPrivileged()
	})
	return reason.Unless(passed == nil)
}

// isOfMovedItem reports whether a call asks a token who may move an item that is then taken from an account. The token checks whose it is.
func isOfMovedItem(question *evm.Call, account *evm.Term) bool {
	return Does(question, standards.Right) && slices.ContainsFunc(question.Entry.Calls, func(call *evm.Call) bool {
		payment, pays := PaymentOf(call)
		return pays && IsSameValue(payment.From, account) && IsSameValue(payment.Token, question.Target) && IsSameValue(payment.Amount, Argument(question, standards.Item))
	})
}

// isGrantOf matches what an account has granted to an agent. With the two keys swapped, the agent grants it to itself.
func isGrantOf(place *evm.Place, isAccount, isAgent func(*evm.Term) bool) bool {
	account, agent := slices.IndexFunc(place.Keys, isAccount), slices.IndexFunc(place.Keys, isAgent)
	if account < 0 || agent < 0 || len(place.Keys) < 2 {
		return false
	}
	setsAs := func(position int) bool {
		return slices.ContainsFunc(place.Writes, func(write *evm.Write) bool {
			return position < len(write.Keys) && IsSender(write.Keys[position]) && IsInput(write.Value)
		})
	}
	return setsAs(account) || !setsAs(agent)
}

func (c *Contract) consentIn(test, account *evm.Term, entry *evm.Entry) Reason {
	record := c.asRecorded(entry, account)
	isIt := func(value *evm.Term) bool { return IsSameValue(value, account) || IsSameValue(value, record) }
	isAgent := func(value *evm.Term) bool { return c.isCaller(entry, value) || IsSigner(value) }
	// The account's own record, or its own answer, may name who acts for it.
	var speaksFor func(value *evm.Term) bool
	speaksFor = func(value *evm.Term) bool {
		switch value = value.Bare(); {
		case isIt(value):
			return true
		case value.Op == evm.Stored:
			isOfItem := record.Op == evm.Stored && len(record.Place.Keys) > 0 && slices.EqualFunc(record.Place.Keys, value.Place.Keys, IsSameValue)
			return isOfItem || slices.ContainsFunc(value.Place.Keys, speaksFor)
		case value.Op == evm.Result && isOfMovedItem(value.Call, account):
			return true
		case value.Op == evm.Result && !value.Call.IsPrecompile():
			return isIt(value.Call.Target) || len(c.pickable(value.Call.Target, 0)) == 0 && slices.ContainsFunc(Words(value.Call), isIt)
		case value.Op == evm.Choice:
			return slices.ContainsFunc(value.Args, func(side *evm.Term) bool { return side.Op != evm.Choice && speaksFor(side) })
		}
		return false
	}
	l := LiteralOf(test)
	if other := l.Equates(isAgent); other != nil && speaksFor(other) {
		return "the account, or the one that it names, is the caller or has signed"
	}
	for _, place := range c.testedPlaces(test) {
		isGrant := isGrantOf(place, speaksFor, isAgent)
		if isGrant && (c.needsRecord(test, place.Same) || covers(test, place)) {
			return Because("the account has approved the caller in %s", place)
		}
	}
	for _, call := range c.verdictsIn(test) {
		words := Words(call)
		isAsked := speaksFor(call.Target) && (Does(call, standards.Signature, standards.LoanCallback) || slices.ContainsFunc(words, isAgent))
		if isAsked || len(c.pickable(call.Target, 0)) == 0 && slices.ContainsFunc(words, speaksFor) && slices.ContainsFunc(words, isAgent) {
			return Because("the account's agreement is asked in %s", call)
		}
	}
	return ""
}

// Principals returns the accounts among an entry point's arguments that have agreed to an event.
func (c *Contract) Principals(event *evm.Event) (accounts []*evm.Term) {
	var tried []*evm.Term
	for _, requirement := range c.Requirements(event) {
		for literal := range requirement.Literals() {
			account := LiteralOf(literal).Equates(func(side *evm.Term) bool { return IsSender(side) || IsSigner(side) })
			if IsInput(account) && !slices.Contains(tried, account) {
				if tried = append(tried, account); c.Consent(account, event) != "" {
					accounts = append(accounts, account)
				}
			}
		}
	}
	return accounts
}

// IsPrincipal reports whether a value is the caller, or an account that the caller is allowed to act for.
func (c *Contract) IsPrincipal(value *evm.Term, event *evm.Event) bool {
	return IsSender(value) || IsInput(value) && slices.ContainsFunc(c.Principals(event), func(account *evm.Term) bool { return IsSameValue(account, value) })
}
