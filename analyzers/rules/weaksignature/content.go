package weaksignature

import (
	"slices"

	"solward/analyzers/diag"
	"solward/analyzers/evm"
	"solward/analyzers/facts"
	"solward/analyzers/rule"
)

// unsigned reports an argument that the one who hands a signature in can change to its own gain.
func (o *order) unsigned() *rule.Candidate {
	if c := o.unsignedLane(); c != nil {
		return c
	}
	for _, a := range o.acts {
		for _, term := range a.terms {
			if term == nil || !facts.IsInput(term) || !o.isFree(term.Bare(), a.Event) {
				continue
			}
			c := &rule.Candidate{Kind: "unsigned", Strength: rule.Likely, Severity: diag.Warning}
			if a.movesFunds && !o.NamesCaller() {
				c.Severity = diag.Error
			}
			c.Message = facts.Sentence("The signature does not cover %s, so whoever hands it to %s can %s with another value, at %s expense.",
				o.argumentName(term), o.entry, a.deed, o.loser())
			isAccount := term.Bits == facts.AddressBits
			c.Drop(o.callerPays(),
				facts.When(o.callerMustBe(func(access facts.Access) bool { return !access.IsOpen() }), "the caller acts in its own right"),
				facts.When(isAccount && o.NamesCaller(), "the signed caller names who gets its due"),
				facts.When(isAccount && o.paysSignedAccount(a), "the one who hands the order in names who gets its fee"))
			return o.atUse(c, a.Event, "the unsigned value is used here")
		}
	}
	return nil
}

func (o *order) paysSignedAccount(besides act) bool {
	return slices.ContainsFunc(o.acts, func(a act) bool {
		return a.Event != besides.Event && slices.ContainsFunc(a.terms[:1], func(to *evm.Term) bool { return to.Bits == facts.AddressBits && o.Touches(to) })
	})
}

// unsignedLane reports a signed counter that the caller picks from many, each of which will come to the same number.
func (o *order) unsignedLane() *rule.Candidate {
	var lane *evm.Term
	for _, mark := range o.marks {
		i := slices.IndexFunc(mark.Keys, func(key *evm.Term) bool {
			return facts.IsInput(key) && !o.Covers(key.Bare()) && !o.isSigner(key) && o.Picks(key, &mark.Event) && key.Bits != facts.AddressBits
		})
		if i < 0 || o.isKeyedByBytes(mark) {
			return nil
		}
		lane = mark.Keys[i]
	}
	if lane == nil {
		return nil
	}
	mark := o.marks[len(o.marks)-1]
	c := &rule.Candidate{Kind: "unsigned", Strength: rule.Textbook, Severity: diag.Warning, Variable: mark.Variable}
	if slices.ContainsFunc(o.acts, func(a act) bool { return a.movesFunds }) && o.callerPays() == "" {
		c.Severity = diag.Error
	}
	c.Message = facts.Sentence("The signature does not cover %s, which picks the entry of %s that uses it up. Whoever holds it can run %s again with another value.",
		o.argumentName(lane), mark, o.entry)
	c.Drop(o.callerPays().Unless(o.chargesSigner()), o.keptElsewhere(),
		facts.When(o.callerMustBe(func(access facts.Access) bool { return access == facts.Holder }), "the caller acts in its own right"))
	return o.atUse(c, &mark.Event, "the use is recorded here")
}

// isFree reports whether an argument is neither signed, nor the signer, nor held to anything that is signed or recorded.
func (o *order) isFree(input *evm.Term, at *evm.Event) bool {
	return !o.Covers(input) && !o.isSigner(input) && o.Picks(input, at) && !o.Consults(at, func(l facts.Literal) bool {
		if !l.Value.Contains(input) || facts.IsOverflowCheck(l.Value) {
			return false
		}
		isRecordOrCap := func(place *evm.Place) bool {
			return !o.RoleOf(place.Variable).IsHoldings && input.Bits != facts.AddressBits
		}
		isBound := input.Bits != facts.AddressBits && slices.ContainsFunc(l.Value.Args, func(side *evm.Term) bool { return side.Op == evm.Const && !side.Is(0) || side.Op == evm.Immutable })
		return isBound || l.Value.From(evm.FromHash) || facts.HasPlace(l.Value, isRecordOrCap) || o.Touches(l.Value)
	})
}

// argumentName finds the parameter whose head word an input is.
func (o *order) argumentName(input *evm.Term) string {
	const selectorBytes, wordBytes = 4, 32
	offset, isFixed := input.Bare().Detail.Small()
	for i, parameter := range o.entry.Function.Parameters() {
		isOneWord := parameter.Child("typeName").Kind != "ArrayTypeName" && parameter.Location == "default" || parameter.Type == "bytes" || parameter.Type == "string"
		if isFixed && isOneWord && offset == selectorBytes+i*wordBytes {
			return facts.Quote(parameter.Name)
		}
		if !isOneWord {
			break
		}
	}
	return "one of the arguments"
}

// zeroSigner reports a bare ecrecover, which gives the zero address for a bad signature, that is compared with an account that can be zero.
func (o *order) zeroSigner() *rule.Candidate {
	if node := o.Syntax(); o.S == nil || node != nil && node.Kind == "InlineAssembly" {
		return nil
	}
	for _, expected := range o.expectedSigners() {
		c := &rule.Candidate{Kind: "zero-signer", Strength: rule.Likely, Severity: diag.Warning}
		switch value := expected.Bare(); {
		case value.Op == evm.Stored && (value.Place.KeyedBy(evm.FromInput) || o.RoleOf(value.Place.Variable).SetUp == nil && o.Definition != nil):
			c.Message = facts.Sentence("`ecrecover` gives the zero address for a bad signature, so anyone passes the check in %s wherever %s is not set.", o.entry, value.Place)
			c.Drop(facts.When(len(value.Place.Keys) > 0 && o.needsEntry(value.Place), "another check needs the entry to exist"))
		case value.Op == evm.Input:
			c.Strength, c.Severity = rule.Arguable-0.01, diag.Info
			c.Message = facts.Sentence("`ecrecover` gives the zero address for a bad signature, so anyone can act for the zero address in %s.", o.entry)
		default:
			continue
		}
		c.Drop(facts.When(slices.ContainsFunc(o.tests(), func(l facts.Literal) bool {
			return facts.IsSigner(l.Value) || facts.IsSameValue(l.Value, expected)
		}), "the zero address is refused"))
		c.Position, c.Related = rule.Place(&o.Event, rule.Innermost, "the signer is recovered here")
		return c
	}
	return nil
}

// needsEntry reports whether some other record under the same keys must be other than zero.
func (o *order) needsEntry(signer *evm.Place) bool {
	return o.Requires(&o.Event, func(l facts.Literal) bool {
		order, isOrder := l.Ordering()
		tested := l.Value
		if isOrder {
			tested = order.High
		}
		return (isOrder || l.Holds) && !l.Value.From(evm.FromSigner) && facts.HasPlace(tested, func(place *evm.Place) bool {
			return place.Slot == signer.Slot && slices.EqualFunc(place.Keys, signer.Keys, facts.IsSameValue)
		})
	})
}
