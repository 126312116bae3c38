package solc

import (
	"slices"
	"strings"

	"solward/solc/harness"
	"solward/solc/project"
	"solward/solc/syntax"
)

// A spillLevel says which variables of a function move to memory. The analysis follows
// the stack best, above all in loops, so each level is tried only when the one before is not enough.
type spillLevel int

const (
	// spillOutsideLoops moves the locals that no loop declares or changes.
	spillOutsideLoops spillLevel = iota
	// spillUncarried adds the parameters and the locals of loops, less those that one round hands to the next.
	spillUncarried
	spillAll
)

var loopKinds = []string{"ForStatement", "WhileStatement", "DoWhileStatement"}

// spillMore moves more variables of a function that is too deep to memory, and reports whether there were any.
// That keeps legacy code generation and its source map, and takes a fraction of viaIR's time.
func (g *generator) spillMore(file *project.File, function *syntax.Function) bool {
	// Past this a function cannot even return. Before 0.5, a variable's scope is not its block.
	const reachableSlots = 16
	node := g.trees.function(file, function)
	if node == nil || len(function.Parameters)+len(function.Returns) > reachableSlots || !project.Since(g.version, 5, 0) {
		return false
	}
	for level := range spillAll + 1 {
		if spills := spillsOf(file.Outline(), node, level); len(spills) > len(g.spills[function]) {
			g.spills[function] = spills
			return true
		}
	}
	delete(g.spills, function)
	return false
}

// localUses holds what a body does with its variables.
type localUses struct {
	places map[*Node][]syntax.Range
	// changedInLoop holds those that a loop around which they are declared assigns.
	changedInLoop map[*Node]bool
	// inAssembly holds the words of its assembly, which can name only variables on the stack.
	inAssembly map[string]bool
}

func usesIn(outline *syntax.File, body *Node) localUses {
	uses := localUses{map[*Node][]syntax.Range{}, map[*Node]bool{}, map[string]bool{}}
	for node := range body.Walk() {
		switch variable := node.Declaration; {
		case node.Kind == "InlineAssembly":
			for _, token := range outline.TokensIn(node.Span.extent()) {
				uses.inAssembly[token.In(outline.Text)] = true
			}
		case node.Kind == "Identifier" && variable != nil:
			uses.places[variable] = append(uses.places[variable], node.Span.extent())
			if loop := node.Enclosing(loopKinds...); loop != nil && !loop.Span.Contains(variable.Span) && isAssigned(node) {
				uses.changedInLoop[variable] = true
			}
		}
	}
	return uses
}

func isAssigned(node *Node) bool {
	for node.Parent.Kind == "TupleExpression" {
		node = node.Parent
	}
	return node.Role == "leftHandSide" || node.Role == "subExpression" && slices.Contains([]string{"++", "--", "delete"}, node.Parent.Operator)
}

func (s Span) extent() syntax.Range { return syntax.Range{Start: s.Start, End: s.End} }

func spillsOf(outline *syntax.File, function *Node, level spillLevel) (spills []harness.Spill) {
	body := function.Child("body")
	uses := usesIn(outline, body)
	stays := func(variable *Node) bool {
		// A struct in memory cannot point into storage or calldata, and jumps are followed only on the stack.
		return variable.Name == "" || variable.Location == "storage" || variable.Location == "calldata" || strings.HasPrefix(variable.Type, "function") ||
			uses.inAssembly[variable.Name] || level < spillAll && uses.changedInLoop[variable]
	}
	add := func(variable *Node, statement syntax.Range) {
		spills = append(spills, harness.Spill{Declaration: variable.Span.extent(), Statement: statement, Uses: uses.places[variable]})
	}
	for _, parameter := range function.Child("parameters").All("parameters") {
		if level >= spillUncarried && !stays(parameter) && len(uses.places[parameter]) > 0 {
			add(parameter, syntax.Range{})
		}
	}
	for node := range body.Walk() {
		if node.Kind != "VariableDeclarationStatement" || node.Role != "statements" || slices.ContainsFunc(node.All("declarations"), stays) ||
			level == spillOutsideLoops && node.Enclosing(loopKinds...) != nil {
			continue
		}
		// Solc ends the statement before its semicolon.
		rest := outline.TokensIn(syntax.Range{Start: node.Span.End - 1, End: body.Span.End})
		semicolon := rest[slices.IndexFunc(rest, func(token syntax.Token) bool { return token.In(outline.Text) == ";" })]
		for _, variable := range node.All("declarations") {
			add(variable, syntax.Range{Start: node.Span.Start, End: semicolon.End})
		}
	}
	return spills
}
