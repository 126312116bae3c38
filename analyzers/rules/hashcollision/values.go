package hashcollision

import (
	"slices"
	"strings"

	"solward/analyzers/evm"
	"solward/solc"
)

// deepest bounds how many variables and calls a value is followed through.
const deepest = 4

func hasVariableLength(typeName string) bool {
	word, _, _ := strings.Cut(typeName, " ")
	return word == "bytes" || word == "string" || strings.Contains(typeName, "[] ") || strings.HasSuffix(typeName, "[]")
}

// isElastic reports whether a caller decides how long a value is.
func (d detector) isElastic(value *solc.Node, depth int) bool {
	if value = value.Unwrapped(); value == nil || depth > deepest || !hasVariableLength(value.Type) {
		return false
	}
	isElastic := func(inner *solc.Node) bool { return d.isElastic(inner, depth+1) }
	switch arguments := value.All("arguments"); {
	case value.Variant == "typeConversion" || isPacking(value):
		return slices.ContainsFunc(arguments, isElastic)
	case value.Kind == "FunctionCall":
		// A number in decimal is as long as it needs to be. What abi.encode makes shows its own end.
		callee := value.Called()
		isDecimal := callee != nil && strings.HasPrefix(value.Type, "string") && len(callee.Parameters()) == 1 && callee.Parameters()[0].Type == "uint256"
		inputs := slices.Concat(arguments, value.Child("expression").All("expression"))
		return callee != nil && callee.Mutability == "pure" && (slices.ContainsFunc(inputs, isElastic) || isDecimal && slices.ContainsFunc(inputs, func(input *solc.Node) bool {
			variable, members := evm.AccessPath(input)
			return variable.IsParameter() && members == "" && input.Name != "length"
		}))
	}
	variable, members := evm.AccessPath(value)
	if !variable.IsParameter() {
		return value.Kind == "Identifier" && !variable.IsStateVariable() && isElastic(variable.InitialValue())
	}
	passed := d.passedFor(variable)
	return len(passed) == 0 || members != "" || value.Kind != "Identifier" || slices.ContainsFunc(passed, isElastic)
}

// callsOf returns the calls of an internal function in the contract and its bases.
func (d detector) callsOf(function *solc.Node) (calls []*solc.Node) {
	for _, base := range d.Definition.Bases {
		for node := range base.Walk() {
			if node.Called() == function {
				calls = append(calls, node)
			}
		}
	}
	return calls
}

// passedFor returns what the contract passes for a parameter. It is empty if outsiders, or unknown code, pass it.
func (d detector) passedFor(parameter *solc.Node) (values []*solc.Node) {
	function := parameter.Parent.Parent
	if function.Visibility == "public" || function.Visibility == "external" {
		return nil
	}
	for _, call := range d.callsOf(function) {
		if arguments := call.All("arguments"); len(arguments) == len(function.Parameters()) {
			values = append(values, arguments[slices.Index(function.Parameters(), parameter)])
		}
	}
	return values
}

// hashOf follows packed bytes through conversions, local variables and returns to the call that hashes them, if any does.
func (d detector) hashOf(value *solc.Node, depth int) *solc.Node {
	if isHash(value) {
		return value
	}
	var next []*solc.Node
	function := value.Enclosing("FunctionDefinition")
	switch parent := value.Parent; {
	case depth > 2*deepest:
	case isHash(parent) || isPacking(parent) || parent.Variant == "typeConversion" || parent.Kind == "TupleExpression":
		next = append(next, parent)
	case parent.Kind == "Return":
		next = d.callsOf(function)
	case value.Role == "initialValue" || value.Role == "rightHandSide":
		variable := parent.Child("declarations")
		if variable == nil {
			variable = parent.Child("leftHandSide").Declaration
		}
		for node := range function.Walk() {
			if variable != nil && node.Declaration == variable && node.Span.Start >= parent.Span.End {
				next = append(next, node)
			}
		}
	}
	for _, use := range next {
		if hash := d.hashOf(use, depth+1); hash != nil {
			return hash
		}
	}
	return nil
}

// fixesLength reports whether a value's length is among what is packed before it, or must equal something.
func (d detector) fixesLength(value *solc.Node, packed []*solc.Node, depth int) bool {
	for value = value.Unwrapped(); value.Variant == "typeConversion"; {
		value = value.Child("arguments").Unwrapped()
	}
	variable, members := evm.AccessPath(value)
	isLength := func(node *solc.Node) bool {
		return node.Kind == "MemberAccess" && node.Name == "length" && node.Has(func(part *solc.Node) bool {
			other, otherMembers := evm.AccessPath(part)
			return other == variable && otherMembers == members
		})
	}
	if variable == nil || depth > deepest {
		return false
	}
	isPacked := slices.ContainsFunc(packed, func(other *solc.Node) bool { return other.Has(isLength) })
	isChecked := value.Enclosing("FunctionDefinition", "ModifierDefinition").Has(func(node *solc.Node) bool {
		isWithZero := slices.ContainsFunc(node.Children, func(side *solc.Node) bool { return side.Type == "int_const 0" })
		return (node.Operator == "==" || node.Operator == "!=") && !isWithZero && node.Has(isLength)
	})
	return isPacked || isChecked || variable.IsParameter() && slices.ContainsFunc(d.passedFor(variable), func(passed *solc.Node) bool { return d.fixesLength(passed, nil, depth+1) })
}
