package stalestate

import (
	"fmt"

	"solward/analyzers/fix"
	"solward/solc"
)

// refuseSameKey makes the function revert if the keys of the two writes are equal.
func refuseSameKey(at fix.Site) [][]fix.Fix {
	if len(at.Related) == 0 {
		return nil
	}
	earlier := at.Related[len(at.Related)-1]
	first, second := writtenKey(earlier), writtenKey(at.Node)
	statement := fix.EnclosingStatement(earlier)
	if first == nil || second == nil || statement == nil || fix.EnclosingFunction(earlier) != at.Function {
		return nil
	}
	// The check must not depend on a branch that only one of the writes is in.
	for !statement.Parent.Span.Contains(at.Node.Span) {
		statement = fix.EnclosingStatement(statement.Parent)
	}
	condition := first.Span.Text() + " != " + second.Span.Text()
	check := fmt.Sprintf("require(%s, \"same entry\");", condition) + fix.Separator(at.Source.Text, statement.Span.Start)
	return [][]fix.Fix{{fix.New("Require "+condition, fix.Insert(statement.Span.Start, check))}}
}

// writtenKey returns the index of what a statement assigns to, if there is one and it calls nothing.
func writtenKey(statement *solc.Node) *solc.Node {
	var keys []*solc.Node
	for node := range statement.Walk() {
		if node.Role == "leftHandSide" {
			for part := range node.Walk() {
				keys = append(keys, part.All("indexExpression")...)
			}
		}
	}
	if len(keys) != 1 || keys[0].Has(func(part *solc.Node) bool { return part.Kind == "FunctionCall" || part.Kind == "UnaryOperation" }) {
		return nil
	}
	return keys[0]
}
