// Package uninitializedstorage finds storage pointers that are written through without being set.
package uninitializedstorage

import (
	"fmt"
	"strings"

	_ "embed"

	"solward/analyzers/diag"
	"solward/analyzers/evm"
	"solward/analyzers/facts"
	"solward/analyzers/fix"
	"solward/analyzers/proof"
	"solward/analyzers/rule"
	"solward/solc"
)

//go:embed uninitialized-storage.md
var page string

// Rule is uninitialized-storage.
var Rule = &rule.Rule{
	Name: "uninitialized-storage", Page: page, Severity: diag.Warning,
	Kinds:   []string{"pointer"},
	Slither: []string{"uninitialized-storage"},
	Evidence: []string{
		"overwrites-variable", "location-is-implicit",
	},
	Find:        find,
	NeedsSource: true,
	Repairs:     []fix.Proposer{addMemory},
	Goal:        func(*rule.Candidate) *proof.Goal { return proof.Overwrite() },
}

type detector struct{ *rule.Pass }

func find(p *rule.Pass) {
	d := detector{p}
	for _, entry := range d.Entries {
		for _, write := range entry.Writes {
			// A pointer that was set lies under a key. One that was not lies at a fixed slot, or in the array there.
			if write.Slot == nil || write.Slot.Op != evm.Const || write.Slot.Bits > 8 {
				continue
			}
			if pointer, _ := evm.AccessPath(write.Syntax()); isUnsetPointer(pointer, write.Syntax()) {
				d.reportPointer(write, pointer)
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

func (d detector) reportPointer(write *evm.Write, pointer *solc.Node) {
	victim := d.firstStateVariable()
	message := fmt.Sprintf("%s points to storage but is never set, so writing through it overwrites the contract's first slots.", facts.Quote(pointer.Name))
	steps := []rule.Step{rule.StepAt(&write.Event, "this write lands in the first slots")}
	if victim != nil {
		message = fmt.Sprintf("%s points to storage but is never set, so writing through it overwrites the state from %s on.", facts.Quote(pointer.Name), facts.Quote(victim.Name))
		steps = append(steps, rule.Step{Span: victim.Span, Message: facts.Quote(victim.Name) + " lies in slot 0"})
	}
	position, _ := rule.Place(&write.Event, rule.Innermost, "")
	if position.Function != nil && position.Function.Span.Contains(pointer.Span) {
		position.Span = pointer.Span
	}
	d.Report(rule.Candidate{
		Kind: "pointer", Strength: rule.Textbook, Position: position, Message: message, Related: steps, Event: &write.Event, Variable: write.Variable,
		Flags: rule.Flags{"overwrites-variable": victim != nil, "location-is-implicit": pointer.Location == "default"},
	})
}

func (d detector) firstStateVariable() *solc.Node {
	for i := len(d.Definition.Bases) - 1; i >= 0; i-- {
		for _, member := range d.Definition.Bases[i].Children {
			if member.Kind == "VariableDeclaration" && member.Mutability == "mutable" {
				return member
			}
		}
	}
	return nil
}
