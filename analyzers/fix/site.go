package fix

import (
	"fmt"
	"strings"

	"solward/analyzers/facts"
	"solward/solc"
)

// A Site is a finding's place in the syntax tree.
type Site struct {
	Unit   *solc.Unit
	Source *solc.Source
	// Contract is the one in which the fault was found.
	Contract *facts.Contract
	// Node is what the finding underlines, and function is the function or modifier around it.
	Node, Function *solc.Node
	// Span is the underline itself, which in assembly is less than Node.
	Span solc.Span
	// Related holds the steps of the finding's path that lie in the same file.
	Related []*solc.Node
}

// Locate returns the site of a statement and the steps of its path, if it stands in a function.
func Locate(unit *solc.Unit, contract *facts.Contract, statement solc.Span, steps []solc.Span) (Site, bool) {
	at := Site{Unit: unit, Source: statement.Source, Node: statement.Node(), Span: statement, Contract: contract}
	at.Function = EnclosingFunction(at.Node)
	for _, step := range steps {
		if step.Source == statement.Source {
			at.Related = append(at.Related, step.Node())
		}
	}
	return at, at.Function != nil
}

// Path returns the underlined node, then the related ones.
func (s Site) Path() []*solc.Node {
	return append([]*solc.Node{s.Node}, s.Related...)
}

// FreshName returns a name that no identifier or declaration in reach of the function spells.
func (s Site) FreshName(wanted string) string {
	taken := map[string]bool{}
	for node := range s.Function.Walk() {
		taken[node.Name] = true
	}
	for _, member := range Members(s.Function) {
		taken[member.Name] = true
	}
	name := wanted
	for suffix := 2; taken[name]; suffix++ {
		name = fmt.Sprint(wanted, suffix)
	}
	return name
}

// Members returns what the function's contract declares and inherits, the most derived first.
func Members(function *solc.Node) []*solc.Node {
	var all []*solc.Node
	if contract := function.Enclosing("ContractDefinition"); contract != nil {
		for _, base := range contract.Bases {
			all = append(all, base.Children...)
		}
	}
	return all
}

// EnclosingFunction returns the function or modifier around a node, or nil.
func EnclosingFunction(node *solc.Node) *solc.Node {
	return node.Enclosing("FunctionDefinition", "ModifierDefinition")
}

// EnclosingStatement returns the nearest of the node and its ancestors that stands directly in a block, or nil.
func EnclosingStatement(node *solc.Node) *solc.Node {
	for node != nil && node.Role != "statements" {
		node = node.Parent
	}
	return node
}

// StatementEnd returns the offset after a statement's semicolon, which solc's range mostly leaves out.
func StatementEnd(statement *solc.Node) int {
	rest := statement.Span.Source.Text[statement.Span.End:]
	if trimmed := strings.TrimLeft(rest, " \t\r\n"); strings.HasPrefix(trimmed, ";") {
		return statement.Span.End + len(rest) - len(trimmed) + 1
	}
	return statement.Span.End
}

// Replace returns the edit that puts a text in the place of a node.
func Replace(node *solc.Node, text string) Edit {
	return Edit{Start: node.Span.Start, End: node.Span.End, Text: text}
}

// Insert returns the edit that adds a text at an offset.
func Insert(offset int, text string) Edit {
	return Edit{Start: offset, End: offset, Text: text}
}
