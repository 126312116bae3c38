// Package unsafetoken finds code that takes many tokens, and assumes that all of them behave alike.
package unsafetoken

import (
	_ "embed"
	"slices"

	"solward/analyzers/diag"
	"solward/analyzers/evm"
	"solward/analyzers/facts"
	"solward/analyzers/rule"
	"solward/analyzers/standards"
	"solward/solc"
)

//go:embed unsafe-token.md
var page string

// Rule is unsafe-token.
var Rule = &rule.Rule{
	Name: "unsafe-token", Page: page, Severity: diag.Info,
	Kinds: []string{"transfer-fee", "approval", "no-result", "blocked-recipient"},
	// Only the source tells a fungible token's transferFrom from that of an ERC-721.
	NeedsSource: true,
	Find:        find,
}

type detector struct {
	*rule.Pass
	firsts rule.Firsts
}

func find(p *rule.Pass) {
	d := detector{p, rule.Firsts{}}
	for _, entry := range p.Entries {
		for _, call := range entry.Calls {
			if !facts.Does(call, standards.Transfer, standards.Approve) || facts.Known(call).Result(standards.Done) < 0 || !varies(call.Target) || isNonFungible(call) {
				continue
			}
			if entry.Kind == evm.Constructor || d.Initializer(entry) != nil {
				break
			}
			if call.Selector == standards.TransferFromSelector {
				d.judgePull(call)
			}
			if call.Selector == standards.ApproveSelector {
				d.judgeApproval(call)
			}
			if call.Selector == standards.TransferSelector {
				d.judgeRecipient(call)
			}
			d.judgeResult(call)
		}
	}
}

// varies reports whether a token differs from call to call: it is an argument, or is looked up by one.
func varies(token *evm.Term) bool {
	const changing = evm.FromInput | evm.FromParameter | evm.FromLoop
	seen := map[*evm.Call]bool{}
	for work := []*evm.Term{token}; len(work) > 0; work = work[1:] {
		if work[0].From(changing) || facts.HasPlace(work[0], func(place *evm.Place) bool {
			return place.KeyedBy(changing | evm.FromCaller | evm.FromStorage | evm.FromCall)
		}) {
			return true
		}
		for _, call := range facts.CallsBehind(work[0]) {
			if !seen[call] && call.Target != nil && !facts.Does(call, standards.FindPool, standards.CreatePool) {
				seen[call], work = true, append(work, call.Data, call.Target)
			}
		}
	}
	return false
}

// isNonFungible reports whether the callee is declared as ERC-721 has it, with no result.
func isNonFungible(call *evm.Call) bool {
	callee := call.Callee()
	return callee != nil && len(callee.Child("returnParameters").All("parameters")) == 0 && slices.ContainsFunc(callee.Parent.Children, func(member *solc.Node) bool {
		return member.Kind == "FunctionDefinition" && evm.Selector(evm.Signature(member)) == standards.OwnerOfSelector
	})
}

// judgePull reports a transfer into the contract whose stated amount is then booked or passed on.
func (d detector) judgePull(pull *evm.Call) {
	payment, _ := facts.PaymentOf(pull)
	if payment.From == nil || !facts.IsThis(payment.To) && payment.To.From(evm.FromInput|evm.FromCaller) {
		return
	}
	use, found := d.creditOf(pull, payment)
	if !found {
		return
	}
	c := rule.Candidate{Kind: "transfer-fee", Strength: rule.Likely, Event: &pull.Event, Cause: use.Event}
	harm := "the call fails, or spends what others have paid in"
	if use.Write != nil {
		harm = "more is owed than is held, and the last to withdraw lose"
		if d.Picks(pull.Target, c.Event) && d.RoleOf(use.Write.Variable).IsHoldings && d.Privileged(c.Event) == "" {
			c.Strength, c.Severity = rule.Textbook, diag.Warning
		}
	}
	c.Drop(facts.When(isMeasured(pull, payment.To), "the balance is read after the transfer"), knownKind(pull))
	c.Position, c.Related = rule.Place(c.Event, rule.PartingDepth(c.Event, use.Event), "takes the tokens")
	c.Related = append(c.Related, rule.Step{Span: rule.Statement(use.Event), Message: "counts the amount that was asked for"})
	c.Message = facts.Sentence("%s takes one of many tokens, and the amount that it asked for goes into %s, not the amount that arrived. If a token charges a fee on transfer, %s.", pull.Entry, use.Describe(), harm)
	d.Report(c)
}

// creditOf returns a use of the amount that is pulled. A record comes before a call that passes the amount on.
func (d detector) creditOf(pull *evm.Call, payment facts.Payment) (credit facts.Use, found bool) {
	amount := facts.TraceOf(payment.Amount)
	rank := 0
	for _, use := range facts.Uses(pull.Entry) {
		if use.Call == pull || !amount.Reaches(use.Value) || use.Conditions.Contradicts(pull.Conditions) {
			continue
		}
		worth := 0
		switch {
		case use.Write != nil && d.RoleOf(use.Write.Variable).IsHoldings:
			worth = 3
		case use.Write != nil && len(use.Write.Reads) > 0:
			worth = 2
		case use.Call != nil && pull.Precedes(use.Event) && facts.IsThis(payment.To) && !facts.Does(use.Call, standards.Approve, standards.Permit) && use.Call.Selector != pull.Selector:
			worth = 1
		}
		if worth > rank {
			credit, rank = use, worth
		}
	}
	return credit, rank > 0
}

// isMeasured reports whether the recipient's balance after a transfer is checked or used.
func isMeasured(pull *evm.Call, recipient *evm.Term) bool {
	balance := facts.TraceOfResults(func(call *evm.Call) bool {
		return call.Selector == standards.BalanceOfSelector && facts.IsSameValue(call.Target, pull.Target) &&
			facts.IsSameValue(facts.Argument(call, standards.Account), recipient) && pull.Precedes(&call.Event)
	})
	return slices.ContainsFunc(facts.Uses(pull.Entry), func(use facts.Use) bool { return balance.Reaches(use.Value) }) ||
		slices.ContainsFunc(pull.Entry.Branches, func(branch *evm.Branch) bool { return !branch.Generated && balance.Reaches(branch.Condition) })
}

// knownKind returns why a token is not just any: the entry point also uses it as a pool, a vault or wrapped Ether, or pins it down.
func knownKind(call *evm.Call) facts.Reason {
	for _, other := range call.Entry.Calls {
		isSpecial := facts.IsPoolsOwn(other) || facts.Does(other, standards.Deposit, standards.Withdraw, standards.SharePrice)
		if isSpecial && facts.IsSameValue(other.Target, call.Target) {
			return facts.Because("the token is of a kind that has %s", other)
		}
	}
	for condition := range call.Conditions.All() {
		other := facts.LiteralOf(condition.Term).Equates(func(side *evm.Term) bool { return facts.IsSameValue(side, call.Target) })
		if other != nil && !varies(other) {
			return "the token must equal a fixed one"
		}
	}
	return ""
}
