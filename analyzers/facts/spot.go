package facts

import (
	"slices"

	"solward/analyzers/evm"
	"solward/analyzers/standards"
)

// maxReadings is how many readings of one entry point are told apart. Later ones count as the last.
const maxReadings = 63

// supplyBit stands, among the readings, for the supply of a token.
const supplyBit = 1 << maxReadings

// Spot follows the prices that an entry point reads off pools at this instant. A quote is such a price. A reserve
// becomes one when it is divided by another reserve, or by a supply.
type Spot struct {
	contract *Contract
	entry    *evm.Entry
	pools    *Pools
	// readings holds the calls that ask about a pool, and holders the accounts whose balances they ask for.
	readings []*evm.Call
	holders  []*evm.Term
	known    map[*evm.Term]spotParts
	checked  *Reason
}

// spotParts has a bit for each reading that multiplies a value, divides it, or is in it as a price.
type spotParts struct{ above, below, prices uint64 }

func (p spotParts) with(other spotParts) spotParts {
	return spotParts{p.above | other.above, p.below | other.below, p.prices | other.prices}
}

// SpotIn returns nil if an entry point reads no pool.
func (c *Contract) SpotIn(entry *evm.Entry, pools *Pools) *Spot {
	s := &Spot{contract: c, entry: entry, pools: pools}
	for _, call := range entry.Calls {
		if Does(call, standards.SpotPrice) || loadsPoolState(call) || hasFormOfReserves(call) {
			s.readings = append(s.readings, call)
		} else if call.Selector == standards.BalanceOfSelector && s.asksPoolsBalance(call) {
			s.readings, s.holders = append(s.readings, call), append(s.holders, Argument(call, standards.Account))
		}
	}
	if len(s.readings) == 0 {
		return nil
	}
	s.known = map[*evm.Term]spotParts{}
	return s
}

// asksPoolsBalance also takes for a pool an account whose holdings of two tokens, or whose own supply, are read.
func (s *Spot) asksPoolsBalance(call *evm.Call) bool {
	holder := Argument(call, standards.Account)
	if IsThis(holder) || IsSender(holder) {
		return false
	}
	asksSupply := func(token *evm.Term) bool {
		return slices.ContainsFunc(s.entry.Calls, func(other *evm.Call) bool { return Does(other, standards.Supply) && IsSameValue(other.Target, token) })
	}
	switch {
	case s.pools.Has(holder, s.entry):
		return true
	case asksSupply(call.Target):
		// This is some holder's share of that token.
		return false
	}
	return asksSupply(holder) || slices.ContainsFunc(s.entry.Calls, func(other *evm.Call) bool {
		return other.Selector == standards.BalanceOfSelector && !IsSameValue(other.Target, call.Target) && IsSameValue(Argument(other, standards.Account), holder)
	}) || !holder.From(evm.FromInput|evm.FromLoop) && slices.ContainsFunc(s.entry.Reads, func(read *evm.Read) bool {
		return HasKey(read.Place, holder) && s.contract.RoleOf(read.Variable).IsBalance
	})
}

// Prices returns the readings that are in a value as a price.
func (s *Spot) Prices(value *evm.Term) (readings []*evm.Call) {
	prices := s.partsOf(value).prices
	for i, call := range s.readings {
		if prices&readingBit(i) != 0 {
			readings = append(readings, call)
		}
	}
	return readings
}

// IsIn reports whether a value holds a price.
func (s *Spot) IsIn(value *evm.Term) bool { return s.partsOf(value).prices != 0 }

// HasReading reports whether a value holds a price, or a reserve that is not one yet.
func (s *Spot) HasReading(value *evm.Term) bool {
	parts := s.partsOf(value)
	return (parts.above|parts.below|parts.prices)&^supplyBit != 0
}

// IsPool reports whether an address is one that a reading is about.
func (s *Spot) IsPool(address *evm.Term) bool {
	isIt := func(other *evm.Term) bool { return IsSameValue(other, address) }
	return slices.ContainsFunc(s.holders, isIt) || slices.ContainsFunc(s.readings, func(call *evm.Call) bool {
		return call.Selector != standards.BalanceOfSelector && isIt(call.Target)
	})
}

func readingBit(index int) uint64 { return 1 << min(index, maxReadings-1) }

func (s *Spot) partsOf(value *evm.Term) spotParts {
	if !value.From(evm.FromCall | evm.FromStorage | evm.FromLoop) {
		return spotParts{}
	}
	parts, known := s.known[value]
	if !known {
		s.known[value] = spotParts{}
		parts = s.workOut(Plain(value))
		s.known[value] = parts
	}
	return parts
}

func (s *Spot) workOut(value *evm.Term) (parts spotParts) {
	switch {
	case value.Op == evm.Result:
		return s.partsOfAnswer(value)
	case value.Op == evm.Stored:
		// A token finds its own side of the pool in its ledger. That counts as the reading of the other side.
		for i, call := range s.readings {
			if call.Selector == standards.BalanceOfSelector && HasKey(value.Place, Argument(call, standards.Account)) && s.contract.RoleOf(value.Place.Variable).IsBalance {
				return spotParts{above: readingBit(i)}
			}
		}
		if len(value.Place.Keys) == 0 && value.Bits == WordBits && slices.ContainsFunc(value.Place.Writes, func(write *evm.Write) bool { return StepOf(write) != nil }) {
			// A total that the contract counts up itself serves as a supply.
			return spotParts{above: supplyBit}
		}
	case value.Op == evm.Shr && value.Args[1].Op == evm.Result && loadsPoolState(value.Args[1].Call) && !value.Args[0].Is(AddressBits):
		// The fees lie above the price and the tick.
		return spotParts{}
	case IsQuotient(value):
		divisor := s.partsOf(value.Args[1])
		return s.priced(s.partsOf(value.Args[0]).with(spotParts{divisor.below, divisor.above, divisor.prices}))
	case value.Op == evm.Sub && value.Args[0].Bare().Op == evm.Result && s.partsOf(value.Args[0]).above != 0 && s.partsOf(value.Args[1]).above != 0:
		// A balance less its reserve is what has just been paid in.
		return spotParts{}
	case value.Op == evm.Mul:
		x, y := s.partsOf(value.Args[0]), s.partsOf(value.Args[1])
		if parts = x.with(y); x.above&^supplyBit != 0 && y.above&^supplyBit != 0 {
			// No trade changes the product of the reserves, which is why the fair price of a pool's share uses it.
			parts.above = 0
		}
		return s.priced(parts)
	}
	for _, inflow := range Inflows(value) {
		parts = parts.with(s.partsOf(inflow))
	}
	return parts
}

// priced turns a ratio of readings into a price. A supply over a reserve is one too, except where a token works out the
// liquidity that a transfer adds.
func (s *Spot) priced(parts spotParts) spotParts {
	isInverse := parts.above != 0 && parts.below&^supplyBit != 0 && !Implements(s.entry, standards.Transfer)
	if parts.above&^supplyBit != 0 && parts.below != 0 || isInverse {
		return spotParts{prices: (parts.prices | parts.above | parts.below) &^ supplyBit}
	}
	return parts
}

func (s *Spot) partsOfAnswer(answer *evm.Term) spotParts {
	call := answer.Call
	index, known := slices.Index(s.readings, call), Known(call)
	switch {
	case Does(call, standards.Supply):
		return spotParts{above: supplyBit}
	case index < 0 && !IsView(call):
		return spotParts{}
	case index < 0:
		return s.partsOfQuestion(call)
	case known == nil && !loadsPoolState(call):
		return spotParts{above: readingBit(index)}
	case known == nil:
		return spotParts{prices: readingBit(index)}
	case slices.Contains(known.Arguments, standards.Amount):
		return spotParts{prices: readingBit(index) | s.partsOf(call.Data).prices}
	case answer.Index == evm.Computed && known.Result(standards.Amount) >= 0, roleOf(answer) == standards.Amount:
		return spotParts{above: readingBit(index)}
	case roleOf(answer) == standards.Answer:
		return spotParts{prices: readingBit(index)}
	}
	return spotParts{}
}

// partsOfQuestion takes a view that is given two reserves, such as a router's quote, to divide them.
func (s *Spot) partsOfQuestion(call *evm.Call) spotParts {
	parts, reserves := s.partsOf(call.Data), 0
	if parts.above == 0 {
		return parts
	}
	for _, word := range Words(call) {
		if s.partsOf(word).above != 0 {
			reserves++
		}
	}
	if reserves > 1 {
		parts.below = parts.above
	}
	return s.priced(parts)
}

// roleOf returns what a word that a well-known function returned is for, or "".
func roleOf(answer *evm.Term) standards.Role {
	if known := Known(answer.Call); known != nil && answer.Index < len(known.Results) {
		return known.Results[answer.Index]
	}
	return ""
}
