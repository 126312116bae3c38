package rule

import (
	"slices"
	"strings"

	"solward/analyzers/evm"
	"solward/analyzers/facts"
	"solward/solc"
)

// A Position is where a finding stands. It is empty for a contract that has no source.
type Position struct {
	Span solc.Span
	// Function is the function or modifier whose text holds Span, if any.
	Function *solc.Node
	// Host is the function whose opcodes hold the instruction: for a modifier, the function that it is applied to.
	Host *solc.Node
}

// Inherited reports whether all the code at fault is a dependency's, so that Span is a base in the inheritance list.
func (p Position) Inherited() bool {
	return p.Function == nil && p.Host != nil && p.Host.Span.Source.Dependency
}

// Names returns the contract and the function that a finding at the position names, when it is found in a contract.
func (p Position) Names(found *facts.Contract) (contract, function string) {
	switch {
	case p.Function != nil:
		return p.Function.Parent.Name, evm.FunctionName(p.Function)
	case p.Inherited():
		return found.Name, evm.FunctionName(p.Host)
	}
	return found.Name, ""
}

// Place returns the position of the user's own statement at a depth of an event's trail, or of the nearest one
// further out, with the steps from there to the instruction. The last step gets the message.
func Place(event *evm.Event, depth int, message string) (Position, []Step) {
	trail := event.Trail()
	if len(trail) == 0 {
		return PlaceOnName(event.Entry), nil
	}
	depth = min(max(depth, 0), len(trail)-1)
	for depth >= 0 && trail[depth].Span.Source.Dependency {
		depth--
	}
	var steps []Step
	for i := depth + 1; i < len(trail); i++ {
		step := Step{Span: statementSpan(trail[i]), Message: message}
		if i+1 < len(trail) {
			step.Message = "leads to " + facts.Quote(evm.FunctionName(trail[i+1].Owner()))
		}
		steps = append(steps, step)
	}
	if depth < 0 {
		return Position{Span: inheritedFrom(event.Entry.Contract.Definition, trail[0].Node), Host: trail[0].Function}, steps
	}
	return Position{Span: statementSpan(trail[depth]), Function: trail[depth].Owner(), Host: trail[depth].Function}, steps
}

// Innermost is the depth that asks for the user's statement that is closest to the instruction.
const Innermost = 1 << 16

// StepAt returns a step on the statement that holds an event's instruction.
func StepAt(event *evm.Event, message string) Step {
	trail := event.Trail()
	if len(trail) == 0 {
		return Step{Span: PlaceOnName(event.Entry).Span, Message: message}
	}
	return Step{Span: statementSpan(trail[len(trail)-1]), Message: message}
}

// PlaceOnName returns the position of an entry point as a whole. It also serves code whose source map is too coarse to name a statement.
func PlaceOnName(entry *evm.Entry) Position {
	function := entry.Function
	switch {
	case function == nil && entry.Contract.Definition == nil:
		return Position{}
	case function == nil:
		return Position{Span: entry.Contract.Definition.NameSpan}
	case function.Span.Source.Dependency:
		return Position{Span: inheritedFrom(entry.Contract.Definition, function), Host: function}
	}
	return Position{Span: function.NameSpan, Function: function, Host: function}
}

// inheritedFrom returns the base, in an inheritance list of the user's, through which a contract gets a dependency's code.
func inheritedFrom(contract, code *solc.Node) solc.Span {
	owner := code.Enclosing("ContractDefinition")
	for _, heir := range slices.Backward(contract.Bases) {
		if heir.Span.Source.Dependency {
			continue
		}
		for _, specifier := range heir.All("baseContracts") {
			if name := specifier.Child("baseName"); name != nil && name.Declaration != nil && slices.Contains(name.Declaration.Bases, owner) {
				return name.Span
			}
		}
	}
	return contract.NameSpan
}

// statementSpan returns the simple statement around a level. Of a compound statement it returns the head's expression.
func statementSpan(level evm.Level) solc.Span {
	if level.Node.Kind == "InlineAssembly" {
		return firstLine(level.Span)
	}
	for node := level.Node; node != nil; node = node.Parent {
		switch node.Kind {
		case "IfStatement", "ForStatement", "WhileStatement", "DoWhileStatement":
			if condition := node.Child("condition"); condition != nil {
				return condition.Span
			}
			return firstLine(node.Span)
		case "TryStatement":
			return node.Child("externalCall").Span
		case "Block", "UncheckedBlock":
			return firstLine(node.Span)
		case "ExpressionStatement", "VariableDeclarationStatement", "Return", "EmitStatement", "RevertStatement", "ModifierInvocation", "InheritanceSpecifier":
			return node.Span
		}
	}
	return level.Node.Span
}

func firstLine(span solc.Span) solc.Span {
	if end := strings.IndexAny(span.Text(), "\r\n"); end > 0 {
		span.End = span.Start + end
	}
	return span
}

// PartingDepth returns the depth of the innermost function that leads to both events.
func PartingDepth(a, b *evm.Event) int {
	first, second := a.Trail(), b.Trail()
	depth := 0
	for depth+1 < min(len(first), len(second)) && first[depth+1].SameActivation(second[depth+1]) {
		depth++
	}
	return depth
}

// OutsideHelpers returns the depth of the innermost level that is not in a library or a pure function. What goes
// wrong in those depends on what the caller passes.
func OutsideHelpers(event *evm.Event) int {
	trail := event.Trail()
	depth := len(trail) - 1
	for ; depth > 0; depth-- {
		owner := trail[depth].Owner()
		if owner == nil || owner.Mutability != "pure" && owner.Parent.Variant == "contract" {
			break
		}
	}
	return depth
}

// Statement returns the user's statement on which an event stands, outside helpers. It is empty for a nil event.
func Statement(event *evm.Event) solc.Span {
	if event == nil {
		return solc.Span{}
	}
	position, _ := Place(event, OutsideHelpers(event), "")
	return position.Span
}

// maxExcerpt is the longest expression that a message quotes.
const maxExcerpt = 60

// Excerpt quotes an expression on one line, or returns the fallback if there is none or it is long.
func Excerpt(node *solc.Node, fallback string) string {
	if node == nil {
		return fallback
	}
	text := strings.Join(strings.Fields(node.Span.Text()), " ")
	if len(text) > maxExcerpt || strings.ContainsAny(text, "`\"'") || strings.Contains(text, "//") || strings.Contains(text, "/*") {
		return fallback
	}
	return facts.Quote(text)
}
