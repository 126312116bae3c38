package token

import (
	"maps"
	"slices"

	"solward/analyzers/evm"
	"solward/analyzers/facts"
	"solward/analyzers/standards"
)

// hitsOnlySales reports whether a refusal needs the recipient to be a market, or spares all that leaves a pool.
func (t *Token) hitsOnlySales(r Refusal) bool {
	refused := r.happens()
	fromMarket, _ := t.whether(r.Flow, Sender, func(each Test) bool { return each.Kind == Market })
	toRouter, _ := t.whether(r.Flow, Recipient, func(each Test) bool { return each.Kind == Market && t.namesRouter(each) })
	if !r.Possible(refused, r.Not(fromMarket), r.Not(toRouter)) {
		return false
	}
	// A list of recipients that only decides whether some other test applies is a list of markets.
	mayBeMarket := func(each Test) bool { return each.Kind == Market || each.Kind == Listed && r.Cause.Kind > Listed }
	if toMarket, _ := t.whether(r.Flow, Recipient, mayBeMarket); r.Impossible(refused, r.Not(toMarket)) {
		return true
	}
	isKnownPool := func(each Test) bool { return each.Kind == Market && t.NamesPool(each) }
	anyFrom, allFrom := t.whether(r.Flow, Sender, isKnownPool)
	anyTo, allTo := t.whether(r.Flow, Recipient, isKnownPool)
	// A pool pays out with transfer, and a router takes a seller's tokens with transferFrom.
	sparesBuyers := r.isTransferFrom() && t.Flows[0].Err == nil || r.Impossible(refused, allFrom, r.Not(anyTo))
	return sparesBuyers && r.Cause.Party != Recipient && r.Possible(refused, allTo, r.Not(anyFrom))
}

// whether returns the formulas that some, and that all, of the chosen tests of one party hold.
func (t *Token) whether(f *Flow, side Party, chosen func(Test) bool) (some, all facts.Formula) {
	some, all = facts.False, facts.True
	for _, value := range f.Tested {
		for _, each := range t.classifyAll(f, bothWays(value)) {
			if each.Party == side && chosen(each) {
				some, all = f.Or(some, f.Literal(each.Literal)), f.And(all, f.Literal(each.Literal))
			}
		}
	}
	return some, all
}

func bothWays(value *evm.Term) []facts.Literal {
	return []facts.Literal{{Value: value, Holds: true}, {Value: value}}
}

// SinglesOutSales reports whether the refusal's cause holds back sales and no purchase.
func (t *Token) SinglesOutSales(r Refusal) bool {
	return r.onlySales && !slices.ContainsFunc(t.Refusals, func(other Refusal) bool { return !other.onlySales && r.sharesCause(other) })
}

func (r Refusal) sharesCause(other Refusal) bool {
	mine, theirs := r.Cause.Limit, other.Cause.Limit
	switch {
	case r.Cause.Kind != other.Cause.Kind || r.Cause.Variable != other.Cause.Variable:
		return false
	case mine == nil || r.Flow == other.Flow || mine.Op == evm.Const:
		return mine == theirs
	}
	// The two functions hold the parties and the amount in other arguments.
	return maps.Equal(facts.VariablesIn(mine), facts.VariablesIn(theirs))
}

// NamesPool reports whether a test for a market is about an address that comes from an exchange's factory.
func (t *Token) NamesPool(of Test) bool {
	if of.Variable == nil {
		return of.Value.Op == evm.Equal && slices.ContainsFunc(of.Value.Args, t.isImmutablePool)
	}
	return holdsPool(of.Variable) || isMarketList(of.Value)
}

func (t *Token) namesRouter(of Test) bool {
	return of.Value.Op == evm.Equal && slices.ContainsFunc(of.Value.Args, t.isRouter)
}

// isRouter reports whether the token trades through an address, or asks it for its wrapped Ether.
func (t *Token) isRouter(address *evm.Term) bool {
	const tradeArguments = 4
	if address = address.Bare(); address.From(evm.FromInput | evm.FromCaller) {
		return false
	}
	isSame := func(target *evm.Term) bool {
		return target == address || address.Op == evm.Stored && target.Op == evm.Stored && target.Place.Variable == address.Place.Variable
	}
	return slices.ContainsFunc(t.Entries, func(entry *evm.Entry) bool {
		return slices.ContainsFunc(entry.Calls, func(call *evm.Call) bool {
			return (len(facts.Words(call)) >= tradeArguments || call.Selector == standards.WETHSelector) && isSame(call.Target.Bare())
		})
	})
}

// isImmutablePool reports whether an address is fixed at deployment, no router and looked for among senders,
// and the constructor gets a pool.
func (t *Token) isImmutablePool(address *evm.Term) bool {
	if address = address.Bare(); address.Op != evm.Immutable || t.Entries[0].Kind != evm.Constructor {
		return false
	}
	sends := func(branch *evm.Branch) bool {
		_, other, isCompared := facts.ComparedWithSender(facts.LiteralOf(branch.Condition).Value)
		return isCompared && other.Bare() == address
	}
	return slices.ContainsFunc(t.Flows[0].Branches, sends) && slices.ContainsFunc(t.Entries[0].Calls, asksFactory) && !t.isRouter(address)
}

// holdsPool also recognises a variable that keeps the recipient of the first transferFrom, which adds the liquidity.
func holdsPool(variable *evm.Variable) bool {
	return slices.ContainsFunc(variable.Writes, func(write *evm.Write) bool {
		value := write.Value.Bare()
		isRecipient := write.Entry.Selector == standards.TransferFromSelector && value.Op == evm.Input && value.Detail.Is(secondArgument)
		return isPool(value) || isRecipient && len(write.Keys) == 0 && isFirstValue(write)
	})
}

func isFirstValue(write *evm.Write) bool {
	return slices.ContainsFunc(facts.EnclosingTests(&write.Event), func(l facts.Literal) bool {
		return !l.Holds && l.Value.Op == evm.Stored && l.Value.Place.Variable == write.Variable
	})
}

// isMarketList reports whether a value is read from a list in which the contract itself enters a pool.
// A list that also holds the token or its deployer is one of exemptions.
func isMarketList(value *evm.Term) bool {
	return slices.ContainsFunc(facts.PlacesIn(value), func(list *evm.Place) bool {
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
	return facts.Does(call, standards.FindPool, standards.CreatePool)
}

// isPool reports whether an address comes from an exchange's factory, directly or through a variable.
func isPool(address *evm.Term) bool {
	fromFactory := func(value *evm.Term) bool {
		// A pool's address can also be worked out, as a hash of its two tokens.
		isDerived := value.Bare().Op == evm.Hash && value.From(evm.FromThis) && !value.From(evm.FromClock|evm.FromEntropy|evm.FromCaller) && value.Bits <= facts.AddressBits
		return isDerived || slices.ContainsFunc(facts.CallsBehind(value), asksFactory)
	}
	address = address.Bare()
	return fromFactory(address) || address.Op == evm.Stored && slices.ContainsFunc(address.Place.Writes, func(write *evm.Write) bool { return fromFactory(write.Value) })
}
