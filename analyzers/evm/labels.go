package evm

import (
	"math"
	"slices"

	"github.com/ethereum/go-ethereum/core/vm"
)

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
	// outcome is the condition of the last block's JUMPI, if that is succeeded or failed.
	outcome uint64
}

// run executes a node's block and returns the target of its jump. It fails if the stack underflows.
func (s *labelStack) run(p *program, n *node) (target labelValue, ok bool) {
	stack := s.values[:0]
	s.outcome = 0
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
			label := known && (len(in.Operand) == p.labelWidth || p.labelWidth == 0) && p.destinations[value] != nil
			stack = append(stack, labelValue{value, known, label})
		case isDup(in.Op):
			stack = append(stack, stack[len(stack)-effect.pops])
		case isSwap(in.Op):
			stack[top], stack[len(stack)-effect.pops] = stack[len(stack)-effect.pops], stack[top]
		case in.Op == vm.ISZERO && stack[top].label && stack[top].value >= failed:
			stack[top].value ^= succeeded ^ failed
		case effect.pops == 2 && effect.pushes == 1:
			stack = append(stack[:top-1], foldLabel(in.Op, stack[top], stack[top-1]))
		default:
			if in.Op == vm.JUMP || in.Op == vm.JUMPI {
				target = stack[top]
			}
			if in.Op == vm.JUMPI && stack[top-1].label {
				s.outcome = stack[top-1].value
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

// The two outcomes of a try statement's call, which take the place of labels.
const (
	succeeded = math.MaxUint64 - iota
	failed
)

// markOutcome keeps the two paths of a try statement apart. They meet with stacks of different heights in a
// block that only branches on the call's outcome, so taking both ways on each would derail the stack.
func (p *program) markOutcome(from, to *block, labels []uint64) []uint64 {
	if to == nil || !p.onlyBranches(to) || len(labels) == 0 {
		return labels
	}
	code := p.instructions[from.first : from.last+1]
	if value, ok := code[len(code)-1].smallOperand(); ok && value == 1 {
		labels[len(labels)-1] = succeeded
	} else if n := len(code); n > 4 && code[n-4].Op == vm.DUP1 && code[n-3].Op == vm.ISZERO && (slices.ContainsFunc(code, isCall) || from.index > 0 && p.blocks[from.index-1].selfCall != nil) {
		labels[len(labels)-1] = failed
	}
	return labels
}

// onlyBranches matches a block that does nothing but jump on the top of the stack, or on its negation.
func (p *program) onlyBranches(b *block) bool {
	code := p.instructions[b.first : b.last+1]
	return code[len(code)-1].Op == vm.JUMPI && (len(code) == 3 || len(code) == 4 && code[1].Op == vm.ISZERO) && p.staticTarget(b) != nil
}

func isCall(in Instruction) bool {
	return in.Op == vm.CALL || in.Op == vm.STATICCALL || in.Op == vm.DELEGATECALL || in.Op == vm.CREATE || in.Op == vm.CREATE2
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
