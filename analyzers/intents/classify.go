package intents

import (
	"slices"

	"solward/analyzers/evm"
)

// A kind says what a literal means when it is a reason to refuse a transfer. The later kinds tell more.
type kind int

const (
	unknown kind = iota
	// routine is what every token refuses: the zero address, and more than the balance or the allowance.
	routine
	// neutral holds for any ordinary transfer, such as that no swap is under way.
	neutral
	// unprivileged says that a party is not some special account, and unlisted that it is missing from a list.
	unprivileged
	unlisted
	// market says that a party is an exchange's pool.
	market
	// obstacle has no bearing on the transfer, and others than its sender can make it hold.
	obstacle
	// tooOften says that enough transfers were counted lately.
	tooOften
	// switched is a contract-wide setting that someone controls.
	switched
	// delegated is the answer of another contract about a party.
	delegated
	// listed says that a party has an entry that someone controls.
	listed
	// tooSoon says that a party's last transfer was recent, and tooLate that a deadline which it set has passed.
	tooSoon
	tooLate
	// tooLarge says that the amount, or the recipient's new balance, is above a limit.
	tooLarge
)

// A test is a literal with its meaning.
type test struct {
	literal
	kind     kind
	party    party
	variable *evm.Variable
	// limit is the cap of tooLarge, and what grows too large in an obstacle. Reason words the obstacle.
	limit  *evm.Term
	reason string
}

// isOccasional reports whether a test may hold for few transfers, or none.
func (c test) isOccasional() bool {
	return c.kind == unknown || c.kind == routine || c.kind == tooLarge
}

// isNumberInUse reports whether a test only asks if some rate or share is above zero.
func (c test) isNumberInUse() bool { return c.value.Op == evm.Stored && c.holds && c.value.Bits > 8 }

// isIncidental reports whether a test of a setting guards a division, a subtraction, an index or a payment to some wallet.
// A switch is a flag, a small state or a starting time.
func (c test) isIncidental() bool {
	stamp := slices.IndexFunc(c.variable.Writes, func(write *evm.Write) bool { return write.Value.From(evm.FromClock) })
	order, isOrder := c.ordering()
	switch {
	case isOrder && c.value.From(evm.FromClock):
		isUnderflowCheck := c.holds && order.high.Op == evm.Stored && stamp >= 0 && len(c.variable.Writes[stamp].Value.Args) == 0
		return !order.low.From(evm.FromClock) || isUnderflowCheck && !slices.ContainsFunc(c.variable.Writes, isChosen)
	case isOrder:
		return max(order.low.Bits, order.high.Bits) > 8
	}
	isLaunch := holdsPool(c.variable) && !slices.ContainsFunc(c.variable.Writes, func(write *evm.Write) bool { return write.Entry.Kind == evm.Constructor })
	return c.value.Op == evm.Stored && !c.holds && !isLaunch && (c.value.Bits > 8 || isSum(c.variable)) && stamp < 0
}

func isChosen(write *evm.Write) bool { return write.Value.From(evm.FromInput) }

// isSum tells a small number from a flag by the arithmetic that computes it.
func isSum(variable *evm.Variable) bool {
	return slices.ContainsFunc(variable.Writes, func(write *evm.Write) bool { return write.Value.Bare().Op == evm.Add })
}

func (t *token) classifyAll(f *flow, literals []literal) []test {
	tests := make([]test, len(literals))
	for index, each := range literals {
		tests[index] = t.classify(f, each)
	}
	return tests
}

func (t *token) classify(f *flow, l literal) test {
	found, known := f.tests[l]
	if known {
		return found
	}
	if found = t.meaningOf(f, l); found.kind == unknown || found.kind == tooLate || found.kind == switched && found.isIncidental() {
		for _, other := range []test{t.classifyObstacle(f, l), t.classifyCount(f, l)} {
			if other.kind != unknown {
				found = other
			}
		}
	}
	found.literal = l
	f.tests[l] = found
	return found
}

func (t *token) meaningOf(f *flow, l literal) (found test) {
	switch value := l.value; {
	case value.IsLogical():
	case l.guardsOverflow():
		found.kind = routine
	case value.Op == evm.Stored && (f.literal(l) == f.T || l.holds && holdsPool(value.Place.Variable)):
		found.kind = neutral
	case f.hasAmount(value):
		found = t.classifyAmount(f, l)
	case f.party(value) != nobody && l.holds:
		found.kind = neutral
	case f.party(value) != nobody:
		found.kind = routine
	case value.Op == evm.Equal && f.isTransferFrom() && value.From(evm.FromCaller) && slices.ContainsFunc(value.Args, t.isRouter):
		// The router is the spender in every sale.
		if l.holds {
			found.kind = neutral
		}
	case value.Op == evm.Equal && f.party(value.Args[0]) != nobody:
		found = t.classifyAccount(f, f.party(value.Args[0]), value.Args[1].Bare(), l.holds)
	case value.Op == evm.Equal && f.party(value.Args[1]) != nobody:
		found = t.classifyAccount(f, f.party(value.Args[1]), value.Args[0].Bare(), l.holds)
	case value.From(evm.FromLoop) && l.holds && t.searchedBy(f, value).kind == listed:
		found = t.searchedBy(f, value)
	case isVerdict(l) && t.isAnswerAbout(f, value, sender, recipient):
		found.kind = delegated
	case value.From(evm.FromCall):
		found = t.classifyWorth(f, l)
	default:
		found = t.classifyState(f, l)
	}
	found.literal = l
	return found
}

// searchedBy reads a loop's condition, which still holds after a search has found a party in an array that someone fills.
func (t *token) searchedBy(f *flow, condition *evm.Term) test {
	index := slices.IndexFunc(f.Branches, func(branch *evm.Branch) bool { return branch.Leaves != nil && branch.Condition == condition })
	if index < 0 {
		return test{}
	}
	for _, branch := range f.Branches {
		match := literalOf(branch.Condition).value
		if branch.Loop != f.Branches[index].Leaves || match.Op != evm.Equal {
			continue
		}
		for _, place := range placesIn(match) {
			if side := max(f.party(match.Args[0]), f.party(match.Args[1])); side != nobody && len(place.Keys) > 0 && len(t.setters(place.Variable)) > 0 {
				return test{kind: listed, party: side, variable: place.Variable}
			}
		}
	}
	return test{}
}

// isVerdict reports whether a literal takes a call's result as a yes or a no.
func isVerdict(l literal) bool {
	value := l.value
	if isPositive(l) && value.Op == evm.Less {
		value = value.Args[1].Bare()
	}
	if (value.Op == evm.Equal || value.Op == evm.Sub) && value.Args[1].Op == evm.Const {
		value = value.Args[0].Bare()
	}
	return value.Op == evm.Result && (value.Call.Selector != evm.SelectorBalanceOf || value != l.value || l.holds)
}

func (t *token) classifyAccount(f *flow, side party, account *evm.Term, equal bool) test {
	found := test{party: side}
	if account.Op == evm.Stored {
		found.variable = account.Place.Variable
	}
	const burnAddressBits = 16
	switch {
	case !equal:
		found.kind = unprivileged
	case account.Op == evm.This || f.party(account) != nobody || account.Op == evm.Const && account.Bits <= burnAddressBits:
		found.kind = routine
	case t.admins[found.variable] || account.Op == evm.Const:
		found.kind = unknown
	default:
		found.kind = market
	}
	return found
}

func (t *token) classifyState(f *flow, l literal) test {
	places := placesIn(l.value)
	for _, place := range places {
		if side := f.holder(place); side != nobody && t.isMinimumFor(l, place) {
			return test{kind: listed, party: side, variable: place.Variable}
		}
	}
	for _, place := range places {
		if t.balances[place.Variable] && f.holder(place) == sender && isPositive(l) {
			return test{kind: neutral}
		}
		if t.balances[place.Variable] || t.allowances[place.Variable] {
			return test{}
		}
	}
	for _, place := range places {
		if side := f.holder(place); side != nobody {
			return t.classifyRecord(f, l, place.Variable, side)
		}
	}
	if l.value.From(evm.FromCall | evm.FromBalance | evm.FromLoop | evm.FromInput) {
		return test{}
	}
	for _, place := range places {
		switch {
		case len(place.Keys) > 0 && !place.KeyedBy(evm.FromCaller|evm.FromInput), t.supply[place.Variable], t.scales[place.Variable]:
			return test{}
		case isLock(f.Entry, place.Variable):
			return test{kind: neutral, variable: place.Variable}
		case len(t.setters(place.Variable)) > 0 && (isFlagTest(l.value) || l.value.Op == evm.Less && l.value.From(evm.FromClock)):
			return test{kind: switched, variable: place.Variable}
		}
	}
	return test{}
}

func isPositive(l literal) bool {
	order, isOrder := l.ordering()
	return l.holds && (l.value.Op == evm.Stored || isOrder && order.low.Is(0))
}

// isMinimumFor reports whether a literal says that something is below a number that someone picks for one account.
func (t *token) isMinimumFor(l literal, record *evm.Place) bool {
	order, isOrder := l.ordering()
	if !isOrder || order.low.Op == evm.Const || order.low.From(evm.FromClock) {
		return false
	}
	high := order.unwrapped().high
	return high.Op == evm.Stored && high.Place == record && slices.ContainsFunc(t.setters(record.Variable), raisesFreely)
}

// isFlagTest reports whether a value is a flag or a small state, by itself or compared with a constant.
func isFlagTest(value *evm.Term) bool {
	if value.Op == evm.Equal || value.Op == evm.Less || value.Op == evm.Sub {
		return slices.ContainsFunc(value.Args, func(arg *evm.Term) bool { return arg.Op == evm.Const }) &&
			slices.ContainsFunc(value.Args, func(arg *evm.Term) bool { return isFlagTest(arg.Bare()) })
	}
	return value.Op == evm.Stored || value.Op == evm.Choice && value.Bits <= 8 || value.Op == evm.And && value.Args[1].Op == evm.Const && isFlagTest(value.Args[0].Bare())
}

// isLock reports whether one call sets a variable and resets it.
func isLock(entry *evm.Entry, variable *evm.Variable) bool {
	values := map[*evm.Term]bool{}
	for _, write := range variable.Writes {
		if write.Entry == entry && write.Value.Op == evm.Const {
			values[write.Value] = true
		}
	}
	return len(values) > 1
}

func (t *token) classifyRecord(f *flow, l literal, variable *evm.Variable, side party) test {
	found := test{party: side, variable: variable}
	stamps := slices.DeleteFunc(slices.Clone(variable.Writes), func(write *evm.Write) bool {
		return t.flowOf(write.Entry) == nil || !write.Value.From(evm.FromClock)
	})
	switch isTimed := l.value.From(evm.FromClock); {
	case isTimed && len(stamps) > 0:
		if isRecent(l, stamps[0]) {
			found.kind = tooSoon
		} else if side == sender && isOverdue(l) && slices.ContainsFunc(stamps, func(stamp *evm.Write) bool {
			return stamp.Entry == f.Entry && f.holder(stamp.Place) == recipient && f.possible(f.reaches(&stamp.Event))
		}) {
			found.kind = tooLate
		}
	case !isTimed && !isFlagTest(l.value):
	case !isTimed && !needsEntry(l):
		found.kind = unlisted
	case isMarketList(l.value):
		found.kind = market
	case len(t.setters(variable)) > 0 || t.marking(variable) != nil:
		found.kind = listed
	}
	return found
}

// isRecent reports whether a literal holds for a stamp that is fresh, and no longer once enough time has passed.
func isRecent(l literal, stamp *evm.Write) bool {
	order, ok := l.ordering()
	if !ok {
		return l.value.Op == evm.Equal && l.holds
	}
	// A subtraction checks that the stamp is not in the future, which a plain stamp never is.
	isUnderflowCheck := l.holds && len(order.low.Args) == 0 && order.high.Op == evm.Stored && len(stamp.Value.Bare().Args) == 0
	return order.low.From(evm.FromClock) && !isUnderflowCheck
}

func isOverdue(l literal) bool {
	order, isOrder := l.ordering()
	return isOrder && order.high.From(evm.FromClock) && !order.high.From(evm.FromStorage) && !order.low.From(evm.FromClock)
}

// needsEntry reports whether a literal is false for a record that was never written.
func needsEntry(l literal) bool {
	if order, ok := l.ordering(); ok {
		return slices.ContainsFunc(placesIn(order.high), func(place *evm.Place) bool { return len(place.Keys) > 0 })
	}
	return l.holds != (l.value.Op == evm.Sub)
}

// marking returns a write with which a transfer puts one of its parties on a list, or nil.
func (t *token) marking(variable *evm.Variable) *evm.Write {
	for _, write := range variable.Writes {
		if f := t.flowOf(write.Entry); f != nil && f.holder(write.Place) != nobody && write.Value.Op == evm.Const && !write.Value.Is(0) {
			return write
		}
	}
	return nil
}
