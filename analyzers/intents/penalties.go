package intents

import (
	"slices"

	"github.com/go-air/gini/z"

	"solward/analyzers/evm"
	"solward/models/intent"
)

// ruinousShare is the least fee that amounts to taking the whole transfer.
const ruinousShare = 0.9

// penalties finds the records that bar an account with no check at all: it is debited a sum that has nothing to do
// with the amount, or nearly nothing of what it sends arrives.
func (l *ledger) penalties() (found []Evidence) {
	f := l.flow
	report := func(move *evm.Write, penalty z.Lit) {
		if record := l.decisiveRecord(move, f.And(f.reaches(&move.Event), penalty)); record != nil {
			setter := &l.setters(record)[0].Event
			message := power(setter, "make any account's transfers fail or lose its tokens by entering it in `%s`", record.Name())
			found = append(found, Evidence{Intent: intent.Blacklist, Strength: strong, Effect: &move.Event, Setter: setter, Message: message})
		}
	}
	for _, move := range l.moves(f, sender) {
		if trendOf(move) != raised {
			report(move, l.is(surcharged, move.Value))
		}
	}
	for _, move := range l.moves(f, recipient) {
		if added, _ := move.Change(); added != nil {
			report(move, l.is(remnant, added))
		}
	}
	return found
}

// decisiveRecord returns a record of the sender that someone else sets and without which a penalty does not apply, or nil.
func (l *ledger) decisiveRecord(move *evm.Write, penalty z.Lit) *evm.Variable {
	f := l.flow
	if !f.possible(penalty) {
		return nil
	}
	for _, value := range f.tested {
		for _, place := range placesIn(value) {
			if f.holder(place) != sender || len(l.setters(place.Variable)) == 0 || f.hasAmount(value) {
				continue
			}
			for _, each := range l.classifyAll(f, []literal{{value, true}, {value, false}}) {
				isEntry := each.kind == listed || each.kind == unknown && each.holds
				if isEntry && !isMarketList(value) && f.impossible(penalty, f.literal(each.literal).Not()) {
					return place.Variable
				}
			}
		}
	}
	if _, taken := move.Change(); taken != nil && !f.hasAmount(taken) {
		for _, place := range placesIn(taken) {
			if f.holder(place) == sender && slices.ContainsFunc(l.setters(place.Variable), isChosen) {
				return place.Variable
			}
		}
	}
	return nil
}

// workOutPenalty is workOut for the parts that make a penalty.
func (l *ledger) workOutPenalty(wanted part, value *evm.Term) z.Lit {
	f := l.flow
	switch {
	case wanted == surcharged && value.Op == evm.Sub:
		return f.Or(l.is(surcharged, value.Args[0]), l.is(foreign, value.Args[1]))
	case wanted == surcharged:
		return f.constant(!f.hasAmount(value) && !l.balances.readBy(value) && !value.From(evm.FromCall|evm.FromClock))
	case wanted == foreign && value.Op == evm.Add:
		return f.Or(l.is(foreign, value.Args[0]), l.is(foreign, value.Args[1]))
	case wanted == foreign:
		return f.constant(!f.hasAmount(value) && !isDust(value) && !value.From(evm.FromClock))
	case wanted == remnant && value.Op == evm.Sub:
		return f.Or(l.is(remnant, value.Args[0]), f.And(l.is(most, value.Args[0]), l.is(ruinous, value.Args[1])))
	case wanted == ruinous:
		return l.isAtLeastShare(value, ruinousShare, 0)
	}
	return f.F
}

// isAtLeastShare returns the formula that a value is some share of the amount or more, by fixed rates and divisors.
func (l *ledger) isAtLeastShare(value *evm.Term, share float64, depth int) z.Lit {
	const deepest = 6
	f := l.flow
	if value = value.Bare(); !f.hasAmount(value) || depth == deepest {
		return f.F
	}
	switch value.Op {
	case evm.Choice:
		return f.Choice(f.holds(value.Detail), l.isAtLeastShare(value.Args[0], share, depth+1), l.isAtLeastShare(value.Args[1], share, depth+1))
	case evm.Div:
		if divisor, isFixed := fixedValue(value.Args[1]); isFixed {
			return l.isAtLeastShare(value.Args[0], share*divisor, depth+1)
		}
	case evm.Mul:
		base, rate := value.Args[0], value.Args[1]
		if f.hasAmount(rate) {
			base, rate = rate, base
		}
		if fraction, isPart := fractionOf(base, func(part *evm.Term) bool { return isInTokens(f, part, 0) }); isPart {
			return l.isAtLeast(rate, share/fraction, 0)
		}
	}
	return f.And(f.constant(share <= 1), l.is(whole, value))
}

func (l *ledger) isAtLeast(rate *evm.Term, least float64, depth int) z.Lit {
	const deepest = 6
	f := l.flow
	if rate = rate.Bare(); rate.Op == evm.Choice && depth < deepest {
		return f.Choice(f.holds(rate.Detail), l.isAtLeast(rate.Args[0], least, depth+1), l.isAtLeast(rate.Args[1], least, depth+1))
	}
	number, isFixed := fixedValue(rate)
	if rate.Op == evm.Sub {
		whole, isWholeFixed := fixedValue(rate.Args[0])
		rest, isRestFixed := fixedValue(rate.Args[1])
		number, isFixed = whole-rest, isWholeFixed && isRestFixed
	}
	return f.constant(isFixed && number >= least)
}
