// Package hashcollision finds hashes that two different sets of values can share.
package hashcollision

import (
	_ "embed"
	"slices"
	"strings"

	"solward/analyzers/diag"
	"solward/analyzers/evm"
	"solward/analyzers/facts"
	"solward/analyzers/fix"
	"solward/analyzers/rule"
	"solward/solc"
)

//go:embed hash-collision.md
var page string

// Rule is hash-collision.
var Rule = &rule.Rule{
	Name: "hash-collision", Page: page, Severity: diag.Warning,
	Kinds:   []string{"packed", "same-block"},
	Slither: []string{"encode-packed-collision"},
	Find:    find,
	Repairs: []fix.Proposer{encodeWithLengths},
	// Bytecode does not show where one packed value ends.
	NeedsSource: true,
}

type detector struct{ *rule.Pass }

func find(p *rule.Pass) {
	d := detector{p}
	for node := range d.OwnSyntax() {
		if isPacking(node) {
			d.checkPacking(node)
		}
	}
	for _, entry := range d.External {
		d.checkClockKeys(entry)
	}
}

func isPacking(node *solc.Node) bool {
	if callee := node.Child("expression"); node.Kind == "FunctionCall" && callee.Name == "concat" {
		return callee.Declaration == nil
	}
	// Before 0.5 the hash functions packed their own arguments.
	return node.CallsBuiltin("abi.encodePacked") || isHash(node) && len(node.All("arguments")) > 1
}

func isHash(node *solc.Node) bool {
	return node.CallsBuiltin("keccak256", "sha256", "sha3", "ripemd160")
}

func (d detector) checkPacking(packing *solc.Node) {
	values := packing.All("arguments")
	for i := 1; i < len(values); i++ {
		first, second := values[i-1], values[i]
		if !d.isElastic(first, 0) || !d.isElastic(second, 0) || first.Span.Text() == second.Span.Text() {
			continue
		}
		hash := d.hashOf(packing, 0)
		if hash == nil {
			return
		}
		at := rule.PlaceOnSyntax(packing)
		c := rule.Candidate{Kind: "packed", Strength: rule.Likely, Related: []rule.Step{{Span: hash.Span, Message: "hashed here"}}}
		c.Message = facts.Sentence("%s and %s are packed with nothing to show where one ends. A caller can move data from one to the other and get the same hash, and with it someone else's entry or signature.",
			rule.Excerpt(first, "Two values of variable length"), rule.Excerpt(second, "the next"))
		c.Drop(facts.When(d.fixesLength(first, values[:i], 0) || d.fixesLength(second, values[:i], 0), "a length is checked, or is hashed too"),
			facts.When(hash.Enclosing("EmitStatement") != nil, "the hash only goes into an event"),
			facts.When(isDerivedAddress(hash), "it is the code of a contract, whose layout the EVM fixes"))
		if d.isOnlyForAdmins(at.Function) || d.isCallersOwn(values) {
			c.Severity = diag.Info
		}
		if d.ReportAt(at, c); c.Dropped == "" {
			return
		}
	}
}

func isDerivedAddress(hash *solc.Node) bool {
	outer := hash.Parent
	return outer.CallsBuiltin("abi.encodePacked") && strings.Contains(strings.ToLower(outer.All("arguments")[0].Span.Text()), "ff")
}

// isCallersOwn reports whether a caller can only collide with itself: its address is hashed too, and nobody signs the hash.
func (d detector) isCallersOwn(values []*solc.Node) bool {
	return slices.ContainsFunc(values, func(value *solc.Node) bool { return value.Span.Text() == "msg.sender" }) &&
		!slices.ContainsFunc(d.Entries, func(entry *evm.Entry) bool { return len(d.SignatureChecks(entry)) > 0 })
}

func (d detector) isOnlyForAdmins(function *solc.Node) bool {
	return slices.ContainsFunc(d.Entries, func(entry *evm.Entry) bool {
		return entry.Function == function && (entry.Kind == evm.Constructor || entry.Kind == evm.External && d.EntryAccess(entry).IsPrivileged())
	})
}

// checkClockKeys reports a deposit that is filed under an identifier which repeats within a block.
func (d detector) checkClockKeys(entry *evm.Entry) {
	for _, write := range entry.Writes {
		i := slices.IndexFunc(write.Keys, func(key *evm.Term) bool { return key.From(evm.FromHash) && key.From(evm.FromClock) })
		if i < 0 || facts.StepOf(write) != nil || !write.Value.From(evm.FromCallValue|evm.FromInput) || write.Bits == facts.AddressBits {
			continue
		}
		key := write.Keys[i]
		c := rule.Candidate{Kind: "same-block", Strength: rule.Likely, Event: &write.Event, Variable: write.Variable}
		c.Drop(facts.When(key.From(evm.FromCall|evm.FromGas|evm.FromLoop|evm.FromUnknown) || facts.HasPlace(key, func(place *evm.Place) bool {
			return slices.ContainsFunc(place.Writes, func(other *evm.Write) bool { return other.Entry == entry })
		}), "a counter goes into the identifier"),
			facts.When(slices.ContainsFunc(entry.Branches, func(branch *evm.Branch) bool {
				return !branch.Generated && facts.HasPlace(branch.Condition, func(place *evm.Place) bool { return facts.HasKey(place, key) })
			}), "an identifier that is taken is noticed"),
			facts.When(d.Backed(write.Value, &write.Event) == "", "no payment is filed under it"))
		c.Position, c.Related = rule.Place(&write.Event, 0, "filed here")
		c.Message = facts.Sentence("%s files a payment in %s under a hash of the time, with no counter. A second call in the same block overwrites the first one's record, and its funds are lost.", entry, write)
		if d.Report(c); c.Dropped == "" {
			return
		}
	}
}
