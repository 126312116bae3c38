package rule

import (
	"solward/analyzers/diag"
	"solward/analyzers/facts"
	"solward/solc"
)

// Firsts remembers the first statement of each function that has a fault, for a rule whose one cure serves a whole function.
type Firsts map[functionFault]solc.Span

type functionFault struct {
	function *solc.Node
	kind     string
	severity diag.Severity
}

// DropRepeat drops a placed candidate if another statement of its function has the same fault.
func (f Firsts) DropRepeat(c *Candidate) {
	if c.Dropped != "" || c.Function == nil {
		return
	}
	fault := functionFault{c.Function, c.Kind, c.Severity}
	if _, seen := f[fault]; !seen {
		f[fault] = c.Span
	}
	c.Drop(facts.When(f[fault] != c.Span, "another statement of the function is reported"))
}
