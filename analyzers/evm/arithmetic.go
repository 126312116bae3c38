package evm

import (
	"slices"
	"strconv"
	"strings"

	"github.com/ethereum/go-ethereum/core/vm"

	"solward/solc"
)

// IntegerType parses a type such as "uint128".
func IntegerType(typeName string) (bits int, signed, ok bool) {
	rest, unsigned := strings.CutPrefix(typeName, "u")
	digits, isInteger := strings.CutPrefix(rest, "int")
	bits, err := strconv.Atoi(digits)
	return bits, !unsigned, isInteger && err == nil
}

func spells(op Op, operator string) bool {
	switch op {
	case Add:
		return operator == "+" || operator == "+=" || operator == "++"
	case Sub:
		return operator == "-" || operator == "-=" || operator == "--"
	case Mul:
		return operator == "*" || operator == "*="
	}
	return operator == "**"
}

// recordArithmetic notes a Div, a Mod, and an operator that compiled to a bare opcode. Checked arithmetic runs in
// the compiler's helpers and address arithmetic maps to other syntax, so neither gets here.
func (m *machine) recordArithmetic(op Op, x, y, result *Term) {
	if op == Mod || op == Op(vm.SMOD) {
		m.record(&Operation{Op: Mod, Left: x, Right: y, Result: result})
	}
	// Dividing a storage word by a power of two only moves a packed field down.
	_, isShift := y.powerOfTwo()
	if (op == Div || op == Op(vm.SDIV)) && (!x.word || !isShift && (y.Op != Exp || !y.Args[0].Is(256))) && result != x {
		m.record(&Operation{Op: Div, Left: x, Right: y, Result: result})
	}
	if op != Add && op != Sub && op != Mul && op != Exp {
		return
	}
	node := m.syntax(m.instruction)
	if node == nil || !spells(op, node.Operator) {
		return
	}
	// Storing a packed field multiplies by its position, under the same source range.
	if _, isPosition := x.powerOfTwo(); op == Mul && node.Kind == "Assignment" && (isPosition || y.Op == Const && y.Bits%8 == 1) {
		return
	}
	if bits, signed, ok := IntegerType(node.Type); ok {
		m.record(&Operation{Op: op, Left: x, Right: y, Result: result, Bits: bits, Signed: signed})
	}
}

// recordDiscard notes a statement that computes a value and drops it.
func (m *machine) recordDiscard(pop *Instruction, value *Term) {
	span := pop.Span
	if span.Source == nil || value.Op == Const || !strings.HasPrefix(span.Source.Text[span.End:], ";") {
		return
	}
	node := m.syntax(m.instruction)
	if node == nil || node.Parent == nil || node.Parent.Kind != "ExpressionStatement" || m.instructions[m.instruction-1].Op == vm.POP {
		return
	}
	// A call also drops its own scratch values, before it is done.
	rest := m.instructions[m.instruction:]
	next := slices.IndexFunc(rest, func(in Instruction) bool { return in.Op != vm.POP })
	isResult := node.Kind == "FunctionCall" && node.Type != "tuple()" && (next < 0 || rest[next].Span != span)
	if node.Kind == "BinaryOperation" || isResult || node.Operator == "!" {
		m.record(&Operation{Op: Discard, Result: value})
	}
}

// findCasts locates the narrowing conversions. They compile to nothing, so each is tied to the last instruction of its argument.
func (p *program) findCasts() {
	p.casts = make([]*solc.Node, len(p.instructions))
	for i := range len(p.instructions) - 1 {
		span := p.instructions[i].Span
		if span.Source == nil || p.instructions[i].Op == vm.JUMP || span.Contains(p.instructions[i+1].Span) || !followsSizedType(span) {
			continue
		}
		argument := p.syntax(i)
		if argument == nil || argument.Role != "arguments" || argument.Parent.Variant != "typeConversion" {
			continue
		}
		from, _, fromInteger := IntegerType(argument.Type)
		to, _, toInteger := IntegerType(argument.Parent.Type)
		if fromInteger && toInteger && to < from {
			p.casts[i] = argument.Parent
		}
	}
}

// followsSizedType is a quick test for text such as "uint64(" before a span, which saves a search of the tree.
func followsSizedType(span solc.Span) bool {
	const space = " \t\r\n"
	before, opens := strings.CutSuffix(strings.TrimRight(span.Source.Text[:span.Start], space), "(")
	before = strings.TrimRight(before, space)
	return opens && before != "" && before[len(before)-1] >= '0' && before[len(before)-1] <= '9'
}

func (m *machine) recordCast(cast *solc.Node) {
	if value := m.top(); value.Op != Const {
		bits, signed, _ := IntegerType(cast.Type)
		narrowed := m.binary(And, value, m.constant(lowMask(bits)))
		if signed {
			narrowed = m.binary(Op(vm.SIGNEXTEND), m.number(bits/8-1), value)
		}
		m.record(&Operation{Op: Cast, Left: value, Result: narrowed, Bits: bits, Signed: signed})
	}
}
