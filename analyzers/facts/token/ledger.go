package token

import (
	"slices"

	"solward/analyzers/evm"
	"solward/analyzers/facts"
)

// Ledgers returns the books of each flow that was followed to its end.
func (t *Token) Ledgers() (ledgers []*Ledger) {
	for _, f := range t.Flows {
		if f.Err == nil {
			ledgers = append(ledgers, t.ledgerOf(f))
		}
	}
	return ledgers
}

// A Ledger holds what a transfer adds to balances and takes from them, with the formulas that say when.
type Ledger struct {
	*Token
	flow            *Flow
	succeeds        facts.Formula
	credits, debits []posting
	parts           map[partQuery]facts.Formula
}

type posting struct {
	*evm.Write
	// moves is the formula that the write happens and moves the amount: for a credit most of it, for a debit any of it.
	moves facts.Formula
}

// ledgerOf returns the books of a flow.
func (t *Token) ledgerOf(f *Flow) *Ledger {
	if f.ledger != nil {
		return f.ledger
	}
	l := &Ledger{Token: t, flow: f, succeeds: f.Succeeds(f.Entry), parts: map[partQuery]facts.Formula{}}
	for _, write := range f.Writes {
		switch added, _ := write.Change(); {
		case added != nil && t.Balances[write.Variable]:
			l.credits = append(l.credits, posting{write, f.And(f.Reaches(&write.Event), f.Holds(added), l.is(most, added))})
		case added != nil || t.allowances[write.Variable] || !t.Balances[write.Variable] && (f.Holder(write.Place) != Sender || facts.TrendOf(write) != facts.Lowered):
		case write.Loop != nil && f.Holder(write.Place) == Sender && f.HasAmount(write.Value):
			// Nothing is known of how often a loop runs.
			l.debits = append(l.debits, posting{write, facts.True})
		default:
			l.debits = append(l.debits, posting{write, f.And(f.Reaches(&write.Event), l.is(reduced, write.Value))})
		}
	}
	f.ledger = l
	return l
}

func movesOf(postings []posting, keep func(posting) bool) (formulas []facts.Formula) {
	for _, each := range postings {
		if keep(each) {
			formulas = append(formulas, each.moves)
		}
	}
	return formulas
}

// UnbackedCredit returns a credit that can happen with no debit, or nil.
func (l *Ledger) UnbackedCredit() *evm.Write {
	f := l.flow
	debited := f.Or(movesOf(l.debits, func(posting) bool { return true })...)
	for _, credit := range l.credits {
		if debited != facts.False && f.Possible(l.succeeds, credit.moves, f.Not(debited)) {
			return credit.Write
		}
	}
	return nil
}

// DoubleCredit returns a credit of the whole amount beside another, for one debit, or nil.
func (l *Ledger) DoubleCredit() *evm.Write {
	f := l.flow
	for _, credit := range l.credits {
		added, _ := credit.Change()
		isWhole := f.And(credit.moves, l.is(whole, added))
		others := f.Or(movesOf(l.credits, func(other posting) bool {
			return other.Variable == credit.Variable && !repeats(other.Write, credit.Write)
		})...)
		if !f.Possible(isWhole, others) {
			continue
		}
		once, twice := facts.False, facts.False
		for _, debit := range movesOf(l.debits, func(debit posting) bool { return debit.Variable == credit.Variable }) {
			once, twice = f.Or(once, debit), f.Or(twice, f.And(once, debit))
		}
		// A reflecting token keeps a second ledger, in which it debits only some accounts.
		if f.Possible(l.succeeds, isWhole, others, once, f.Not(twice)) && f.Impossible(l.succeeds, isWhole, f.Not(once)) {
			return credit.Write
		}
	}
	return nil
}

func repeats(first, second *evm.Write) bool {
	return first.Same(second.Place) && first.Value == second.Value
}

// UncheckedDebit returns a debit that nothing checks against the balance, or nil.
func (l *Ledger) UncheckedDebit() *evm.Write {
	f := l.flow
	isSenders := func(place *evm.Place) bool { return l.Balances[place.Variable] && f.Holder(place) == Sender }
	checked := facts.False
	for _, branch := range f.Branches {
		if f.HasAmount(branch.Condition) && (branch.Condition.From(evm.FromCall) || slices.ContainsFunc(facts.PlacesIn(branch.Condition), isSenders)) {
			checked = f.Or(checked, f.Reaches(&branch.Event))
		}
	}
	for _, debit := range l.debits {
		if _, taken := debit.Change(); taken != nil && isSenders(debit.Place) && !l.Balances.ReadBy(taken) &&
			f.Possible(l.succeeds, debit.moves, l.is(most, taken), f.Not(checked)) {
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
func (l *Ledger) is(wanted part, value *evm.Term) facts.Formula {
	query := partQuery{wanted, value.Bare()}
	if _, known := l.parts[query]; !known {
		l.parts[query] = l.workOut(wanted, query.value)
	}
	return l.parts[query]
}

func (l *Ledger) workOut(wanted part, value *evm.Term) facts.Formula {
	f := l.flow
	switch {
	case value.Op == evm.Choice:
		return f.Choice(f.Holds(value.Detail), l.is(wanted, value.Args[0]), l.is(wanted, value.Args[1]))
	case wanted > nothing:
		return l.workOutPenalty(wanted, value)
	case wanted == nothing && (value.Op == evm.Mul || value.Op == evm.Div):
		return f.Or(l.is(nothing, value.Args[0]), l.is(nothing, value.Args[1]))
	case wanted == nothing:
		return facts.Truth(value.Is(0))
	case !f.HasAmount(value):
		return facts.Truth(wanted == reduced && (value.Is(0) || value.From(evm.FromCall)) || wanted == some && value.From(evm.FromCall|evm.FromLoop))
	case value.Op == evm.Input:
		return facts.Truth(wanted != reduced)
	case value.Op == evm.Add:
		return f.Or(l.is(wanted, value.Args[0]), l.is(wanted, value.Args[1]))
	case value.Op == evm.Sub && wanted == reduced:
		return f.Or(l.is(reduced, value.Args[0]), l.is(some, value.Args[1]))
	case value.Op == evm.Sub && wanted == whole:
		return f.And(l.is(whole, value.Args[0]), l.is(nothing, value.Args[1]))
	case value.Op == evm.Sub:
		return f.And(l.is(wanted, value.Args[0]), f.Not(l.is(whole, value.Args[1])))
	case wanted == some || wanted == reduced:
		return f.Not(l.is(nothing, value))
	case value.Op == evm.Mul:
		return l.isMultiple(wanted, value)
	}
	return facts.False
}

// isMultiple follows the amount into a token's inner unit, or into a constant multiple.
func (l *Ledger) isMultiple(wanted part, product *evm.Term) facts.Formula {
	for side, factor := range product.Args {
		if factor.Op == evm.Const || l.scales.ReadBy(factor) && l.is(most, factor) == facts.False {
			return l.is(wanted, product.Args[1-side])
		}
	}
	return facts.False
}
