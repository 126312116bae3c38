package evm

import (
	"github.com/ethereum/go-ethereum/core/vm"

	"solward/solc"
)

// FeatureCount is the number of opcode features of a function.
const FeatureCount = 258

// The two totals that follow the 256 opcode counts.
const (
	FeatureInstructions = 256
	FeatureBlocks       = 257
)

// Features counts each opcode of a function, then its instructions and its basic blocks.
type Features [FeatureCount]float64

// ownedBlocks marks the blocks of one program that belong to a function.
type ownedBlocks struct {
	program *program
	owned   []bool
}

// attribute gives each block to the source function that runs it. A function owns its modifiers, its ABI
// decoding and the compiler helpers that it calls, but not the source functions that it calls.
func (c *Contract) attribute(g *graph) {
	var function *solc.Node
	var blocks *ownedBlocks
	for _, n := range g.nodes {
		owner := n.frame.function
		if g.program != c.runtime && n.frame.parent == nil {
			// Constructors are inlined, those of the bases too.
			if inner := g.syntax(n.block.first).Enclosing("FunctionDefinition"); inner != nil {
				owner = inner
			}
		}
		if owner == nil {
			continue
		}
		if owner != function {
			function, blocks = owner, c.blocksOf[owner]
			if blocks == nil || blocks.program != g.program {
				blocks = &ownedBlocks{g.program, make([]bool, len(g.blocks))}
				c.blocksOf[owner] = blocks
			}
		}
		blocks.owned[n.block.index] = true
	}
}

// Instructions returns a function's instructions in code order, or nil if no code was generated for it.
func (c *Contract) Instructions(function *solc.Node) []Instruction {
	var instructions []Instruction
	if blocks := c.blocksOf[function]; blocks != nil {
		for i, b := range blocks.program.blocks {
			if blocks.owned[i] {
				instructions = append(instructions, blocks.program.instructions[b.first:b.last+1]...)
			}
		}
	}
	return instructions
}

// Features returns a function's opcode features. Operands are left out, since they carry names and messages.
func (c *Contract) Features(function *solc.Node) *Features {
	var features Features
	blocks := c.blocksOf[function]
	if blocks == nil {
		return &features
	}
	for i, b := range blocks.program.blocks {
		if !blocks.owned[i] {
			continue
		}
		features[FeatureBlocks]++
		for _, in := range blocks.program.instructions[b.first : b.last+1] {
			features[in.Op]++
			features[FeatureInstructions]++
		}
	}
	return &features
}

// Opcode returns the opcode of the event's instruction.
func (e *Event) Opcode() vm.OpCode { return e.Entry.program.instructions[e.instruction].Op }
