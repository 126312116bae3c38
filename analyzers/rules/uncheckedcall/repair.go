package uncheckedcall

import (
	"fmt"
	"strings"

	"solward/analyzers/evm"
	"solward/analyzers/fix"

	"github.com/Masterminds/semver/v3"

	"solward/solc"
)

// checkResult makes the function revert when the call fails.
func checkResult(at fix.Site) [][]fix.Fix {
	statement := at.Node.Enclosing("ExpressionStatement", "VariableDeclarationStatement")
	if statement == nil {
		return nil
	}
	call, targets := resultOf(statement)
	if call == nil || call.Kind != "FunctionCall" {
		return nil
	}
	require := func(condition string) string {
		// Before 0.4.22, require takes no reason.
		if at.Unit.Version.LessThan(semver.New(0, 4, 22, "", "")) {
			return fmt.Sprintf("require(%s)", condition)
		}
		return fmt.Sprintf("require(%s, \"%s failed\")", condition, evm.CalledExpression(call).Name)
	}
	const title = "Revert if the call fails"
	if call.Type == "bool" && len(targets) == 0 {
		return [][]fix.Fix{{fix.New(title, fix.Replace(call, require(call.Span.Text())))}}
	}

	text, start := at.Source.Text, statement.Span.Start
	success := at.FreshName("success")
	var edits []fix.Edit
	switch {
	case len(targets) > 0 && targets[0].Type == "bool":
		success = targets[0].Name
	case !strings.HasPrefix(call.Type, "tuple(bool,"):
		return nil
	case len(targets) == 0:
		edits = append(edits, fix.Insert(start, fmt.Sprintf("(bool %s, ) = ", success)))
	default:
		// The data is kept and the flag is dropped, as in `(, bytes memory data) = ...`.
		edits = append(edits, fix.Insert(start+len("("), "bool "+success))
	}
	end := fix.StatementEnd(statement)
	if statement.Role != "statements" {
		// The statement is the whole body of an `if` or a loop.
		edits = append([]fix.Edit{fix.Insert(start, "{ ")}, append(edits, fix.Insert(end, " "+require(success)+"; }"))...)
		return [][]fix.Fix{{fix.New(title, edits...)}}
	}
	if fix.OpensLine(text, start) {
		end = fix.WithTrailingComment(text, end)
	}
	return [][]fix.Fix{{fix.New(title, append(edits, fix.Insert(end, fix.Separator(text, start)+require(success)+";"))...)}}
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
