// Package pairburn finds tokens that let an outsider lower a pool's balance outside a trade.
package pairburn

import (
	"cmp"
	_ "embed"
	"slices"

	"solward/analyzers/diag"
	"solward/analyzers/evm"
	"solward/analyzers/facts"
	"solward/analyzers/facts/token"
	"solward/analyzers/link"
	"solward/analyzers/rule"
	"solward/analyzers/standards"
)

//go:embed pair-burn.md
var page string

// Rule is pair-burn.
var Rule = &rule.Rule{
	Name: "pair-burn", Page: page, Severity: diag.Error,
	Kinds: []string{"ledger", "call"},
	Find:  find,
}

type detector struct {
	*rule.Pass
	pools  *facts.Pools
	firsts rule.Firsts
}

func find(p *rule.Pass) {
	d := detector{p, p.Pools(), rule.Firsts{}}
	for _, entry := range p.External {
		for _, write := range entry.Writes {
			if p.Token != nil && len(write.Keys) == 1 && d.lowers(write) && d.isOutsideTrade(write) {
				d.report("ledger", &write.Event, write.Keys[0], cmp.Or(facts.StepOf(write), write.Value))
			}
		}
		for _, call := range entry.Calls {
			if pool := takenFrom(call); pool != nil && syncAfter(&call.Event, pool) != nil {
				d.report("call", &call.Event, pool, facts.Words(call)[len(facts.Words(call))-1])
			}
		}
	}
}

// lowers reports whether a write takes from a balance, or puts a fraction of it or a constant in its place.
func (d detector) lowers(write *evm.Write) bool {
	value := facts.Plain(write.Value)
	return d.Token.IsDebit(write) || d.Token.Balances[write.Variable] && (value.Op == evm.Const || facts.IsQuotient(value) && value.Reads(write.Variable))
}

// isOutsideTrade reports whether a debit is a pool's, and is not just what that pool sends.
func (d detector) isOutsideTrade(debit *evm.Write) bool {
	account, flow := debit.Keys[0], d.Token.FlowOf(debit.Entry)
	isParty := facts.IsSender(account) || facts.IsInput(account)
	switch {
	case flow != nil && isParty && flow.IsSender(account):
		return d.isSurcharge(flow, debit)
	case syncAfter(&debit.Event, account) != nil:
		return true
	case flow != nil && isParty:
		return singledOut(&debit.Event, flow.IsRecipient) != nil
	case isParty || facts.IsThis(account):
		return false
	}
	return d.pools.Has(account, debit.Entry) || flow != nil && facts.IsSameValue(singledOut(&debit.Event, flow.IsRecipient), account)
}

// singledOut returns the stored account that a party must be for an event to happen, or the list that it must be on. Else it is nil.
func singledOut(event *evm.Event, isParty func(*evm.Term) bool) *evm.Term {
	for _, l := range facts.EnclosingTests(event) {
		if other := l.Equates(isParty); other != nil && (other.Bare().Op == evm.Stored || other.Bare().Op == evm.Immutable) {
			return other
		}
		if l.Holds && l.Value.Op == evm.Stored && l.Value.Bits <= facts.FlagBits && slices.ContainsFunc(l.Value.Place.Keys, isParty) {
			return l.Value
		}
	}
	return nil
}

// isSurcharge matches a share of a purchase that the pool loses on top of the whole amount. Its skim makes such a transfer for free.
func (d detector) isSurcharge(flow *token.Flow, debit *evm.Write) bool {
	taken, pool := facts.StepOf(debit), singledOut(&debit.Event, flow.IsSender)
	if taken == nil || pool == nil || !facts.IsQuotient(facts.Plain(taken)) || !d.pools.Has(pool, debit.Entry) {
		return false
	}
	return slices.ContainsFunc(flow.Writes, func(whole *evm.Write) bool {
		_, amount := whole.Change()
		return whole.Same(debit.Place) && facts.IsInput(amount) && facts.GoesWith(&debit.Event, &whole.Event)
	})
}

// takenFrom returns the account that a call to a token takes an amount from, if it names one first.
func takenFrom(call *evm.Call) *evm.Term {
	if facts.IsView(call) || !call.HasSelector {
		return nil
	}
	if words := facts.Words(call); facts.Known(call) == nil && len(words) >= 2 {
		return words[0]
	}
	return facts.Argument(call, standards.From)
}

// syncAfter returns the call that makes a pool take its balances for its reserves after an event, or nil.
func syncAfter(event *evm.Event, pool *evm.Term) *evm.Call {
	for _, call := range event.Entry.Calls {
		if facts.Does(call, standards.Sync) && facts.IsSameValue(call.Target, pool) && event.Precedes(&call.Event) {
			return call
		}
	}
	return nil
}

func (d detector) report(kind string, event *evm.Event, pool, amount *evm.Term) {
	c := rule.Candidate{Kind: kind, Strength: rule.Textbook, Event: event}
	depth, sync := depthOfPool(event, pool), syncAfter(event, pool)
	if sync != nil {
		c.Cause, depth = &sync.Event, min(depth, rule.PartingDepth(event, &sync.Event))
	}
	harm := "A holder can repeat that and then sell at the raised price, which drains the other asset from the liquidity providers."
	if d.isPaced(event, amount) {
		c.Strength, c.Severity = rule.Likely, diag.Warning
		harm = "Whoever buys just before that and sells just after takes the rise from the liquidity providers."
	}
	c.Drop(
		facts.When(d.isSender(event, pool), "the pool is the sender, so this is a trade"),
		facts.When(d.isTaxInTransit(event, pool, amount), "it is a share of what the same call has just credited to the pool"),
	)
	c.Position, c.Related = rule.Place(event, depth, "lowers the pool's balance")
	if sync != nil {
		c.Related = append(c.Related, rule.Step{Span: rule.Statement(c.Cause), Message: "the pool takes on the new price"})
	}
	const message = "Anyone who calls %s takes tokens out of the pool's balance outside a trade, which raises their price. %s"
	if reason := d.Privileged(event); reason != "" {
		driven := c
		driven.Premise, driven.Message = d.On(link.IsDriven, event.Entry), facts.Sentence(message, link.Sibling, harm)
		d.Suspect(driven)
		c.Drop(reason)
	}
	c.Message = facts.Sentence(message, event.Entry, harm)
	d.firsts.DropRepeat(&c)
	d.Report(c)
}

// isPaced reports whether the clock limits how often, or how much, is taken.
func (d detector) isPaced(event *evm.Event, amount *evm.Term) bool {
	return amount.From(evm.FromClock) || d.Consults(event, func(l facts.Literal) bool {
		return l.Value.From(evm.FromClock) && slices.ContainsFunc(event.Entry.Writes, func(write *evm.Write) bool {
			return len(write.Keys) == 0 && write.Value.From(evm.FromClock) && l.Value.Reads(write.Variable)
		})
	})
}

// isSender reports whether the event needs the pool to be the account that a transfer is from, and takes the transfer's amount.
func (d detector) isSender(event *evm.Event, pool *evm.Term) bool {
	if d.Token == nil || d.Token.FlowOf(event.Entry) == nil || syncAfter(event, pool) != nil || d.Token.FlowOf(event.Entry).IsSender(pool) {
		return false
	}
	return slices.ContainsFunc(facts.EnclosingTests(event), func(l facts.Literal) bool {
		other := l.Equates(func(side *evm.Term) bool { return facts.IsSameValue(side, pool) })
		return other != nil && d.Token.FlowOf(event.Entry).IsSender(other)
	})
}

// isTaxInTransit matches a fee that is taken from the recipient after the transfer, before the pool has counted it.
func (d detector) isTaxInTransit(event *evm.Event, pool, amount *evm.Term) bool {
	if d.Token == nil || d.Token.FlowOf(event.Entry) == nil || syncAfter(event, pool) != nil {
		return false
	}
	flow := d.Token.FlowOf(event.Entry)
	return !flow.IsSender(pool) && flow.HasAmount(amount) && slices.ContainsFunc(flow.Writes, func(credit *evm.Write) bool {
		added, _ := credit.Change()
		return added != nil && d.Token.Balances[credit.Variable] && flow.Holder(credit.Place) == token.Recipient && flow.HasAmount(added) && credit.Precedes(event)
	})
}

// depthOfPool returns the innermost level of a trail that names the pool or tests for it, since the helpers below it serve every account.
func depthOfPool(event *evm.Event, pool *evm.Term) int {
	trail := event.Trail()
	for depth, level := range slices.Backward(trail) {
		for node := range level.Node.Walk() {
			declared := node.Declaration
			if declared != nil && (declared == pool.Bare().Node || pool.Bare().Op == evm.Stored && declared.Parent.Kind == "ContractDefinition" && declared.Name == pool.Bare().Place.Name()) {
				return depth
			}
		}
	}
	for condition := range event.Conditions.All() {
		isAbout := condition.Term.Contains(pool) || facts.HasPlace(condition.Term, func(list *evm.Place) bool { return facts.HasKey(list, pool) })
		if facts.IsDecision(condition) && isAbout {
			return rule.PartingDepth(event, &condition.Branch.Event)
		}
	}
	return len(trail)
}
