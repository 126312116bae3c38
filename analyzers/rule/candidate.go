package rule

import (
	"cmp"
	"fmt"
	"slices"

	"solward/analyzers/diag"
	"solward/analyzers/evm"
	"solward/analyzers/facts"
	"solward/analyzers/link"
	"solward/analyzers/proof"
	"solward/solc"
)

// The strengths, with which a rule sums up its own verdict. Above one half, the evidence alone would report.
const (
	Textbook = 0.95
	Likely   = 0.8
	// Arguable is real, but its harm depends on what the contract is for.
	Arguable = 0.68
	// Doubtful is shown only if a model is sure. It is also what training sees of a dropped candidate.
	Doubtful = 0.35
)

// A Step is one place on the path that explains a candidate.
type Step struct {
	Span    solc.Span
	Message string
}

// Flags holds a candidate's evidence by name. Those left out are false.
type Flags map[string]bool

// A Candidate is a place that may hold a weakness or an intent.
type Candidate struct {
	// Rule and Contract are set when the candidate is reported.
	Rule     *Rule
	Contract *facts.Contract

	// Kind is one of the rule's Kinds.
	Kind string
	Position
	Message  string
	Related  []Step
	Strength float64
	Severity diag.Severity
	Flags    Flags
	// Dropped is the fact that rules the candidate out, if one does. Only a candidate without one can be shown.
	Dropped facts.Reason

	// Event is the call, write, check or operation at fault, or where a power takes effect.
	Event *evm.Event
	// Cause is the other event that makes it so, if any: the late write, the write that grows a list, or a power's setter.
	Cause *evm.Event
	// Variable is the storage at stake, if any.
	Variable *evm.Variable

	// Premise, if set, is what other contracts decide. If it fails, the first of the Fallbacks whose own holds is shown.
	Premise   *link.Premise
	Fallbacks []*Candidate

	hasOtherReasons bool
}

// Drop rules the candidate out by the first of the reasons that is not empty, unless an earlier one did.
func (c *Candidate) Drop(reasons ...facts.Reason) {
	for _, reason := range reasons {
		c.Dropped = cmp.Or(c.Dropped, reason)
		c.hasOtherReasons = c.hasOtherReasons || reason != "" && reason != c.Dropped
	}
}

// Weight is the candidate's strength, unless it was dropped.
func (c *Candidate) Weight() float64 {
	if c.Dropped != "" {
		return Doubtful
	}
	return c.Strength
}

// EvidenceNames names the values of Evidence.
func (r *Rule) EvidenceNames() []string { return append([]string{"strength"}, r.Evidence...) }

// Evidence returns what a model is told of the candidate: its weight, and then each of the rule's flags.
func (c *Candidate) Evidence() []float64 {
	values := make([]float64, 1+len(c.Rule.Evidence))
	values[0] = c.Weight()
	for i, name := range c.Rule.Evidence {
		if c.Flags[name] {
			values[1+i] = 1
		}
	}
	return values
}

// Opcodes returns the opcode features of the function in which the candidate stands.
func (c *Candidate) Opcodes() *evm.Features {
	return c.Contract.Features(cmp.Or(c.Host, c.Event.Entry.Function))
}

// Prepare returns the search for the candidate's proof, or nil if its rule has no goal for it.
func (c *Candidate) Prepare() *proof.Task {
	if c.Rule.Goal == nil {
		return nil
	}
	goal := c.Rule.Goal(c)
	if goal == nil {
		return nil
	}
	return proof.Prepare(proof.Fault{Contract: c.Contract, Event: c.Event, Span: c.Span, Name: c.Rule.Name + " " + c.Kind + " " + c.Message}, goal)
}

// A Pass is one rule's run over one contract.
type Pass struct {
	*Subject
	Rule *Rule
	// candidates holds the strongest of each statement, and reported all.
	candidates, reported []*Candidate
	// positions holds the index in candidates of each statement's.
	positions map[statement]int
}

// A statement is what has one candidate at most. All that a dependency supplies shares a span, so there the entry point counts too.
type statement struct {
	span  solc.Span
	entry *evm.Entry
	// instruction takes the place of both in bare bytecode.
	instruction int
}

// Report records a candidate, unless its statement has a stronger one.
func (p *Pass) Report(c Candidate) {
	p.complete(&c)
	p.reported = append(p.reported, &c)
	at := statementOf(&c)
	switch i, seen := p.positions[at]; {
	case !seen:
		p.positions[at] = len(p.candidates)
		p.candidates = append(p.candidates, &c)
	case c.Outranks(p.candidates[i]):
		p.candidates[i] = &c
	}
}

func (p *Pass) complete(c *Candidate) {
	c.Rule, c.Contract, c.Severity = p.Rule, p.Contract, cmp.Or(c.Severity, p.Rule.Severity)
	if !slices.Contains(p.Rule.Kinds, c.Kind) {
		panic(fmt.Sprintf("rule %s does not declare the kind %q", p.Rule.Name, c.Kind))
	}
	for name := range c.Flags {
		if !slices.Contains(p.Rule.Evidence, name) {
			panic(fmt.Sprintf("rule %s does not declare the evidence %q", p.Rule.Name, name))
		}
	}
	c.Related = slices.DeleteFunc(slices.Clone(c.Related), func(step Step) bool { return step.Span.Source == nil || step.Span == c.Span })
}

func statementOf(c *Candidate) statement {
	at := statement{span: c.Span}
	if c.Span.Source == nil {
		at.instruction = c.Event.PC()
	} else if c.Function == nil {
		at.entry = c.Event.Entry
	}
	return at
}

// Outranks reports whether a candidate is stronger than another or, at the same strength, graver or of an earlier kind.
func (c *Candidate) Outranks(other *Candidate) bool { return c.compare(other) > 0 }

func (c *Candidate) compare(other *Candidate) int {
	kinds := c.Rule.Kinds
	return cmp.Or(
		cmp.Compare(c.Weight(), other.Weight()), c.Severity.Compare(other.Severity),
		cmp.Compare(slices.Index(kinds, other.Kind), slices.Index(kinds, c.Kind)))
}

// ReportPowers places each candidate where its power takes effect, with its setter as a related step, and reports it.
func (p *Pass) ReportPowers(powers []Candidate) {
	for _, c := range powers {
		c.Position, c.Related = Place(c.Event, OutsideHelpers(c.Event), "takes effect here")
		if c.Cause != nil {
			c.Related = append(c.Related, Step{Statement(c.Cause), facts.Sentence("set here, through %s", c.Cause.Entry)})
		} else if entry := PlaceOnName(c.Event.Entry); entry.Function != c.Function {
			c.Related = append(c.Related, Step{entry.Span, facts.Sentence("reached through %s", c.Event.Entry)})
		}
		p.Report(c)
	}
}
