package evm

import (
	"slices"

	"github.com/ethereum/go-ethereum/core/vm"
)

// A route is one case of the dispatcher.
type route struct {
	selector uint32
	// test is the block that compares the selector; match and miss are its two ways out.
	test, match, miss *block
}

// dispatchOpcodes are those that a dispatcher uses, apart from pushes and stack moves.
var dispatchOpcodes = []vm.OpCode{
	vm.JUMPDEST, vm.JUMP, vm.JUMPI, vm.POP, vm.MSTORE, vm.MLOAD, vm.ADDRESS, vm.CALLVALUE, vm.CALLDATASIZE,
	vm.CALLDATALOAD, vm.EQ, vm.LT, vm.GT, vm.ISZERO, vm.SUB, vm.XOR, vm.SHR, vm.SHL, vm.DIV, vm.AND, vm.EXP,
}

// findRoutes recovers the dispatcher, by walking from the start of the code for as long as nothing else happens.
func (p *program) findRoutes() []route {
	if len(p.blocks) == 0 {
		return nil
	}
	var found []route
	seen := map[*block]bool{nil: true}
	for queue := []*block{&p.blocks[0]}; len(queue) > 0; queue = queue[1:] {
		b := queue[0]
		if seen[b] || !p.onlyDispatches(b) {
			continue
		}
		seen[b] = true
		if r, ok := p.selectorTest(b); ok {
			found = append(found, r)
			queue = append(queue, r.miss)
			continue
		}
		queue = append(queue, p.staticTarget(b))
		if next := p.following(b); p.instructions[b.last].Op != vm.JUMP || p.pushesLabelOf(b, next) {
			queue = append(queue, next)
		}
	}
	return found
}

func (p *program) onlyDispatches(b *block) bool {
	return !slices.ContainsFunc(p.instructions[b.first:b.last+1], func(in Instruction) bool {
		return !in.Op.IsPush() && !isDup(in.Op) && !isSwap(in.Op) && !slices.Contains(dispatchOpcodes, in.Op)
	})
}

// selectorTest matches a block that ends in "push selector, compare, push label, JUMPI".
func (p *program) selectorTest(b *block) (route, bool) {
	if b.last-b.first < 3 || p.instructions[b.last].Op != vm.JUMPI {
		return route{}, false
	}
	push := b.last - 3
	if isDup(p.instructions[push].Op) && push > b.first {
		push--
	}
	selector, ok := p.instructions[push].smallOperand()
	r := route{selector: uint32(selector), test: b, match: p.staticTarget(b), miss: p.following(b)}
	switch p.instructions[b.last-2].Op {
	case vm.EQ:
	case vm.SUB, vm.XOR:
		r.match, r.miss = r.miss, r.match
	default:
		return route{}, false
	}
	return r, ok && selector>>32 == 0 && r.match != nil && r.miss != nil
}

// staticTarget returns where a block jumps if it pushes the label right before the jump.
func (p *program) staticTarget(b *block) *block {
	if op := p.instructions[b.last].Op; b.last == b.first || op != vm.JUMP && op != vm.JUMPI {
		return nil
	}
	if label, ok := p.instructions[b.last-1].smallOperand(); ok {
		return p.destinations[label]
	}
	return nil
}

func (p *program) pushesLabelOf(b, target *block) bool {
	return slices.ContainsFunc(p.instructions[b.first:b.last], func(in Instruction) bool {
		label, ok := in.smallOperand()
		return ok && p.destinations[label] == target
	})
}

// RefusesEther reports whether the code reverts on any Ether before it looks at the selector, as it does when no function is payable.
func (c *Contract) RefusesEther() bool {
	p := c.runtime
	if len(p.blocks) < 2 {
		return false
	}
	first, next := p.instructions[p.blocks[0].first:p.blocks[0].last+1], p.blocks[1]
	isValue := func(in Instruction) bool { return in.Op == vm.CALLVALUE }
	return slices.ContainsFunc(first, isValue) && first[len(first)-1].Op == vm.JUMPI && p.instructions[next.last].Op == vm.REVERT
}
