package weaksignature

import (
	"slices"

	"solward/analyzers/diag"
	"solward/analyzers/evm"
	"solward/analyzers/facts"
	"solward/analyzers/rule"
)

// quorum reports a list of signatures of one message that may be empty, or may hold the same one several times.
func (o *order) quorum() *rule.Candidate {
	if o.Loop == nil || o.S == nil || o.Digest.From(evm.FromLoop) || !o.S.From(evm.FromLoop) {
		return nil
	}
	count := o.count()
	if count == nil || len(o.acts) == 0 || o.Loop.Contains(o.acts[0].Loop) {
		return nil
	}
	c := &rule.Candidate{Kind: "quorum", Strength: rule.Textbook, Severity: diag.Error}
	switch {
	case !o.needsSome(count):
		c.Message = facts.Sentence("%s checks each signature of a list, and not that there are any. Anyone can pass an empty list and %s.", o.entry, o.acts[0].deed)
	case !o.tellsSignersApart():
		c.Severity = diag.Warning
		c.Message = facts.Sentence("%s counts signatures, and not different signers. One signer can repeat its own to reach the quorum, and %s alone.", o.entry, o.acts[0].deed)
	default:
		return nil
	}
	return o.atUse(c, o.acts[0].Event, "the signatures allow this")
}

// count returns the argument that says how often the loop runs, or nil.
func (o *order) count() *evm.Term {
	for _, branch := range o.entry.Branches {
		if branch.Leaves == o.Loop {
			if _, stop := facts.TripCount(branch.Condition, o.Loop); facts.IsInput(stop) {
				return stop.Bare()
			}
		}
	}
	return nil
}

// needsSome reports whether some test outside the loop looks at the list's length, or at what the loop has added up.
func (o *order) needsSome(count *evm.Term) bool {
	lengths := []*evm.Term{count}
	for _, l := range o.tests() {
		if l.Value.Contains(count) && l.Value.Sources == evm.FromInput && (l.Value.Op == evm.Equal || l.Value.Op == evm.Sub) && facts.IsInput(l.Value.Args[0]) && facts.IsInput(l.Value.Args[1]) {
			lengths = append(lengths, l.Value.Args[0].Bare(), l.Value.Args[1].Bare())
		}
	}
	return slices.ContainsFunc(o.entry.Branches, func(branch *evm.Branch) bool {
		if branch.Generated || branch.Leaves != nil || o.Loop.Contains(branch.Loop) {
			return false
		}
		return slices.ContainsFunc(slices.Collect(branch.Condition.Literals()), func(test *evm.Term) bool {
			value := facts.LiteralOf(test).Value
			isBetweenLists := len(value.Args) == 2 && facts.IsInput(value.Args[0]) && facts.IsInput(value.Args[1])
			return !isBetweenLists && slices.ContainsFunc(facts.Behind(value), func(part *evm.Term) bool {
				return slices.Contains(lengths, part) || part.Op == evm.Carried && part.Loop == o.Loop
			})
		})
	})
}

// tellsSignersApart reports whether a signer is recorded, or compared with anything that differs from round to round.
func (o *order) tellsSignersApart() bool {
	varies := func(part *evm.Term) bool {
		isListed := part.Op == evm.Stored && part.From(evm.FromLoop) && !part.Place.KeyedBy(evm.FromSigner)
		return isListed || part.From(evm.FromLoop) && (part.Op == evm.Carried || part.Op == evm.Element || part.Op == evm.Input)
	}
	isOfSigner := func(value *evm.Term) bool {
		return slices.ContainsFunc(facts.Behind(value), func(part *evm.Term) bool { return part.Op == evm.Result && part.Call == o.Call })
	}
	return slices.ContainsFunc(o.entry.Writes, func(write *evm.Write) bool { return write.Loop != nil && write.KeyedBy(evm.FromSigner|evm.FromLoop) }) ||
		slices.ContainsFunc(o.entry.CopyWrites, func(write *evm.CopyWrite) bool { return write.Loop != nil }) ||
		slices.ContainsFunc(o.tests(), func(l facts.Literal) bool {
			// A bitmap of those who have signed may be indexed by what is stored for the signer.
			isBitmap := l.Value.Op == evm.And && isOfSigner(l.Value)
			return (l.Value.From(evm.FromSigner) || isBitmap) && facts.HasPart(l.Value, evm.FromLoop, varies)
		})
}
