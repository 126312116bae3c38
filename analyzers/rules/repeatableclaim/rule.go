// Package repeatableclaim finds payouts that leave the state which allows them as it was.
package repeatableclaim

import (
	_ "embed"

	"solward/analyzers/diag"
	"solward/analyzers/evm"
	"solward/analyzers/facts"
	"solward/analyzers/rule"
	"solward/analyzers/rules/accesscontrol"
	"solward/analyzers/rules/lostwrite"
	"solward/analyzers/standards"
)

//go:embed repeatable-claim.md
var page string

// Rule is repeatable-claim.
var Rule = &rule.Rule{
	Name: "repeatable-claim", Page: page, Severity: diag.Error,
	Kinds: []string{"payment", "credit"},
	Find:  find,
}

type detector struct{ *rule.Pass }

// A payout gives an account something from the contract: its funds, new tokens, or a balance on its books.
type payout struct {
	*evm.Event
	kind       string
	to, amount *evm.Term
	// credit is the write, if the payout is one.
	credit *evm.Write
}

func find(p *rule.Pass) {
	d := detector{p}
	for _, entry := range d.External {
		if !entry.ChangesState() || entry.Err != nil || d.EntryAccess(entry).IsPrivileged() {
			continue
		}
		for _, paid := range d.payouts(entry) {
			if d.report(paid) {
				break
			}
		}
	}
}

func (d detector) payouts(entry *evm.Entry) (all []payout) {
	for _, call := range entry.Calls {
		if payment, pays := facts.PaymentOf(call); pays && payment.From == nil && isPlain(call) && !facts.IsThis(payment.To) {
			all = append(all, payout{Event: &call.Event, kind: "payment", to: payment.To, amount: payment.Amount})
		} else if to := facts.Argument(call, standards.To); facts.Does(call, standards.Mint) && to != nil && facts.Argument(call, standards.Amount) != nil {
			all = append(all, payout{Event: &call.Event, kind: "payment", to: to, amount: facts.Argument(call, standards.Amount)})
		}
	}
	for _, write := range entry.Writes {
		if added, _ := write.Change(); added != nil && !added.Is(1) && len(write.Keys) == 1 && d.RoleOf(write.Variable).IsBalance {
			all = append(all, payout{&write.Event, "credit", write.Keys[0], added, write})
		}
	}
	return all
}

// isPlain leaves out Ether that buys something, and collectibles, each of which can leave only once.
func isPlain(call *evm.Call) bool {
	return call.Data.Is(0) || facts.Does(call, standards.Transfer) && len(facts.InRole(call, standards.Item)) == 0 && call.Selector == standards.TransferSelector
}

func (d detector) report(p payout) (isShown bool) {
	if p.amount.Is(0) || p.amount.From(evm.FromCallValue|evm.FromUnknown|evm.FromGas) {
		return false
	}
	c := rule.Candidate{Kind: p.kind, Strength: rule.Likely, Event: p.Event}
	if c.Drop(d.Privileged(p.Event), d.settled(p)); c.Dropped != "" {
		return false
	}
	c.Drop(d.settledElsewhere(p), d.paidFor(p), sweep(p.amount), facts.When(d.isSigned(p), "a signature allows it, which weak-signature judges"),
		facts.When(d.Picks(p.amount, p.Event) && !d.isDue(p), "the caller names the amount, so the fault would be who may call"), d.callback(p))
	if c.Dropped == "" {
		c.Drop(facts.When(d.Shows(accesscontrol.Rule, p.Entry), "access-control reports that anyone can take it"),
			facts.When(d.Shows(lostwrite.Rule, p.Entry), "lost-write reports the change that was to record it"))
	}
	c.Position, c.Related = rule.Place(p.Event, 0, "paid here")
	who := "anyone can have it paid"
	if !d.Access(p.Event).IsOpen() || d.isDue(p) {
		who = "whoever may claim it once can have it paid"
	}
	if !d.IsChosen(p.to) {
		// Only the fixed payee gains, and it may give the excess back.
		c.Severity = diag.Warning
	}
	loss := "until the funds of all others are gone"
	if p.credit != nil {
		loss = "and dilute all other holders"
	}
	c.Message = facts.Sentence("%s changes nothing that this payout depends on, so %s again and again, %s.", p.Entry, who, loss)
	d.Report(c)
	return c.Dropped == ""
}
