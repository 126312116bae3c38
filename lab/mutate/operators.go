package mutate

import (
	"fmt"
	"slices"
	"strings"

	"solward/solc"
)

// moveWriteAfterCall delays a write until the contract has called out, and drops the lock that would make that safe.
func moveWriteAfterCall(function *solc.Node) [][]edit {
	if !isOpenEntry(function) {
		return nil
	}
	var ways [][]edit
	for _, write := range find(function, isStateWrite) {
		if write.Parent.Role != "statements" {
			continue
		}
		siblings := write.Parent.Parent.All("statements")
		for _, later := range siblings[slices.Index(siblings, write.Parent)+1:] {
			if later.Kind != "Return" && reaches(later, callsOut) {
				call := statement(later)
				moved := edit{call, call.Text() + " " + write.Span.Text() + ";"}
				ways = append(ways, append(dropAll(modifiers(function, isLock)), dropStatement(write.Parent), moved))
				break
			}
		}
	}
	return ways
}

// dropLock unlocks a function that writes after it has called out.
func dropLock(function *solc.Node) [][]edit {
	locks := modifiers(function, isLock)
	if !isOpenEntry(function) || len(locks) == 0 {
		return nil
	}
	called := false
	for _, step := range function.Child("body").All("statements") {
		if called && holds(step, isStateWrite) {
			return [][]edit{dropAll(locks)}
		}
		called = called || reaches(step, callsOut)
	}
	return nil
}

// dropGuard opens a guarded function that moves funds or stores an address.
func dropGuard(function *solc.Node) [][]edit {
	guards := modifiers(function, isGuard)
	matters := reaches(function.Child("body"), func(node *solc.Node) bool {
		return callsOut(node) || calls(node, "transfer", "selfdestruct") ||
			isStateWrite(node) && holds(node, func(part *solc.Node) bool { return isParameter(part) && strings.HasPrefix(part.Type, "address") })
	})
	if !isEntry(function) || len(guards) == 0 || !matters {
		return nil
	}
	return [][]edit{dropAll(guards)}
}

// trustOrigin makes a function's own check of the caller look at tx.origin.
func trustOrigin(function *solc.Node) [][]edit {
	var ways [][]edit
	for _, sender := range find(function, isSender) {
		comparison := sender.Parent
		if comparison.Operator == "==" && comparison == requirement(comparison.Parent.Parent) &&
			slices.ContainsFunc(comparison.Children, func(side *solc.Node) bool { return inStorage(variable(side)) }) {
			ways = append(ways, []edit{{sender.Span, "tx.origin"}})
		}
	}
	return ways
}

// letDifferenceWrap takes every protection from a stored difference whose amount is a parameter.
func letDifferenceWrap(function *solc.Node, checked bool) [][]edit {
	if len(modifiers(function, isGuard)) > 0 {
		return nil
	}
	var ways [][]edit
	for _, write := range find(function, isStateWrite) {
		amount, text := wrappingForm(write, checked)
		if amount == nil || !isParameter(amount) || write.Parent.Role != "statements" {
			continue
		}
		way := []edit{{statement(write.Parent), text}}
		for _, check := range find(function, func(node *solc.Node) bool { return bounds(requirement(node), amount) }) {
			way = append(way, dropStatement(check))
		}
		ways = append(ways, way)
	}
	return ways
}

// wrappingForm returns what a write subtracts, and the statement that does so without a check.
func wrappingForm(write *solc.Node, checked bool) (amount *solc.Node, text string) {
	value := write.Child("rightHandSide")
	text = write.Span.Text() + ";"
	switch {
	case calls(value, "sub") && len(value.All("arguments")) > 0:
		amount = value.Child("arguments")
		if minuend := value.Child("expression").Child("expression"); minuend != nil && minuend.Type == "uint256" {
			text = fmt.Sprintf("%s = %s - %s;", write.Child("leftHandSide").Span.Text(), minuend.Span.Text(), amount.Span.Text())
		} else {
			return nil, ""
		}
	case write.Operator == "-=":
		amount = value
	case value.Kind == "BinaryOperation" && value.Operator == "-":
		amount = value.Child("rightExpression")
	}
	if checked && write.Enclosing("UncheckedBlock") == nil {
		text = "unchecked { " + text + " }"
	}
	return amount, text
}

// bounds reports whether a condition compares the amount with something.
func bounds(condition, amount *solc.Node) bool {
	return holds(condition, func(node *solc.Node) bool {
		return node.Declaration == amount.Declaration && strings.ContainsAny(node.Parent.Operator, "<>")
	})
}

// dropResultCheck ignores whether a low-level call or a token transfer worked.
func dropResultCheck(function *solc.Node) [][]edit {
	var ways [][]edit
	for node := range function.Walk() {
		condition := requirement(node)
		switch {
		case condition != nil && condition.Kind == "FunctionCall" && (isTokenCall(condition) || calls(condition, "send")):
			ways = append(ways, []edit{{node.Span, condition.Span.Text()}})
		case condition != nil && condition.Declaration != nil && holds(condition.Declaration.Parent, isLowLevelCall) &&
			condition.Declaration.Parent.Kind == "VariableDeclarationStatement":
			ways = append(ways, []edit{dropStatement(node)})
		case isTokenCall(node) && strings.HasPrefix(node.Child("expression").Name, "safe") && isLibraryCall(node):
			member := node.Child("expression")
			bare := member.Child("expression").Span.Text() + ".t" + strings.TrimPrefix(member.Name, "safeT")
			ways = append(ways, []edit{{member.Span, bare}})
		}
	}
	return ways
}

func isLibraryCall(call *solc.Node) bool {
	callee := call.Child("expression").Declaration
	return callee != nil && callee.Parent.Variant == "library"
}

// dropLoopBound lets an array grow past its stated limit, or a loop run past its gas allowance.
func dropLoopBound(function *solc.Node) [][]edit {
	var ways [][]edit
	for node := range function.Walk() {
		if condition := requirement(node); condition != nil && limitsGrowth(condition, function) {
			ways = append(ways, []edit{dropStatement(node)})
		}
		if node.Role == "condition" && node.Operator == "&&" && node.Parent.Kind != "IfStatement" && node.Parent.Kind != "Conditional" &&
			holds(node.Parent, func(part *solc.Node) bool { return calls(part, "gasleft") }) {
			ways = append(ways, []edit{{node.Span, node.Child("rightExpression").Span.Text()}})
		}
	}
	return ways
}

func limitsGrowth(condition, function *solc.Node) bool {
	length := condition.Child("leftExpression")
	if !strings.HasPrefix(condition.Operator, "<") || length.Name != "length" || !inStorage(variable(length)) {
		return false
	}
	return holds(function, func(node *solc.Node) bool {
		return calls(node, "push") && variable(node.Child("expression")) == variable(length)
	})
}
