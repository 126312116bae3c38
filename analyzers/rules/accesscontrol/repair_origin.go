package accesscontrol

import (
	"slices"

	"solward/analyzers/evm"
	"solward/analyzers/fix"

	"solward/solc"
)

// replaceOrigin puts msg.sender in the place of tx.origin where that is tested. Where it is stored or paid, it stays.
func replaceOrigin(at fix.Site) [][]fix.Fix {
	var edits []fix.Edit
	for _, step := range at.Path() {
		if step.Kind == "ModifierInvocation" || step.Role == "modifierName" {
			step = step.Enclosing("ModifierInvocation").Child("modifierName").Declaration
		} else if statement := fix.EnclosingStatement(step); statement != nil {
			step = statement
		}
		for node := range step.Walk() {
			if origin := testedOrigin(node); origin != nil && origin.Span.Source == at.Source {
				if edit := fix.Replace(origin, "msg.sender"); !slices.Contains(edits, edit) {
					edits = append(edits, edit)
				}
			}
		}
	}
	if len(edits) == 0 {
		return nil
	}
	return [][]fix.Fix{{fix.New("Use msg.sender instead of tx.origin", edits...)}}
}

// testedOrigin returns the tx.origin that a node is, or that it names as a local, if that is only ever tested.
func testedOrigin(node *solc.Node) *solc.Node {
	if isGlobal(node, "tx", "origin") && isTested(node) {
		return node
	}
	local := node.Declaration
	if local == nil || local.Role != "declarations" || !isGlobal(local.Parent.Child("initialValue"), "tx", "origin") {
		return nil
	}
	for use := range fix.EnclosingFunction(local).Walk() {
		if use.Declaration == local && !isTested(use) {
			return nil
		}
	}
	return local.Parent.Child("initialValue")
}

func isGlobal(node *solc.Node, object, member string) bool {
	return node != nil && node.Kind == "MemberAccess" && node.Name == member && node.Child("expression").Name == object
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
		callee := evm.CalledExpression(node.Parent)
		if callee.Name == "require" || callee.Name == "assert" {
			return true
		}
		if callee.Declaration == nil || callee.Declaration.Mutability != "view" {
			return false
		}
	}
	return false
}
