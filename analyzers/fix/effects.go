package fix

import (
	"slices"
	"strings"

	"solward/solc"
)

// A place is a variable, or a field of it. Indexes are left out, since two of them may be equal.
// A place with no variable is anywhere in storage.
type place struct {
	variable *solc.Node
	// fields is a path such as "amount.", or empty for the whole variable.
	fields string
}

func (p place) inStorage() bool {
	return p.variable == nil || p.variable.Parent.Kind == "ContractDefinition"
}

func (p place) overlaps(other place) bool {
	if p.variable == nil || other.variable == nil {
		return p.inStorage() && other.inStorage()
	}
	if p.variable != other.variable {
		// Two references to memory may point at one object.
		return inMemory(p.variable) && inMemory(other.variable)
	}
	return strings.HasPrefix(p.fields, other.fields) || strings.HasPrefix(other.fields, p.fields)
}

func inMemory(variable *solc.Node) bool { return variable.Location == "memory" }

func overlap(some, others []place) bool {
	return slices.ContainsFunc(some, func(one place) bool { return slices.ContainsFunc(others, one.overlaps) })
}

// effects is what a piece of code may do, with all that it calls inside the contract. It errs on the side of more.
type effects struct {
	reads, writes []place
	// external is true if the code calls out, or reads a balance or the gas left, which a call changes.
	external bool
	// escapes is true if the next statement may be skipped without a revert.
	escapes    bool
	usesCaller bool
	// reached holds the functions and modifiers that the code may run.
	reached map[*solc.Node]bool

	unit *solc.Unit
	// home is the function that the code stands in. The locals of any other are of no concern.
	home *solc.Node
	// ignored holds expressions to take as already evaluated.
	ignored []*solc.Node
}

func effectsOf(unit *solc.Unit, code []*solc.Node, ignored ...*solc.Node) *effects {
	found := &effects{reached: map[*solc.Node]bool{}, unit: unit, ignored: ignored}
	for _, node := range code {
		found.home = enclosingFunction(node)
		found.visit(node)
	}
	return found
}

func (e *effects) writesStorage() bool { return slices.ContainsFunc(e.writes, place.inStorage) }

// conflicts reports whether the order of two pieces of code can change a value that either uses.
func (e *effects) conflicts(other *effects) bool {
	return e.external && other.external ||
		overlap(e.writes, other.reads) || overlap(e.writes, other.writes) || overlap(e.reads, other.writes)
}

func (e *effects) visit(node *solc.Node) {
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
		e.record(&e.writes, place{variable: node})
	case "FunctionCall":
		e.visitCall(node)
	case "InlineAssembly":
		e.visitAssembly(node)
	case "Return", "Break", "Continue":
		e.escapes = e.escapes || enclosingFunction(node) == e.home
	}
	for _, child := range node.Children {
		e.visit(child)
	}
}

func (e *effects) visitAccess(node *solc.Node) {
	if at, ok := placeOf(node); ok {
		e.record(&e.reads, at)
	}
	for ; node.Kind == "IndexAccess" || node.Kind == "MemberAccess" || node.Kind == "Identifier"; node = base(node) {
		e.visit(node.Child("indexExpression"))
		e.enter(node.Declaration)
		if node.Declaration == nil {
			e.usesCaller = e.usesCaller || node.Name == "sender"
			e.external = e.external || slices.Contains([]string{"balance", "gas", "gasleft", "code", "codehash"}, node.Name)
			e.escapes = e.escapes || node.Name == "selfdestruct" || node.Name == "suicide"
		}
		if node.Kind == "Identifier" {
			return
		}
	}
	e.visit(node)
}

// enter adds the effects of a function or modifier, and of each that may override it.
func (e *effects) enter(callee *solc.Node) {
	if callee == nil || e.reached[callee] || callee != enclosingFunction(callee) || callee.Visibility == "external" {
		return
	}
	e.reached[callee] = true
	for _, part := range append(callee.All("modifiers"), callee.Child("body")) {
		if name := part.Child("modifierName"); name != nil {
			e.enter(name.Declaration)
		}
		e.visit(part)
	}
	for _, source := range e.unit.Sources {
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

func (e *effects) visitCall(call *solc.Node) {
	if call.Variant != "functionCall" {
		return
	}
	callee := calleeOf(call)
	receiver := callee.Child("expression")
	switch {
	case callee.Kind == "NewExpression":
		e.external = e.external || strings.HasPrefix(call.Type, "contract ")
	case receiver != nil && receiver.Name == "this", callee.Name == "delegatecall", callee.Name == "callcode":
		e.external = true
		e.anywhere()
	case receiver != nil && isAccount(receiver.Type) && !isAttached(callee):
		e.external = true
	case callee.Declaration == nil && (callee.Name == "push" || callee.Name == "pop"):
		e.write(receiver)
	case callee.Kind == "IndexAccess", callee.Declaration != nil && callee.Declaration.Kind == "VariableDeclaration":
		// A function pointer may lead anywhere.
		e.external = true
		e.anywhere()
	case callee.Declaration != nil && callee.Declaration.Kind == "FunctionDefinition":
		for _, argument := range append(call.All("arguments"), receiver) {
			if argument != nil && strings.Contains(argument.Type, " memory") {
				e.write(argument)
			}
		}
	}
}

// visitAssembly judges by words, because the tree holds nothing below an assembly block.
func (e *effects) visitAssembly(block *solc.Node) {
	words := strings.FieldsFunc(block.Span.Text(), func(r rune) bool { return strings.ContainsRune(" \t\r\n(){},:=.", r) })
	for _, word := range words {
		switch word {
		case "sload", "sstore", "tload", "tstore", "delegatecall", "callcode":
			e.anywhere()
		case "return", "stop", "selfdestruct":
			e.escapes = true
		case "caller":
			e.usesCaller = true
		}
	}
	e.external = true
	if enclosingFunction(block) != e.home {
		return
	}
	for node := range e.home.Walk() {
		if node.Kind == "VariableDeclaration" && slices.Contains(words, node.Name) {
			e.writes = append(e.writes, place{variable: node})
		}
	}
}

func (e *effects) anywhere() {
	e.reads, e.writes = append(e.reads, place{}), append(e.writes, place{})
}

func (e *effects) write(target *solc.Node) {
	if target.Kind == "TupleExpression" {
		for _, component := range target.Children {
			e.write(component)
		}
	} else if at, ok := placeOf(target); ok {
		e.record(&e.writes, at)
	}
}

// record notes a place, and the storage behind it if it is a pointer.
func (e *effects) record(list *[]place, at place) {
	if at.inStorage() || enclosingFunction(at.variable) == e.home {
		*list = append(*list, at)
	}
	if !at.inStorage() && isStoragePointer(at.variable) {
		target := pointee(at.variable)
		target.fields += at.fields
		*list = append(*list, target)
	}
}
