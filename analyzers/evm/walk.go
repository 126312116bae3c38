package evm

import (
	"slices"

	"solward/solc"

	"github.com/ethereum/go-ethereum/core/vm"
)

// decisionDepth is how far into an And or an Or a branch's condition is compared with what is known.
const decisionDepth = 2

// maxRuns bounds how many blocks one entry point may run, since the body of a loop can run more than once.
const maxRuns = 2 * MaxBlocks

// A departure is a state on its way out of a loop.
type departure struct {
	to    *node
	state *state
}

// interpret runs the whole graph and leaves its events in the entry.
func (m *machine) interpret() {
	order := m.schedule()
	if len(order) == 0 {
		return
	}
	start := &state{free: m.newPointer()}
	for range stackPadding {
		start.stack = append(start.stack, m.fresh(Parameter, FromParameter, wordBits))
	}
	order[0].pending = []*state{start}
	m.runAll(order, nil)
}

// runAll runs nodes in order. Each runs once, on the merge of all the states that reached it.
func (m *machine) runAll(nodes []*node, loop *Loop) {
	for _, n := range nodes {
		if len(n.pending) == 0 {
			continue
		}
		if m.runs++; m.runs > maxRuns || !m.entry.afford(n.block.last-n.block.first+1) {
			m.entry.Err = ErrBudget
			return
		}
		s := m.merge(n.pending)
		n.pending = nil
		if n.loop != loop {
			m.runLoop(n.loop, s)
		} else {
			m.run(n, s)
		}
	}
}

func (m *machine) run(n *node, s *state) {
	m.node, m.state = n, s
	if n.block.stub && !s.conditions.Holds(m.missing) && mayOnlyCheck(m.syntax(n.block.first)) {
		s.conditions = s.conditions.with(m.missing, nil)
	}
	if len(n.block.pointees) > 0 {
		m.choosePointee(n)
		return
	}
	for m.instruction = n.block.first; m.instruction <= n.block.last; m.instruction++ {
		switch in := &m.instructions[m.instruction]; {
		case in.Op == vm.JUMP:
			s.jumpTarget = m.pop()
			m.finishJump(n)
			return
		case in.Op == vm.JUMPI:
			m.drop(1)
			m.branch(n, m.pop())
			return
		case m.instruction == n.block.last && m.stepSelfCall(n, in.Op):
			return
		default:
			m.step(in)
			if cast := m.casts[m.instruction]; cast != nil {
				m.recordCast(cast)
			}
		}
	}
	m.pass(n, 0, s)
}

// mayOnlyCheck tells a function without a body that may be a check from one that is given an amount, or works one out.
func mayOnlyCheck(within *solc.Node) bool {
	function := within.Enclosing("FunctionDefinition")
	isAmount := func(parameter *solc.Node) bool { return parameter.Type == "uint256" }
	return function.Child("returnParameters").Child("parameters") == nil &&
		(function == nil || function.Mutability == "view" || !slices.ContainsFunc(function.Child("parameters").All("parameters"), isAmount))
}

func (m *machine) finishJump(n *node) {
	next := n.next[0]
	switch {
	case n.lost:
		m.entry.Err = ErrUnknownJump
	case n.returns:
		results := slices.DeleteFunc(slices.Clone(m.state.stack), func(t *Term) bool { return t.Op == Parameter })
		m.exit(vm.JUMP, results)
	case n.skipped != nil && next != nil:
		m.skipCall(n.skipped, next.height)
	case n.frame.stub && next != nil && next.frame == n.frame.parent:
		m.forgetResults(n.frame.base, next.height, nil)
	case next != nil && next.frame.parent == n.frame:
		m.enterFrame(next.frame)
	case next != nil && next.frame == n.frame.parent:
		for _, result := range m.state.stack[min(n.frame.base, next.height):] {
			if result.Call != nil {
				result.Call.receiver = next.frame
			}
		}
	}
	m.pass(n, 0, m.state)
}

// forgetResults replaces a call's part of the stack by unknown values that are made of the inputs.
func (m *machine) forgetResults(base, height int, inputs []*Term) {
	m.state.stack = m.state.stack[:min(base, height)]
	for len(m.state.stack) < height {
		m.push(m.mix(append(slices.Clip(inputs), m.unknown())...))
	}
}

// pass hands a state to one of a node's successors.
func (m *machine) pass(from *node, side int, s *state) {
	to := from.next[side]
	if to == nil || !to.viable {
		return
	}
	from.taken[side] = true
	to.pending = append(to.pending, s)
	if from.loop != nil && !from.loop.Contains(to.loop) {
		m.departures = append(m.departures, departure{to, s})
	}
}

func (m *machine) branch(n *node, value *Term) {
	value.markUsed(!m.inGeneratedCode())
	tested := m.truthy(value)
	taken := m.decide(tested, m.state.conditions, decisionDepth)
	m.noteRecheck(n, tested, taken)
	conditions := [2]*Term{taken, m.not(taken)}
	var open [2]bool
	for side, next := range n.next {
		open[side] = next != nil && next.viable && conditions[side] != m.zero
	}
	var branch *Branch
	switch {
	case taken.Op == Const || taken.From(fromPointer) || m.misses[n.block] != nil:
		// The bounds of memory say nothing about the contract.
	case !taken.From(fromInputSize) || m.testsInputSize(taken):
		branch = m.recordBranch(n, conditions, open)
	}
	states := [2]*state{m.state, m.state}
	if open[0] && open[1] {
		states[1] = m.state.clone()
	}
	for side, s := range states {
		if !open[side] {
			continue
		}
		if branch != nil {
			s.conditions = s.conditions.with(conditions[side], branch)
		}
		m.pass(n, side, s)
	}
}

// noteRecheck records a test of storage that earlier conditions decide. A helper may turn such tests into a constant, such as a
// status, which the next branch then requires.
func (m *machine) noteRecheck(n *node, tested, taken *Term) {
	isCheck := slices.ContainsFunc(n.next[:], func(next *node) bool { return next == nil || !next.viable })
	switch last := len(m.entry.Rechecks) - 1; {
	case taken == tested && (tested.Op != Const || last < 0), m.inGeneratedCode():
	case taken != tested && tested.From(FromStorage):
		recheck := &Branch{Event: m.event(), Condition: tested, Check: isCheck}
		if isCheck {
			recheck.Required = tested
			if other := n.next[0]; other == nil || !other.viable {
				recheck.Required = m.not(tested)
			}
		}
		m.entry.Rechecks = append(m.entry.Rechecks, recheck)
	case tested.Op == Const && isCheck:
		if recheck := m.entry.Rechecks[last]; recheck.Required == nil && recheck.Conditions == m.state.conditions && recheck.storage == m.state.storage {
			recheck.Check, recheck.Required = true, recheck.Condition
		}
	}
}

// testsInputSize tells what the source asks about the length of its input, as a forwarder's caller does, from ABI decoding.
func (m *machine) testsInputSize(condition *Term) bool {
	return len(m.code.Map) > 0 && m.expressionAt(m.instruction) != nil || condition.From(FromCaller)
}

func (m *machine) recordBranch(n *node, conditions [2]*Term, open [2]bool) *Branch {
	branch := &Branch{Event: m.event(), Condition: conditions[0], Check: open[0] != open[1], Generated: m.inGeneratedCode() || m.checksIndex() || len(n.block.pointees) > 0}
	for side, next := range n.next {
		if !open[side] {
			branch.Condition = conditions[1-side]
		} else if !branch.Check && n.loop != nil && !n.loop.Contains(next.loop) {
			branch.Condition, branch.Leaves = conditions[1-side], n.loop
		}
	}
	m.entry.Branches = append(m.entry.Branches, branch)
	return branch
}

// checksIndex recognises the bounds checks of arrays, which solc writes inline.
func (m *machine) checksIndex() bool {
	node := m.syntax(m.instruction)
	if node == nil {
		return false
	}
	callee := node.Child("expression")
	return node.Kind == "IndexAccess" || node.Kind == "FunctionCall" && callee.Name == "pop" && callee.Declaration == nil
}

// maxPairing bounds the search for the two paths that parted last.
const maxPairing = 12

// merge joins states, those that parted last first, so that each join undoes one branch.
func (m *machine) merge(states []*state) *state {
	for len(states) > 1 {
		first, second, deepest := len(states)-2, len(states)-1, -1
		for i := max(len(states)-maxPairing, 0); i < len(states) && len(states) > 2; i++ {
			for j := i + 1; j < len(states); j++ {
				if depth := sharedCondition(states[i].conditions, states[j].conditions).length(); depth > deepest {
					first, second, deepest = i, j, depth
				}
			}
		}
		m.absorb(states[first], states[second])
		states = slices.Delete(states, second, second+1)
	}
	return states[0]
}

func (m *machine) absorb(s, other *state) {
	var tookFirst *Term
	s.conditions, tookFirst = m.join(s.conditions, other.conditions)
	for i, value := range other.stack {
		s.stack[i] = m.choice(tookFirst, s.stack[i], value)
	}
	s.heap = m.joinMemory(tookFirst, s.heap, other.heap)
	s.scratch = m.joinMemory(tookFirst, s.scratch, other.scratch)
	s.storage = joinStorage(tookFirst, s.storage, other.storage)
	if s.free != other.free {
		s.free = m.newPointer()
	}
	s.lastPayment = max(s.lastPayment, other.lastPayment)
	if s.lastCall == nil {
		s.lastCall = other.lastCall
	}
}
