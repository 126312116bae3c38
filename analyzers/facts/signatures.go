package facts

import (
	"slices"

	"solward/analyzers/evm"
	"solward/analyzers/standards"
	"solward/solc"
)

// A Signature is a check of one: by ecrecover, or by asking the signer's contract.
type Signature struct {
	*evm.Call
	Digest *evm.Term
	// V, R and S are set for ecrecover.
	V, R, S *evm.Term
	// Content holds all that may have gone into the digest. If IsOpaque, there may be more.
	Content  []*evm.Term
	IsOpaque bool
	// copies holds the first word of each range of the arguments that is among the content as a whole.
	copies []*evm.Term
}

// SignatureChecks returns the signatures that an entry point checks, one for each digest.
func (c *Contract) SignatureChecks(entry *evm.Entry) (found []*Signature) {
	for _, call := range entry.Calls {
		s := &Signature{Call: call}
		switch {
		case call.Target == nil:
			continue
		case call.IsRecovery():
			words := call.Arguments()
			s.Digest, s.V, s.R, s.S = words[0].Value, words[1].Value, words[2].Value, words[3].Value
		case Does(call, standards.Signature):
			s.Digest = Argument(call, standards.Digest)
		}
		if s.Digest == nil {
			continue
		}
		switch i := slices.IndexFunc(found, func(other *Signature) bool { return other.Digest.Bare() == s.Digest.Bare() }); {
		case i < 0:
			found = append(found, s)
		case found[i].S == nil && s.S != nil:
			found[i] = s
		}
	}
	for _, s := range found {
		s.findContent()
	}
	return found
}

// findContent also follows the hashes that a part of the digest must equal, and the answers of calls to what they were told.
func (s *Signature) findContent() {
	s.Content = []*evm.Term{s.Digest}
	for _, branch := range s.Entry.Branches {
		for test := range branch.Condition.Literals() {
			if value, _ := test.Tested(); !branch.Generated && (value.Op == evm.Equal || value.Op == evm.Sub) && value.From(evm.FromHash) {
				for i, side := range value.Args {
					if IsInput(side) && s.Digest.Contains(side.Bare()) {
						s.Content = append(s.Content, value.Args[1-i])
					}
				}
			}
		}
	}
	isPartial := false
	for i := 0; i < len(s.Content); i++ {
		for part := range s.Content[i].Parts(^evm.Sources(0)) {
			isPartial = isPartial || part.Op == evm.Hash && (part.Size == evm.Computed || part.Size == 0) || part.Op == evm.Carried
			s.IsOpaque = s.IsOpaque || part.Op == evm.Unknown || part.Op == evm.Parameter
			if part.Op == evm.Result && !slices.Contains(s.Content, part.Call.Data) {
				s.Content, isPartial = append(s.Content, part.Call.Data), true
			}
		}
	}
	if isPartial {
		values, copies, isKnown := s.Encoded()
		s.IsOpaque, s.copies = s.IsOpaque || !isKnown, slices.DeleteFunc(slices.Clone(copies), func(first *evm.Term) bool { return !IsInput(first) })
		for _, value := range slices.Concat(values, copies) {
			if value.Op != evm.Const && !value.From(evm.FromSigner) {
				s.Content = append(s.Content, value)
			}
		}
	}
}

// Has reports whether some part of the content, from one of the sources, matches.
func (s *Signature) Has(sources evm.Sources, matches func(*evm.Term) bool) bool {
	return slices.ContainsFunc(s.Content, func(value *evm.Term) bool { return HasPart(value, sources, matches) })
}

// Covers reports whether an argument is signed.
func (s *Signature) Covers(input *evm.Term) bool {
	return s.IsOpaque || s.Has(evm.FromInput, func(part *evm.Term) bool { return part.Op == evm.Input && isSameAtom(part, input) }) ||
		slices.ContainsFunc(s.copies, func(first *evm.Term) bool { return liesWith(input, first.Bare()) })
}

// liesWith reports whether a word of calldata is found through all the offsets that lead to the start of some bytes or an array.
func liesWith(input, first *evm.Term) bool {
	return first.Detail.From(evm.FromInput) && !HasPart(first.Detail, evm.FromInput, func(offset *evm.Term) bool {
		return offset.Op == evm.Input && !input.Detail.Contains(offset)
	})
}

// Reads reports whether a place's variable goes into the digest, as a nonce does.
func (s *Signature) Reads(place *evm.Place) bool {
	return slices.ContainsFunc(s.Content, func(value *evm.Term) bool { return HasPlace(value, Sharing(place)) })
}

// NamesCaller reports whether the signature is for one caller only.
func (s *Signature) NamesCaller() bool {
	return slices.ContainsFunc(s.Content, func(value *evm.Term) bool { return value.From(evm.FromCaller | evm.FromOrigin) })
}

// Touches reports whether something that is signed flows into a value: an argument, the caller or the signer.
func (s *Signature) Touches(value *evm.Term) bool {
	return value.From(evm.FromSigner) || value.From(evm.FromCaller) && s.NamesCaller() ||
		HasPart(value, evm.FromInput, func(part *evm.Term) bool { return part.Op == evm.Input && s.Covers(part) })
}

// LacksChain reports whether an immutable is a hash that nothing goes into which could be the chain's number.
func LacksChain(immutable *solc.Node) bool {
	values := AssignedValues(immutable)
	return len(values) > 0 && !slices.ContainsFunc(values, func(value *solc.Node) bool {
		return !value.CallsBuiltin("keccak256") || value.Has(func(part *solc.Node) bool {
			isConstant := part.Declaration != nil && part.Declaration.Mutability == "constant"
			return part.Called() != nil || part.Type == "uint256" && !isConstant || part.Type == "bytes32" && part.Kind == "Identifier" && !isConstant
		})
	})
}
