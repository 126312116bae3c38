package mutate

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"solward/solc"
)

// A Refactoring changes how a file spells its guards, and not whom they admit.
type Refactoring struct {
	Name, Path, Text string
}

// refactorings each return their edits of one function or modifier.
var refactorings = []struct {
	name  string
	apply func(function *solc.Node) []edit
}{
	{"move a check into a helper", extractChecks},
	{"turn a require into an if", invertChecks},
	{"read the caller into a variable", nameCaller},
	{"swap the sides of a comparison", swapSides},
	{"inline a modifier", inlineModifier},
	{"wrap a body in a private function", wrapBody},
	{"reverse the modifiers", reverseModifiers},
	{"repeat a check", repeatChecks},
	{"rename the guards and their variables", renameGuards},
	{"add a variable before all others", shiftStorage},
}

// Refactor returns each harmless refactoring that applies to each of a unit's targets, made everywhere in that file at once.
func Refactor(unit *solc.Unit) (found []Refactoring) {
	for _, source := range unit.Sources {
		for _, each := range refactorings {
			var edits []edit
			for node := range source.AST.Walk() {
				isMember := node.Kind == "FunctionDefinition" && node.Variant == "function" || node.Kind == "ModifierDefinition"
				if source.Target && isMember && node.Parent.Variant == "contract" && node.Child("body") != nil {
					edits = append(edits, each.apply(node)...)
				}
			}
			slices.SortStableFunc(edits, func(a, b edit) int { return a.span.Start - b.span.Start })
			if edits = slices.Compact(edits); len(edits) > 0 {
				found = append(found, Refactoring{each.name, source.Path, apply(unit, edits)[source.Path]})
			}
		}
	}
	return found
}

func callerChecks(function *solc.Node) []*solc.Node {
	return slices.DeleteFunc(function.Child("body").All("statements"), func(step *solc.Node) bool { return !isCallerCheck(step, 0) })
}

func isGuarded(function *solc.Node) bool {
	return len(callerChecks(function)) > 0 || function.Child("modifiers") != nil
}

func before(span solc.Span, text string) edit {
	span.End = span.Start
	return edit{span, text}
}

func after(span solc.Span, text string) edit {
	span.Start = span.End
	return edit{span, text}
}

func usesLocals(code, function *solc.Node) bool {
	return holds(code, func(node *solc.Node) bool {
		return node.Declaration != nil && function.Span.Contains(node.Declaration.Span)
	})
}

// helperName is unique among a contract's bases too.
func helperName(node *solc.Node) string {
	return fmt.Sprintf("_%s%d", node.Enclosing("ContractDefinition").Name, node.Span.Start)
}

func extractChecks(function *solc.Node) (edits []edit) {
	for _, check := range callerChecks(function) {
		if !usesLocals(check, function) {
			text := strings.TrimSuffix(statement(check).Text(), ";")
			if !strings.HasSuffix(text, "}") {
				text += ";"
			}
			edits = append(edits, edit{check.Span, helperName(check) + "()"}.closing(check),
				after(function.Span, fmt.Sprintf(" function %s() private view { %s }", helperName(check), text)))
		}
	}
	return edits
}

// closing adds the semicolon that the span of a block or of an if statement would have replaced.
func (e edit) closing(step *solc.Node) edit {
	if rest := strings.TrimSpace(step.Span.Source.Text[step.Span.End:]); !strings.HasPrefix(rest, ";") {
		e.text += ";"
	}
	return e
}

func invertChecks(function *solc.Node) (edits []edit) {
	for _, check := range callerChecks(function) {
		if condition := requirement(check); condition != nil {
			edits = append(edits, edit{check.Span, "if (!(" + condition.Span.Text() + ")) revert()"}.closing(check))
		}
	}
	return edits
}

func nameCaller(function *solc.Node) (edits []edit) {
	for _, check := range callerChecks(function) {
		for _, caller := range find(check, isCaller) {
			edits = append(edits, edit{caller.Span, "whoCalls"})
		}
	}
	if len(edits) == 0 {
		return nil
	}
	opening := function.Child("body").Span
	opening.End = opening.Start + 1
	return append(edits, edit{opening, "{ address whoCalls = " + edits[0].span.Text() + ";"})
}

func swapSides(function *solc.Node) (edits []edit) {
	for _, check := range callerChecks(function) {
		for _, test := range find(check, func(node *solc.Node) bool {
			return (node.Operator == "==" || node.Operator == "!=") && slices.ContainsFunc(node.Children, isCaller)
		}) {
			edits = append(edits, edit{test.Span, test.Child("rightExpression").Span.Text() + " " + test.Operator + " " + test.Child("leftExpression").Span.Text()})
		}
	}
	return edits
}

func inlineModifier(function *solc.Node) []edit {
	for _, use := range function.All("modifiers") {
		definition := use.Child("modifierName").Declaration
		steps := definition.Child("body").All("statements")
		if len(steps) != 2 || !isCallerCheck(steps[0], 0) || usesLocals(steps[0], definition) || definition.Parent != function.Parent || strings.Contains(definition.Span.Text(), "virtual") {
			continue
		}
		opening := function.Child("body").Span
		opening.End = opening.Start + 1
		text := opening.Source.Text[steps[0].Span.Start:steps[1].Span.Start]
		return []edit{{use.Span, ""}, {opening, "{ " + text}}
	}
	return nil
}

// wrapBody leaves a function's modifiers and its body to a private one, which it calls.
func wrapBody(function *solc.Node) []edit {
	if !isEntry(function) || !isGuarded(function) || function.Mutability != "nonpayable" || len(function.Child("returnParameters").Children) > 0 {
		return nil
	}
	var names, uses []string
	for _, parameter := range function.Child("parameters").All("parameters") {
		if names = append(names, parameter.Name); parameter.Name == "" {
			return nil
		}
	}
	var edits []edit
	for _, use := range function.All("modifiers") {
		edits, uses = append(edits, edit{use.Span, ""}), append(uses, use.Span.Text())
	}
	name := helperName(function)
	return append(edits, before(function.Child("body").Span, fmt.Sprintf("{ %s(%s); } function %s%s private %s ",
		name, strings.Join(names, ", "), name, function.Child("parameters").Span.Text(), strings.Join(uses, " "))))
}

func reverseModifiers(function *solc.Node) (edits []edit) {
	uses := function.All("modifiers")
	for i := 0; i < len(uses) && len(uses) > 1; i++ {
		edits = append(edits, edit{uses[i].Span, uses[len(uses)-1-i].Span.Text()})
	}
	return edits
}

func repeatChecks(function *solc.Node) (edits []edit) {
	for _, check := range callerChecks(function) {
		if condition := requirement(check); condition != nil {
			edits = append(edits, before(check.Span, "require("+condition.Span.Text()+"); "))
		}
	}
	return edits
}

// renameGuards renames a modifier, and the variables that a function's checks read, wherever their file spells them.
func renameGuards(function *solc.Node) (edits []edit) {
	var declarations []*solc.Node
	if function.Kind == "ModifierDefinition" && !strings.Contains(function.Span.Text(), "override") {
		declarations = append(declarations, function)
	}
	for _, check := range callerChecks(function) {
		for node := range check.Walk() {
			if named := node.Declaration; named != nil && named.Kind == "VariableDeclaration" && named.Parent == function.Parent {
				declarations = append(declarations, named)
			}
		}
	}
	source := function.Span.Source
	for _, declaration := range declarations {
		for _, at := range regexp.MustCompile(`\b`+regexp.QuoteMeta(declaration.Name)+`\b`).FindAllStringIndex(source.Text, -1) {
			edits = append(edits, edit{solc.Span{Source: source, Start: at[0], End: at[1]}, declaration.Name + "Renamed"})
		}
	}
	return edits
}

func shiftStorage(function *solc.Node) []edit {
	for _, member := range function.Parent.Children {
		if member.Kind == "VariableDeclaration" && isGuarded(function) {
			return []edit{before(member.Span, "uint8 private "+helperName(member)+"; ")}
		}
	}
	return nil
}
