package missingslippage

import (
	"cmp"
	"slices"

	"solward/analyzers/diag"
	"solward/analyzers/evm"
	"solward/analyzers/facts"
	"solward/analyzers/rule"
	"solward/analyzers/standards"
)

// A leg is what one side gives in a trade with the contract itself.
type leg struct {
	*evm.Event
	// token is 0 for Ether.
	amount, token *evm.Term
}

// A price says in words what sets the rate of such a trade, and how grave it is to have no limit on it.
type price struct {
	words string
	grade diag.Severity
}

// findOwnTrade reports a function that sells to its caller at a price which moves, and gives the caller no say in it.
func (d detector) findOwnTrade(entry *evm.Entry) {
	if entry.Kind != evm.External || len(entry.Calls) == 0 && len(entry.Writes) == 0 || d.Token != nil && d.Token.FlowOf(entry) != nil {
		return
	}
	ins := d.paidIn(entry)
	if len(ins) == 0 || slices.ContainsFunc(entry.Calls, facts.Trades) {
		return
	}
	for _, got := range d.paidOut(entry) {
		for _, paid := range ins {
			if paid.Event != nil && paid.Conditions.Contradicts(got.Conditions) || facts.IsSameValue(paid.token, got.token) {
				continue
			}
			if p := movingPrice(paid.amount, got.amount); p.words != "" {
				d.reportOwnTrade(paid, got, p, "gets, and takes no minimum")
				return
			}
			if p := movingPrice(got.amount, paid.amount); p.words != "" && paid.Event != nil {
				d.reportOwnTrade(got, paid, p, "pays, and takes no maximum")
				return
			}
		}
	}
}

// statedIn returns the amount that the caller names, if a value is that, perhaps less a fee.
func statedIn(amount *evm.Term) *evm.Term {
	switch amount = facts.Plain(amount); {
	case facts.IsInput(amount), amount.Op == evm.CallValue:
		return amount
	case amount.Op == evm.Sub:
		return statedIn(amount.Args[0])
	}
	return nil
}

func (d detector) paidIn(entry *evm.Entry) (legs []leg) {
	for _, r := range d.Receipts(entry) {
		if r.Debit == nil && len(r.Amounts) == 1 {
			legs = append(legs, leg{r.Event, r.Amounts[0], cmp.Or(r.Token, d.Number(0))})
		} else if r.Debit != nil && d.RoleOf(r.Debit.Variable).IsBalance {
			legs = append(legs, leg{r.Event, r.Amounts[0], d.Atom(evm.This)})
		}
	}
	for _, call := range entry.Calls {
		if account, amount := accountAndAmount(call); facts.IsSender(account) && statedIn(amount) != nil && !facts.Does(call, standards.Mint) {
			legs = append(legs, leg{&call.Event, amount, call.Target})
		}
	}
	return legs
}

// accountAndAmount returns the arguments of a call that has the form of a mint or a burn.
func accountAndAmount(call *evm.Call) (account, amount *evm.Term) {
	if facts.IsView(call) || call.SendsEther() || facts.Known(call) != nil && !facts.Does(call, standards.Mint, standards.Burn) {
		return nil, nil
	}
	if words := facts.Words(call); len(words) == 2 && words[0].Bits == facts.AddressBits {
		return words[0], words[1]
	}
	return nil, nil
}

func (d detector) paidOut(entry *evm.Entry) (legs []leg) {
	isTrader := func(account *evm.Term) bool { return facts.IsSender(account) || facts.IsInput(account) }
	for _, call := range entry.Calls {
		if payment, pays := facts.PaymentOf(call); pays && payment.From == nil && isTrader(payment.To) {
			legs = append(legs, leg{&call.Event, payment.Amount, cmp.Or(payment.Token, d.Number(0))})
		} else if account, amount := accountAndAmount(call); isTrader(account) && !facts.Does(call, standards.Burn) {
			legs = append(legs, leg{&call.Event, amount, call.Target})
		}
	}
	for _, write := range entry.Writes {
		if added, _ := write.Change(); added != nil && slices.ContainsFunc(write.Keys, isTrader) && d.RoleOf(write.Variable).IsBalance {
			legs = append(legs, leg{&write.Event, added, d.Atom(evm.This)})
		}
	}
	return legs
}

// movingPrice says what sets the rate between a stated amount and the one that is computed from it, if others' trades or a market move that.
func movingPrice(given, priced *evm.Term) price {
	if given = statedIn(given); given == nil || statedIn(priced) != nil {
		return price{}
	}
	stated := facts.TraceOf(given)
	if !stated.Reaches(priced) {
		return price{}
	}
	for _, factor := range facts.Factors(priced) {
		isReserve := factor.Op == evm.Add && factor.From(evm.FromStorage|evm.FromCall|evm.FromBalance)
		if isReserve && factor.Division != nil && stated.Reaches(factor.Args[0]) != stated.Reaches(factor.Args[1]) {
			return price{"a curve that every trade moves", diag.Warning}
		}
	}
	switch rate := rateIn(priced, 0); {
	case rate == nil:
		return price{}
	case facts.IsReference(rate):
		// No trade moves a feed.
		return price{facts.Sentence("the answer of %s", rate), diag.Info}
	default:
		return price{facts.Sentence("the answer of %s", rate), diag.Warning}
	}
}

// rateIn returns the call to a feed or an oracle whose answer an amount is proportional to, or nil. A fee may come off that amount.
func rateIn(amount *evm.Term, depth int) *evm.Call {
	const deepest = 8
	switch amount = facts.Plain(amount); {
	case depth == deepest || !amount.From(evm.FromCall):
	case amount.Op == evm.Mul, facts.IsQuotient(amount), amount.Op == evm.Choice && (amount.Args[0].Is(0) || amount.Args[1].Is(0)):
		return cmp.Or(rateIn(amount.Args[0], depth+1), rateIn(amount.Args[1], depth+1))
	case amount.Op == evm.Sub:
		return rateIn(amount.Args[0], depth+1)
	case amount.Op == evm.Result && (facts.Does(amount.Call, standards.Feed, standards.FreshFeed) || isOracle(amount.Call)):
		return amount.Call
	}
	return nil
}

// isOracle reports whether a call asks another contract for a figure that can change. A pure function only passes on what it is told.
func isOracle(call *evm.Call) bool {
	if callee := call.Callee(); callee != nil && callee.Mutability == "pure" {
		return slices.ContainsFunc(facts.CallsBehind(call.Data), facts.AsksUnknown)
	}
	return facts.AsksUnknown(call) && !call.IsDelegate()
}

func (d detector) reportOwnTrade(given, priced leg, p price, fault string) {
	c := rule.Candidate{Kind: "own-price", Strength: rule.Arguable, Severity: p.grade, Event: priced.Event}
	c.Drop(
		facts.When(hasCallersLimit(priced.Entry, statedIn(given.amount), priced.amount), "the amount is checked against an argument"),
		facts.When(facts.Implements(priced.Entry, standards.Deposit, standards.Withdraw), "the standard fixes the arguments, and leaves the check to a router"),
		facts.When(d.hasLimitedTwin(priced.Event), "another function makes the same trade with a limit"),
	)
	depth := depthOfPayable(c.Event)
	if given.Event != nil {
		depth = rule.PartingDepth(c.Event, given.Event)
	}
	c.Position, c.Related = rule.Place(c.Event, depth, "the amount that the price decides")
	c.Message = facts.Sentence("%s lets %s decide what the caller %s. The caller bears any move of that price before the transaction is mined.", priced.Entry, p.words, fault)
	d.Report(c)
}

// depthOfPayable returns the innermost level of a trail that takes Ether from a transaction.
func depthOfPayable(event *evm.Event) int {
	for depth, level := range slices.Backward(event.Trail()) {
		if level.Function != nil && level.Function.Mutability == "payable" {
			return depth
		}
	}
	return 0
}

// hasLimitedTwin reports whether an entry point that takes a limit gets to an event through the same function.
func (d detector) hasLimitedTwin(event *evm.Event) bool {
	trail := event.Trail()
	return slices.ContainsFunc(d.External, func(entry *evm.Entry) bool {
		return entry != event.Entry && slices.ContainsFunc(d.paidOut(entry), func(other leg) bool {
			theirs := other.Trail()
			return len(trail) > 1 && slices.ContainsFunc(theirs, func(level evm.Level) bool {
				return level.Owner() == trail[1].Owner() && level.Owner().Parent == event.Entry.Function.Parent
			})
		}) && facts.HasLimitArgument(entry)
	})
}

// hasCallersLimit reports whether what the price decides is compared with another argument, or with the Ether sent.
func hasCallersLimit(entry *evm.Entry, stated, priced *evm.Term) bool {
	parts := slices.Collect(priced.Parts(priced.Sources))
	computed := facts.NewTrace(priced.Sources, func(part *evm.Term) bool {
		return part == priced.Bare() || (facts.IsQuotient(part) || part.Op == evm.Result) && slices.Contains(parts, part)
	})
	return facts.HasLimitArgument(entry) || slices.ContainsFunc(facts.Comparisons(entry), func(each facts.Comparison) bool {
		other := each.Against(computed)
		return other != nil && facts.HasPart(other, evm.FromInput|evm.FromCallValue, func(part *evm.Term) bool {
			return (part.Op == evm.Input || part.Op == evm.CallValue) && part != stated
		})
	})
}
