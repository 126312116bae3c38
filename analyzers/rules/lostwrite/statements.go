package lostwrite

import (
	"cmp"
	"slices"
	"strings"

	"solward/analyzers/diag"
	"solward/analyzers/evm"
	"solward/analyzers/facts"
	"solward/analyzers/rule"
	"solward/analyzers/rules/accesscontrol"
	"solward/solc"
)

// checkResult reports a statement that works a value out and drops it.
func (d detector) checkResult(expression *solc.Node) {
	callee := expression.Called()
	isOperator := expression.Kind == "BinaryOperation" && expression.Operator != "&&" && expression.Operator != "||"
	if expression.Role != "expression" || !isOperator && !onlyComputes(callee) {
		return
	}
	at := rule.PlaceOnSyntax(expression)
	c := rule.Candidate{Kind: "result", Strength: rule.Textbook}
	c.Message = facts.Sentence("The value of %s is dropped: it is not stored, returned or checked. `%s` goes on as if the statement were not there.",
		rule.Excerpt(expression, "this expression"), evm.FunctionName(at.Function))
	if !isOperator {
		isArithmetic := callee.Mutability == "pure" && len(callee.Parameters()) > 1 && isNumber(expression.Type) && callee.Parameters()[0].Type == expression.Type &&
			(callee.Parent.Variant == "library" || callee.Parent.Kind == "SourceUnit") &&
			!slices.ContainsFunc(callee.Parameters(), func(reason *solc.Node) bool { return reason.Type == "string" })
		c.Drop(facts.When(!isArithmetic && mayRevert(callee, map[*solc.Node]bool{}), "it is called for the checks that it makes"))
	}
	if expression.Operator == "-" && !expression.Has(func(node *solc.Node) bool { return node.Kind == "Identifier" && !node.Declaration.IsParameter() }) {
		c.Drop("it subtracts one argument from another, only to revert if that is the greater")
	}
	if c.Dropped == "" && expression.Type == "bool" {
		c.Drop(facts.When(slices.ContainsFunc(d.External, func(entry *evm.Entry) bool {
			isRun := entry.Function == at.Function || at.Function.Visibility != "external"
			return isRun && entry.ChangesState() && d.Shows(accesscontrol.Rule, entry)
		}), "access-control reports what the dropped check leaves open"))
	}
	d.ReportAt(at, c)
}

func isNumber(typeName string) bool {
	_, _, isInteger := evm.IntegerType(typeName)
	return isInteger
}

// onlyComputes reports whether a function has a body, returns something, and can change nothing that its caller sees.
func onlyComputes(callee *solc.Node) bool {
	return callee != nil && callee.Kind == "FunctionDefinition" && !callee.Abstract && len(callee.Results()) > 0 &&
		(callee.Mutability == "pure" || callee.Mutability == "view") && !slices.ContainsFunc(callee.Parameters(), func(parameter *solc.Node) bool {
		return parameter.Location == "memory" && parameter.Type != "string"
	})
}

// mayRevert reports whether a function, or anything that it calls, can fail on purpose.
func mayRevert(function *solc.Node, seen map[*solc.Node]bool) bool {
	if seen[function] {
		return false
	}
	seen[function] = true
	return function.Abstract || function.Has(func(node *solc.Node) bool {
		callee := node.Called()
		switch {
		case node.Kind == "InlineAssembly":
			return strings.Contains(node.Span.Text(), "revert")
		case callee != nil:
			return callee.Kind == "VariableDeclaration" || callee.Kind == "FunctionDefinition" && mayRevert(callee, seen)
		}
		return node.Kind == "RevertStatement" || node.Kind == "Throw" || node.Kind == "ModifierInvocation" || node.CallsBuiltin("require", "revert", "assert", "abi.decode")
	})
}

// checkShadow reports an assignment that was meant for a state variable, and goes to a local one or to itself.
func (d detector) checkShadow(expression *solc.Node) {
	if expression.Kind != "Assignment" || expression.Operator != "=" {
		return
	}
	left, right := expression.Child("leftHandSide"), expression.Child("rightHandSide").Unwrapped()
	variable, at := left.Declaration, rule.PlaceOnSyntax(expression)
	if left.Kind != "Identifier" || variable == nil {
		return
	}
	c := rule.Candidate{Kind: "shadow", Strength: rule.Textbook}
	isSelf := right.Kind == "Identifier" && right.Declaration == variable
	isSwapped := variable.IsParameter() && isSetting(right)
	switch {
	case isSelf && (variable.IsStateVariable() || d.hides(variable)):
		c.Message = facts.Sentence("`%s` is assigned to itself, so the state variable of that name keeps its old value.", variable.Name)
	case isSwapped && !isMentioned(variable, at.Function, left):
		// It may also be a value that was kept for code that is gone.
		c.Severity = diag.Info
		c.Message = facts.Sentence("This assigns to the parameter `%s`, which nothing reads, so `%s` keeps its old value. The two sides look swapped.", variable.Name, right.Name)
	default:
		return
	}
	d.ReportAt(at, c)
}

// hides reports whether a local variable has the name of a state variable, or of a member of one of the contract's structs.
func (d detector) hides(local *solc.Node) bool {
	return slices.ContainsFunc(d.Definition.Bases, func(base *solc.Node) bool {
		return base.Has(func(member *solc.Node) bool {
			return member.Name == local.Name && (member.IsStateVariable() || member.Role == "members" && isStored(member.Parent))
		})
	})
}

// isStored reports whether its own file keeps a struct in storage, and does not only pass it around.
func isStored(structure *solc.Node) bool {
	return structure.Span.Source.AST.Has(func(variable *solc.Node) bool {
		return variable.Kind == "VariableDeclaration" && (variable.IsStateVariable() || variable.Location == "storage") && variable.Child("typeName") != nil &&
			variable.Child("typeName").Declaration == structure
	})
}

// isSetting matches a state variable, or a member of a stored struct such as a namespace.
func isSetting(node *solc.Node) bool {
	if node.Declaration == nil || node.Declaration.Mutability != "mutable" {
		return false
	}
	return node.Kind == "Identifier" && node.Declaration.IsStateVariable() || node.Kind == "MemberAccess" && strings.Contains(node.Child("expression").Type, " storage")
}

func isMentioned(variable, function, besides *solc.Node) bool {
	return function.Has(func(node *solc.Node) bool {
		isAfter := node.Span.Start > besides.Span.Start || besides.Enclosing("ForStatement", "WhileStatement") != nil
		return node != besides && isAfter && (node.Declaration == variable || node.Kind == "InlineAssembly")
	})
}

// checkSetter reports an admin's function that works out the new value of a setting, announces it and stores nothing.
func (d detector) checkSetter(entry *evm.Entry) {
	if isView(entry.Function) || entry.Err != nil || len(entry.Logs) == 0 || d.actsOnArguments(entry) {
		return
	}
	for _, log := range entry.Logs {
		if d.Privileged(&log.Event) == "" {
			continue
		}
		at, _ := rule.Place(&log.Event, rule.Innermost, "")
		for node := range at.Function.Walk() {
			value := node.InitialValue()
			var setting *solc.Node
			isOfSetting := value.Has(func(part *solc.Node) bool {
				setting = part
				return isSetting(part) && part.Type == node.Type && !slices.ContainsFunc(entry.Writes, func(write *evm.Write) bool {
					return strings.HasSuffix("."+write.Name(), "."+part.Name)
				})
			})
			if isOfSetting && value.Has(func(part *solc.Node) bool { return part.Declaration.IsParameter() }) && !isPassedOn(node, at.Function) {
				d.ReportAt(rule.PlaceOnSyntax(node.Parent), rule.Candidate{Kind: "setter", Strength: rule.Likely, Message: facts.Sentence(
					"%s works out `%s` and emits an event, but never stores it. `%s` keeps its old value while the event tells everyone that it changed.", entry, node.Name, setting.Name)})
				return
			}
		}
	}
}

// isPassedOn reports whether a local variable goes into another one, or into a function's result.
func isPassedOn(local, function *solc.Node) bool {
	return function.Has(func(use *solc.Node) bool {
		return use.Declaration == local && use.Enclosing("Assignment", "VariableDeclarationStatement", "Return") != nil
	})
}

func (d detector) actsOnArguments(entry *evm.Entry) bool {
	return slices.ContainsFunc(entry.Calls, func(call *evm.Call) bool { return !facts.IsView(call) && !d.Picks(call.Target, &call.Event) }) ||
		slices.ContainsFunc(entry.Writes, func(write *evm.Write) bool {
			return !write.KeyedBy(evm.FromCaller) && (write.Value.From(evm.FromInput) || write.KeyedBy(evm.FromInput))
		})
}

// checkDelete reports the deletion of a struct whose mapping stays behind.
func (d detector) checkDelete(expression *solc.Node) {
	if expression.Operator != "delete" || !strings.HasPrefix(expression.Child("subExpression").Type, "struct ") {
		return
	}
	target := expression.Child("subExpression").Unwrapped()
	shape := shapeOf(target)
	if shape == nil {
		return
	}
	path := mappingIn(shape, 0)
	if path == "" {
		return
	}
	c := rule.Candidate{Kind: "partial-delete", Strength: rule.Likely}
	c.Message = facts.Sentence("`delete` does not clear the mapping `%s` inside %s. Whoever gets this entry next inherits what is left in it.", path, rule.Excerpt(target, "the struct"))
	// A keyed entry may never be used again, and a mapping of numbers may hold the round that each belongs to.
	if !isSet(shape) && (target.Kind == "IndexAccess" || !slices.ContainsFunc(shape.Members, holdsFlags)) {
		c.Severity = diag.Info
	}
	outer, _, _ := strings.Cut(path, ".")
	c.Drop(facts.When(expression.Enclosing("FunctionDefinition", "ModifierDefinition").Has(func(node *solc.Node) bool {
		isCleared := node.Operator == "delete" || node.Kind == "Assignment"
		return isCleared && cmp.Or(node.Child("leftHandSide"), node.Child("subExpression")).Has(func(part *solc.Node) bool { return part.Kind == "MemberAccess" && part.Name == outer })
	}), "the function clears the mapping itself"))
	d.ReportAt(rule.PlaceOnSyntax(expression), c)
}

func holdsFlags(member solc.StorageVariable) bool {
	return member.Type.Kind == solc.StoredMapping && member.Type.Element.Label == "bool"
}

// isSet matches a list with a mapping of its positions, perhaps inside wrappers. Half of it is corrupt without the other.
func isSet(shape *solc.StorageType) bool {
	for len(shape.Members) == 1 {
		shape = shape.Members[0].Type
	}
	has := func(kind solc.StorageKind) bool {
		return slices.ContainsFunc(shape.Members, func(member solc.StorageVariable) bool { return member.Type.Kind == kind })
	}
	return len(shape.Members) == 2 && has(solc.StoredMapping) && (has(solc.StoredDynamicArray) || has(solc.StoredStruct))
}

// shapeOf returns the stored type of a variable, or of a member or an element of one.
func shapeOf(expression *solc.Node) *solc.StorageType {
	if expression.Kind == "IndexAccess" {
		if container := shapeOf(expression.Child("baseExpression").Unwrapped()); container != nil {
			return container.Element
		}
	}
	if declaration := expression.Declaration; declaration != nil && declaration.Kind == "VariableDeclaration" {
		return solc.StorageTypeOf(declaration)
	}
	return nil
}

// mappingIn returns the members that lead from a struct to a mapping inside it, or "".
func mappingIn(shape *solc.StorageType, depth int) string {
	const deepest = 4
	for _, member := range shape.Members {
		if member.Type.Kind == solc.StoredMapping {
			return member.Declaration.Name
		}
		if depth < deepest {
			if inner := mappingIn(member.Type, depth+1); inner != "" {
				return member.Declaration.Name + "." + inner
			}
		}
	}
	return ""
}
