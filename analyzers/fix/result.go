package fix

import (
	"fmt"
	"strings"

	"github.com/Masterminds/semver/v3"

	"solward/solc"
)

// checkResult makes the function revert when the call fails.
func checkResult(at site) [][]Fix {
	statement := at.node.Enclosing("ExpressionStatement", "VariableDeclarationStatement")
	if statement == nil {
		return nil
	}
	call, targets := resultOf(statement)
	if call == nil || call.Kind != "FunctionCall" {
		return nil
	}
	require := func(condition string) string {
		// Before 0.4.22, require takes no reason.
		if at.unit.Version.LessThan(semver.New(0, 4, 22, "", "")) {
			return fmt.Sprintf("require(%s)", condition)
		}
		return fmt.Sprintf("require(%s, \"%s failed\")", condition, calleeOf(call).Name)
	}
	const title = "Revert if the call fails"
	if call.Type == "bool" && len(targets) == 0 {
		return [][]Fix{{newFix(title, replace(call, require(call.Span.Text())))}}
	}

	text, start := at.source.Text, statement.Span.Start
	success := at.freshName("success")
	var edits []Edit
	switch {
	case len(targets) > 0 && targets[0].Type == "bool":
		success = targets[0].Name
	case !strings.HasPrefix(call.Type, "tuple(bool,"):
		return nil
	case len(targets) == 0:
		edits = append(edits, insert(start, fmt.Sprintf("(bool %s, ) = ", success)))
	default:
		// The data is kept and the flag is dropped, as in `(, bytes memory data) = ...`.
		edits = append(edits, insert(start+len("("), "bool "+success))
	}
	end := statementEnd(statement)
	if statement.Role != "statements" {
		// The statement is the whole body of an `if` or a loop.
		edits = append([]Edit{insert(start, "{ ")}, append(edits, insert(end, " "+require(success)+"; }"))...)
		return [][]Fix{{newFix(title, edits...)}}
	}
	if opensLine(text, start) {
		end = withTrailingComment(text, end)
	}
	return [][]Fix{{newFix(title, append(edits, insert(end, separator(text, start)+require(success)+";"))...)}}
}

// resultOf returns the expression that a statement evaluates, and the variables that take its value.
func resultOf(statement *solc.Node) (value *solc.Node, targets []*solc.Node) {
	if statement.Kind == "VariableDeclarationStatement" {
		return statement.Child("initialValue"), statement.All("declarations")
	}
	value = statement.Child("expression")
	if value.Kind != "Assignment" {
		return value, nil
	}
	targets = value.All("leftHandSide")
	if targets[0].Kind == "TupleExpression" {
		targets = targets[0].Children
	}
	for _, target := range targets {
		if target.Kind != "Identifier" {
			return nil, nil
		}
	}
	return value.Child("rightHandSide"), targets
}
