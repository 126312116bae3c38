package weaksignature

import (
	"slices"

	"solward/analyzers/diag"
	"solward/analyzers/evm"
	"solward/analyzers/facts"
	"solward/analyzers/rule"
)

func (o *order) findMarks() []*evm.Write {
	return slices.DeleteFunc(o.LastingWrites(o.entry), func(write *evm.Write) bool { return !o.isMark(write) })
}

// isMark tells a record of use from a balance that covers the order again once it is refilled, and from a mere tally.
func (o *order) isMark(write *evm.Write) bool {
	if role := o.RoleOf(write.Variable); (role.IsHoldings || role.IsBalance) && facts.StepOf(write) != nil && !o.Digest.Reads(write.Variable) {
		return o.isCapped(write)
	}
	if o.Reads(write.Place) {
		return true
	}
	isKeyed := len(write.Keys) > 0 && !facts.IsFreshEntry(write)
	if write.KeyedBy(evm.FromCaller) && !o.bindsCaller() {
		return false
	}
	isFree := func(input *evm.Term) bool {
		return !o.Covers(input) && !o.isSigner(input) && facts.ServesOnly(o.entry, input, write.Variable)
	}
	for _, l := range o.tests() {
		isOfUse := isKeyed || facts.StepOf(write) == nil || o.isComparedWithSigned(l, write.Variable)
		isCooldown := write.Value.From(evm.FromClock) && l.Value.From(evm.FromClock) && !o.Touches(l.Value)
		if isOfUse && !isCooldown && !facts.IsOverflowCheck(l.Value) && facts.HasPlace(l.Value, facts.Sharing(write.Place)) && o.Hinders(write, l.Value, isFree) {
			return true
		}
	}
	// A payout of what exceeds the amount claimed so far is nothing the second time.
	return isKeyed && slices.ContainsFunc(o.entry.Calls, func(call *evm.Call) bool {
		return !facts.IsView(call) && (call.Data.Reads(write.Variable) || call.Value.Reads(write.Variable))
	}) || isKeyed && slices.ContainsFunc(o.entry.Writes, func(other *evm.Write) bool {
		return other.Variable != write.Variable && facts.StepOf(other).Reads(write.Variable)
	})
}

// bindsCaller reports whether only one account can hand the signature in.
func (o *order) bindsCaller() bool {
	return o.NamesCaller() || slices.ContainsFunc(o.tests(), func(l facts.Literal) bool {
		_, other, isCompared := facts.ComparedWithSender(l.Value)
		return isCompared && o.Touches(other) || l.Value.Op == evm.Sub && slices.ContainsFunc(l.Value.Args, facts.IsSender) && o.Touches(l.Value)
	})
}

// isCapped reports whether a balance that the order raises must stay under a limit.
func (o *order) isCapped(write *evm.Write) bool {
	return facts.TrendOf(write) == facts.Raised && o.Consults(&write.Event, func(l facts.Literal) bool {
		order, isOrder := l.Ordering()
		reads := func(value *evm.Term) bool {
			return facts.HasPlace(value, func(place *evm.Place) bool { return place.Same(write.Place) || place.Address == write.Address })
		}
		isLimit := isOrder && reads(order.Low) && !reads(order.High) || !isOrder && !l.Holds && reads(l.Value)
		return isLimit && !facts.IsOverflowCheck(l.Value)
	})
}

// isComparedWithSigned matches a test of a shared counter against a signed number, and not against a cap on the total.
func (o *order) isComparedWithSigned(l facts.Literal, counter *evm.Variable) bool {
	return slices.ContainsFunc(l.Value.Args, func(side *evm.Term) bool { return !side.Reads(counter) && o.Touches(side) })
}

// keptElsewhere says that another contract, which the caller does not pick, is told enough to refuse a second use.
func (o *order) keptElsewhere() facts.Reason {
	for _, call := range o.entry.Calls {
		if call.Target == nil || !call.HasSelector || facts.IsView(call) || facts.Known(call) != nil || o.Picks(call.Target, &call.Event) {
			continue
		}
		isSignedNumber := func(word *evm.Term) bool {
			return word.Bits != facts.AddressBits && o.Touches(word) || o.R != nil && o.AreRelated(word, o.R)
		}
		if call.IsDelegate() || slices.ContainsFunc(facts.Words(call), isSignedNumber) || slices.Contains(o.Content, call.Data) {
			return facts.Because("%s may keep the nonce", call)
		}
	}
	return ""
}

func (o *order) replay() *rule.Candidate {
	i := slices.IndexFunc(o.acts, func(a act) bool { return o.NamesCaller() || slices.ContainsFunc(a.terms, o.Touches) })
	if i < 0 || len(o.marks) > 0 {
		return nil
	}
	a := o.acts[i]
	c := &rule.Candidate{Kind: "replay", Strength: rule.Textbook, Severity: diag.Warning}
	if a.movesFunds && o.callerPays() == "" {
		c.Severity = diag.Error
	}
	c.Message = facts.Sentence("Nothing in %s uses the signature up, so whoever holds it can %s again and again, at %s expense.", o.entry, a.deed, o.loser())
	c.Drop(o.keptElsewhere(), o.callerPays().Unless(o.chargesSigner()), o.RunsOnce(a.Event),
		facts.When(slices.ContainsFunc(a.terms, func(term *evm.Term) bool { return term != nil && facts.IsOwnBalance(term) }), "it pays the whole balance"))
	return o.atUse(c, a.Event, "this happens at each use")
}

func (o *order) loser() string {
	if o.chargesSigner() {
		return "the signer's"
	}
	return "the contract's"
}

// malleable reports a signature that is only marked by its own bytes, of which anyone can make a second valid form.
func (o *order) malleable() *rule.Candidate {
	if o.S == nil || len(o.marks) == 0 || slices.ContainsFunc(o.marks, func(mark *evm.Write) bool { return !o.isKeyedByBytes(mark) }) {
		return nil
	}
	mark := o.marks[0]
	c := &rule.Candidate{Kind: "malleable", Strength: rule.Textbook, Severity: diag.Warning, Variable: mark.Variable}
	if slices.ContainsFunc(o.acts, func(a act) bool { return a.movesFunds }) && o.callerPays() == "" {
		c.Severity = diag.Error
	}
	c.Message = facts.Sentence("%s remembers the signature's bytes and not what was signed. Anyone can rewrite a used signature into a second valid form and run %s twice.", mark, o.entry)
	c.Drop(facts.When(o.hasOneForm(), "only the low value of s, in one encoding, is accepted"), o.keptElsewhere())
	return o.atUse(c, &mark.Event, "the used signature is recorded here")
}

func (o *order) isKeyedByBytes(mark *evm.Write) bool {
	isWholeBytes := mark.Address.Op == evm.Hash && mark.Address.Size == evm.Computed
	return slices.ContainsFunc(mark.Keys, func(key *evm.Term) bool {
		isWhole := isWholeBytes || key.Op == evm.Hash && key.Size == evm.Computed
		// The signer comes from the signature too, and is the same for both of its forms.
		holds := func(piece *evm.Term) bool {
			return facts.HasPart(piece, evm.FromInput, func(part *evm.Term) bool { return part.Op == evm.Input && key.Contains(part) })
		}
		return holds(o.S) || holds(o.V) || isWhole && holds(o.R)
	})
}

// hasOneForm reports whether the high s is refused, and the short encoding of EIP-2098 is not taken beside the long one.
func (o *order) hasOneForm() bool {
	const halfOrderBits, compactLength, fullLength = 255, 64, 65
	comparesWith := func(matches func(*evm.Term) bool) bool {
		return slices.ContainsFunc(o.tests(), func(l facts.Literal) bool {
			return l.Value.From(evm.FromInput) && slices.ContainsFunc(l.Value.Args, matches)
		})
	}
	refusesHigh := comparesWith(func(side *evm.Term) bool {
		return side.Op == evm.Const && side.Bits == halfOrderBits && !facts.IsTypeLimit(side)
	})
	return refusesHigh && (!comparesWith(func(side *evm.Term) bool { return side.Is(compactLength) }) || !comparesWith(func(side *evm.Term) bool { return side.Is(fullLength) }))
}
