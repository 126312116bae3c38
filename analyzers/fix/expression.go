package fix

import (
	"strings"

	"solward/solc"
)

// base returns what an index or a member is taken from.
func base(access *solc.Node) *solc.Node {
	if access.Kind == "IndexAccess" {
		return access.Child("baseExpression")
	}
	return access.Child("expression")
}

// placeOf returns the variable and the fields that an expression names. It fails for a computed value.
func placeOf(node *solc.Node) (Place, bool) {
	if variable := node.Declaration; variable != nil && variable.Kind == "VariableDeclaration" &&
		variable.Parent.Kind != "StructDefinition" && !isGetterCall(node) {
		return Place{Variable: variable}, variable.Mutability != "constant" && variable.Mutability != "immutable"
	}
	if node.Kind != "IndexAccess" && node.Kind != "MemberAccess" {
		// A call or a conditional can yield a pointer to any part of storage.
		return Place{}, node.Kind != "Identifier" && strings.Contains(node.Type, " storage")
	}
	at, ok := placeOf(base(node))
	if node.Kind == "MemberAccess" && strings.HasPrefix(base(node).Type, "struct ") && !isAttached(node) {
		at.fields += node.Name + "."
	}
	return at, ok
}

func isGetterCall(node *solc.Node) bool {
	return node.Kind == "MemberAccess" && isAccount(base(node).Type)
}

// isAttached reports whether a member is a library's or a free function, bound by `using for`.
func isAttached(member *solc.Node) bool {
	function := member.Declaration
	return function != nil && function.Kind == "FunctionDefinition" &&
		(function.Parent.Variant == "library" || function.Parent.Kind == "SourceUnit")
}

func isAccount(typeName string) bool {
	return strings.HasPrefix(typeName, "address") ||
		strings.HasPrefix(typeName, "contract ") && !strings.HasPrefix(typeName, "contract super ")
}

// IsStoragePointer reports whether a local variable refers to storage, as it does by default before solc 0.5.
func IsStoragePointer(variable *solc.Node) bool {
	kind := variable.Type
	isReference := kind == "bytes" || kind == "string" || strings.HasSuffix(kind, "]") ||
		strings.HasPrefix(kind, "struct ") || strings.HasPrefix(kind, "mapping(")
	return variable.Location == "storage" || variable.Location == "default" && variable.Role == "declarations" && isReference
}

// pointee returns where a storage pointer leads: anywhere, unless it is set once, where it is declared.
func pointee(pointer *solc.Node) Place {
	if value := pointer.Parent.Child("initialValue"); value != nil && !IsReassigned(pointer) {
		if at, ok := placeOf(value); ok && at.InStorage() {
			return at
		}
	}
	return Place{}
}

// IsReassigned reports whether a local variable itself, rather than a part of it, is ever assigned to.
func IsReassigned(variable *solc.Node) bool {
	for node := range EnclosingFunction(variable).Walk() {
		if node.Declaration != variable {
			continue
		}
		for node.Parent.Kind == "TupleExpression" {
			node = node.Parent
		}
		if node.Role == "leftHandSide" {
			return true
		}
	}
	return false
}
