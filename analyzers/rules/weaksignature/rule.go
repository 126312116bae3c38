// Package weaksignature finds signatures that allow more than their signer meant.
package weaksignature

import (
	_ "embed"
	"slices"

	"solward/analyzers/diag"
	"solward/analyzers/evm"
	"solward/analyzers/facts"
	"solward/analyzers/fix"
	"solward/analyzers/rule"
)

//go:embed weak-signature.md
var page string

// Rule is weak-signature.
var Rule = &rule.Rule{
	Name: "weak-signature", Page: page, Severity: diag.Warning,
	Kinds:   []string{"replay", "malleable", "unsigned", "quorum", "zero-signer", "domain"},
	Find:    find,
	Repairs: []fix.Proposer{refuseZero},
}

// An order is a signature in an entry point that acts on it.
type order struct {
	*rule.Pass
	*facts.Signature
	entry *evm.Entry
	// marks holds the writes that keep the same call from succeeding again.
	marks []*evm.Write
	// acts holds what the signature lets the caller do that does harm if it is repeated or altered.
	acts []act
}

func find(p *rule.Pass) {
	for _, entry := range p.External {
		if !entry.ChangesState() {
			continue
		}
		for _, signature := range p.SignatureChecks(entry) {
			if !isHeeded(signature) {
				continue
			}
			o := &order{Pass: p, Signature: signature, entry: entry}
			o.marks, o.acts = o.findMarks(), o.findActs()
			// A signature has one finding: its gravest.
			var worst *rule.Candidate
			for _, c := range []*rule.Candidate{o.quorum(), o.replay(), o.malleable(), o.unsigned(), o.zeroSigner(), o.domain()} {
				if c == nil {
					continue
				}
				c.Rule, c.Event = p.Rule, &signature.Event
				if c.Kind != "domain" {
					c.Drop(o.trustedSender())
				}
				if worst == nil || c.Outranks(worst) {
					worst = c
				}
			}
			if worst != nil {
				p.Report(*worst)
			}
		}
	}
}

// isHeeded reports whether anything depends on the outcome. If nothing does, the fault is a missing check.
func isHeeded(s *facts.Signature) bool {
	isOutcome := func(value *evm.Term) bool {
		return facts.HasPart(value, evm.FromCall, func(part *evm.Term) bool { return part.Op == evm.Result && part.Call == s.Call })
	}
	return s.ResultUsed || slices.ContainsFunc(s.Entry.Reads, func(read *evm.Read) bool { return slices.ContainsFunc(read.Keys, isOutcome) }) ||
		slices.ContainsFunc(s.Entry.Writes, func(write *evm.Write) bool { return slices.ContainsFunc(write.Keys, isOutcome) }) ||
		slices.ContainsFunc(s.Entry.Calls, func(call *evm.Call) bool { return isOutcome(call.Data) })
}

func (o *order) trustedSender() facts.Reason {
	return facts.When(o.callerMustBe(facts.Access.IsPrivileged), "only a trusted account can hand the signature in")
}

// callerMustBe reports whether a test of the caller, apart from the signature, admits only some accounts.
func (o *order) callerMustBe(matches func(facts.Access) bool) bool {
	return o.MustPass(&o.Event, func(test *evm.Term) bool {
		guard := o.ConditionGuard(o.entry, test)
		isOfCaller := test.From(evm.FromCaller) || guard.Place != nil && guard.Place.KeyedBy(evm.FromCaller) ||
			slices.ContainsFunc(facts.CallsBehind(test), func(call *evm.Call) bool { return slices.ContainsFunc(facts.Words(call), facts.IsSender) })
		return isOfCaller && !test.From(evm.FromSigner) && matches(guard.Access)
	}) != nil
}

// atCheck places a fault of the check itself, however many functions use it.
func (o *order) atCheck(c *rule.Candidate) *rule.Candidate {
	c.Position, c.Related = rule.Place(&o.Event, rule.OutsideHelpers(&o.Event), "the signature is checked here")
	return c
}

// atUse places a fault in the function that both checks the signature and acts on it.
func (o *order) atUse(c *rule.Candidate, use *evm.Event, message string) *rule.Candidate {
	c.Position, c.Related = rule.Place(&o.Event, rule.PartingDepth(&o.Event, use), "the signature is checked here")
	c.Related, c.Cause = append(c.Related, rule.Step{Span: rule.Statement(use), Message: message}), use
	return c
}
