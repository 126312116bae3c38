package rules

import (
	"fmt"
	"strings"

	"solward/analyzers/evm"
	"solward/solc"
)

var _ = register(&Rule{
	Name:     "uninitialized-storage",
	Summary:  "A storage pointer that was never set writes over the first state variables.",
	Slither:  []string{"uninitialized-storage"},
	Evidence: []string{Strength, "overwrites-variable", "location-is-implicit"},
	find:     findUninitializedStorage,
})

func findUninitializedStorage(p *pass) {
	for _, entry := range p.Entries {
		for _, write := range entry.Writes {
			// A pointer that was set lies under a key. One that was not lies at a fixed slot, or in the array there.
			if write.Slot == nil || write.Slot.Op != evm.Const || write.Slot.Bits > 8 {
				continue
			}
			if pointer, _ := evm.AccessPath(write.Syntax()); isUnsetPointer(pointer, write.Syntax()) {
				p.reportPointer(write, pointer)
			}
		}
	}
}

// isUnsetPointer reports whether a local storage pointer has no value from its declaration or from an assignment on the way to a use.
func isUnsetPointer(variable, use *solc.Node) bool {
	if variable == nil || variable.Location == "memory" || variable.Parent.Kind == "ContractDefinition" {
		return false
	}
	declaration := variable.Parent
	if declaration.Role != "returnParameters" && (declaration.Kind != "VariableDeclarationStatement" || declaration.Child("initialValue") != nil) {
		return false
	}
	for node := range variable.Enclosing("FunctionDefinition", "ModifierDefinition").Walk() {
		if node.Span.Start > use.Span.Start {
			break
		}
		if node.Kind == "InlineAssembly" && strings.Contains(node.Span.Text(), variable.Name) {
			return false
		}
		for target := range node.Child("leftHandSide").Walk() {
			isWhole := target.Parent == node || target.Parent.Kind == "TupleExpression"
			if target.Declaration == variable && isWhole && node.Child("rightHandSide").Declaration != variable {
				return false
			}
		}
	}
	return true
}

func (p *pass) reportPointer(write *evm.Write, pointer *solc.Node) {
	victim := p.firstStateVariable()
	message := fmt.Sprintf("%s points to storage but is never set, so writing through it overwrites the contract's first slots.", Quote(pointer.Name))
	steps := []Step{StepAt(&write.Event, "this write lands in the first slots")}
	if victim != nil {
		message = fmt.Sprintf("%s points to storage but is never set, so writing through it overwrites the state from %s on.", Quote(pointer.Name), Quote(victim.Name))
		steps = append(steps, Step{victim.Span, Quote(victim.Name) + " lies in slot 0"})
	}
	position, _ := Place(&write.Event, Innermost, "")
	if position.Function != nil && position.Function.Span.Contains(pointer.Span) {
		position.Span = pointer.Span
	}
	p.report(Candidate{Kind: "pointer", Position: position, Message: message, Related: steps, Event: &write.Event, Variable: write.Variable},
		textbook, evidence{"overwrites-variable": victim != nil, "location-is-implicit": pointer.Location == "default"})
}

func (p *pass) firstStateVariable() *solc.Node {
	for i := len(p.Definition.Bases) - 1; i >= 0; i-- {
		for _, member := range p.Definition.Bases[i].Children {
			if member.Kind == "VariableDeclaration" && member.Mutability == "mutable" {
				return member
			}
		}
	}
	return nil
}
