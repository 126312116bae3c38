package fix

import (
	"slices"

	"solward/solc"
)

// replaceOrigin puts msg.sender in the place of tx.origin where that is tested. Where it is stored or paid, it stays.
func replaceOrigin(at site) [][]Fix {
	var edits []Edit
	for _, step := range at.path() {
		if step.Kind == "ModifierInvocation" || step.Role == "modifierName" {
			step = step.Enclosing("ModifierInvocation").Child("modifierName").Declaration
		} else if statement := enclosingStatement(step); statement != nil {
			step = statement
		}
		for node := range step.Walk() {
			edit := replace(node, "msg.sender")
			if node.Span.Source == at.source && isGlobal(node, "tx", "origin") && isTested(node) && !slices.Contains(edits, edit) {
				edits = append(edits, edit)
			}
		}
	}
	if len(edits) == 0 {
		return nil
	}
	return [][]Fix{{newFix("Use msg.sender instead of tx.origin", edits...)}}
}

func isGlobal(node *solc.Node, object, member string) bool {
	return node.Kind == "MemberAccess" && node.Name == member && node.Child("expression").Name == object
}

// isTested reports whether the value only feeds a condition, other than the test that the caller is no contract.
func isTested(value *solc.Node) bool {
	if comparison := value.Parent; comparison.Operator == "==" || comparison.Operator == "!=" {
		return !slices.ContainsFunc(comparison.Children, func(side *solc.Node) bool { return isGlobal(side, "msg", "sender") })
	}
	for node := value; node.Role != "statements" && node.Parent != nil; node = node.Parent {
		if node.Role == "condition" {
			return true
		}
		if node.Parent.Kind != "FunctionCall" || node.Parent.Variant != "functionCall" {
			continue
		}
		callee := calleeOf(node.Parent)
		if callee.Name == "require" || callee.Name == "assert" {
			return true
		}
		if callee.Declaration == nil || callee.Declaration.Mutability != "view" {
			return false
		}
	}
	return false
}
