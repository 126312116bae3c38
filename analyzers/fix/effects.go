package fix

import (
	"slices"
	"strings"

	"solward/analyzers/evm"
	"solward/solc"
)

// A Place is a variable, or a field of it. Indexes are left out, since two of them may be equal.
// A place with no variable is anywhere in storage.
type Place struct {
	Variable *solc.Node
	// fields is a path such as "amount.", or empty for the whole variable.
	fields string
}

func (p Place) InStorage() bool {
	return p.Variable == nil || p.Variable.Parent.Kind == "ContractDefinition"
}

func (p Place) overlaps(other Place) bool {
	if p.Variable == nil || other.Variable == nil {
		return p.InStorage() && other.InStorage()
	}
	if p.Variable != other.Variable {
		// Two references to memory may point at one object.
		return inMemory(p.Variable) && inMemory(other.Variable)
	}
	return strings.HasPrefix(p.fields, other.fields) || strings.HasPrefix(other.fields, p.fields)
}

func inMemory(variable *solc.Node) bool { return variable.Location == "memory" }

// Overlap reports whether any two of the places can be the same.
func Overlap(some, others []Place) bool {
	return slices.ContainsFunc(some, func(one Place) bool { return slices.ContainsFunc(others, one.overlaps) })
}

// Effects is what a piece of code may do, with all that it calls inside the contract. It errs on the side of more.
type Effects struct {
	Reads, Writes []Place
	// External is true if the code calls out, or reads a balance or the gas left, which a call changes.
	External bool
	// Escapes is true if the next statement may be skipped without a revert.
	Escapes bool
	// Reached holds the functions and modifiers that the code may run.
	Reached map[*solc.Node]bool

	Unit *solc.Unit
	// home is the function that the code stands in. The locals of any other are of no concern.
	home *solc.Node
	// ignored holds expressions to take as already evaluated.
	ignored []*solc.Node
}

// EffectsOf returns what some code may do, with the ignored expressions taken as evaluated.
func EffectsOf(unit *solc.Unit, code []*solc.Node, ignored ...*solc.Node) *Effects {
	found := &Effects{Reached: map[*solc.Node]bool{}, Unit: unit, ignored: ignored}
	for _, node := range code {
		found.home = EnclosingFunction(node)
		found.visit(node)
	}
	return found
}

func (e *Effects) WritesStorage() bool { return slices.ContainsFunc(e.Writes, Place.InStorage) }

// Conflicts reports whether the order of two pieces of code can change a value that either uses.
func (e *Effects) Conflicts(other *Effects) bool {
	return e.External && other.External ||
		Overlap(e.Writes, other.Reads) || Overlap(e.Writes, other.Writes) || Overlap(e.Reads, other.Writes)
}

func (e *Effects) visit(node *solc.Node) {
	if node == nil || slices.Contains(e.ignored, node) {
		return
	}
	switch node.Kind {
	case "Identifier", "IndexAccess", "MemberAccess":
		e.visitAccess(node)
		return
	case "Assignment":
		e.write(node.Child("leftHandSide"))
	case "UnaryOperation":
		if slices.Contains([]string{"++", "--", "delete"}, node.Operator) {
			e.write(node.Child("subExpression"))
		}
	case "VariableDeclaration":
		e.record(&e.Writes, Place{Variable: node})
	case "FunctionCall":
		e.visitCall(node)
	case "InlineAssembly":
		e.visitAssembly(node)
	case "Return", "Break", "Continue":
		e.Escapes = e.Escapes || EnclosingFunction(node) == e.home
	}
	for _, child := range node.Children {
		e.visit(child)
	}
}

func (e *Effects) visitAccess(node *solc.Node) {
	if at, ok := placeOf(node); ok {
		e.record(&e.Reads, at)
	}
	for ; node.Kind == "IndexAccess" || node.Kind == "MemberAccess" || node.Kind == "Identifier"; node = base(node) {
		e.visit(node.Child("indexExpression"))
		e.enter(node.Declaration)
		if node.Declaration == nil {
			e.External = e.External || slices.Contains([]string{"balance", "gas", "gasleft", "code", "codehash"}, node.Name)
			e.Escapes = e.Escapes || node.Name == "selfdestruct" || node.Name == "suicide"
		}
		if node.Kind == "Identifier" {
			return
		}
	}
	e.visit(node)
}

// enter adds the effects of a function or modifier, and of each that may override it.
func (e *Effects) enter(callee *solc.Node) {
	if callee == nil || e.Reached[callee] || callee != EnclosingFunction(callee) || callee.Visibility == "external" && callee.Parent.Variant != "library" {
		return
	}
	e.Reached[callee] = true
	for _, part := range append(callee.All("modifiers"), callee.Child("body")) {
		if name := part.Child("modifierName"); name != nil {
			e.enter(name.Declaration)
		}
		e.visit(part)
	}
	for _, source := range e.Unit.Sources {
		for _, contract := range source.AST.All("nodes") {
			if !slices.Contains(contract.Bases, callee.Parent) {
				continue
			}
			for _, member := range contract.Children {
				if member.Name == callee.Name {
					e.enter(member)
				}
			}
		}
	}
}

func (e *Effects) visitCall(call *solc.Node) {
	if call.Variant != "functionCall" {
		return
	}
	callee := evm.CalledExpression(call)
	receiver := callee.Child("expression")
	switch {
	case callee.Kind == "NewExpression":
		e.External = e.External || strings.HasPrefix(call.Type, "contract ")
	case receiver != nil && receiver.Name == "this", callee.Name == "delegatecall", callee.Name == "callcode":
		e.External = true
		e.anywhere()
	case receiver != nil && isAccount(receiver.Type) && !isAttached(callee):
		e.External = true
	case callee.Declaration == nil && (callee.Name == "push" || callee.Name == "pop"):
		e.write(receiver)
	case callee.Kind == "IndexAccess", callee.Declaration != nil && callee.Declaration.Kind == "VariableDeclaration":
		// A function pointer may lead anywhere.
		e.External = true
		e.anywhere()
	case callee.Declaration != nil && callee.Declaration.Kind == "FunctionDefinition":
		for _, argument := range append(call.All("arguments"), receiver) {
			if argument != nil && strings.Contains(argument.Type, " memory") {
				e.write(argument)
			}
		}
		// A library that is linked may do what it likes with the storage, and its body may not be at hand.
		if function := callee.Declaration; function.Parent.Variant == "library" && IsEntry(function) && function.Mutability == "nonpayable" {
			e.anywhere()
		}
	}
}

// visitAssembly judges by words, because the tree holds nothing below an assembly block.
func (e *Effects) visitAssembly(block *solc.Node) {
	words := strings.FieldsFunc(block.Span.Text(), func(r rune) bool { return strings.ContainsRune(" \t\r\n(){},:=.", r) })
	for _, word := range words {
		switch word {
		case "sload", "sstore", "tload", "tstore", "delegatecall", "callcode":
			e.anywhere()
		case "return", "stop", "selfdestruct":
			e.Escapes = true
		}
	}
	e.External = true
	if EnclosingFunction(block) != e.home {
		return
	}
	for node := range e.home.Walk() {
		if node.Kind == "VariableDeclaration" && slices.Contains(words, node.Name) {
			e.Writes = append(e.Writes, Place{Variable: node})
		}
	}
}

func (e *Effects) anywhere() {
	e.Reads, e.Writes = append(e.Reads, Place{}), append(e.Writes, Place{})
}

func (e *Effects) write(target *solc.Node) {
	if target.Kind == "TupleExpression" {
		for _, component := range target.Children {
			e.write(component)
		}
	} else if at, ok := placeOf(target); ok {
		e.record(&e.Writes, at)
	}
}

// record notes a place, and the storage behind it if it is a pointer.
func (e *Effects) record(list *[]Place, at Place) {
	if at.InStorage() || EnclosingFunction(at.Variable) == e.home {
		*list = append(*list, at)
	}
	if !at.InStorage() && IsStoragePointer(at.Variable) {
		target := pointee(at.Variable)
		target.fields += at.fields
		*list = append(*list, target)
	}
}

// Assigned returns the storage that the statements write, leaving out the pointers that they only declare.
func Assigned(at Site, statements ...*solc.Node) []Place {
	statements = slices.DeleteFunc(slices.Clone(statements), func(statement *solc.Node) bool {
		return statement.Kind == "VariableDeclarationStatement"
	})
	return slices.DeleteFunc(EffectsOf(at.Unit, statements).Writes, func(written Place) bool { return !written.InStorage() })
}
