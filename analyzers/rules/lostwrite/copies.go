package lostwrite

import (
	"cmp"
	"slices"
	"strings"

	"solward/analyzers/diag"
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
		variable := copyAt(node)
		if used[node] || variable == nil || told[variable] || node.Span.Source.Dependency || variable.Location != "memory" {
			continue
		}
		c := rule.Candidate{Kind: "copy", Strength: rule.Textbook, Event: &write.Event, Variable: origin.Variable}
		c.Drop(facts.When(isView(write.Entry.Function) || isView(node.Enclosing("FunctionDefinition")) && !variable.IsParameter(), "a view has nothing to store"), facts.When(escapes(variable, node), "the copy is handed on afterwards"),
			facts.When(slices.ContainsFunc(origin.Writes, func(stored *evm.Write) bool {
				if stored.Entry != write.Entry {
					return false
				}
				isTooEarly := stored.Value.Bare() == write.Previous.Bare() && stored.Precedes(&write.Event)
				return !isTooEarly && !stored.Conditions.Contradicts(write.Conditions)
			}), "the same call also writes %s", origin))
		if d.guardsPayout(write, origin) {
			c.Severity = diag.Error
		}
		c.Position, c.Related = rule.Place(&write.Event, rule.Innermost, "")
		c.Related = append(c.Related, rule.Step{Span: variable.NameSpan, Message: "this is a copy in memory"})
		c.Message = facts.Sentence("`%s` is a copy in memory, and is never written back. %s keeps its old value after %s, and whoever relies on the change loses.", variable.Name, nameOf(origin), write.Entry)
		told[variable] = c.Dropped == ""
		d.Report(c)
	}
}

// guardsPayout reports whether the lost change was to keep an outsider from being paid again.
func (d detector) guardsPayout(write *evm.CopyWrite, origin *evm.Place) bool {
	return d.Privileged(&write.Event) == "" && len(origin.Keys) > 0 && slices.ContainsFunc(write.Entry.Calls, func(call *evm.Call) bool {
		payment, pays := facts.PaymentOf(call)
		isUsedUp := write.Value.Op == evm.Const || write.Value.Bare().Op == evm.Sub
		return pays && payment.From == nil && isUsedUp && (payment.Amount.Reads(origin.Variable) || d.Consults(&call.Event, func(l facts.Literal) bool {
			return l.Value.Reads(origin.Variable)
		}))
	})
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

func isView(function *solc.Node) bool {
	return function != nil && (function.Mutability == "view" || function.Mutability == "pure")
}

// isUsed reports whether the new value is read for more than an event.
func isUsed(write *evm.CopyWrite) bool {
	change := write.Syntax()
	variable := copyAt(change)
	if !write.IsRead() || variable == nil || !strings.Contains(cmp.Or(variable.InitialValue(), variable).Type, " storage") {
		return write.IsRead()
	}
	return mentionedAfter(variable, change, func(use *solc.Node) bool {
		for use.Role == "baseExpression" || use.Parent.Kind == "MemberAccess" {
			use = use.Parent
		}
		isOverwritten := use.Role == "leftHandSide" && use.Parent.Parent.Kind == "ExpressionStatement"
		return !isOverwritten
	})
}

// copyAt returns the variable of which an assignment changes a part.
func copyAt(change *solc.Node) *solc.Node {
	variable, _ := evm.AccessPath(cmp.Or(change.Child("leftHandSide"), change.Child("subExpression")))
	return variable
}

// escapes reports whether a copy may be used as a whole after a change to it, which the interpreter cannot always follow.
func escapes(variable, change *solc.Node) bool {
	return variable.Parent.Role == "returnParameters" || mentionedAfter(variable, change, func(use *solc.Node) bool {
		isMember := use.Parent.Kind == "MemberAccess" && (use.Parent.Declaration == nil || use.Parent.Declaration.Kind == "VariableDeclaration")
		return use.Role != "baseExpression" && !isMember
	})
}

// mentionedAfter reports whether a use of a variable that can follow a change matches. Events do not count, and all assembly does.
func mentionedAfter(variable, change *solc.Node, matches func(use *solc.Node) bool) bool {
	loops := []string{"ForStatement", "WhileStatement", "DoWhileStatement"}
	from := change.Span.End
	for loop := change.Enclosing(loops...); loop != nil && !loop.Span.Contains(variable.Span); loop = loop.Parent.Enclosing(loops...) {
		from = loop.Span.Start
	}
	return change.Enclosing("FunctionDefinition", "ModifierDefinition").Has(func(node *solc.Node) bool {
		isUse := node.Declaration == variable && node.Enclosing("EmitStatement") == nil && matches(node)
		return node.Span.Start >= from && (isUse || node.Kind == "InlineAssembly")
	})
}
