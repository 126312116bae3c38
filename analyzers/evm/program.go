// Package evm finds out what a contract's bytecode does.
//
// It splits the code into blocks, recovers the dispatcher, and unfolds each entry point into a graph in which
// every internal call has its own copy of the callee. One pass over that graph, with symbolic values and merged
// paths, yields the entry point's reads, writes, calls and checks, each with the conditions that hold there.
// A source map adds names and positions, but the analysis does not need one.
package evm

import (
	"sync"

	"github.com/ethereum/go-ethereum/core/vm"
	"github.com/ethereum/go-ethereum/params"

	"solward/solc"
)

// An Instruction is one opcode with its operand.
type Instruction struct {
	PC      int
	Op      vm.OpCode
	Operand []byte
	solc.Mapping
}

// Disassemble decodes bytecode. With a source map it stops at the first STOP or INVALID past the map, since data follows.
// The map itself can end too soon: before 0.8.10, solc gives one entry to all the instructions that place an immutable.
func Disassemble(code *solc.Code) []Instruction {
	instructions := make([]Instruction, 0, max(len(code.Map), len(code.Bytes)*2/3))
	for pc := 0; pc < len(code.Bytes); {
		instruction := Instruction{PC: pc, Op: vm.OpCode(code.Bytes[pc])}
		if len(instructions) < len(code.Map) {
			instruction.Mapping = code.Map[len(instructions)]
		} else if len(code.Map) > 0 && (instruction.Op == vm.INVALID || instruction.Op == vm.STOP) {
			break
		}
		pc++
		if instruction.Op.IsPush() {
			end := min(pc+int(instruction.Op-vm.PUSH0), len(code.Bytes))
			instruction.Operand, pc = code.Bytes[pc:end], end
		}
		instructions = append(instructions, instruction)
	}
	return instructions
}

// smallOperand returns what a PUSH of at most eight bytes pushes.
func (in *Instruction) smallOperand() (value uint64, ok bool) {
	if !in.Op.IsPush() || len(in.Operand) > 8 {
		return 0, false
	}
	for _, b := range in.Operand {
		value = value<<8 | uint64(b)
	}
	return value, true
}

// stackEffect is how many values an opcode takes and leaves.
type stackEffect struct {
	pops, pushes int
	defined      bool
}

var stackEffects = sync.OnceValue(func() *[256]stackEffect {
	// The error only says that a fork after the newest has no table of its own.
	table, _ := vm.LookupInstructionSet(params.MergedTestChainConfig.Rules(params.MergedTestChainConfig.LondonBlock, true, 0))
	var effects [256]stackEffect
	for op, operation := range table {
		pops, limit := operation.Stack()
		effects[op] = stackEffect{pops, int(params.StackLimit) + pops - limit, operation.HasCost() || vm.OpCode(op) == vm.STOP}
	}
	return &effects
})

// A block is a run of instructions that is entered at the top and left at the bottom.
type block struct {
	index       int
	first, last int
	// changes lists, as offsets from the height on entry, the older stack slots that the block may overwrite.
	changes []int
	stub    bool
	// selfCall is the function that the block's last instruction calls through "this".
	selfCall *solc.Node
	// pointees is set on a made-up block, which tries the first of the functions that a pointer may hold.
	pointees []*block
}

// A program is decoded code, shared by all of its entry points.
type program struct {
	code         *solc.Code
	instructions []Instruction
	blocks       []block
	// destinations maps the address of each JUMPDEST to its block.
	destinations map[uint64]*block
	// labelWidth is the operand size that solc uses for every jump label of this code, or 0 if the code does not show it.
	labelWidth int
	effects    *[256]stackEffect
	syntaxAt   map[solc.Span]*solc.Node
	// casts maps an instruction to the narrowing conversion whose argument it leaves on the stack.
	casts  []*solc.Node
	routes []route
	// definition is the contract in the source, or nil. pointed holds its functions that are used as values.
	definition *solc.Node
	pointed    []pointee
}

func newProgram(code *solc.Code, definition *solc.Node) *program {
	p := &program{
		definition:   definition,
		code:         code,
		instructions: Disassemble(code),
		destinations: map[uint64]*block{},
		effects:      stackEffects(),
		syntaxAt:     map[solc.Span]*solc.Node{},
	}
	first := 0
	for i := range p.instructions {
		op := p.instructions[i].Op
		if op == vm.JUMPI && p.labelWidth == 0 && i > 0 {
			p.labelWidth = len(p.instructions[i-1].Operand)
		}
		selfCall := p.calledThroughThis(i)
		if i+1 == len(p.instructions) || p.instructions[i+1].Op == vm.JUMPDEST || op == vm.JUMP || op == vm.JUMPI || p.halts(op) || selfCall != nil {
			p.blocks = append(p.blocks, p.newBlock(first, i))
			p.blocks[len(p.blocks)-1].selfCall = selfCall
			first = i + 1
		}
	}
	for i := range p.blocks {
		if start := p.instructions[p.blocks[i].first]; start.Op == vm.JUMPDEST {
			p.destinations[uint64(start.PC)] = &p.blocks[i]
		}
	}
	p.findCasts()
	p.routes = p.findRoutes()
	return p
}

func (p *program) newBlock(first, last int) block {
	b := block{index: len(p.blocks), first: first, last: last}
	height := 0
	change := func(slot int) {
		if slot < 0 {
			b.changes = append(b.changes, slot)
		}
	}
	for _, in := range p.instructions[first : last+1] {
		b.stub = b.stub || in.Stub
		effect := p.effects[in.Op]
		switch {
		case isSwap(in.Op):
			change(height - 1)
			change(height - effect.pops)
		case !isDup(in.Op):
			for i := 1; i <= effect.pops; i++ {
				change(height - i)
			}
		}
		height += effect.pushes - effect.pops
	}
	return b
}

// following returns the block that comes after b in the code, or nil.
func (p *program) following(b *block) *block {
	if b.index+1 == len(p.blocks) {
		return nil
	}
	return &p.blocks[b.index+1]
}

// syntax returns the innermost node around an instruction, or nil for generated code.
func (p *program) syntax(instruction int) *solc.Node {
	span := p.instructions[instruction].Span
	if span.Source == nil {
		return nil
	}
	node, known := p.syntaxAt[span]
	if !known {
		node = span.Node()
		p.syntaxAt[span] = node
	}
	return node
}

func (p *program) halts(op vm.OpCode) bool {
	return succeeds(op) || op == vm.REVERT || op == vm.INVALID || !p.effects[op].defined
}

func succeeds(op vm.OpCode) bool { return op == vm.STOP || op == vm.RETURN || op == vm.SELFDESTRUCT }
func isDup(op vm.OpCode) bool    { return op >= vm.DUP1 && op <= vm.DUP16 }
func isSwap(op vm.OpCode) bool   { return op >= vm.SWAP1 && op <= vm.SWAP16 }
