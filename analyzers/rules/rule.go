// Package rules finds candidates for weaknesses in the facts of a contract.
//
// A rule does not decide what the user sees. It reports each place that fits its pattern, near misses
// included, with the evidence for it; the rule's model then scores the candidate.
package rules

import (
	"cmp"
	"embed"
	"fmt"
	"slices"

	"solward/analyzers/evm"
	"solward/solc"
)

// A Rule is one kind of weakness.
type Rule struct {
	Name    string
	Summary string
	// Slither lists that tool's detectors for the same weakness, whose suppression comments apply.
	Slither []string
	// Evidence names the values of a candidate's evidence, each from 0 to 1. The first is always Strength.
	Evidence []string

	find func(*pass)
}

// All lists the weakness rules by name.
var All []*Rule

// register adds a rule to All. Each rule's file calls it, so that no list has to name them.
func register(rule *Rule) *Rule {
	All = append(All, rule)
	slices.SortFunc(All, func(a, b *Rule) int { return cmp.Compare(a.Name, b.Name) })
	return rule
}

// Named returns the rule of that name, which must exist.
func Named(name string) *Rule {
	return All[slices.IndexFunc(All, func(rule *Rule) bool { return rule.Name == name })]
}

//go:embed pages/*.md
var pages embed.FS

// Page returns the rule's documentation in Markdown.
func (r *Rule) Page() string {
	page, _ := pages.ReadFile("pages/" + r.Name + ".md") // A test checks that each rule has one.
	return string(page)
}

// Strength is the evidence that sums up a rule's own verdict. Above one half, the evidence alone would report.
const Strength = "strength"

// The strengths that rules give.
const (
	textbook = 0.95
	likely   = 0.8
	// arguable is a real fault whose harm depends on what the contract is for.
	arguable = 0.65
	doubtful = 0.35
	unlikely = 0.15
)

// A Step is one place on the path that explains a candidate.
type Step struct {
	Span    solc.Span
	Message string
}

// A Candidate is a place that may hold a weakness.
type Candidate struct {
	Rule *Rule
	// Kind names the variant of the rule, such as "read-only" or "selfdestruct".
	Kind     string
	Contract *evm.Contract
	Position
	Message  string
	Related  []Step
	Evidence []float64

	// Event is the call, write, check or operation at fault.
	Event *evm.Event
	// Variable is the storage at stake, if any.
	Variable *evm.Variable
	// Cause is the other event that makes it a fault, if any: the late write, or the write that grows a loop's bound.
	Cause *evm.Event
}

// Opcodes returns the opcode features of the function in which the candidate stands.
func (c *Candidate) Opcodes() *evm.Features {
	if c.Host != nil {
		return c.Contract.Features(c.Host)
	}
	return c.Contract.Features(c.Event.Entry.Function)
}

// Find returns the rule's candidates in a contract, the strongest one for each statement.
func (r *Rule) Find(contract *evm.Contract) []*Candidate {
	p := &pass{Contract: contract, rule: r, positions: map[statement]int{}, access: map[*evm.Entry]evm.Access{}}
	r.find(p)
	return p.candidates
}

// A pass is one rule's run over one contract.
type pass struct {
	*evm.Contract
	rule       *Rule
	candidates []*Candidate
	// positions holds the index in candidates of each statement's, and access remembers accessOf.
	positions map[statement]int
	access    map[*evm.Entry]evm.Access
}

// A statement is what has one candidate at most. All that a dependency supplies shares a span, so there the entry point counts too.
type statement struct {
	span  solc.Span
	entry *evm.Entry
}

// evidence holds the flags of a candidate by name. Those left out are false.
type evidence map[string]bool

func (p *pass) report(c Candidate, strength float64, flags evidence) {
	c.Rule, c.Contract = p.rule, p.Contract
	c.Evidence = make([]float64, len(p.rule.Evidence))
	c.Evidence[0] = strength
	for name, set := range flags {
		i := slices.Index(p.rule.Evidence, name)
		if i < 0 {
			panic(fmt.Sprintf("rule %s does not declare the evidence %q", p.rule.Name, name))
		}
		if set {
			c.Evidence[i] = 1
		}
	}
	c.Related = slices.DeleteFunc(c.Related, func(step Step) bool { return step.Span.Source == nil || step.Span == c.Span })
	at := statement{span: c.Span}
	if c.Function == nil {
		at.entry = c.Event.Entry
	}
	switch i, seen := p.positions[at]; {
	case !seen:
		p.positions[at] = len(p.candidates)
		p.candidates = append(p.candidates, &c)
	case strength > p.candidates[i].Evidence[0]:
		p.candidates[i] = &c
	}
}

// external returns the entry points that a transaction can call.
func (p *pass) external() []*evm.Entry {
	return slices.DeleteFunc(slices.Clone(p.Entries), func(entry *evm.Entry) bool { return entry.Kind != evm.External })
}

// accessOf returns who can call an entry point with any effect.
func (p *pass) accessOf(entry *evm.Entry) evm.Access {
	if _, known := p.access[entry]; !known {
		p.access[entry] = entry.Access()
	}
	return p.access[entry]
}

// Quote marks a name from the code in a message.
func Quote(name string) string { return "`" + name + "`" }

func quoteVariable(v *evm.Variable) string { return Quote(v.Name()) }
func quoteEntry(entry *evm.Entry) string   { return Quote(entry.Name()) }
