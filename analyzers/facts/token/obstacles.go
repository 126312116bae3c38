package token

import (
	"fmt"
	"slices"

	"github.com/ethereum/go-ethereum/core/vm"

	"solward/analyzers/evm"
	"solward/analyzers/facts"
)

// classifyObstacle finds a test that has no bearing on the transfer at hand, and that someone other than its sender can make fail.
// Traps hide one in the path of a sale, often as a subtraction that underflows.
func (t *Token) classifyObstacle(f *Flow, l facts.Literal) Test {
	order, isOrder := l.Ordering()
	if !isOrder {
		return Test{}
	}
	order = order.Unwrapped()
	low, high := order.Low, order.High
	found := Test{Kind: Obstacle, Limit: high}
	switch {
	case f.HasAmount(high) || low.From(evm.FromBalance|evm.FromCall|evm.FromLoop|evm.FromGas) || t.Balances.ReadBy(low) && !f.HasAmount(low):
		return Test{}
	case low.Contains(high) || facts.IsOverflowCheck(l.Value) && !facts.IsTypeLimit(high) && high.Op != evm.Add:
		return Test{}
	case high.Op == evm.Op(vm.GASPRICE):
		found.Reason = "the gas price is above a limit"
	case high.Op == evm.Balance:
		found.Reason = "some account holds too much Ether"
	case t.outrunsBuyers(f, high, low) != nil:
		found.Reason = fmt.Sprintf("`%s` is moved past the time at which the seller bought", t.outrunsBuyers(f, high, low).Name())
	case f.HasAmount(low) || low.From(evm.FromClock) || high.From(evm.FromClock|evm.FromCall|evm.FromBalance) || high.Contains(low) && low.Op != evm.Const:
		return Test{}
	case t.Balances.ReadBy(high) && !t.scales.ReadBy(low) && !t.Supply.ReadBy(low):
		return t.classifyWealth(f, found, low)
	case t.canOutgrow(high, low):
		found.Variable = high.Place.Variable
		found.Reason = fmt.Sprintf("`%s` is raised far enough", found.Variable.Name())
	default:
		return Test{}
	}
	return found
}

// classifyWealth completes an obstacle that is a ceiling on the balance of the sender or of a fixed wallet.
func (t *Token) classifyWealth(f *Flow, found Test, ceiling *evm.Term) Test {
	places := facts.PlacesIn(found.Limit)
	for _, place := range places {
		if !t.Balances[place.Variable] || len(place.Keys) != 1 || ceiling.Is(0) {
			continue
		}
		switch holder := place.Keys[0].Bare(); {
		case f.party(holder) == Sender:
			found.Reason = "the seller holds more than a limit"
			return found
		case len(places) > 1 && found.Limit.Op != evm.Choice:
		case holder.Op == evm.Stored && len(holder.Place.Keys) == 0 && !isPool(holder):
			found.Reason = fmt.Sprintf("the account in `%s` holds too many tokens", holder.Place.Name())
			return found
		}
	}
	return Test{}
}

// outrunsBuyers returns the contract-wide time that is taken from the time of the sender's purchase, if it can be moved on.
func (t *Token) outrunsBuyers(f *Flow, later, bought *evm.Term) *evm.Variable {
	stampsBuyer := func(write *evm.Write) bool {
		return write.Entry == f.Entry && f.Holder(write.Place) == Recipient && write.Value.From(evm.FromClock)
	}
	isPurchase := func(place *evm.Place) bool {
		return f.Holder(place) == Sender && slices.ContainsFunc(place.Writes, stampsBuyer)
	}
	places := facts.PlacesIn(later)
	if len(places) != 1 || len(places[0].Keys) > 0 || later.Op != evm.Stored && later.Op != evm.Choice || !slices.ContainsFunc(facts.PlacesIn(bought), isPurchase) {
		return nil
	}
	for _, write := range places[0].Writes {
		if write.Entry.Kind == evm.External && write.Value.From(evm.FromClock|evm.FromInput) && t.RunsOnce(&write.Event) == "" {
			return write.Variable
		}
	}
	return nil
}

// canOutgrow reports whether someone can raise a setting, which is no fee, and leave another value behind.
func (t *Token) canOutgrow(setting, other *evm.Term) bool {
	if setting.Op != evm.Stored || len(setting.Place.Keys) > 0 || setting.Bits <= 8 {
		return false
	}
	return slices.ContainsFunc(t.Setters(setting.Place.Variable), func(setter *evm.Write) bool {
		keepsPace := func(write *evm.Write) bool { return other.Reads(write.Variable) }
		return t.RaisesFreely(setter) && len(facts.Alongside(&setter.Event, keepsPace)) == 0
	}) && !t.isRate(setting.Place.Variable)
}

// RaisesFreely reports whether a setter writes a value that the caller picks and that no check holds down.
func (t *Token) RaisesFreely(setter *evm.Write) bool {
	_, bounded := t.BoundsAt(&setter.Event).Ceiling(setter.Value)
	return setter.Value.From(evm.FromInput|evm.FromClock) && !bounded
}

// classifyCount finds a ceiling on a count of transfers, which starts anew in each block or period.
func (t *Token) classifyCount(f *Flow, l facts.Literal) Test {
	order, isOrder := l.Ordering()
	if !isOrder || order.Low.From(evm.FromClock|evm.FromCall) {
		return Test{}
	}
	for _, place := range facts.PlacesIn(order.High) {
		writes := slices.DeleteFunc(slices.Clone(place.Writes), func(write *evm.Write) bool { return write.Entry != f.Entry })
		counts := slices.ContainsFunc(writes, func(write *evm.Write) bool { added, _ := write.Change(); return added.Is(1) })
		restarts := place.KeyedBy(evm.FromClock) || slices.ContainsFunc(writes, func(write *evm.Write) bool { return write.Value.Op == evm.Const })
		if counts && restarts {
			return Test{Kind: TooOften, Variable: place.Variable}
		}
	}
	return Test{}
}
