package harmless

import (
	"slices"
	"strings"

	"solward/analyzers/evm"
	"solward/analyzers/standards"
	"solward/solc"
)

func find(root *solc.Node, matches func(*solc.Node) bool) []*solc.Node {
	return slices.DeleteFunc(slices.Collect(root.Walk()), func(node *solc.Node) bool { return !matches(node) })
}

func contracts(source *solc.Source) []*solc.Node {
	return find(source.AST, func(node *solc.Node) bool { return node.Kind == "ContractDefinition" && node.Variant == "contract" })
}

// entryPoints returns the named functions of a contract that a transaction can call to change state.
func entryPoints(contract *solc.Node) []*solc.Node {
	return find(contract, func(node *solc.Node) bool {
		isPublic := node.Visibility == "public" || node.Visibility == "external"
		changesState := node.Mutability == "payable" || node.Mutability == "nonpayable"
		return node.Kind == "FunctionDefinition" && node.Variant == "function" && isPublic && changesState && len(node.Child("body").All("statements")) > 0
	})
}

// isBound reports whether a standard or other code relies on a function's parameters.
func isBound(function *solc.Node) bool {
	header := function.Span.Source.Text[function.Span.Start:function.Child("body").Span.Start]
	text := function.Span.Source.Text
	return standards.Find(evm.Selector(evm.Signature(function))) != nil || strings.Contains(header, "override") || strings.Contains(header, "virtual") ||
		strings.Count(text, function.Name+"(") > strings.Count(text, "function "+function.Name+"(") || strings.Contains(text, "."+function.Name)
}

func at(source *solc.Source, offset int, text string) splice {
	return splice{solc.Span{Source: source, Start: offset, End: offset}, text}
}

// afterFirst and beforeLast insert just inside a node's brackets.
func afterFirst(node *solc.Node, text string) splice {
	return at(node.Span.Source, node.Span.Start+1, text)
}
func beforeLast(node *solc.Node, text string) splice {
	return at(node.Span.Source, node.Span.End-1, text)
}

func after(node *solc.Node, text string) splice { return at(node.Span.Source, node.Span.End, text) }
func atEnd(source *solc.Source, text string) splice {
	return at(source, len(source.Text), "\n"+text+"\n")
}

// condition returns that of a require statement, or nil for any other node.
func condition(node *solc.Node) *solc.Node {
	if call := node.Child("expression"); node.Kind == "ExpressionStatement" && call.Kind == "FunctionCall" && call.Child("expression").Name == "require" {
		return call.Child("arguments")
	}
	return nil
}

// uniqueTo makes a name for something at the top level of a file.
func uniqueTo(source *solc.Source, name string) string {
	return name + mark + strings.Map(func(r rune) rune {
		if r < 'A' || r > 'z' || r > 'Z' && r < 'a' {
			return -1
		}
		return r
	}, source.Path)
}
