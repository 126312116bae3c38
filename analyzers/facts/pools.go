package facts

import (
	"slices"
	"strings"

	"solward/analyzers/evm"
	"solward/analyzers/standards"
	"solward/solc"
)

// Pools holds the addresses that a contract treats as the pools of an exchange.
type Pools struct {
	addresses []*evm.Term
	variables Variables
}

// Pools finds them by the functions that the contract calls on them, and by the factories that it gets them from.
func (c *Contract) Pools() *Pools {
	p := &Pools{variables: Variables{}}
	for _, entry := range c.Entries {
		for _, call := range entry.Calls {
			if IsPoolsOwn(call) {
				p.add(call.Target.Bare())
			}
		}
		for _, write := range entry.Writes {
			if write.Bits == AddressBits && comesFromFactory(write.Value) {
				p.variables[write.Variable] = true
			}
		}
	}
	return p
}

// IsPoolsOwn reports whether a call names a function that only a pool has.
func IsPoolsOwn(call *evm.Call) bool {
	return call.HasSelector && standards.IsPoolSelector(call.Selector) || Does(call, standards.Sync)
}

func comesFromFactory(address *evm.Term) bool {
	return slices.ContainsFunc(CallsBehind(address), func(call *evm.Call) bool { return Does(call, standards.FindPool, standards.CreatePool) })
}

func (p *Pools) add(address *evm.Term) {
	if address.Op == evm.Stored {
		p.variables[address.Place.Variable] = true
	} else if !slices.Contains(p.addresses, address) {
		p.addresses = append(p.addresses, address)
	}
}

// Has reports whether an address is one of them. An argument is a pool only in an entry point that uses it as one.
func (p *Pools) Has(address *evm.Term, entry *evm.Entry) bool {
	switch address = address.Bare(); {
	case address.Op == evm.Stored:
		return p.variables[address.Place.Variable]
	case comesFromFactory(address):
		return true
	case address.From(evm.FromInput | evm.FromCaller | evm.FromParameter | evm.FromCall):
		return slices.ContainsFunc(entry.Calls, func(call *evm.Call) bool { return IsPoolsOwn(call) && IsSameValue(call.Target, address) })
	}
	return slices.Contains(p.addresses, address)
}

// Trades reports whether a call swaps or changes liquidity.
func Trades(call *evm.Call) bool { return Does(call, standards.Swap, standards.Liquidity) }

// IsReference reports whether a call asks for a price that no single trade can move.
func IsReference(call *evm.Call) bool {
	return Does(call, standards.AveragePrice, standards.Feed, standards.FreshFeed)
}

// AsksUnknown reports whether a call asks a function of no standard for a number, as it would a project's own oracle.
func AsksUnknown(call *evm.Call) bool {
	return call.HasSelector && Known(call) == nil && (IsView(call) || !call.SendsEther() && len(Words(call)) <= 2)
}

// loadsPoolState matches the way in which Uniswap V4's StateLibrary reads the word that holds a pool's price.
func loadsPoolState(call *evm.Call) bool {
	const poolsSlot = 6
	if call.Selector != standards.LoadSlotSelector {
		return false
	}
	words := Words(call)
	return len(words) > 0 && words[0].Op == evm.Hash && len(words[0].Args) == 2 && words[0].Args[1].Is(poolsSlot)
}

// hasFormOfReserves matches a view of no standard that takes two tokens and returns an amount for each.
func hasFormOfReserves(call *evm.Call) bool {
	if !call.HasSelector || Known(call) != nil || !call.IsStatic() || call.Syntax() == nil || call.Syntax().Type != "tuple(uint256,uint256)" {
		return false
	}
	isToken := func(argument *solc.Node) bool { return strings.HasPrefix(argument.Type, "contract ") }
	arguments := call.Syntax().All("arguments")
	return len(arguments) == 2 && isToken(arguments[0]) && arguments[0].Type == arguments[1].Type
}
