package intents

import (
	"maps"
	"slices"

	"github.com/go-air/gini/z"

	"solward/analyzers/evm"
)

const (
	selectorCreatePair = 0xc9c65396 // createPair(address,address)
	selectorGetPair    = 0xe6a43905 // getPair(address,address)
	selectorWETH       = 0xad5c4648 // WETH()

	addressBits = 160
)

// hitsOnlySales reports whether a refusal needs the recipient to be a market, or spares all that leaves a pool.
func (t *token) hitsOnlySales(r refusal) bool {
	refused := r.happens()
	fromMarket, _ := t.whether(r.flow, sender, func(each test) bool { return each.kind == market })
	toRouter, _ := t.whether(r.flow, recipient, func(each test) bool { return each.kind == market && t.namesRouter(each) })
	if !r.possible(refused, fromMarket.Not(), toRouter.Not()) {
		return false
	}
	// A list of recipients that only decides whether some other test applies is a list of markets.
	mayBeMarket := func(each test) bool { return each.kind == market || each.kind == listed && r.cause.kind > listed }
	if toMarket, _ := t.whether(r.flow, recipient, mayBeMarket); r.impossible(refused, toMarket.Not()) {
		return true
	}
	isKnownPool := func(each test) bool { return each.kind == market && t.namesPool(each) }
	anyFrom, allFrom := t.whether(r.flow, sender, isKnownPool)
	anyTo, allTo := t.whether(r.flow, recipient, isKnownPool)
	// A pool pays out with transfer, and a router takes a seller's tokens with transferFrom.
	sparesBuyers := r.isTransferFrom() && t.flows[0].Err == nil || r.impossible(refused, allFrom, anyTo.Not())
	return sparesBuyers && r.cause.party != recipient && r.possible(refused, allTo, anyFrom.Not())
}

// whether returns the formulas that some, and that all, of the chosen tests of one party hold.
func (t *token) whether(f *flow, side party, chosen func(test) bool) (some, all z.Lit) {
	some, all = f.F, f.T
	for _, value := range f.tested {
		for _, each := range t.classifyAll(f, []literal{{value, true}, {value, false}}) {
			if each.party == side && chosen(each) {
				some, all = f.Or(some, f.literal(each.literal)), f.And(all, f.literal(each.literal))
			}
		}
	}
	return some, all
}

// singlesOutSales reports whether the refusal's cause holds back sales and no purchase.
func (r refusal) singlesOutSales(all []refusal) bool {
	return r.onlySales && !slices.ContainsFunc(all, func(other refusal) bool { return !other.onlySales && r.sharesCause(other) })
}

func (r refusal) sharesCause(other refusal) bool {
	mine, theirs := r.cause.limit, other.cause.limit
	switch {
	case r.cause.kind != other.cause.kind || r.cause.variable != other.cause.variable:
		return false
	case mine == nil || r.flow == other.flow || mine.Op == evm.Const:
		return mine == theirs
	}
	// The two functions hold the parties and the amount in other arguments.
	return maps.Equal(variablesIn(mine), variablesIn(theirs))
}

func variablesIn(value *evm.Term) variables {
	found := variables{}
	for place := range value.Places() {
		found[place.Variable] = true
	}
	return found
}

// namesPool reports whether a test for a market is about an address that comes from an exchange's factory.
func (t *token) namesPool(of test) bool {
	if of.variable == nil {
		return of.value.Op == evm.Equal && slices.ContainsFunc(of.value.Args, t.isImmutablePool)
	}
	return holdsPool(of.variable) || isMarketList(of.value)
}

func (t *token) namesRouter(of test) bool {
	return of.value.Op == evm.Equal && slices.ContainsFunc(of.value.Args, t.isRouter)
}

// isRouter reports whether the token trades through an address, or asks it for its wrapped Ether.
func (t *token) isRouter(address *evm.Term) bool {
	const tradeArguments = 4
	if address = address.Bare(); address.From(evm.FromInput | evm.FromCaller) {
		return false
	}
	isSame := func(target *evm.Term) bool {
		return target == address || address.Op == evm.Stored && target.Op == evm.Stored && target.Place.Variable == address.Place.Variable
	}
	return slices.ContainsFunc(t.Entries, func(entry *evm.Entry) bool {
		return slices.ContainsFunc(entry.Calls, func(call *evm.Call) bool {
			return (len(call.Args) >= tradeArguments || call.Selector == selectorWETH) && isSame(call.Target.Bare())
		})
	})
}

// isImmutablePool reports whether an address is fixed at deployment, no router and looked for among senders,
// and the constructor gets a pool.
func (t *token) isImmutablePool(address *evm.Term) bool {
	if address = address.Bare(); address.Op != evm.Immutable || t.Entries[0].Kind != evm.Constructor {
		return false
	}
	sends := func(branch *evm.Branch) bool {
		_, other, isCompared := literalOf(branch.Condition).value.ComparedWithSender()
		return isCompared && other.Bare() == address
	}
	return slices.ContainsFunc(t.flows[0].Branches, sends) && slices.ContainsFunc(t.Entries[0].Calls, asksFactory) && !t.isRouter(address)
}

// holdsPool also recognises a variable that keeps the recipient of the first transferFrom, which adds the liquidity.
func holdsPool(variable *evm.Variable) bool {
	return slices.ContainsFunc(variable.Writes, func(write *evm.Write) bool {
		value := write.Value.Bare()
		isRecipient := write.Entry.Selector == evm.SelectorTransferFrom && value.Op == evm.Input && value.Detail.Is(secondArgument)
		return isPool(value) || isRecipient && len(write.Keys) == 0 && isFirstValue(write)
	})
}

func isFirstValue(write *evm.Write) bool {
	return slices.ContainsFunc(enclosingTests(&write.Event), func(l literal) bool {
		return !l.holds && l.value.Op == evm.Stored && l.value.Place.Variable == write.Variable
	})
}

// isMarketList reports whether a value is read from a list in which the contract itself enters a pool.
// A list that also holds the token or its deployer is one of exemptions.
func isMarketList(value *evm.Term) bool {
	return slices.ContainsFunc(placesIn(value), func(list *evm.Place) bool {
		enters := func(isAccount func(*evm.Term) bool) bool {
			return slices.ContainsFunc(list.Writes, func(write *evm.Write) bool {
				// Constant keys, such as roles, tell apart the lists in one variable.
				isOtherList := len(list.Keys) > 1 && len(write.Keys) > 1 && list.Keys[0].Op == evm.Const && list.Keys[0] != write.Keys[0]
				return !write.Value.Is(0) && !isOtherList && slices.ContainsFunc(write.Keys, isAccount)
			})
		}
		return enters(isPool) && !enters(func(account *evm.Term) bool { return account.Bare().Op == evm.This || account.Bare().Op == evm.Caller })
	})
}

func asksFactory(call *evm.Call) bool {
	return call.Selector == selectorCreatePair || call.Selector == selectorGetPair
}

// isPool reports whether an address comes from an exchange's factory, directly or through a variable.
func isPool(address *evm.Term) bool {
	fromFactory := func(value *evm.Term) bool {
		// A pool's address can also be worked out, as a hash of its two tokens.
		isDerived := value.Bare().Op == evm.Hash && value.From(evm.FromThis) && !value.From(evm.FromClock|evm.FromEntropy|evm.FromCaller) && value.Bits <= addressBits
		return isDerived || slices.ContainsFunc(callsBehind(value), asksFactory)
	}
	address = address.Bare()
	return fromFactory(address) || address.Op == evm.Stored && slices.ContainsFunc(address.Place.Writes, func(write *evm.Write) bool { return fromFactory(write.Value) })
}

// callsBehind returns the calls whose results flow into a value.
func callsBehind(value *evm.Term) (calls []*evm.Call) {
	for part := range value.Parts(evm.FromCall) {
		if part.Op == evm.Result && !part.Call.IsPrecompile() {
			calls = append(calls, part.Call)
		}
	}
	return calls
}
