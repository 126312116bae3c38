package evm

import "slices"

// A Loop is a cycle of the control flow, in one calling context.
type Loop struct {
	Parent *Loop
	// Repeats holds when an iteration ends and the next one starts. It is nil if none does.
	Repeats *Condition

	header *node
	// body lists, in execution order, the loop's own nodes and the headers of the loops right inside it.
	body []*node
	// changes marks the stack slots that an iteration may overwrite.
	changes []bool
	// exits are the nodes at which execution goes on after the loop.
	exits []*node
}

// Contains reports whether inner is this loop or lies inside it.
func (l *Loop) Contains(inner *Loop) bool {
	for ; inner != nil; inner = inner.Parent {
		if inner == l {
			return true
		}
	}
	return false
}

// schedule finds the graph's loops and returns the nodes outside them, with the outermost headers, in execution order.
// Nodes from which every path reverts are left out.
func (g *graph) schedule() []*node {
	g.predecessors = g.findPredecessors()
	g.markViable()
	order := g.reversePostorder()
	for _, header := range slices.Backward(order) {
		collectLoop(header, g.predecessors)
	}
	var outermost []*node
	for _, n := range order {
		owner := n.loop
		if owner != nil && owner.header == n {
			owner.body = append(owner.body, n)
			owner = owner.Parent
		}
		if owner == nil {
			outermost = append(outermost, n)
		} else {
			owner.body = append(owner.body, n)
		}
		n.markChanges()
	}
	return outermost
}

// predecessorTable lists each node's predecessors in one shared slice.
type predecessorTable struct {
	start []int32
	nodes []*node
}

func (t predecessorTable) of(n *node) []*node { return t.nodes[t.start[n.id]:t.start[n.id+1]] }

func (g *graph) findPredecessors() predecessorTable {
	t := predecessorTable{start: make([]int32, len(g.nodes)+1)}
	for _, n := range g.nodes {
		for _, next := range n.next {
			if next != nil {
				t.start[next.id]++
			}
		}
	}
	for i := range g.nodes {
		t.start[i+1] += t.start[i]
	}
	t.nodes = make([]*node, t.start[len(g.nodes)])
	for _, n := range g.nodes {
		for _, next := range n.next {
			if next != nil {
				t.start[next.id]--
				t.nodes[t.start[next.id]] = n
			}
		}
	}
	return t
}

// markViable marks the nodes from which the call can still succeed.
func (g *graph) markViable() {
	var work []*node
	for _, n := range g.nodes {
		if n.returns || n.lost || succeeds(g.instructions[n.block.last].Op) && n.next[0] == nil {
			work = append(work, n)
		}
	}
	for len(work) > 0 {
		n := work[len(work)-1]
		work = work[:len(work)-1]
		if !n.viable {
			n.viable = true
			work = append(work, g.predecessors.of(n)...)
		}
	}
}

func (g *graph) reversePostorder() []*node {
	var order []*node
	seen := make([]bool, len(g.nodes))
	var visit func(n *node)
	visit = func(n *node) {
		if n == nil || !n.viable || seen[n.id] {
			return
		}
		seen[n.id] = true
		visit(n.next[0])
		visit(n.next[1])
		order = append(order, n)
	}
	visit(g.nodes[0])
	slices.Reverse(order)
	for i, n := range order {
		n.order = i
	}
	return order
}

// collectLoop makes a loop of the nodes that lead back to header, if any do. Inner loops must be collected first.
func collectLoop(header *node, predecessors predecessorTable) {
	var work []*node
	for _, n := range predecessors.of(header) {
		if n.order >= header.order {
			work = append(work, n)
		}
	}
	if len(work) == 0 {
		return
	}
	loop := &Loop{header: header, changes: make([]bool, header.height)}
	header.loop = loop
	for len(work) > 0 {
		n := work[len(work)-1]
		work = work[:len(work)-1]
		if n.order < header.order {
			continue
		}
		if n.loop == nil {
			n.loop = loop
			work = append(work, predecessors.of(n)...)
			continue
		}
		inner := n.loop
		for inner.Parent != nil {
			inner = inner.Parent
		}
		if inner != loop {
			inner.Parent = loop
			work = append(work, predecessors.of(inner.header)...)
		}
	}
}

func (n *node) markChanges() {
	for loop := n.loop; loop != nil; loop = loop.Parent {
		for _, offset := range n.block.changes {
			if slot := n.height + offset; slot >= 0 && slot < len(loop.changes) {
				loop.changes[slot] = true
			}
		}
	}
}
