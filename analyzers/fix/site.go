package fix

import (
	"fmt"
	"slices"
	"strings"

	"solward/analyzers/diag"
	"solward/solc"
)

// A site is a finding's place in the syntax tree.
type site struct {
	unit   *solc.Unit
	source *solc.Source
	// node is what the finding underlines, and function is the function or modifier around it.
	node, function *solc.Node
	// related holds the steps of the finding's path that lie in the same file.
	related []*solc.Node
}

func locate(unit *solc.Unit, finding diag.Finding) (site, bool) {
	index := slices.IndexFunc(unit.Sources, func(source *solc.Source) bool { return source.Path == finding.Path })
	if index < 0 || unit.Sources[index].AST == nil {
		return site{}, false
	}
	at := site{unit: unit, source: unit.Sources[index]}
	nodeAt := func(location diag.Location) *solc.Node {
		return solc.Span{Source: at.source, Start: location.Start, End: location.End}.Node()
	}
	at.node = nodeAt(finding.Location)
	at.function = enclosingFunction(at.node)
	for _, step := range finding.Related {
		if step.Path == finding.Path {
			at.related = append(at.related, nodeAt(step.Location))
		}
	}
	return at, at.function != nil
}

// path returns the underlined node, then the related ones.
func (s site) path() []*solc.Node {
	return append([]*solc.Node{s.node}, s.related...)
}

// freshName returns a name that no identifier or declaration in reach of the function spells.
func (s site) freshName(wanted string) string {
	taken := map[string]bool{}
	for node := range s.function.Walk() {
		taken[node.Name] = true
	}
	for _, member := range members(s.function) {
		taken[member.Name] = true
	}
	name := wanted
	for suffix := 2; taken[name]; suffix++ {
		name = fmt.Sprint(wanted, suffix)
	}
	return name
}

// members returns what the function's contract declares and inherits, the most derived first.
func members(function *solc.Node) []*solc.Node {
	var all []*solc.Node
	if contract := function.Enclosing("ContractDefinition"); contract != nil {
		for _, base := range contract.Bases {
			all = append(all, base.Children...)
		}
	}
	return all
}

func enclosingFunction(node *solc.Node) *solc.Node {
	return node.Enclosing("FunctionDefinition", "ModifierDefinition")
}

// enclosingStatement returns the nearest of the node and its ancestors that stands directly in a block, or nil.
func enclosingStatement(node *solc.Node) *solc.Node {
	for node != nil && node.Role != "statements" {
		node = node.Parent
	}
	return node
}

// statementEnd returns the offset after a statement's semicolon, which solc's range mostly leaves out.
func statementEnd(statement *solc.Node) int {
	rest := statement.Span.Source.Text[statement.Span.End:]
	if trimmed := strings.TrimLeft(rest, " \t\r\n"); strings.HasPrefix(trimmed, ";") {
		return statement.Span.End + len(rest) - len(trimmed) + 1
	}
	return statement.Span.End
}

func replace(node *solc.Node, text string) Edit {
	return Edit{Start: node.Span.Start, End: node.Span.End, Text: text}
}

func insert(offset int, text string) Edit {
	return Edit{Start: offset, End: offset, Text: text}
}
