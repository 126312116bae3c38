package intents

import (
	"fmt"
	"slices"

	"github.com/ethereum/go-ethereum/core/vm"

	"solward/analyzers/evm"
)

// classifyObstacle finds a test that has no bearing on the transfer at hand, and that someone other than its sender can make fail.
// Traps hide one in the path of a sale, often as a subtraction that underflows.
func (t *token) classifyObstacle(f *flow, l literal) test {
	order, isOrder := l.ordering()
	if !isOrder {
		return test{}
	}
	order = order.unwrapped()
	low, high := order.low, order.high
	found := test{kind: obstacle, limit: high}
	switch {
	case f.hasAmount(high) || low.From(evm.FromBalance|evm.FromCall|evm.FromLoop|evm.FromGas) || t.balances.readBy(low) && !f.hasAmount(low):
		return test{}
	case isTypeLimit(low) || low.Contains(high) || low.Op == evm.Div && isTypeLimit(low.Args[0]) || low.Op == evm.Sub && isTypeLimit(low.Args[0]) || low.Op == evm.Op(vm.NOT):
		// This guards against an overflow.
		return test{}
	case high.Op == evm.Op(vm.GASPRICE):
		found.reason = "the gas price is above a limit"
	case high.Op == evm.Op(vm.BALANCE):
		found.reason = "some account holds too much Ether"
	case outrunsBuyers(f, high, low) != nil:
		found.reason = fmt.Sprintf("`%s` is moved past the time at which the seller bought", outrunsBuyers(f, high, low).Name())
	case f.hasAmount(low) || low.From(evm.FromClock) || high.From(evm.FromClock|evm.FromCall|evm.FromBalance) || high.Contains(low) && low.Op != evm.Const:
		return test{}
	case t.balances.readBy(high) && !t.scales.readBy(low) && !t.supply.readBy(low):
		return t.classifyWealth(f, found, low)
	case t.canOutgrow(high, low):
		found.variable = high.Place.Variable
		found.reason = fmt.Sprintf("`%s` is raised far enough", found.variable.Name())
	default:
		return test{}
	}
	return found
}

// classifyWealth completes an obstacle that is a ceiling on the balance of the sender or of a fixed wallet.
func (t *token) classifyWealth(f *flow, found test, ceiling *evm.Term) test {
	places := placesIn(found.limit)
	for _, place := range places {
		if !t.balances[place.Variable] || len(place.Keys) != 1 || ceiling.Is(0) {
			continue
		}
		switch holder := place.Keys[0].Bare(); {
		case f.party(holder) == sender:
			found.reason = "the seller holds more than a limit"
			return found
		case len(places) > 1 && found.limit.Op != evm.Choice:
		case holder.Op == evm.Stored && len(holder.Place.Keys) == 0 && !isPool(holder):
			found.reason = fmt.Sprintf("the account in `%s` holds too many tokens", holder.Place.Name())
			return found
		}
	}
	return test{}
}

// outrunsBuyers returns the contract-wide time that is taken from the time of the sender's purchase, if it can be moved on.
func outrunsBuyers(f *flow, later, bought *evm.Term) *evm.Variable {
	stampsBuyer := func(write *evm.Write) bool {
		return write.Entry == f.Entry && f.holder(write.Place) == recipient && write.Value.From(evm.FromClock)
	}
	isPurchase := func(place *evm.Place) bool {
		return f.holder(place) == sender && slices.ContainsFunc(place.Writes, stampsBuyer)
	}
	places := placesIn(later)
	if len(places) != 1 || len(places[0].Keys) > 0 || later.Op != evm.Stored && later.Op != evm.Choice || !slices.ContainsFunc(placesIn(bought), isPurchase) {
		return nil
	}
	for _, write := range places[0].Writes {
		if write.Entry.Kind == evm.External && write.Value.From(evm.FromClock|evm.FromInput) && !write.RunsOnce() {
			return write.Variable
		}
	}
	return nil
}

// canOutgrow reports whether someone can raise a setting, which is no fee, and leave another value behind.
func (t *token) canOutgrow(setting, other *evm.Term) bool {
	if setting.Op != evm.Stored || len(setting.Place.Keys) > 0 || setting.Bits <= 8 {
		return false
	}
	return slices.ContainsFunc(t.setters(setting.Place.Variable), func(setter *evm.Write) bool {
		keepsPace := func(write *evm.Write) bool { return other.Reads(write.Variable) }
		return raisesFreely(setter) && len(alongside(&setter.Event, keepsPace)) == 0
	}) && !t.isRate(setting.Place.Variable)
}

// raisesFreely reports whether a setter writes a value that the caller picks and that no check holds down.
func raisesFreely(setter *evm.Write) bool {
	_, bounded := ceilingOf(setter.Value, orderingsAround(&setter.Event), 0)
	return setter.Value.From(evm.FromInput|evm.FromClock) && !bounded
}

// classifyCount finds a ceiling on a count of transfers, which starts anew in each block or period.
func (t *token) classifyCount(f *flow, l literal) test {
	order, isOrder := l.ordering()
	if !isOrder || order.low.From(evm.FromClock|evm.FromCall) {
		return test{}
	}
	for _, place := range placesIn(order.high) {
		writes := slices.DeleteFunc(slices.Clone(place.Writes), func(write *evm.Write) bool { return write.Entry != f.Entry })
		counts := slices.ContainsFunc(writes, func(write *evm.Write) bool { added, _ := write.Change(); return added.Is(1) })
		restarts := place.KeyedBy(evm.FromClock) || slices.ContainsFunc(writes, func(write *evm.Write) bool { return write.Value.Op == evm.Const })
		if counts && restarts {
			return test{kind: tooOften, variable: place.Variable}
		}
	}
	return test{}
}
