package mutate

import (
	"slices"
	"strings"

	"solward/solc"
)

// dropCallerCheck opens a function that has exactly one check of its caller: a modifier, a statement, or a call of a helper.
// It goes by syntax alone, so that the analysis has no say in what it is measured on.
func dropCallerCheck(function *solc.Node) [][]edit {
	var checks []edit
	for _, use := range function.All("modifiers") {
		switch definition := use.Child("modifierName").Declaration; {
		case definition != nil && strings.Contains(strings.ToLower(definition.Name), "initializ"):
			return nil
		case checksCaller(definition, 0) && !reaches(definition, isStateWrite):
			checks = append(checks, edit{use.Span, ""})
		}
	}
	for _, step := range function.Child("body").All("statements") {
		if isCallerCheck(step, 0) {
			checks = append(checks, dropStatement(step))
		}
	}
	if !isEntry(function) || len(checks) != 1 || len(function.Child("body").Children) == 0 {
		return nil
	}
	return [][]edit{checks}
}

func checksCaller(definition *solc.Node, depth int) bool {
	const deepest = 4
	return depth < deepest && slices.ContainsFunc(definition.Child("body").All("statements"), func(step *solc.Node) bool { return isCallerCheck(step, depth+1) })
}

func isCallerCheck(step *solc.Node, depth int) bool {
	if condition := requirement(step); condition != nil {
		return admits(condition, true)
	}
	if step.Kind == "IfStatement" && step.Child("falseBody") == nil {
		reverts := holds(step.Child("trueBody"), func(node *solc.Node) bool { return node.Kind == "RevertStatement" || calls(node, "revert") })
		return reverts && admits(step.Child("condition"), false)
	}
	call := step.Child("expression")
	if step.Kind != "ExpressionStatement" || call.Kind != "FunctionCall" || call.Type != "tuple()" {
		return false
	}
	helper := call.Child("expression").Declaration
	return helper != nil && helper.Mutability == "view" && (checksCaller(helper, depth) || slices.ContainsFunc(call.All("arguments"), isCaller) && refusesUnlisted(helper))
}

// refusesUnlisted matches a helper that reverts unless some answer about an argument is yes.
func refusesUnlisted(helper *solc.Node) bool {
	return holds(helper.Child("body"), func(node *solc.Node) bool {
		return node.Kind == "IfStatement" && node.Child("condition").Operator == "!" || requirement(node) != nil && requirement(node).Kind == "FunctionCall"
	})
}

func isCaller(node *solc.Node) bool { return isSender(node) || calls(node, "_msgSender") }

// admits reports whether a condition has the given outcome only for certain callers.
func admits(condition *solc.Node, passesWhen bool) bool {
	left, right := condition.Child("leftExpression"), condition.Child("rightExpression")
	switch operator := condition.Operator; {
	case condition.Kind == "TupleExpression" && len(condition.Children) == 1:
		return admits(condition.Children[0], passesWhen)
	case operator == "!":
		return admits(condition.Child("subExpression"), !passesWhen)
	case operator == "&&" || operator == "||":
		// Dropping a check that also tests something else would be two faults.
		return admits(left, passesWhen) && admits(right, passesWhen)
	case operator == "==" || operator == "!=":
		return (operator == "==") == passesWhen && isCaller(left) != isCaller(right) && !strings.Contains(condition.Span.Text(), "tx.origin")
	}
	return passesWhen && condition.Type == "bool" && condition.Operator == "" && holds(condition, isCaller) && !holds(condition, isTokenCall)
}

// dropCastBound turns a checked narrowing, such as x.toUint128(), into a bare cast.
func dropCastBound(function *solc.Node) [][]edit {
	var ways [][]edit
	for _, call := range find(function.Child("body"), func(node *solc.Node) bool {
		return node.Variant == "functionCall" && strings.HasPrefix(node.Type, "uint")
	}) {
		helper := call.Child("expression").Declaration
		parameters := helper.Child("parameters").All("parameters")
		if len(parameters) != 1 || parameters[0].Type != "uint256" || call.Type == "uint256" || helper.Mutability != "pure" || !strings.Contains(helper.Span.Text(), call.Type+"(") {
			continue
		}
		value := call.Child("arguments")
		if value == nil {
			value = call.Child("expression").Child("expression")
		}
		if holds(value, isParameter) && isOpenEntry(function) {
			ways = append(ways, []edit{{call.Span, call.Type + "(" + value.Span.Text() + ")"}})
		}
	}
	return ways
}
