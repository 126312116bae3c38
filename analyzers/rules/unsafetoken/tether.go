package unsafetoken

import (
	"slices"

	"solward/analyzers/evm"
	"solward/analyzers/facts"
	"solward/analyzers/rule"
	"solward/analyzers/standards"
)

// judgeApproval reports an approval that may meet an allowance which is left from the last one. USDT refuses that.
func (d detector) judgeApproval(approval *evm.Call) {
	amount := facts.Argument(approval, standards.Amount)
	if amount.Is(0) {
		return
	}
	isSame := func(other *evm.Call) bool {
		return facts.IsSameValue(other.Target, approval.Target) && facts.IsSameValue(facts.Argument(other, standards.To), facts.Argument(approval, standards.To))
	}
	c := rule.Candidate{Kind: "approval", Strength: rule.Arguable, Event: &approval.Event}
	c.Drop(
		facts.When(slices.ContainsFunc(approval.Entry.Calls, func(other *evm.Call) bool {
			return other.Selector == approval.Selector && facts.Argument(other, standards.Amount).Is(0) && isSame(other)
		}), "the allowance is also set to zero"),
		facts.When(isAllowanceTested(approval), "it only runs while there is no allowance, or an unlimited one has run out"),
		facts.When(isSpentInFull(approval, amount), "the spender is told to take that very amount"),
		facts.When(amount.Op == evm.Const && d.Privileged(c.Event) != "" || d.RunsOnce(c.Event) != "", "it is given once, when the token is set up"),
		facts.When(amount.Op != evm.Const && !isFollowedByCall(approval), "its caller names or takes the amount, and can reset the allowance"),
		knownKind(approval),
	)
	c.Position, c.Related = rule.Place(c.Event, outsideWrappers(approval), "the approval")
	c.Message = facts.Sentence("%s approves one of many tokens, and the spender may leave some of the allowance. USDT refuses to change an allowance that is not zero, so every later call with it fails.", approval.Entry)
	d.Report(c)
}

func isFollowedByCall(approval *evm.Call) bool {
	return slices.ContainsFunc(approval.Entry.Calls, func(call *evm.Call) bool {
		return approval.Precedes(&call.Event) && !facts.IsView(call) && !facts.Does(call, standards.Approve, standards.Transfer)
	})
}

// isAllowanceTested reports whether an if statement around an approval looks at the allowance. A check that reverts is no cure.
func isAllowanceTested(approval *evm.Call) bool {
	return slices.ContainsFunc(facts.EnclosingTests(&approval.Event), func(l facts.Literal) bool {
		isAsked := slices.ContainsFunc(facts.CallsBehind(l.Value), func(call *evm.Call) bool { return call.Selector == standards.AllowanceSelector })
		return isAsked && (l.Value.Op == evm.Result || facts.Argument(approval, standards.Amount).Op == evm.Const)
	})
}

// isSpentInFull reports whether a later call passes the approved amount as one that is taken exactly, unlike a maximum or a wish for liquidity.
func isSpentInFull(approval *evm.Call, amount *evm.Term) bool {
	isIt := func(value *evm.Term) bool {
		return value.Op != evm.Const && facts.IsSummand(value.Bare(), amount) || facts.IsSameValue(value, amount)
	}
	return slices.ContainsFunc(approval.Entry.Calls, func(call *evm.Call) bool {
		if !approval.Precedes(&call.Event) || facts.IsView(call) || facts.Does(call, standards.Approve) {
			return false
		}
		isWish := facts.Does(call, standards.Liquidity) && len(facts.InRole(call, standards.Minimum)) == 2
		return !isWish && !slices.ContainsFunc(facts.InRole(call, standards.Maximum), isIt) && slices.ContainsFunc(facts.Words(call), isIt)
	})
}

// judgeResult reports a call that the compiler makes fail if the token returns nothing, as USDT does.
func (d detector) judgeResult(call *evm.Call) {
	if node := call.Syntax(); node == nil || node.Type != "bool" || !call.ResultUsed {
		return
	}
	c := rule.Candidate{Kind: "no-result", Strength: rule.Arguable, Event: &call.Event}
	c.Drop(knownKind(call))
	c.Position, c.Related = rule.Place(c.Event, rule.Innermost, "expects a bool")
	c.Message = facts.Sentence("%s calls %s on one of many tokens and expects a bool back. USDT and BNB return nothing, so with them the call always fails.", call.Entry, call)
	d.firsts.DropRepeat(&c)
	d.Report(c)
}

// judgeRecipient reports a payment to a stored outsider that other people's business has to wait for. USDC and USDT refuse some recipients.
func (d detector) judgeRecipient(transfer *evm.Call) {
	recipient := facts.Argument(transfer, standards.To).Bare()
	if recipient.Op == evm.Carried && len(recipient.Args) == 2 {
		recipient = recipient.Args[1].Bare()
	}
	if recipient.Op != evm.Stored || !d.IsChosen(recipient) || recipient.Place.KeyedBy(evm.FromCaller) {
		return
	}
	c := rule.Candidate{Kind: "blocked-recipient", Strength: rule.Arguable, Event: &transfer.Event}
	if other := d.paymentOfOthers(transfer, recipient); other != nil {
		c.Cause = &other.Event
	} else if !recipient.From(evm.FromLoop) {
		return
	}
	c.Drop(knownKind(transfer), d.Consent(recipient, c.Event))
	c.Position, c.Related = rule.Place(c.Event, outsideWrappers(transfer), "must succeed")
	c.Message = facts.Sentence("%s must pay %s in one of many tokens before it can serve anyone else. USDC and USDT refuse recipients on their block lists, so one such account makes the call fail for the others.", transfer.Entry, recipient.Place)
	d.Report(c)
}

// paymentOfOthers returns a payment of the same call to or from some other user, or nil.
func (d detector) paymentOfOthers(transfer *evm.Call, recipient *evm.Term) *evm.Call {
	for _, call := range transfer.Entry.Calls {
		payment, pays := facts.PaymentOf(call)
		isUsers := pays && (payment.From.From(evm.FromCaller|evm.FromInput) || d.IsChosen(payment.To))
		if isUsers && !facts.IsSameValue(payment.To, recipient) && !call.Conditions.Contradicts(transfer.Conditions) {
			return call
		}
	}
	return nil
}

// outsideWrappers returns the depth of the innermost level of a call's trail that is in no short function of a library, such as safeApprove.
func outsideWrappers(call *evm.Call) int {
	const mostStatements = 8
	trail := call.Trail()
	depth := len(trail) - 1
	for depth > rule.OutsideHelpers(&call.Event) && len(trail[depth].Owner().Child("body").All("statements")) <= mostStatements {
		depth--
	}
	return depth
}
