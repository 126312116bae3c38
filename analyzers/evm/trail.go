package evm

import (
	"slices"

	"solward/solc"
)

// A Level is one step on the way from an entry point to an instruction.
type Level struct {
	// Node is the innermost syntax at this step: a call, a modifier's invocation, or the instruction's own expression.
	Node *solc.Node
	// Span is Node's, or the part of an assembly block that the compiler names.
	Span solc.Span
	// Function is the function whose code this is. In a modifier it is the function that the modifier is applied to.
	Function *solc.Node

	frame *frame
}

// Owner returns the function or modifier whose text holds the level, or nil in an initialiser.
func (l Level) Owner() *solc.Node {
	return l.Node.Enclosing("FunctionDefinition", "ModifierDefinition")
}

// SameActivation reports whether two levels lie in the same run of the same function or modifier.
func (l Level) SameActivation(other Level) bool {
	return l.frame == other.frame && l.Owner() == other.Owner()
}

// Trail returns the source positions that lead to the event, from the entry point inwards. It is empty without source.
func (e *Event) Trail() []Level {
	p := e.Entry.program
	var trail []Level
	instruction := e.instruction
	for f := e.node.frame; f != nil; instruction, f = f.call, f.parent {
		node := p.expressionAt(instruction)
		if node == nil {
			continue
		}
		level := Level{Node: node, Span: p.instructions[instruction].Span, Function: f.function, frame: f}
		trail = append(trail, level)
		if modifier := node.Enclosing("ModifierDefinition"); modifier != nil {
			if invocation := invocationOf(modifier, f.function); invocation != nil {
				trail = append(trail, Level{Node: invocation, Span: invocation.Span, Function: f.function, frame: f})
			}
		}
	}
	slices.Reverse(trail)
	return trail
}

// Syntax returns the innermost source node on the event's trail, or nil.
func (e *Event) Syntax() *solc.Node {
	instruction := e.instruction
	for f := e.node.frame; f != nil; instruction, f = f.call, f.parent {
		if node := e.Entry.program.expressionAt(instruction); node != nil {
			return node
		}
	}
	return nil
}

// expressionAt returns the syntax of an instruction, unless it only maps to a whole definition.
func (p *program) expressionAt(instruction int) *solc.Node {
	node := p.syntax(instruction)
	if node == nil || node.Kind == "FunctionDefinition" || node.Kind == "ContractDefinition" || node.Kind == "SourceUnit" {
		return nil
	}
	return node
}

// invocationOf goes by name, because an override of the invoked modifier may be the one that runs.
func invocationOf(modifier, function *solc.Node) *solc.Node {
	for _, invocation := range function.All("modifiers") {
		if name := invocation.Child("modifierName"); name != nil && name.Name == modifier.Name {
			return invocation
		}
	}
	return nil
}

// SameInstruction reports whether two events, perhaps of different entry points, run the same instruction.
func (e *Event) SameInstruction(other *Event) bool {
	return e.Entry.program == other.Entry.program && e.instruction == other.instruction
}

// PC returns the address of the event's instruction, in the creation code for a constructor and else in the deployed code.
func (e *Event) PC() int { return e.Entry.program.instructions[e.instruction].PC }
