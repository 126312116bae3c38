package solc

import "iter"

// A Node is one element of solc's syntax tree, in the same form for every compiler version.
// Inline assembly is a leaf.
type Node struct {
	// Kind is solc's nodeType, such as "FunctionDefinition".
	Kind string
	// Role is the key under which the parent holds this node, such as "body" or "leftHandSide".
	Role   string
	Span   Span
	Parent *Node
	// Children are in source order.
	Children []*Node

	// Name is the declared name, an identifier's name or a member's name. NameSpan is where a declaration spells it.
	Name     string
	NameSpan Span
	// Type is solc's typeString, such as "mapping(address => uint256)".
	Type string
	// Variant refines Kind: "constructor", "fallback", "receive", "function" or "freeFunction";
	// "contract", "interface" or "library"; "functionCall", "typeConversion" or "structConstructorCall"; a literal's kind.
	Variant  string
	Operator string
	// Visibility is "public", "external", "internal" or "private".
	Visibility string
	// Mutability is "pure", "view", "payable" or "nonpayable" for a function,
	// and "mutable", "immutable" or "constant" for a variable.
	Mutability string
	// Location is a variable's declared data location, or "default".
	Location string
	// Selector holds the hex digits of a public function's or variable's selector, from solc 0.6.
	Selector string
	// Abstract is true for a contract that cannot be deployed, and a function or modifier with no body.
	Abstract bool
	// Declaration is what an identifier, a member access or a type name refers to.
	Declaration *Node
	// Bases is a contract's linearization, starting with the contract itself.
	Bases []*Node
}

// Child returns the first child in the given role. It returns nil if there is none, or if n is nil.
func (n *Node) Child(role string) *Node {
	if n == nil {
		return nil
	}
	for _, child := range n.Children {
		if child.Role == role {
			return child
		}
	}
	return nil
}

// All returns the children in the given role.
func (n *Node) All(role string) []*Node {
	if n == nil {
		return nil
	}
	var found []*Node
	for _, child := range n.Children {
		if child.Role == role {
			found = append(found, child)
		}
	}
	return found
}

// Enclosing returns the nearest of n and its ancestors that has one of the kinds, or nil.
func (n *Node) Enclosing(kinds ...string) *Node {
	for ; n != nil; n = n.Parent {
		for _, kind := range kinds {
			if n.Kind == kind {
				return n
			}
		}
	}
	return nil
}

// Walk yields n and all that lies below it, parents first.
func (n *Node) Walk() iter.Seq[*Node] {
	return func(yield func(*Node) bool) { n.walk(yield) }
}

func (n *Node) walk(yield func(*Node) bool) bool {
	if n == nil {
		return true
	}
	if !yield(n) {
		return false
	}
	for _, child := range n.Children {
		if !child.walk(yield) {
			return false
		}
	}
	return true
}

// Node returns the innermost node that contains the span, or nil for generated code.
func (s Span) Node() *Node {
	if s.Source == nil || s.Source.AST == nil {
		return nil
	}
	node := s.Source.AST
descend:
	for {
		for _, child := range node.Children {
			if child.Span.Contains(s) {
				node = child
				continue descend
			}
		}
		return node
	}
}
