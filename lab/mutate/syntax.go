package mutate

import (
	"slices"
	"strings"

	"solward/solc"
)

func find(root *solc.Node, match func(*solc.Node) bool) []*solc.Node {
	var found []*solc.Node
	for node := range root.Walk() {
		if match(node) {
			found = append(found, node)
		}
	}
	return found
}

func holds(root *solc.Node, match func(*solc.Node) bool) bool { return len(find(root, match)) > 0 }

// reaches is holds, through the internal functions that root calls.
func reaches(root *solc.Node, match func(*solc.Node) bool) bool {
	pending := []*solc.Node{root}
	for i := 0; i < len(pending); i++ {
		for node := range pending[i].Walk() {
			if match(node) {
				return true
			}
			if callee := node.Declaration; node.Kind == "Identifier" && callee != nil &&
				callee.Kind == "FunctionDefinition" && !slices.Contains(pending, callee) {
				pending = append(pending, callee)
			}
		}
	}
	return false
}

// statement extends a statement's span over its semicolon, which solc leaves out.
func statement(node *solc.Node) solc.Span {
	span := node.Span
	if rest := span.Source.Text[span.End:]; strings.HasPrefix(strings.TrimSpace(rest), ";") {
		span.End += strings.IndexByte(rest, ';') + 1
	}
	return span
}

// dropStatement leaves an empty block, which is valid wherever a statement is.
func dropStatement(node *solc.Node) edit { return edit{statement(node), "{}"} }

func calls(node *solc.Node, names ...string) bool {
	return node != nil && node.Kind == "FunctionCall" && slices.Contains(names, node.Child("expression").Name)
}

// requirement returns the condition of a require statement, or nil for any other node.
func requirement(node *solc.Node) *solc.Node {
	if call := node.Child("expression"); node.Kind == "ExpressionStatement" && calls(call, "require") {
		return call.Child("arguments")
	}
	return nil
}

func isSender(node *solc.Node) bool {
	return node.Kind == "MemberAccess" && node.Span.Text() == "msg.sender"
}

// variable returns the declaration at the root of an expression such as a[b].c, or nil.
func variable(node *solc.Node) *solc.Node {
	for node != nil && node.Kind != "Identifier" {
		switch node.Kind {
		case "IndexAccess":
			node = node.Child("baseExpression")
		case "MemberAccess":
			node = node.Child("expression")
		default:
			return nil
		}
	}
	if node == nil {
		return nil
	}
	return node.Declaration
}

func inStorage(declaration *solc.Node) bool {
	return declaration != nil && declaration.Kind == "VariableDeclaration" &&
		(declaration.Parent.Kind == "ContractDefinition" || declaration.Location == "storage")
}

func isStateWrite(node *solc.Node) bool {
	return node != nil && node.Kind == "Assignment" && inStorage(variable(node.Child("leftHandSide")))
}

func isParameter(node *solc.Node) bool {
	return node.Kind == "Identifier" && node.Declaration != nil && node.Declaration.Parent.Role == "parameters"
}

// isLowLevelCall matches the member in a.call(...), whatever options follow it.
func isLowLevelCall(node *solc.Node) bool {
	return node.Kind == "MemberAccess" && node.Name == "call" && strings.HasPrefix(node.Child("expression").Type, "address")
}

// isTokenCall matches a transfer on another contract, bare or through a safe wrapper.
func isTokenCall(node *solc.Node) bool {
	if !calls(node, "transfer", "transferFrom", "safeTransfer", "safeTransferFrom") {
		return false
	}
	receiver := node.Child("expression").Child("expression")
	return receiver != nil && strings.HasPrefix(receiver.Type, "contract ") && receiver.Name != "super" && receiver.Name != "this"
}

func callsOut(node *solc.Node) bool {
	return isLowLevelCall(node) || isTokenCall(node) || calls(node, "sendValue")
}

// modifiers returns the function's uses of the modifiers whose definitions match.
func modifiers(function *solc.Node, match func(definition *solc.Node) bool) []*solc.Node {
	return slices.DeleteFunc(function.All("modifiers"), func(use *solc.Node) bool {
		definition := use.Child("modifierName").Declaration
		return definition == nil || definition.Kind != "ModifierDefinition" || !match(definition)
	})
}

// isGuard matches a modifier that looks at the caller and changes nothing.
func isGuard(definition *solc.Node) bool {
	return reaches(definition, isSender) && !reaches(definition, isStateWrite)
}

// isLock matches a modifier that checks and sets a flag before the body, and resets it afterwards.
func isLock(definition *solc.Node) bool {
	statements := definition.Child("body").All("statements")
	body := slices.IndexFunc(statements, func(node *solc.Node) bool { return node.Kind == "PlaceholderStatement" })
	refuses := func(node *solc.Node) bool { return calls(node, "require") || node.Kind == "RevertStatement" }
	return body > 0 && body < len(statements)-1 && reaches(statements[len(statements)-1], isStateWrite) && !reaches(definition, isSender) &&
		slices.ContainsFunc(statements[:body], func(step *solc.Node) bool { return reaches(step, refuses) }) &&
		!strings.Contains(strings.ToLower(definition.Name), "initializ")
}

func isEntry(function *solc.Node) bool {
	return function.Visibility == "public" || function.Visibility == "external"
}

func isOpenEntry(function *solc.Node) bool {
	return isEntry(function) && len(modifiers(function, isGuard)) == 0
}

func dropAll(nodes []*solc.Node) []edit {
	var edits []edit
	for _, node := range nodes {
		edits = append(edits, edit{node.Span, ""})
	}
	return edits
}
