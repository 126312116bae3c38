package evm

import "github.com/ethereum/go-ethereum/core/vm"

// A labelValue is a stack slot as the control-flow recovery sees it.
type labelValue struct {
	value uint64
	known bool
	// label is true for a jump label and what is computed from one.
	label bool
}

// A labelStack runs blocks on small constants alone. Its buffers are reused from block to block.
type labelStack struct {
	values []labelValue
	buffer []uint64
}

// run executes a node's block and returns the target of its jump. It fails if the stack underflows.
func (s *labelStack) run(p *program, n *node) (target labelValue, ok bool) {
	stack := s.values[:0]
	for _, label := range n.labels {
		stack = append(stack, labelValue{label, label != 0, label != 0})
	}
	for i := n.block.first; i <= n.block.last; i++ {
		in := &p.instructions[i]
		effect, top := p.effects[in.Op], len(stack)-1
		if effect.pops > len(stack) {
			return target, false
		}
		switch {
		case in.Op.IsPush():
			value, known := in.smallOperand()
			label := known && len(in.Operand) == p.labelWidth && p.destinations[value] != nil
			stack = append(stack, labelValue{value, known, label})
		case isDup(in.Op):
			stack = append(stack, stack[len(stack)-effect.pops])
		case isSwap(in.Op):
			stack[top], stack[len(stack)-effect.pops] = stack[len(stack)-effect.pops], stack[top]
		case effect.pops == 2 && effect.pushes == 1:
			stack = append(stack[:top-1], foldLabel(in.Op, stack[top], stack[top-1]))
		default:
			if in.Op == vm.JUMP || in.Op == vm.JUMPI {
				target = stack[top]
			}
			stack = stack[:len(stack)-effect.pops]
			for range effect.pushes {
				stack = append(stack, labelValue{})
			}
		}
	}
	s.values = stack
	return target, true
}

// labels returns the stack with all but the labels erased, so that other values do not split a node.
func (s *labelStack) labels() []uint64 {
	s.buffer = s.buffer[:0]
	for _, v := range s.values {
		if !v.label {
			v.value = 0
		}
		s.buffer = append(s.buffer, v.value)
	}
	return s.buffer
}

// foldLabel computes the operations with which solc packs a constructor's and a runtime label into one function pointer.
func foldLabel(op vm.OpCode, a, b labelValue) labelValue {
	if !a.known || !b.known {
		return labelValue{}
	}
	const halfBits, half = 32, 1 << 32
	result := labelValue{known: true, label: a.label || b.label}
	switch {
	case op == vm.AND && (a.value == half-1 || b.value == half-1):
		result.value = a.value & b.value
	case op == vm.OR && (a.value >= half || b.value >= half):
		result.value = a.value | b.value
	case op == vm.MUL && (a.value == half || b.value == half):
		result.value = a.value * b.value
	case op == vm.DIV && b.value == half:
		result.value = a.value / b.value
	case op == vm.SHL && a.value == halfBits:
		result.value = b.value << halfBits
	case op == vm.SHR && a.value == halfBits:
		result.value = b.value >> halfBits
	default:
		return labelValue{}
	}
	return result
}
