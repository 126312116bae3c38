package rule

import (
	"iter"
	"slices"

	"solward/analyzers/evm"
	"solward/solc"
)

// OwnSyntax yields what the contract's own text holds, and so each node of a file in the pass of one contract only.
func (p *Pass) OwnSyntax() iter.Seq[*solc.Node] {
	return func(yield func(*solc.Node) bool) {
		for _, member := range p.Definition.Children {
			if member.Kind == "ContractDefinition" {
				continue
			}
			for node := range member.Walk() {
				if !yield(node) {
					return
				}
			}
		}
	}
}

// PlaceOnSyntax returns the position of a node of the user's own code. A declaration is marked by its name.
func PlaceOnSyntax(node *solc.Node) Position {
	function := node.Enclosing("FunctionDefinition", "ModifierDefinition")
	at := Position{Span: node.Span, Function: function}
	if node.NameSpan.Source != nil {
		at.Span = node.NameSpan
	}
	if function != nil && function.Kind == "FunctionDefinition" {
		at.Host = function
	}
	return at
}

// ReportAt reports a fault that the text shows, whatever runs it.
func (p *Pass) ReportAt(at Position, c Candidate) {
	if len(p.Entries) == 0 {
		return
	}
	c.Position, c.Event = at, p.Entries[0].Start()
	for _, entry := range p.Entries {
		if at.Function != nil && entry.Function == at.Function {
			c.Event = entry.Start()
		}
	}
	p.Report(c)
}

// NameAt quotes the function that a position stands in or, without one, the entry point.
func NameAt(at Position, entry *evm.Entry) string {
	if at.Function != nil {
		return "`" + evm.FunctionName(at.Function) + "`"
	}
	return "`" + entry.Name() + "`"
}

// Shows reports whether another rule has a finding in an entry point, so that one fault is not told twice.
// It runs that rule, so ask only when about to report.
func (p *Pass) Shows(other *Rule, entry *evm.Entry) bool {
	for _, c := range other.Run(p.Subject) {
		if c.Dropped == "" && c.Strength > Doubtful && c.Event.Entry == entry {
			return true
		}
	}
	return false
}

// FirstInText returns the read that stands first, so that all the heirs of a contract tell of its fault in the same way.
func FirstInText(reads []*evm.Read) *evm.Read {
	return slices.MinFunc(reads, func(a, b *evm.Read) int { return StepAt(&a.Event, "").Span.Start - StepAt(&b.Event, "").Span.Start })
}
