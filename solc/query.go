package solc

import "slices"

// Unwrapped returns an expression without its parentheses. It returns nil if n is nil.
func (n *Node) Unwrapped() *Node {
	for n != nil && n.Kind == "TupleExpression" && len(n.Children) == 1 && n.Type == n.Children[0].Type {
		n = n.Children[0]
	}
	return n
}

// Has reports whether n or some node below it matches.
func (n *Node) Has(matches func(*Node) bool) bool {
	for node := range n.Walk() {
		if matches(node) {
			return true
		}
	}
	return false
}

// Called returns the declaration that a call names. It is nil for other syntax, and for what the language builds in.
func (n *Node) Called() *Node {
	if n == nil || n.Kind != "FunctionCall" || n.Variant != "functionCall" {
		return nil
	}
	return n.Child("expression").Declaration
}

// CallsBuiltin reports whether n calls one of the language's own functions by a name, such as "require" or "abi.encode".
func (n *Node) CallsBuiltin(names ...string) bool {
	if n == nil || n.Kind != "FunctionCall" || n.Child("expression").Declaration != nil {
		return false
	}
	callee := n.Child("expression")
	if owner := callee.Child("expression"); callee.Kind == "MemberAccess" {
		return slices.Contains(names, owner.Name+"."+callee.Name)
	}
	return callee.Kind == "Identifier" && slices.Contains(names, callee.Name)
}

// Parameters returns the declarations of what a function takes.
func (n *Node) Parameters() []*Node { return n.Child("parameters").All("parameters") }

// Results returns the declarations of what a function gives.
func (n *Node) Results() []*Node { return n.Child("returnParameters").All("parameters") }

// IsStateVariable reports whether n declares a variable of a contract. It is false if n is nil.
func (n *Node) IsStateVariable() bool {
	return n != nil && n.Kind == "VariableDeclaration" && n.Parent.Kind == "ContractDefinition"
}

// IsParameter reports whether n declares what a function or a modifier takes. It is false if n is nil.
func (n *Node) IsParameter() bool {
	return n != nil && n.Kind == "VariableDeclaration" && n.Parent.Role == "parameters"
}

// InitialValue returns the expression that a variable is declared with, if it has one to itself.
func (n *Node) InitialValue() *Node {
	if n == nil || n.Kind != "VariableDeclaration" {
		return nil
	}
	if value := n.Parent.Child("initialValue"); value != nil && len(n.Parent.All("declarations")) == 1 {
		return value
	}
	return n.Child("value")
}

// HasCode reports whether a contract itself defines a function with a body.
func (n *Node) HasCode() bool {
	return slices.ContainsFunc(n.Children, func(member *Node) bool { return member.Kind == "FunctionDefinition" && !member.Abstract })
}
