package evm

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/holiman/uint256"

	"solward/solc"
)

// Name returns the variable's name in the source, such as "users.amount", or else its slot.
func (v *Variable) Name() string {
	if v.name != "" {
		return v.name
	}
	events := make([]*Event, 0, len(v.Writes)+len(v.Reads))
	for _, read := range v.Reads {
		events = append(events, &read.Event)
	}
	for _, write := range v.Writes {
		events = append(events, &write.Event)
	}
	if len(events) > 0 && events[0].Entry.Contract.Definition != nil {
		// Members that start with an underscore are a library's own business.
		v.name, _, _ = strings.Cut(events[0].Entry.Contract.nameInLayout(v), "._")
	}
	if v.name != "" {
		return v.name
	}
	for _, event := range events {
		name, isStateVariable := event.storageName()
		if v.name == "" || isStateVariable {
			v.name = name
		}
		if isStateVariable {
			break
		}
	}
	switch {
	case v.name != "":
		return v.name
	case v.Slot != nil && v.Slot.Op == Const:
		return "slot " + v.Slot.String()
	}
	return "a computed slot"
}

// nameInLayout follows a variable's path through the declared layout. It finds nothing for a slot that assembly names.
func (c *Contract) nameInLayout(v *Variable) string {
	if v.Slot == nil || v.Slot.Op != Const {
		return ""
	}
	members := slices.DeleteFunc(slices.Clone(c.Storage), func(state solc.StorageVariable) bool { return state.Transient != v.Transient })
	var names []string
	slot, steps := v.Slot.Value, layoutStep.FindAllString(v.path, -1)
	for {
		if len(steps) > 0 && steps[0][0] == '+' {
			distance, _ := uint256.FromDecimal(steps[0][1:]) // The path spells a number.
			slot.Add(&slot, distance)
			steps = steps[1:]
		}
		member := memberAt(members, &slot, v.offset/8, len(steps) == 0)
		if member == nil || len(names) == 0 && !new(uint256.Int).Sub(&slot, &member.Slot).LtUint64(farthestMember) {
			return strings.Join(names, ".")
		}
		names = append(names, member.Declaration.Name)
		slot.Sub(&slot, &member.Slot)
		kind := member.Type
		for ; kind.Element != nil && len(steps) > 0 && steps[0][0] != '+'; steps = steps[1:] {
			kind, slot = kind.Element, uint256.Int{}
		}
		members = kind.Members
	}
}

// farthestMember tells a slot inside the last variable from a hashed one far behind it.
const farthestMember = 1 << 32

var layoutStep = regexp.MustCompile(`\{\}|\[\]|\+\d+`)

// memberAt returns the last member that starts at or before a position.
func memberAt(members []solc.StorageVariable, slot *uint256.Int, offset int, isWhole bool) (found *solc.StorageVariable) {
	for i, member := range members {
		if member.Slot.Lt(slot) || member.Slot.Eq(slot) && (member.Offset == 0 || isWhole && member.Offset <= offset) {
			found = &members[i]
		}
	}
	return found
}

// storageName reads the name of the storage that an event touches off its expression.
func (e *Event) storageName() (name string, isStateVariable bool) {
	trail := e.Trail()
	if len(trail) == 0 {
		return "", false
	}
	level := trail[len(trail)-1]
	if level.Node.Kind == "InlineAssembly" {
		return assemblyOperand(level.Span.Text()), false
	}
	root, members := AccessPath(level.Node)
	if root == nil {
		// A function may return the pointer, as for a namespace.
		return strings.TrimPrefix(members, "."), false
	}
	if root.Parent.Role == "parameters" && len(trail) > 1 {
		if passed := passedStorage(trail[:len(trail)-1]); passed != "" {
			return passed, false
		}
	}
	if root.Name == "$" && members != "" {
		// This is the usual name of the pointer to a namespace.
		return members[1:], true
	}
	isStateVariable = root.Parent.Kind == "ContractDefinition"
	// A getter of a struct has one source range for all the members.
	return root.Name + members, isStateVariable && (root != level.Node || !strings.Contains(root.Type, "struct "))
}

// passedStorage returns the state variable that the calls of a trail hand down to a library, or "".
func passedStorage(trail []Level) string {
	for _, level := range slices.Backward(trail) {
		for _, operand := range level.Node.Children {
			if operand.Role == "expression" {
				operand = operand.Child("expression")
			}
			if root, members := AccessPath(operand); root != nil && root.Parent.Kind == "ContractDefinition" && strings.HasSuffix(operand.Type, "storage ref") {
				return root.Name + members
			}
		}
	}
	return ""
}

// AccessPath returns the variable at the root of an expression that reads or writes storage, and the
// struct members after it, each with its dot. The variable is nil if the root is something else.
func AccessPath(node *solc.Node) (variable *solc.Node, members string) {
	for node != nil {
		switch node.Kind {
		case "VariableDeclaration":
			return node, members
		case "Identifier":
			if node.Declaration == nil || node.Declaration.Kind != "VariableDeclaration" {
				return nil, members
			}
			return node.Declaration, members
		case "MemberAccess":
			if node.Declaration != nil && node.Declaration.Kind == "VariableDeclaration" {
				members = "." + node.Name + members
			}
			node = node.Child("expression")
		case "IndexAccess":
			node = node.Child("baseExpression")
		case "Assignment":
			node = node.Child("leftHandSide")
		case "UnaryOperation":
			node = node.Child("subExpression")
		case "FunctionCall":
			node = node.Child("expression")
		default:
			return nil, ""
		}
	}
	return nil, ""
}

// assemblyOperand returns the slot in text such as "sstore(OWNER, x)", if it is a plain name.
func assemblyOperand(text string) string {
	opcode, rest, _ := strings.Cut(text, "(")
	end := strings.IndexAny(rest, ",()")
	if !strings.HasSuffix(opcode, "load") && !strings.HasSuffix(opcode, "store") || end <= 0 || rest[end] == '(' {
		return ""
	}
	operand := strings.TrimSpace(rest[:end])
	if operand == "" || operand[0] >= '0' && operand[0] <= '9' {
		return ""
	}
	return strings.TrimSuffix(operand, ".slot")
}

// FunctionName returns what a function, modifier or getter is called. Special functions go by their keyword.
func FunctionName(function *solc.Node) string {
	switch {
	case function == nil:
		return ""
	case function.Name == "" || function.Variant == "constructor":
		return function.Variant
	}
	return function.Name
}

// Name returns the entry point's name, or its selector if there is no source.
func (e *Entry) Name() string {
	switch {
	case e.Function != nil:
		return FunctionName(e.Function)
	case e.HasSelector:
		return fmt.Sprintf("0x%08x", e.Selector)
	case e.Kind == Constructor:
		return "constructor"
	}
	return "fallback"
}
