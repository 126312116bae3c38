package evm

import (
	"slices"

	"github.com/ethereum/go-ethereum/core/vm"

	"solward/solc"
)

// A Contract is all that the analysis knows of one contract.
// Its events and terms cache what they compute, so only one goroutine at a time may call their methods.
type Contract struct {
	*solc.Contract
	// Entries holds the constructor, the external entry points in the dispatcher's order, and the internal ones.
	Entries []*Entry
	// Variables holds the storage that any entry point touches, in order of first use.
	Variables []*Variable

	builder  *builder
	runtime  *program
	pushed   map[*program][]*Term
	blocksOf map[*solc.Node]*ownedBlocks
	// spent counts the work against the budget of a contract without source.
	spent int
}

// Analyse interprets every entry point of a contract. For bare bytecode, only Runtime.Bytes needs to be set.
func Analyse(compiled *solc.Contract) *Contract {
	c := &Contract{
		Contract: compiled,
		builder:  newBuilder(),
		runtime:  newProgram(compiled.Runtime, compiled.Definition),
		pushed:   map[*program][]*Term{},
		blocksOf: map[*solc.Node]*ownedBlocks{},
	}
	if compiled.Creation != nil {
		if creation := newProgram(compiled.Creation, compiled.Definition); len(creation.blocks) > 0 {
			c.add(&Entry{Kind: Constructor, Function: c.special("constructor"), program: creation}, &creation.blocks[0], nil, nil)
		}
	}
	if len(c.runtime.blocks) > 0 {
		c.addDispatched()
		c.addUnreached()
	}
	c.indexVariables()
	return c
}

// Entry returns the external entry point with a selector, or nil.
func (c *Contract) Entry(selector uint32) *Entry {
	for _, entry := range c.Entries {
		if entry.HasSelector && entry.Selector == selector && entry.Kind == External {
			return entry
		}
	}
	return nil
}

// special returns the constructor, fallback or receive function that applies to the contract, or nil.
func (c *Contract) special(variant string) *solc.Node {
	if c.Definition == nil {
		return nil
	}
	for _, base := range c.Definition.Bases {
		for _, member := range base.Children {
			if member.Kind == "FunctionDefinition" && member.Variant == variant {
				return member
			}
		}
	}
	return nil
}

func (c *Contract) addDispatched() {
	p, kind := c.runtime, External
	if c.Definition != nil && c.Definition.Variant != "contract" {
		kind = Internal
	}
	misses := map[*block]*block{}
	for _, r := range p.routes {
		modifier, isWrapper := c.Wrappers[r.selector]
		if _, declared := c.Signatures[r.selector]; !declared && !isWrapper && c.Definition != nil {
			continue
		}
		misses[r.test] = r.miss
		if !isWrapper {
			c.add(&Entry{Kind: kind, Selector: r.selector, HasSelector: true, Function: c.declarationOf(r), program: p}, r.match, nil, nil)
		} else if modifier != nil {
			c.add(&Entry{Kind: Internal, Function: modifier, program: p}, r.match, nil, nil)
		}
	}
	var inputSize *Term
	if receive := c.special("receive"); receive != nil {
		c.add(&Entry{Function: receive, program: p}, &p.blocks[0], misses, c.builder.zero)
		inputSize = c.builder.fresh(Op(vm.CALLDATASIZE), fromInputSize, wordBits)
		inputSize.truth = c.builder.one
	}
	if fallback := c.special("fallback"); fallback != nil || c.Definition == nil {
		c.add(&Entry{Function: fallback, program: p}, &p.blocks[0], misses, inputSize)
	}
}

func (c *Contract) declarationOf(r route) *solc.Node {
	if c.Runtime.Optimized {
		// ViaIR maps its whole dispatcher to the contract.
		return c.Declaration(r.selector)
	}
	return c.runtime.syntax(r.match.first).Enclosing("FunctionDefinition", "VariableDeclaration")
}

// addUnreached enters the contract's own functions that no entry point calls. Those that other functions
// mention come last, so that a helper is seen with its caller's checks whenever it has a caller.
func (c *Contract) addUnreached() {
	if c.Definition == nil {
		return
	}
	p := c.runtime
	starts := map[*solc.Node]*block{}
	var functions []*solc.Node
	for i := range p.blocks {
		b := &p.blocks[i]
		if first := p.instructions[b.first]; first.Op != vm.JUMPDEST || !c.Definition.Span.Contains(first.Span) {
			continue
		}
		if f := p.functionAt(b); f != nil && f.Parent == c.Definition && !f.Abstract && starts[f] == nil && c.blocksOf[f] == nil {
			starts[f] = b
			functions = append(functions, f)
		}
	}
	mentioned := map[*solc.Node]bool{}
	for _, function := range functions {
		for node := range function.Child("body").Walk() {
			mentioned[node.Declaration] = node.Declaration != function
		}
	}
	for _, helpers := range []bool{false, true} {
		for _, function := range functions {
			if mentioned[function] == helpers && c.blocksOf[function] == nil {
				c.add(&Entry{Kind: Internal, Function: function, program: p}, starts[function], nil, nil)
			}
		}
	}
}

// add analyses an entry point. A nil inputSize stands for any.
func (c *Contract) add(entry *Entry, start *block, misses map[*block]*block, inputSize *Term) {
	if entry.Contract = c; !entry.afford(0) {
		entry.Err, c.Entries = ErrBudget, append(c.Entries, entry)
		return
	}
	defer func() { c.spent += blockCost*entry.nodeCount + entry.eventsCost() }()
	p := entry.program
	g := p.unfold(start, entry.Function, entry.Kind == Internal && !entry.HasSelector, misses, c.maxBlocks())
	entry.nodeCount, entry.Err = len(g.nodes), g.err
	c.Entries = append(c.Entries, entry)
	c.attribute(g)
	if len(g.nodes) > c.maxBlocks() {
		return
	}
	if inputSize == nil {
		inputSize = c.builder.atom(Op(vm.CALLDATASIZE))
	}
	if c.pushed[p] == nil {
		c.pushed[p] = make([]*Term, len(p.instructions))
	}
	m := &machine{
		builder: c.builder, graph: g, entry: entry, inputSize: inputSize, pushed: c.pushed[p],
		usages: map[callSite]*Usage{}, missing: c.builder.fresh(Missing, FromUnknown, 1),
		invocations: map[*frame]*invocation{}, arguments: map[*frame][]*Term{},
	}
	m.interpret()
	entry.dropReverted(g)
}

// dropReverted removes the effects after which only paths that turned out to revert remain.
func (e *Entry) dropReverted(g *graph) {
	commits := make([]bool, len(g.nodes))
	var work []*node
	for _, exit := range e.Exits {
		work = append(work, exit.node)
	}
	for _, n := range g.nodes {
		if n.lost {
			work = append(work, n)
		}
	}
	for len(work) > 0 {
		n := work[len(work)-1]
		work = work[:len(work)-1]
		if commits[n.id] {
			continue
		}
		commits[n.id] = true
		for _, before := range g.predecessors.of(n) {
			if before.taken[0] && before.next[0] == n || before.taken[1] && before.next[1] == n {
				work = append(work, before)
			}
		}
	}
	for _, branch := range e.Branches {
		branch.findRequired(commits)
	}
	e.Writes = slices.DeleteFunc(e.Writes, func(w *Write) bool { return !commits[w.node.id] })
	e.Calls = slices.DeleteFunc(e.Calls, func(c *Call) bool { return !commits[c.node.id] })
	e.Logs = slices.DeleteFunc(e.Logs, func(l *Log) bool { return !commits[l.node.id] })
	e.CopyWrites = slices.DeleteFunc(e.CopyWrites, func(w *CopyWrite) bool { return !commits[w.node.id] })
	e.Operations = slices.DeleteFunc(e.Operations, func(o *Operation) bool { return !commits[o.node.id] })
}

func (c *Contract) indexVariables() {
	note := func(v *Variable) {
		if len(v.Reads)+len(v.Writes) == 0 {
			c.Variables = append(c.Variables, v)
		}
	}
	for _, entry := range c.Entries {
		for _, read := range entry.Reads {
			note(read.Variable)
			read.Reads = append(read.Reads, read)
		}
		for _, write := range entry.Writes {
			note(write.Variable)
			write.Writes = append(write.Writes, write)
		}
	}
}
