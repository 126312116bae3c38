package weaksignature

import (
	"slices"

	"solward/analyzers/evm"
	"solward/analyzers/facts"
	"solward/analyzers/standards"
)

// An act is something that a signature allows, and that costs someone each time.
type act struct {
	*evm.Event
	// deed completes "anyone can ...", and terms holds the values that say who gets what.
	deed  string
	terms []*evm.Term
	// movesFunds is set if the loss needs nothing more.
	movesFunds bool
}

func (o *order) findActs() (acts []act) {
	for _, call := range o.entry.Calls {
		payment, pays := facts.PaymentOf(call)
		switch {
		case call.Target == nil || facts.IsView(call) || call.Conditions.Contradicts(o.Conditions):
		case pays && !facts.IsSender(payment.From) && !payment.Amount.From(evm.FromCallValue) && (call.HasSelector || call.Data.Is(0)):
			acts = append(acts, act{&call.Event, "have the payment made", []*evm.Term{payment.To, payment.Amount, payment.Token}, true})
		case facts.Does(call, standards.Mint):
			acts = append(acts, act{&call.Event, "have the tokens minted", facts.Words(call), true})
		case !call.HasSelector && call.Data.From(evm.FromInput):
			acts = append(acts, act{&call.Event, "have the call made", []*evm.Term{call.Target, call.Value}, false})
		}
	}
	for _, write := range o.LastingWrites(o.entry) {
		added, _ := write.Change()
		isSpentElsewhere := slices.ContainsFunc(write.Writes, func(other *evm.Write) bool {
			_, subtracted := other.Change()
			return subtracted != nil && other.Entry != write.Entry
		})
		switch role := o.RoleOf(write.Variable); {
		case write.Conditions.Contradicts(o.Conditions):
		case len(write.Keys) == 0:
			if facts.IsInput(write.Value) && (role.Admits != nil || role.Directs != nil) && !o.expires() {
				acts = append(acts, act{&write.Event, facts.Sentence("have %s set back to that value", write), []*evm.Term{write.Value}, false})
			}
		case write.Value.Is(1) && role.Admits != nil && o.isRevoked(write) && !o.expires():
			acts = append(acts, act{&write.Event, facts.Sentence("undo a removal from %s", write), write.Keys, false})
		case added != nil && (role.IsHoldings || role.IsBalance):
			acts = append(acts, act{&write.Event, facts.Sentence("have %s credited", write), append([]*evm.Term{added}, write.Keys...), true})
		case facts.IsInput(write.Value) && len(write.Keys) == 2 && isSpentElsewhere:
			acts = append(acts, act{&write.Event, facts.Sentence("have %s set", write), append([]*evm.Term{write.Value}, write.Keys...), false})
		}
	}
	return acts
}

// expires reports whether the time is held against something that is signed.
func (o *order) expires() bool {
	return slices.ContainsFunc(o.tests(), func(l facts.Literal) bool { return l.Value.From(evm.FromClock) && o.Touches(l.Value) })
}

func (o *order) isRevoked(grant *evm.Write) bool {
	return slices.ContainsFunc(grant.Writes, func(other *evm.Write) bool {
		return other.Entry != grant.Entry && other.Value.Is(0) && other.Entry.Kind == evm.External && o.Access(&other.Event).IsPrivileged()
	})
}

// callerPays says that the signature is a permission or a quote for the caller's own business.
func (o *order) callerPays() facts.Reason {
	return facts.When(slices.ContainsFunc(o.ReceiptsWith(&o.Event), func(r facts.Receipt) bool {
		if r.Debit != nil {
			return slices.ContainsFunc(r.Debit.Keys, facts.IsSender)
		}
		isPulled := r.Event == nil || len(r.Amounts) == 1
		return facts.IsSender(r.Payer) && (isPulled || !slices.ContainsFunc(o.acts, func(a act) bool { return a.Event == r.Event }))
	}), "the caller pays each time")
}

// chargesSigner reports whether an account other than the caller pays, on the strength of the signature.
func (o *order) chargesSigner() bool {
	return slices.ContainsFunc(o.ReceiptsWith(&o.Event), func(r facts.Receipt) bool {
		if r.Debit != nil {
			return o.RoleOf(r.Debit.Variable).IsHoldings && !slices.ContainsFunc(r.Debit.Keys, facts.IsSender) && slices.ContainsFunc(r.Debit.Keys, o.isSigner)
		}
		return r.Payer != nil && !facts.IsSender(r.Payer) && o.isSigner(r.Payer)
	})
}

// isSigner reports whether an account is the one that must have signed.
func (o *order) isSigner(account *evm.Term) bool {
	return facts.IsSigner(account) || o.S == nil && facts.IsSameValue(account, o.Target) ||
		slices.ContainsFunc(o.expectedSigners(), func(expected *evm.Term) bool { return facts.IsSameValue(expected, account) })
}

// expectedSigners returns what the recovered account is compared with.
func (o *order) expectedSigners() (accounts []*evm.Term) {
	for _, l := range o.tests() {
		for _, reading := range []facts.Literal{l, l.Negated()} {
			if other := reading.Equates(facts.IsSigner); other != nil && !other.From(evm.FromSigner) {
				accounts = append(accounts, other)
			}
		}
	}
	return accounts
}

// tests returns the comparisons that the entry point's source makes.
func (o *order) tests() (literals []facts.Literal) {
	for _, branch := range o.entry.Branches {
		if !branch.Generated {
			for test := range branch.Condition.Literals() {
				literals = append(literals, facts.LiteralOf(test))
			}
		}
	}
	return literals
}
