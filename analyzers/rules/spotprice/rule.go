// Package spotprice finds amounts that follow the price which a pool shows at this instant.
package spotprice

import (
	_ "embed"
	"slices"

	"solward/analyzers/diag"
	"solward/analyzers/evm"
	"solward/analyzers/facts"
	"solward/analyzers/link"
	"solward/analyzers/rule"
	"solward/analyzers/standards"
	"solward/solc"
)

//go:embed spot-price.md
var page string

// Rule is spot-price.
var Rule = &rule.Rule{
	Name: "spot-price", Page: page, Severity: diag.Warning,
	Kinds: []string{"amount", "limit", "feed", "oracle"},
	Find:  find,
}

type detector struct {
	*rule.Pass
	*facts.Spot
	entry *evm.Entry
}

func find(p *rule.Pass) {
	pools := p.Pools()
	for _, entry := range p.Entries {
		spot := p.SpotIn(entry, pools)
		if spot == nil || entry.Kind == evm.Constructor {
			continue
		}
		switch d := (detector{p, spot, entry}); {
		case facts.Implements(entry, standards.Feed, standards.FreshFeed), d.isAdapter():
			d.findFeed()
		case entry.ChangesState():
			d.findAmounts()
			d.findLimits()
		default:
			d.suspectOracle()
		}
	}
}

// isAdapter reports whether a view answers with one figure for an interface, in a contract that outsiders can do nothing else with.
// Such a contract is only there to be asked by others.
func (d detector) isAdapter() bool {
	function := d.entry.Function
	results := function.Child("returnParameters").All("parameters")
	if d.entry.Kind != evm.External || len(results) != 1 || results[0].Location == "memory" || d.entry.ChangesState() {
		return false
	}
	declares := func(base *solc.Node) bool {
		return slices.ContainsFunc(base.Children, func(member *solc.Node) bool {
			return member.Kind == "FunctionDefinition" && member.Abstract && member.Name == function.Name
		})
	}
	return slices.ContainsFunc(d.Definition.Bases, declares) && !slices.ContainsFunc(d.External, func(entry *evm.Entry) bool {
		return slices.ContainsFunc(entry.Calls, facts.Pays) && !d.EntryAccess(entry).IsPrivileged() || facts.Implements(entry, standards.SpotPrice, standards.Transfer)
	})
}

// findFeed reports a contract that presents itself as an oracle. Its answer is what others lend against.
func (d detector) findFeed() {
	for _, exit := range d.entry.Exits {
		for _, value := range exit.Values {
			d.report(rule.Candidate{Kind: "feed", Strength: rule.Likely, Cause: &exit.Event}, value, "returned as the feed's answer here",
				facts.Sentence("%s publishes it as a feed's answer. Anyone can move the pool with a flash loan, and borrow or trade at that price wherever the feed is used.", d.entry))
		}
	}
}

func (d detector) findAmounts() {
	uses := slices.DeleteFunc(facts.Uses(d.entry), func(use facts.Use) bool { return !d.IsIn(use.Value) })
	isTraded := slices.ContainsFunc(uses, d.trades)
	for _, use := range uses {
		c := rule.Candidate{Kind: "amount", Strength: rule.Likely, Cause: use.Event}
		isMint := use.Call != nil && facts.Does(use.Call, standards.Mint)
		if (isMint || use.Call != nil && paysOut(use.Call)) && d.Access(use.Event).IsOpen() && !d.refusesContracts(use.Event) {
			c.Strength, c.Severity = rule.Textbook, diag.Error
		}
		isCredit := isMint || use.Write != nil && len(use.Write.Keys) > 0 && !d.isTokensOwnMove(use.Write)
		c.Drop(
			facts.When(isTraded && !isCredit && !d.isBesideTrade(use, uses), "it prepares a trade at that very price"),
			facts.When(use.Call != nil && facts.Does(use.Call, standards.Approve, standards.Permit), "an approval moves nothing"),
			facts.When(use.Write != nil && !d.isReadBack(use.Write), "nothing is computed from what is stored"),
		)
		d.report(c, use.Value, "the price decides this amount",
			facts.Sentence("in %s that price goes into %s. A caller can move the pool with a flash loan, make the call at that price and move the pool back, at the cost of those whose funds the contract holds.", d.entry, use.Describe()))
	}
}

// trades reports whether a use is a trade, or the payment into the pool that goes before one.
func (d detector) trades(use facts.Use) bool {
	if use.Call == nil {
		return false
	}
	payment, pays := facts.PaymentOf(use.Call)
	return facts.Trades(use.Call) || use.Call.Target != nil && d.IsPool(use.Call.Target) && !facts.Does(use.Call, standards.Transfer) || pays && d.IsPool(payment.To)
}

// isBesideTrade reports whether a payout follows the price, which otherwise only gives a router some other amount as its bound.
func (d detector) isBesideTrade(payout facts.Use, uses []facts.Use) bool {
	if payout.Call == nil || !paysOut(payout.Call) {
		return false
	}
	payment, _ := facts.PaymentOf(payout.Call)
	return !slices.ContainsFunc(uses, func(use facts.Use) bool {
		if !d.trades(use) {
			return false
		}
		amounts := facts.InRole(use.Call, standards.Amount)
		isBoundOnly := facts.Does(use.Call, standards.Swap) && len(amounts) > 0 && !slices.ContainsFunc(amounts, d.IsIn) && facts.Argument(use.Call, standards.Minimum) != nil
		return !isBoundOnly || payment.Amount.Contains(facts.Argument(use.Call, standards.Minimum))
	})
}

// decidesPayment reports whether an if statement holds a payment.
func decidesPayment(branch *evm.Branch) bool {
	return slices.ContainsFunc(branch.Entry.Calls, func(call *evm.Call) bool {
		for condition := range call.Conditions.All() {
			if condition.Branch == branch {
				return facts.Pays(call)
			}
		}
		return false
	})
}

func paysOut(call *evm.Call) bool {
	payment, pays := facts.PaymentOf(call)
	return pays && payment.From == nil && payment.To.From(evm.FromCaller|evm.FromInput)
}

// refusesContracts reports whether the caller must be the transaction's origin, which rules out a flash loan but no bundle.
func (d detector) refusesContracts(event *evm.Event) bool {
	return d.Requires(event, func(l facts.Literal) bool {
		return l.IsEquality() && l.Value.From(evm.FromCaller) && l.Value.From(evm.FromOrigin)
	})
}

// isTokensOwnMove reports whether a token writes its ledger, as it does to hand a router what it sells.
func (d detector) isTokensOwnMove(write *evm.Write) bool {
	return d.Token != nil && (facts.IsAllowance(write.Variable) || slices.ContainsFunc(write.Keys, facts.IsThis))
}

// isReadBack reports whether a stored value is an account's, or some payment depends on it.
func (d detector) isReadBack(write *evm.Write) bool {
	role := d.RoleOf(write.Variable)
	return role.IsHoldings || role.Directs != nil || write.KeyedBy(evm.FromCaller) || role.Steers != nil && write.KeyedBy(evm.FromInput|evm.FromStorage)
}

// findLimits reports a check of an account's position, such as one of its collateral.
func (d detector) findLimits() {
	for _, each := range facts.Comparisons(d.entry) {
		if !d.IsIn(each.Test) || !d.ReadsPosition(each.Test) || !each.IsEnforced() && !decidesPayment(each.Branch) {
			continue
		}
		c := rule.Candidate{Kind: "limit", Strength: rule.Arguable, Cause: &each.Event}
		c.Drop(
			facts.When(d.Token != nil && d.Token.FlowOf(d.entry) != nil, "it only limits a transfer"),
			facts.When(slices.ContainsFunc(facts.Uses(d.entry), func(use facts.Use) bool { return d.IsIn(use.Value) && d.trades(use) }), "it prepares a trade at that very price"),
		)
		d.report(c, each.Test, "the price decides this check",
			facts.Sentence("%s judges an account's position by it. A caller can move the pool with a flash loan until the check passes, and so borrow too much or seize what is someone else's.", d.entry))
	}
}

// suspectOracle records a view that returns a price. It is a fault if another contract of the project acts on it.
func (d detector) suspectOracle() {
	for _, exit := range d.entry.Exits {
		for _, value := range exit.Values {
			c := rule.Candidate{Kind: "oracle", Strength: rule.Likely, Cause: &exit.Event, Premise: d.On(link.IsDriven, d.entry)}
			for _, form := range d.forms(c, value, "returned here",
				facts.Sentence("%s acts on it through %s. A caller can move the pool with a flash loan and make that call at the moved price, at the cost of those whose funds it handles.", link.Sibling, d.entry)) {
				d.Suspect(form)
			}
		}
	}
}

// report takes an admin for a contract of the project that anyone can drive, if there is one.
func (d detector) report(c rule.Candidate, value *evm.Term, step, harm string) {
	for _, form := range d.forms(c, value, step, harm) {
		if reason := d.Privileged(c.Cause); reason != "" {
			driven := form
			driven.Premise, driven.Message = d.On(link.IsDriven, d.entry), form.Message+" Anyone gets there through "+link.Sibling+"."
			d.Suspect(driven)
			form.Drop(reason)
		}
		d.Report(form)
	}
}

// forms returns a candidate for each function that reads a pool for a value. It stands on the statement that
// does, since one cure there serves every use.
func (d detector) forms(c rule.Candidate, value *evm.Term, step, harm string) (forms []rule.Candidate) {
	readings := d.Prices(value)
	if len(readings) > 0 && c.Dropped == "" {
		c.Drop(d.Checked())
	}
	for _, reading := range readings {
		c.Event = &reading.Event
		c.Position, c.Related = rule.Place(c.Event, depthOfPricing(c.Event), "reads the pool")
		if slices.ContainsFunc(forms, func(other rule.Candidate) bool { return other.Function == c.Function }) {
			continue
		}
		c.Related = append(c.Related, rule.Step{Span: rule.Statement(c.Cause), Message: step})
		c.Message = facts.Sentence("%s gives a pool's price at this instant, and %s", reading, harm)
		forms = append(forms, c)
	}
	return forms
}

// depthOfPricing skips the helpers that only fetch a pool's figures, which serve a router just as well.
func depthOfPricing(reading *evm.Event) int {
	trail := reading.Trail()
	depth := len(trail) - 1
	for ; depth > rule.OutsideHelpers(reading); depth-- {
		results := trail[depth].Owner().Child("returnParameters").All("parameters")
		if len(results) == 1 && results[0].Location != "memory" && trail[depth].Node.Kind != "InlineAssembly" {
			break
		}
	}
	return depth
}
