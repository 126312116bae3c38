package token

import (
	"slices"

	"solward/analyzers/evm"
	"solward/analyzers/facts"
	"solward/analyzers/standards"
)

// A Kind says what a literal means when it is a reason to refuse a transfer. The later kinds tell more.
type Kind int

// The kinds.
const (
	Unknown Kind = iota
	// Routine is what every token refuses: the zero address, and more than the balance or the allowance.
	Routine
	// Neutral holds for any ordinary transfer, such as that no swap is under way.
	Neutral
	// Unprivileged says that a party is not some special account, and Unlisted that it is missing from a list.
	Unprivileged
	Unlisted
	// Market says that a party is an exchange's pool.
	Market
	// Obstacle has no bearing on the transfer, and others than its sender can make it hold.
	Obstacle
	// TooOften says that enough transfers were counted lately.
	TooOften
	// Switched is a contract-wide setting that someone controls.
	Switched
	// Delegated is the answer of another contract about a party.
	Delegated
	// Listed says that a party has an entry that someone controls.
	Listed
	// TooSoon says that a party's last transfer was recent, and TooLate that a deadline which it set has passed.
	TooSoon
	TooLate
	// TooLarge says that the amount, or the recipient's new balance, is above a limit.
	TooLarge
)

// A Test is a literal with its meaning.
type Test struct {
	facts.Literal
	Kind     Kind
	Party    Party
	Variable *evm.Variable
	// Limit is the cap of TooLarge, and what grows too large in an obstacle. Reason words the obstacle.
	Limit  *evm.Term
	Reason string
}

// isOccasional reports whether a test may hold for few transfers, or none.
func (c Test) isOccasional() bool {
	return c.Kind == Unknown || c.Kind == Routine || c.Kind == TooLarge
}

// isNumberInUse reports whether a test only asks if some rate or share is above zero.
func (c Test) isNumberInUse() bool { return c.Value.Op == evm.Stored && c.Holds && c.Value.Bits > 8 }

// isIncidental reports whether a test of a setting guards a division, a subtraction, an index or a payment to some wallet.
// A switch is a flag, a small state or a starting time.
func (c Test) isIncidental() bool {
	stamp := slices.IndexFunc(c.Variable.Writes, func(write *evm.Write) bool { return write.Value.From(evm.FromClock) })
	order, isOrder := c.Ordering()
	switch {
	case isOrder && c.Value.From(evm.FromClock):
		isUnderflowCheck := c.Holds && order.High.Op == evm.Stored && stamp >= 0 && len(c.Variable.Writes[stamp].Value.Args) == 0
		return !order.Low.From(evm.FromClock) || isUnderflowCheck && !slices.ContainsFunc(c.Variable.Writes, facts.StoresArgument)
	case isOrder:
		return max(order.Low.Bits, order.High.Bits) > 8
	}
	isLaunch := holdsPool(c.Variable) && !slices.ContainsFunc(c.Variable.Writes, func(write *evm.Write) bool { return write.Entry.Kind == evm.Constructor })
	return c.Value.Op == evm.Stored && !c.Holds && !isLaunch && (c.Value.Bits > 8 || isSum(c.Variable)) && stamp < 0
}

// isSum tells a small number from a flag by the arithmetic that computes it.
func isSum(variable *evm.Variable) bool {
	return slices.ContainsFunc(variable.Writes, func(write *evm.Write) bool { return write.Value.Bare().Op == evm.Add })
}

func (t *Token) classifyAll(f *Flow, literals []facts.Literal) []Test {
	tests := make([]Test, len(literals))
	for index, each := range literals {
		tests[index] = t.Classify(f, each)
	}
	return tests
}

func (t *Token) Classify(f *Flow, l facts.Literal) Test {
	found, known := f.tests[l]
	if known {
		return found
	}
	if found = t.meaningOf(f, l); found.Kind == Unknown || found.Kind == TooLate || found.Kind == Switched && found.isIncidental() {
		for _, other := range []Test{t.classifyObstacle(f, l), t.classifyCount(f, l)} {
			if other.Kind != Unknown {
				found = other
			}
		}
	}
	found.Literal = l
	f.tests[l] = found
	return found
}

func (t *Token) meaningOf(f *Flow, l facts.Literal) (found Test) {
	switch value := l.Value; {
	case value.IsLogical():
	case l.Holds && value.Op == evm.Less && value.Args[0].Bare().Op == evm.Add && facts.IsOverflowCheck(value):
		found.Kind = Routine
	case value.Op == evm.Stored && (f.Literal(l) == facts.True || l.Holds && holdsPool(value.Place.Variable)):
		found.Kind = Neutral
	case f.HasAmount(value):
		found = t.classifyAmount(f, l)
	case f.party(value) != Nobody && l.Holds:
		found.Kind = Neutral
	case f.party(value) != Nobody:
		found.Kind = Routine
	case value.Op == evm.Equal && f.isTransferFrom() && value.From(evm.FromCaller) && slices.ContainsFunc(value.Args, t.isRouter):
		// The router is the spender in every sale.
		if l.Holds {
			found.Kind = Neutral
		}
	case value.Op == evm.Equal && f.party(value.Args[0]) != Nobody:
		found = t.classifyAccount(f, f.party(value.Args[0]), value.Args[1].Bare(), l.Holds)
	case value.Op == evm.Equal && f.party(value.Args[1]) != Nobody:
		found = t.classifyAccount(f, f.party(value.Args[1]), value.Args[0].Bare(), l.Holds)
	case value.From(evm.FromLoop) && l.Holds && t.searchedBy(f, value).Kind == Listed:
		found = t.searchedBy(f, value)
	case isVerdict(l) && t.isAnswerAbout(f, value, Sender, Recipient):
		found.Kind = Delegated
	case value.From(evm.FromCall):
		found = t.classifyWorth(f, l)
	default:
		found = t.classifyState(f, l)
	}
	found.Literal = l
	return found
}

// searchedBy reads a loop's condition, which still holds after a search has found a party in an array that someone fills.
func (t *Token) searchedBy(f *Flow, condition *evm.Term) Test {
	index := slices.IndexFunc(f.Branches, func(branch *evm.Branch) bool { return branch.Leaves != nil && branch.Condition == condition })
	if index < 0 {
		return Test{}
	}
	for _, branch := range f.Branches {
		match := facts.LiteralOf(branch.Condition).Value
		if branch.Loop != f.Branches[index].Leaves || match.Op != evm.Equal {
			continue
		}
		for _, place := range facts.PlacesIn(match) {
			if side := max(f.party(match.Args[0]), f.party(match.Args[1])); side != Nobody && len(place.Keys) > 0 && len(t.Setters(place.Variable)) > 0 {
				return Test{Kind: Listed, Party: side, Variable: place.Variable}
			}
		}
	}
	return Test{}
}

// isVerdict reports whether a literal takes a call's result as a yes or a no.
func isVerdict(l facts.Literal) bool {
	value := l.Value
	if isPositive(l) && value.Op == evm.Less {
		value = value.Args[1].Bare()
	}
	if (value.Op == evm.Equal || value.Op == evm.Sub) && value.Args[1].Op == evm.Const {
		value = value.Args[0].Bare()
	}
	return value.Op == evm.Result && (value.Call.Selector != standards.BalanceOfSelector || value != l.Value || l.Holds)
}

func (t *Token) classifyAccount(f *Flow, side Party, account *evm.Term, equal bool) Test {
	found := Test{Party: side}
	if account.Op == evm.Stored {
		found.Variable = account.Place.Variable
	}
	const burnAddressBits = 16
	switch {
	case !equal:
		found.Kind = Unprivileged
	case account.Op == evm.This || f.party(account) != Nobody || account.Op == evm.Const && account.Bits <= burnAddressBits:
		found.Kind = Routine
	case t.admins[found.Variable] || account.Op == evm.Const:
		found.Kind = Unknown
	default:
		found.Kind = Market
	}
	return found
}

func (t *Token) classifyState(f *Flow, l facts.Literal) Test {
	places := facts.PlacesIn(l.Value)
	for _, place := range places {
		if side := f.Holder(place); side != Nobody && t.isMinimumFor(l, place) {
			return Test{Kind: Listed, Party: side, Variable: place.Variable}
		}
	}
	for _, place := range places {
		if t.Balances[place.Variable] && f.Holder(place) == Sender && isPositive(l) {
			return Test{Kind: Neutral}
		}
		if t.Balances[place.Variable] || t.allowances[place.Variable] {
			return Test{}
		}
	}
	for _, place := range places {
		if side := f.Holder(place); side != Nobody {
			return t.classifyRecord(f, l, place.Variable, side)
		}
	}
	if l.Value.From(evm.FromCall | evm.FromBalance | evm.FromLoop | evm.FromInput) {
		return Test{}
	}
	for _, place := range places {
		switch {
		case len(place.Keys) > 0 && !place.KeyedBy(evm.FromCaller|evm.FromInput), t.Supply[place.Variable], t.scales[place.Variable]:
			return Test{}
		case t.IsLock(f.Entry, place.Variable):
			return Test{Kind: Neutral, Variable: place.Variable}
		case len(t.Setters(place.Variable)) > 0 && (isFlagTest(l.Value) || l.Value.Op == evm.Less && l.Value.From(evm.FromClock)):
			return Test{Kind: Switched, Variable: place.Variable}
		}
	}
	return Test{}
}

func isPositive(l facts.Literal) bool {
	order, isOrder := l.Ordering()
	return l.Holds && (l.Value.Op == evm.Stored || isOrder && order.Low.Is(0))
}

// isMinimumFor reports whether a literal says that something is below a number that someone picks for one account.
func (t *Token) isMinimumFor(l facts.Literal, record *evm.Place) bool {
	order, isOrder := l.Ordering()
	if !isOrder || order.Low.Op == evm.Const || order.Low.From(evm.FromClock) {
		return false
	}
	high := order.Unwrapped().High
	return high.Op == evm.Stored && high.Place == record && slices.ContainsFunc(t.Setters(record.Variable), t.RaisesFreely)
}

// isFlagTest reports whether a value is a flag or a small state, by itself or compared with a constant.
func isFlagTest(value *evm.Term) bool {
	if value.Op == evm.Equal || value.Op == evm.Less || value.Op == evm.Sub {
		return slices.ContainsFunc(value.Args, func(arg *evm.Term) bool { return arg.Op == evm.Const }) &&
			slices.ContainsFunc(value.Args, func(arg *evm.Term) bool { return isFlagTest(arg.Bare()) })
	}
	return value.Op == evm.Stored || value.Op == evm.Choice && value.Bits <= 8 || value.Op == evm.And && value.Args[1].Op == evm.Const && isFlagTest(value.Args[0].Bare())
}

func (t *Token) classifyRecord(f *Flow, l facts.Literal, variable *evm.Variable, side Party) Test {
	found := Test{Party: side, Variable: variable}
	stamps := slices.DeleteFunc(slices.Clone(variable.Writes), func(write *evm.Write) bool {
		return t.FlowOf(write.Entry) == nil || !write.Value.From(evm.FromClock)
	})
	switch isTimed := l.Value.From(evm.FromClock); {
	case isTimed && len(stamps) > 0:
		if isRecent(l, stamps[0]) {
			found.Kind = TooSoon
		} else if side == Sender && isOverdue(l) && slices.ContainsFunc(stamps, func(stamp *evm.Write) bool {
			return stamp.Entry == f.Entry && f.Holder(stamp.Place) == Recipient && f.Possible(f.Reaches(&stamp.Event))
		}) {
			found.Kind = TooLate
		}
	case !isTimed && !isFlagTest(l.Value):
	case !isTimed && !needsEntry(l):
		found.Kind = Unlisted
	case isMarketList(l.Value):
		found.Kind = Market
	case len(t.Setters(variable)) > 0 || t.Marking(variable) != nil:
		found.Kind = Listed
	}
	return found
}

// isRecent reports whether a literal holds for a stamp that is fresh, and no longer once enough time has passed.
func isRecent(l facts.Literal, stamp *evm.Write) bool {
	order, ok := l.Ordering()
	if !ok {
		return l.Value.Op == evm.Equal && l.Holds
	}
	// A subtraction checks that the stamp is not in the future, which a plain stamp never is.
	isUnderflowCheck := l.Holds && len(order.Low.Args) == 0 && order.High.Op == evm.Stored && len(stamp.Value.Bare().Args) == 0
	return order.Low.From(evm.FromClock) && !isUnderflowCheck
}

func isOverdue(l facts.Literal) bool {
	order, isOrder := l.Ordering()
	return isOrder && order.High.From(evm.FromClock) && !order.High.From(evm.FromStorage) && !order.Low.From(evm.FromClock)
}

// needsEntry reports whether a literal is false for a record that was never written.
func needsEntry(l facts.Literal) bool {
	if order, ok := l.Ordering(); ok {
		return slices.ContainsFunc(facts.PlacesIn(order.High), func(place *evm.Place) bool { return len(place.Keys) > 0 })
	}
	return l.Holds != (l.Value.Op == evm.Sub)
}

// Marking returns a write with which a transfer puts one of its parties on a list, or nil.
func (t *Token) Marking(variable *evm.Variable) *evm.Write {
	for _, write := range variable.Writes {
		if f := t.FlowOf(write.Entry); f != nil && f.Holder(write.Place) != Nobody && write.Value.Op == evm.Const && !write.Value.Is(0) {
			return write
		}
	}
	return nil
}
