// Package missingslippage finds trades that accept any price.
package missingslippage

import (
	_ "embed"
	"slices"

	"solward/analyzers/diag"
	"solward/analyzers/evm"
	"solward/analyzers/facts"
	"solward/analyzers/rule"
	"solward/analyzers/standards"
)

//go:embed missing-slippage.md
var page string

// Rule is missing-slippage.
var Rule = &rule.Rule{
	Name: "missing-slippage", Page: page, Severity: diag.Warning,
	Kinds: []string{"no-minimum", "quoted-minimum", "own-price"},
	Find:  find,
}

type detector struct {
	*rule.Pass
	pools *facts.Pools
}

func find(p *rule.Pass) {
	d := detector{p, p.Pools()}
	for _, entry := range p.Entries {
		for _, call := range entry.Calls {
			if bounds := boundsOf(call); len(bounds) > 0 {
				d.judge(call, bounds)
			}
		}
		d.findOwnTrade(entry)
	}
}

func (d detector) judge(trade *evm.Call, bounds []bound) {
	c := rule.Candidate{Kind: "no-minimum", Strength: rule.Textbook, Event: &trade.Event}
	if facts.Known(trade) == nil {
		c.Strength = rule.Arguable
	}
	spot := d.SpotIn(trade.Entry, d.pools)
	fault, depth := "accepts any price", depthOfZero(trade)
	if bounds = slices.DeleteFunc(bounds, bound.isOpen); len(bounds) > 0 || isExact(trade) {
		if spot == nil || len(bounds) == 0 || slices.ContainsFunc(bounds, func(each bound) bool { return !each.isQuoted(spot) }) {
			return
		}
		c.Kind, c.Strength, depth = "quoted-minimum", min(c.Strength, rule.Likely), rule.Innermost
		fault = "takes its bound from the pool's price in the same transaction, which an attacker has moved by then"
		if quotes := spot.Prices(bounds[0].value); len(quotes) > 0 {
			c.Cause, depth = &quotes[0].Event, rule.PartingDepth(&trade.Event, &quotes[0].Event)
		}
	}
	loser := "the proceeds' owner"
	switch {
	case d.sellsOwnTokens(trade):
		c.Severity, loser = diag.Info, "the token's tax fund"
	case facts.Does(trade, standards.Liquidity):
		loser = "the liquidity's owner"
	}
	c.Drop(d.checkOfProceeds(trade, spot), d.harmless(trade))
	if spot != nil {
		c.Drop(spot.Checked())
	}
	c.Position, c.Related = rule.Place(c.Event, depth, "the trade")
	if c.Cause != nil {
		c.Related = append(c.Related, rule.Step{Span: rule.Statement(c.Cause), Message: "the quote"})
	}
	c.Message = facts.Sentence("This %s %s, and %s does not check what it got. Anyone can trade just before and after it, and keep what %s loses.", trade, fault, trade.Entry, loser)
	d.Report(c)
}

// sellsOwnTokens reports whether a token trades what it holds of itself, or buys itself back, in the course of a transfer or for its admin.
func (d detector) sellsOwnTokens(trade *evm.Call) bool {
	isOwn := trade.Entry.Kind == evm.Internal || slices.ContainsFunc(facts.InRole(trade, standards.Token), func(token *evm.Term) bool { return token.From(evm.FromThis) })
	isInTransfer := func(call *evm.Call) bool { return d.Token.FlowOf(call.Entry) != nil }
	isPaidFor := func(r facts.Receipt) bool { return r.Debit == nil && facts.IsSender(r.Payer) }
	return d.Token != nil && (isInTransfer(trade) || slices.ContainsFunc(facts.Twins(trade), isInTransfer) || isOwn && !slices.ContainsFunc(d.Receipts(trade.Entry), isPaidFor))
}

// harmless returns why nobody can gain by moving the price.
func (d detector) harmless(trade *evm.Call) facts.Reason {
	amounts := facts.InRole(trade, standards.Amount)
	isFirst := facts.Does(trade, standards.Liquidity) && slices.ContainsFunc(trade.Entry.Calls, func(call *evm.Call) bool {
		return facts.Does(call, standards.CreatePool) && call.Dominates(&trade.Event)
	})
	switch {
	case isFirst:
		return "the pool is new, so this sets its price"
	case trade.Entry.Kind == evm.Constructor:
		return "it is part of the deployment"
	case len(amounts) > 0 && !trade.SendsEther() && !slices.ContainsFunc(amounts, func(amount *evm.Term) bool { return !amount.Is(0) }):
		return "nothing is traded"
	case facts.Implements(trade.Entry, standards.Callback):
		return "it is one step of a trade that the function which started it may check"
	case trade.Entry.Kind == evm.Internal && !trade.Entry.HasSelector && slices.ContainsFunc(facts.Returned(trade.Entry), proceedsOf(trade).Reaches):
		return "the proceeds are returned to a caller that is not known, and may check them"
	}
	return ""
}
