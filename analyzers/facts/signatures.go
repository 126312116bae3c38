package facts

import (
	"slices"

	"solward/analyzers/evm"
	"solward/analyzers/standards"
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
		encoded, isKnown := s.Encoded()
		s.IsOpaque = s.IsOpaque || !isKnown
		for _, value := range encoded {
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

// Covers reports whether an argument is signed. A word inside an array or a struct of variable size goes with the whole.
func (s *Signature) Covers(input *evm.Term) bool {
	isLoose := input.From(evm.FromLoop) || len(s.Content) > 1
	return s.IsOpaque || s.Has(evm.FromInput, func(part *evm.Term) bool {
		return part.Op == evm.Input && (isSameAtom(part, input) || isLoose && part != ArgumentOf(part) && ArgumentOf(part) == ArgumentOf(input))
	})
}

// Reads reports whether a variable goes into the digest, as a nonce does.
func (s *Signature) Reads(variable *evm.Variable) bool {
	return slices.ContainsFunc(s.Content, func(value *evm.Term) bool { return value.Reads(variable) })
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
