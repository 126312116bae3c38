package weaksignature

import (
	"slices"

	"github.com/ethereum/go-ethereum/core/vm"

	"solward/analyzers/diag"
	"solward/analyzers/evm"
	"solward/analyzers/facts"
	"solward/analyzers/rule"
)

// domain reports a digest that is the same on another chain, or in another contract with the same signer.
func (o *order) domain() *rule.Candidate {
	isChain := func(part *evm.Term) bool { return part.Op == evm.Op(vm.CHAINID) }
	hasChain, hasContract := o.binds(evm.FromChain, isChain), o.binds(evm.FromThis, facts.IsThis) || o.separatorNamesContract()
	elsewhere := "on every other chain and in every other contract that trusts the same signer"
	switch {
	case hasChain && hasContract:
		return nil
	case hasChain:
		elsewhere = "in every other contract that trusts the same signer"
	case hasContract:
		elsewhere = "on every other chain where this contract has the same address"
	}
	c := o.atCheck(&rule.Candidate{Kind: "domain", Strength: rule.Arguable, Severity: diag.Warning})
	lacks := map[[2]bool]string{{false, false}: "neither the chain nor this contract", {true, false}: "the chain but not this contract", {false, true}: "this contract but not the chain"}
	c.Message = facts.Sentence("The message that %s checks names %s. Whoever has seen a signature can use it again %s.",
		rule.NameAt(c.Position, o.entry), lacks[[2]bool{hasChain, hasContract}], elsewhere)
	isOneOff := len(o.marks) > 0 || len(o.acts) > 0 && o.callerPays() == ""
	if hasChain && len(o.acts) == 0 {
		c.Severity = diag.Info
	}
	c.Drop(facts.When(o.IsOpaque, "code that is not known makes the digest"), o.storedDomain(),
		o.trustedSender().Unless(slices.ContainsFunc(o.expectedSigners(), facts.IsInput)),
		facts.When(!isOneOff, "the signature states something, and is meant to be used by many"))
	return c
}

// separatorNamesContract reports whether a hash that is kept for the digest was made from the contract's address.
func (o *order) separatorNamesContract() bool {
	return o.Has(evm.FromStorage|evm.FromImmutable, func(part *evm.Term) bool {
		if part.Op == evm.Stored {
			return slices.ContainsFunc(part.Place.Writes, func(write *evm.Write) bool { return write.Value.From(evm.FromThis) })
		}
		return part.Op == evm.Immutable && slices.ContainsFunc(o.Entries, func(entry *evm.Entry) bool {
			return entry.Kind == evm.Constructor && slices.ContainsFunc(facts.Returned(entry), func(value *evm.Term) bool { return value.From(evm.FromThis) })
		})
	})
}

// binds reports whether something is in the digest, or is compared with a value that is.
func (o *order) binds(sources evm.Sources, matches func(*evm.Term) bool) bool {
	return o.Has(sources, matches) || slices.ContainsFunc(o.tests(), func(l facts.Literal) bool {
		return (l.Value.Op == evm.Equal || l.Value.Op == evm.Sub) && facts.HasPart(l.Value, sources, matches) && !l.Value.From(evm.FromSigner) && o.Touches(l.Value)
	})
}

// storedDomain says that a word which is set for this deployment goes into the digest, or is compared with a signed one.
func (o *order) storedDomain() facts.Reason {
	isDomain := func(part *evm.Term) bool {
		switch part.Op {
		case evm.Immutable:
			return part.Node == nil || part.Node.Type == "bytes32" && !facts.LacksChain(part.Node) || part.Node.Type == "uint256"
		case evm.Result:
			return !part.Call.IsPrecompile()
		case evm.Stored:
			return !slices.ContainsFunc(part.Place.Writes, func(write *evm.Write) bool { return write.Entry == o.entry }) && (len(part.Place.Writes) == 0 ||
				slices.ContainsFunc(part.Place.Writes, func(write *evm.Write) bool {
					return write.Value.From(evm.FromChain|evm.FromUnknown|evm.FromCall) || write.Value.From(evm.FromHash) && write.Value.From(evm.FromInput|evm.FromParameter) && !write.Value.From(evm.FromThis) ||
						facts.IsInput(write.Value) && write.Bits != facts.AddressBits && len(write.Keys) == 0
				}))
		}
		return false
	}
	const sources = evm.FromImmutable | evm.FromStorage | evm.FromCall
	isListed := slices.ContainsFunc(o.entry.Reads, func(read *evm.Read) bool {
		return len(read.Keys) == 1 && facts.IsInput(read.Keys[0]) && o.Digest.Contains(read.Keys[0]) && slices.ContainsFunc(read.Writes, func(write *evm.Write) bool {
			return write.KeyedBy(evm.FromChain)
		})
	})
	return facts.When(o.Has(sources, isDomain) || isListed, "a value that is set for this deployment goes into the digest")
}
