// Package rule says what a rule is. A weakness and an intent are both a Rule, which looks at the facts of a contract
// and reports candidates. It does not decide what the user sees: a model scores each candidate that no fact dropped.
package rule

import (
	"strings"

	"solward/analyzers/diag"
	"solward/analyzers/evm"
	"solward/analyzers/facts"
	"solward/analyzers/facts/token"
	"solward/analyzers/fix"
	"solward/analyzers/link"
	"solward/analyzers/proof"
	"solward/analyzers/summary"
	"solward/solc"
)

// A Rule is one weakness, or one intent: a power over a token that its holders should know of.
type Rule struct {
	Name string
	// Page is the documentation in Markdown. Its third line is a summary.
	Page     string
	IsIntent bool
	// Kinds names the forms that a candidate can take. Baselines store them, so they must not change.
	Kinds []string
	// Severity is that of a candidate which has none of its own.
	Severity diag.Severity
	// Slither lists that tool's detectors for the same weakness, whose suppression comments apply.
	Slither []string
	// Evidence names the flags that a candidate can raise for the model.
	Evidence []string
	// NeedsSource is true if the rule says nothing of bare bytecode.
	NeedsSource bool

	Find func(*Pass)
	// Premise, if set, returns what must be true of other contracts for a candidate to stand, or nil.
	Premise func(*Subject, *Candidate) *link.Premise
	// Link, if set, runs after Find, and has the pass Suspect what only other contracts can confirm.
	Link func(*Pass)
	// Compare, if set, reports on what has become of a contract since a base commit.
	Compare func(*Change)
	// Repairs lists the rule's quick fixes, the best first.
	Repairs []fix.Proposer
	// Goal, if set, returns the harm that execution must show to confirm a candidate, or nil if there is none for its kind.
	Goal func(*Candidate) *proof.Goal
}

// Summary returns one sentence on what the rule reports.
func (r *Rule) Summary() string {
	_, rest, _ := strings.Cut(r.Page, "\n\n")
	summary, _, _ := strings.Cut(rest, "\n")
	return summary
}

// A Subject is a contract with all that its rules share.
type Subject struct {
	*facts.Contract
	// Token is nil unless the contract is a fungible token.
	Token      *token.Token
	Summariser *summary.Summariser
	// Suspicions holds the candidates that are shown only if other contracts confirm their premise.
	Suspicions []*Candidate
}

// NewSubject works out what the rules share.
func NewSubject(contract *facts.Contract) *Subject {
	place := func(entry *evm.Entry) solc.Span { return PlaceOnName(entry).Span }
	return &Subject{Contract: contract, Token: token.Of(contract), Summariser: summary.New(contract, place)}
}

// Run returns the rule's candidates in a contract, the strongest one for each statement.
func (r *Rule) Run(subject *Subject) []*Candidate {
	if r.NeedsSource && subject.Definition == nil {
		return nil
	}
	p := &Pass{Subject: subject, Rule: r, positions: map[statement]int{}}
	r.Find(p)
	if r.Premise != nil {
		p.findPremises()
	}
	if r.Link != nil && subject.Definition != nil {
		r.Link(p)
	}
	return p.candidates
}
