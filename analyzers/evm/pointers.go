package evm

import (
	"slices"
	"strings"

	"solward/solc"
)

// A pointee is a function that the source uses as a value, and so a pointer in storage or memory may hold.
type pointee struct {
	start *block
	shape string
}

var mutabilities = strings.NewReplacer(" pure", "", " view", "")

// callPointer follows a call whose function is not on the stack as a label, into each function of that type.
func (g *graph) callPointer(n *node, base int, labels []uint64) {
	call := g.syntax(n.block.last)
	if pointees := g.pointeesOf(call); len(pointees) > 0 {
		n.next[0] = g.nodeFor(g.caseFor(n.block, pointees), n.frame, labels)
		return
	}
	n.skipped = &frame{base: base}
	g.resumeAfter(skippedCall{n, slices.Clone(labels[:base])}, resultCount(call))
}

// caseFor makes up a block that stands where the jump does, and picks between the first function and the rest.
func (g *graph) caseFor(jump *block, pointees []*block) *block {
	key := frameKey{call: jump.last, callee: pointees[0]}
	if g.cases[key] == nil {
		g.cases[key] = &block{index: jump.index, first: jump.last, last: jump.last, pointees: pointees}
	}
	return g.cases[key]
}

func (g *graph) tryPointee(n *node) {
	g.call(n, n.block.pointees[0], g.returnAddress(n, n.labels), n.labels)
	if rest := n.block.pointees[1:]; len(rest) > 0 {
		n.next[1] = g.nodeFor(g.caseFor(n.block, rest), n.frame, n.labels)
	}
}

// choosePointee takes the last function without a test, so that no path ends here.
func (m *machine) choosePointee(n *node) {
	m.instruction = n.block.last
	if len(n.block.pointees) == 1 || n.skipped != nil {
		m.finishJump(n)
		return
	}
	m.branch(n, m.binary(Equal, m.state.jumpTarget, m.number(int(m.address(n.block.pointees[0])))))
}

func (p *program) pointeesOf(call *solc.Node) (starts []*block) {
	callee := call.Child("expression")
	if callee == nil || p.definition == nil {
		return nil
	}
	if p.pointed == nil {
		p.pointed = p.findPointees()
	}
	for _, each := range p.pointed {
		if each.shape == mutabilities.Replace(callee.Type) && !slices.Contains(starts, each.start) {
			starts = append(starts, each.start)
		}
	}
	return starts
}

// findPointees goes by name, because an override of the function that is named may be the one that runs.
func (p *program) findPointees() []pointee {
	shapes := map[string]string{}
	for _, base := range p.definition.Bases {
		for node := range base.Walk() {
			isCalled := node.Role == "expression" && node.Parent.Kind != "Return"
			if node.Declaration != nil && node.Declaration.Kind == "FunctionDefinition" && strings.HasPrefix(node.Type, "function") && !isCalled {
				shapes[node.Declaration.Name] = mutabilities.Replace(node.Type)
			}
		}
	}
	found := []pointee{}
	for _, start := range p.functionStarts() {
		if shape, isPointed := shapes[p.functionAt(start).Name]; isPointed {
			found = append(found, pointee{start, shape})
		}
	}
	return found
}

// functionStarts returns the block at which each function's body starts. For a public function, that is where its
// part of the dispatcher jumps to.
func (p *program) functionStarts() (starts []*block) {
	seen := map[*solc.Node]bool{nil: true}
	for i := range p.blocks {
		start := &p.blocks[i]
		function := p.functionAt(start)
		if function != nil && (function.Visibility == "public" || function.Visibility == "external") {
			if start = p.staticTarget(start); start == nil || p.instructions[p.blocks[i].last].Jump != solc.JumpIn || p.functionAt(start) != function {
				continue
			}
		}
		if !seen[function] && p.destinations[uint64(p.instructions[start.first].PC)] != nil {
			seen[function], starts = true, append(starts, start)
		}
	}
	return starts
}

// resultCount returns how many stack slots a call expression leaves. Without syntax, one is the best guess.
func resultCount(call *solc.Node) int {
	switch {
	case call == nil:
		return 1
	case call.Type == "tuple()":
		return 0
	}
	slots := 1 + strings.Count(call.Type, "[] calldata") + strings.Count(call.Type, "bytes calldata") + strings.Count(call.Type, "string calldata")
	if strings.HasPrefix(call.Type, "tuple(") {
		slots += strings.Count(call.Type, ",")
	}
	return slots
}
