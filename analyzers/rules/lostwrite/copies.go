package lostwrite

import (
	"cmp"
	"slices"
	"strings"

	"solward/analyzers/evm"
	"solward/analyzers/facts"
	"solward/analyzers/rule"
	"solward/solc"
)

// checkCopies reports, once for each copy, an assignment to it that no call which gets there makes use of.
func (d detector) checkCopies() {
	used := map[*solc.Node]bool{}
	var lost []*evm.CopyWrite
	for _, entry := range d.Entries {
		for _, write := range entry.CopyWrites {
			if originOf(write) != nil && entry.Err == nil && !isUsed(write) {
				lost = append(lost, write)
			} else {
				used[write.Syntax()] = true
			}
		}
	}
	told := map[*solc.Node]bool{}
	for _, write := range lost {
		node, origin := write.Syntax(), originOf(write)
		target := cmp.Or(node.Child("leftHandSide"), node.Child("subExpression"))
		variable, _ := evm.AccessPath(target)
		if used[node] || variable == nil || told[variable] || node.Span.Source.Dependency || variable.Location != "memory" {
			continue
		}
		c := rule.Candidate{Kind: "copy", Strength: rule.Textbook, Event: &write.Event, Variable: origin.Variable}
		c.Drop(facts.When(isView(write.Entry), "a view has nothing to store"), facts.When(escapes(variable, node), "the copy is handed on afterwards"),
			facts.When(slices.ContainsFunc(origin.Writes, func(stored *evm.Write) bool {
				return stored.Entry == write.Entry && !stored.Conditions.Contradicts(write.Conditions)
			}), "the same call also writes %s", origin))
		c.Position, c.Related = rule.Place(&write.Event, rule.Innermost, "")
		c.Related = append(c.Related, rule.Step{Span: variable.NameSpan, Message: "this is a copy in memory"})
		c.Message = facts.Sentence("`%s` is a copy in memory, and is never written back. %s keeps its old value after %s, and whoever relies on the change loses.", variable.Name, nameOf(origin), write.Entry)
		told[variable] = c.Dropped == ""
		d.Report(c)
	}
}

// originOf returns the storage that the overwritten part of a copy came from, or nil.
func originOf(write *evm.CopyWrite) *evm.Place {
	previous := write.Previous.Bare()
	for range 2 {
		if previous.Op == evm.Carried || previous.Op == evm.IsZero {
			previous = previous.Args[0].Bare()
		}
	}
	if previous.Op != evm.Stored {
		return nil
	}
	return previous.Place
}

// nameOf does without the slot's number, which is all that the compiler's own copying shows.
func nameOf(origin *evm.Place) string {
	if strings.Contains(origin.Name(), "slot") && strings.Contains(origin.Name(), " ") {
		return "The stored data"
	}
	return facts.Quote(origin.Name())
}

func isView(entry *evm.Entry) bool {
	return entry.Function != nil && (entry.Function.Mutability == "view" || entry.Function.Mutability == "pure")
}

// isUsed reports whether the new value is read for more than an event.
func isUsed(write *evm.CopyWrite) bool {
	entry, value := write.Entry, write.Value
	if !write.IsRead() || value.Bare().Op != evm.Add && value.Bare().Op != evm.Sub {
		return write.IsRead()
	}
	value = value.Bare()
	holds := func(other *evm.Term) bool { return other.Contains(value) }
	isLogged := slices.ContainsFunc(entry.Logs, func(log *evm.Log) bool { return slices.ContainsFunc(log.Data, holds) })
	return !isLogged || facts.Repeats(&write.Event) || slices.ContainsFunc(facts.Outcomes(entry), holds) || facts.TestedBy(entry, value) != nil ||
		slices.ContainsFunc(entry.Calls, func(call *evm.Call) bool { return holds(call.Data) })
}

// escapes reports whether a copy may be used as a whole after a change to it, which the interpreter cannot always follow.
func escapes(variable, change *solc.Node) bool {
	if variable.Parent.Role == "returnParameters" {
		return true
	}
	from := change.Span.End
	for loop := change.Enclosing("ForStatement", "WhileStatement", "DoWhileStatement"); loop != nil && !loop.Span.Contains(variable.Span); {
		from, loop = loop.Span.Start, loop.Parent.Enclosing("ForStatement", "WhileStatement", "DoWhileStatement")
	}
	return change.Enclosing("FunctionDefinition", "ModifierDefinition").Has(func(node *solc.Node) bool {
		if node.Span.Start < from || node.Kind != "InlineAssembly" && node.Declaration != variable {
			return false
		}
		isPart := node.Role == "baseExpression" || node.Parent.Kind == "MemberAccess" && (node.Parent.Declaration == nil || node.Parent.Declaration.Kind == "VariableDeclaration")
		return !isPart && node.Enclosing("EmitStatement") == nil
	})
}
