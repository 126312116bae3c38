package token

import (
	"slices"

	"solward/analyzers/evm"
	"solward/analyzers/facts"
)

// ruinousShare is the least fee that amounts to taking the whole transfer.
const ruinousShare = 0.9

// A Penalty is a record that bars an account with no check at all: it is debited a sum that has nothing to do
// with the amount, or nearly nothing of what it sends arrives.
type Penalty struct {
	Move   *evm.Write
	Record *evm.Variable
}

// Penalties returns those of the ledger's flow.
func (l *Ledger) Penalties() (found []Penalty) {
	f := l.flow
	note := func(move *evm.Write, penalty facts.Formula) {
		if record := l.decisiveRecord(move, f.And(f.Reaches(&move.Event), penalty)); record != nil {
			found = append(found, Penalty{move, record})
		}
	}
	for _, move := range l.moves(f, Sender) {
		if facts.TrendOf(move) != facts.Raised {
			note(move, l.is(surcharged, move.Value))
		}
	}
	for _, move := range l.moves(f, Recipient) {
		if added, _ := move.Change(); added != nil {
			note(move, l.is(remnant, added))
		}
	}
	return found
}

// decisiveRecord returns a record of the sender that someone else sets and without which a penalty does not apply, or nil.
func (l *Ledger) decisiveRecord(move *evm.Write, penalty facts.Formula) *evm.Variable {
	f := l.flow
	if !f.Possible(penalty) {
		return nil
	}
	for _, value := range f.Tested {
		for _, place := range facts.PlacesIn(value) {
			if f.Holder(place) != Sender || len(l.Setters(place.Variable)) == 0 || f.HasAmount(value) {
				continue
			}
			for _, each := range l.classifyAll(f, bothWays(value)) {
				isEntry := each.Kind == Listed || each.Kind == Unknown && each.Holds
				if isEntry && !isMarketList(value) && f.Impossible(penalty, f.Not(f.Literal(each.Literal))) {
					return place.Variable
				}
			}
		}
	}
	if _, taken := move.Change(); taken != nil && !f.HasAmount(taken) {
		for _, place := range facts.PlacesIn(taken) {
			if f.Holder(place) == Sender && slices.ContainsFunc(l.Setters(place.Variable), facts.StoresArgument) {
				return place.Variable
			}
		}
	}
	return nil
}

// workOutPenalty is workOut for the parts that make a penalty.
func (l *Ledger) workOutPenalty(wanted part, value *evm.Term) facts.Formula {
	f := l.flow
	switch {
	case wanted == surcharged && value.Op == evm.Sub:
		return f.Or(l.is(surcharged, value.Args[0]), l.is(foreign, value.Args[1]))
	case wanted == surcharged:
		return facts.Truth(!f.HasAmount(value) && !l.Balances.ReadBy(value) && !value.From(evm.FromCall|evm.FromClock))
	case wanted == foreign && value.Op == evm.Add:
		return f.Or(l.is(foreign, value.Args[0]), l.is(foreign, value.Args[1]))
	case wanted == foreign:
		return facts.Truth(!f.HasAmount(value) && !IsDust(value) && !value.From(evm.FromClock))
	case wanted == remnant && value.Op == evm.Sub:
		return f.Or(l.is(remnant, value.Args[0]), f.And(l.is(most, value.Args[0]), l.is(ruinous, value.Args[1])))
	case wanted == ruinous:
		return l.isAtLeastShare(value, ruinousShare, 0)
	}
	return facts.False
}

// isAtLeastShare returns the formula that a value is some share of the amount or more, by fixed rates and divisors.
func (l *Ledger) isAtLeastShare(value *evm.Term, share float64, depth int) facts.Formula {
	const deepest = 6
	f := l.flow
	if value = value.Bare(); !f.HasAmount(value) || depth == deepest {
		return facts.False
	}
	switch value.Op {
	case evm.Choice:
		return f.Choice(f.Holds(value.Detail), l.isAtLeastShare(value.Args[0], share, depth+1), l.isAtLeastShare(value.Args[1], share, depth+1))
	case evm.Div:
		if divisor, isFixed := facts.FixedNumber(value.Args[1]); isFixed {
			return l.isAtLeastShare(value.Args[0], share*divisor, depth+1)
		}
	case evm.Mul:
		base, rate := value.Args[0], value.Args[1]
		if f.HasAmount(rate) {
			base, rate = rate, base
		}
		if fraction, isPart := FractionOf(base, func(part *evm.Term) bool { return isInTokens(f, part, 0) }); isPart {
			return l.isAtLeast(rate, share/fraction, 0)
		}
	}
	return f.And(facts.Truth(share <= 1), l.is(whole, value))
}

func (l *Ledger) isAtLeast(rate *evm.Term, least float64, depth int) facts.Formula {
	const deepest = 6
	f := l.flow
	if rate = rate.Bare(); rate.Op == evm.Choice && depth < deepest {
		return f.Choice(f.Holds(rate.Detail), l.isAtLeast(rate.Args[0], least, depth+1), l.isAtLeast(rate.Args[1], least, depth+1))
	}
	number, isFixed := facts.FixedNumber(rate)
	if rate.Op == evm.Sub {
		whole, isWholeFixed := facts.FixedNumber(rate.Args[0])
		rest, isRestFixed := facts.FixedNumber(rate.Args[1])
		number, isFixed = whole-rest, isWholeFixed && isRestFixed
	}
	return facts.Truth(isFixed && number >= least)
}
