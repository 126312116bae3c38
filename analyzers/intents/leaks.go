package intents

import (
	"slices"

	"github.com/go-air/gini/z"

	"solward/analyzers/evm"
	"solward/models/intent"
)

// imbalances finds the transfers whose debits and credits do not match on some path.
func (t *token) imbalances() (found []Evidence) {
	for _, f := range t.flows {
		if f.Err == nil {
			books := t.newLedger(f)
			found = slices.Concat(found, books.leaks(), books.penalties())
		}
	}
	return found
}

// leaks finds where a transfer creates tokens: it credits more than it debits, or lets a debit wrap around.
func (l *ledger) leaks() (found []Evidence) {
	report := func(write *evm.Write, message string) {
		if write != nil {
			found = append(found, Evidence{Intent: intent.Mint, Strength: strong, Effect: &write.Event, Uncapped: true, Message: message})
		}
	}
	report(l.unbackedCredit(), "Some senders are never debited, so their transfers create any number of tokens")
	report(l.doubleCredit(), "Some transfers credit the amount twice, so they create any number of tokens")
	report(l.uncheckedDebit(), "Some senders can send more than they hold, so their transfers create any number of tokens")
	return found
}

// A ledger holds what a transfer adds to balances and takes from them, with the formulas that say when.
type ledger struct {
	*token
	flow            *flow
	succeeds        z.Lit
	credits, debits []posting
	parts           map[partQuery]z.Lit
}

type posting struct {
	*evm.Write
	// moves is the formula that the write happens and moves the amount: for a credit most of it, for a debit any of it.
	moves z.Lit
}

func (t *token) newLedger(f *flow) *ledger {
	l := &ledger{token: t, flow: f, succeeds: f.succeeds(f.Entry), parts: map[partQuery]z.Lit{}}
	for _, write := range f.Writes {
		switch added, _ := write.Change(); {
		case added != nil && t.balances[write.Variable]:
			l.credits = append(l.credits, posting{write, f.Ands(f.reaches(&write.Event), f.holds(added), l.is(most, added))})
		case added != nil || t.allowances[write.Variable] || !t.balances[write.Variable] && (f.holder(write.Place) != sender || trendOf(write) != lowered):
		case write.Loop != nil && f.holder(write.Place) == sender && f.hasAmount(write.Value):
			// Nothing is known of how often a loop runs.
			l.debits = append(l.debits, posting{write, f.T})
		default:
			l.debits = append(l.debits, posting{write, f.And(f.reaches(&write.Event), l.is(reduced, write.Value))})
		}
	}
	return l
}

func movesOf(postings []posting, keep func(posting) bool) (formulas []z.Lit) {
	for _, each := range postings {
		if keep(each) {
			formulas = append(formulas, each.moves)
		}
	}
	return formulas
}

func (l *ledger) unbackedCredit() *evm.Write {
	f := l.flow
	debited := f.Ors(movesOf(l.debits, func(posting) bool { return true })...)
	for _, credit := range l.credits {
		if debited != f.F && f.possible(l.succeeds, credit.moves, debited.Not()) {
			return credit.Write
		}
	}
	return nil
}

func (l *ledger) doubleCredit() *evm.Write {
	f := l.flow
	for _, credit := range l.credits {
		added, _ := credit.Change()
		isWhole := f.And(credit.moves, l.is(whole, added))
		others := f.Ors(movesOf(l.credits, func(other posting) bool {
			return other.Variable == credit.Variable && !repeats(other.Write, credit.Write)
		})...)
		if !f.possible(isWhole, others) {
			continue
		}
		once, twice := f.F, f.F
		for _, debit := range movesOf(l.debits, func(debit posting) bool { return debit.Variable == credit.Variable }) {
			once, twice = f.Or(once, debit), f.Or(twice, f.And(once, debit))
		}
		// A reflecting token keeps a second ledger, in which it debits only some accounts.
		if f.possible(l.succeeds, isWhole, others, once, twice.Not()) && f.impossible(l.succeeds, isWhole, once.Not()) {
			return credit.Write
		}
	}
	return nil
}

func repeats(first, second *evm.Write) bool {
	return first.Same(second.Place) && first.Value == second.Value
}

func (l *ledger) uncheckedDebit() *evm.Write {
	f := l.flow
	isSenders := func(place *evm.Place) bool { return l.balances[place.Variable] && f.holder(place) == sender }
	checked := f.F
	for _, branch := range f.Branches {
		if f.hasAmount(branch.Condition) && (branch.Condition.From(evm.FromCall) || slices.ContainsFunc(placesIn(branch.Condition), isSenders)) {
			checked = f.Or(checked, f.reaches(&branch.Event))
		}
	}
	for _, debit := range l.debits {
		if _, taken := debit.Change(); taken != nil && isSenders(debit.Place) && !l.balances.readBy(taken) &&
			f.possible(l.succeeds, debit.moves, l.is(most, taken), checked.Not()) {
			return debit.Write
		}
	}
	return nil
}

// A part says how a value relates to the transferred amount.
type part int

const (
	// some is any share of the amount, most is the amount less a fee, and whole is at least the amount.
	some part = iota
	most
	whole
	// reduced is a value from which some of the amount was taken.
	reduced
	// nothing is zero.
	nothing
	// surcharged is a balance from which a foreign sum was taken, which is one that does not follow from the amount.
	surcharged
	foreign
	// remnant is what is left of the amount after a ruinous fee.
	remnant
	ruinous
)

type partQuery struct {
	part  part
	value *evm.Term
}

// is returns the formula that a value is a given part of the amount. In doubt, a value is some or reduced, and nothing else.
func (l *ledger) is(wanted part, value *evm.Term) z.Lit {
	query := partQuery{wanted, value.Bare()}
	if _, known := l.parts[query]; !known {
		l.parts[query] = l.workOut(wanted, query.value)
	}
	return l.parts[query]
}

func (l *ledger) workOut(wanted part, value *evm.Term) z.Lit {
	f := l.flow
	switch {
	case value.Op == evm.Choice:
		return f.Choice(f.holds(value.Detail), l.is(wanted, value.Args[0]), l.is(wanted, value.Args[1]))
	case wanted > nothing:
		return l.workOutPenalty(wanted, value)
	case wanted == nothing && (value.Op == evm.Mul || value.Op == evm.Div):
		return f.Or(l.is(nothing, value.Args[0]), l.is(nothing, value.Args[1]))
	case wanted == nothing:
		return f.constant(value.Is(0))
	case !f.hasAmount(value):
		return f.constant(wanted == reduced && (value.Is(0) || value.From(evm.FromCall)) || wanted == some && value.From(evm.FromCall|evm.FromLoop))
	case value.Op == evm.Input:
		return f.constant(wanted != reduced)
	case value.Op == evm.Add:
		return f.Or(l.is(wanted, value.Args[0]), l.is(wanted, value.Args[1]))
	case value.Op == evm.Sub && wanted == reduced:
		return f.Or(l.is(reduced, value.Args[0]), l.is(some, value.Args[1]))
	case value.Op == evm.Sub && wanted == whole:
		return f.And(l.is(whole, value.Args[0]), l.is(nothing, value.Args[1]))
	case value.Op == evm.Sub:
		return f.And(l.is(wanted, value.Args[0]), l.is(whole, value.Args[1]).Not())
	case wanted == some || wanted == reduced:
		return l.is(nothing, value).Not()
	case value.Op == evm.Mul:
		return l.isMultiple(wanted, value)
	}
	return f.F
}

// isMultiple follows the amount into a token's inner unit, or into a constant multiple.
func (l *ledger) isMultiple(wanted part, product *evm.Term) z.Lit {
	for side, factor := range product.Args {
		if factor.Op == evm.Const || l.scales.readBy(factor) && l.is(most, factor) == l.flow.F {
			return l.is(wanted, product.Args[1-side])
		}
	}
	return l.flow.F
}
