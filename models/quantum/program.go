package quantum

import (
	"math/bits"
	"sync"
)

// A Program is a circuit arranged for speed. It is safe for concurrent use.
//
// Its methods take one angle for each rotation of the circuit, and panic on any other number.
type Program struct {
	qubits, rotations int
	layers            []layer
	// parity marks the index bits whose parity qubit 0 holds after the last CNOTs. Measuring that parity
	// saves applying those CNOTs, and the last gates of all other qubits.
	parity      uint
	evaluations sync.Pool
}

// A layer is one-qubit gates followed by CNOTs.
type layer struct {
	chains []chain
	// shuffle is nil when no CNOT follows.
	shuffle *permutation
}

// A chain is the consecutive gates of one qubit, which are fused into one matrix.
type chain struct {
	bit   int
	steps []step
}

// A step is a one-qubit gate and, for a rotation, the index of its angle.
type step struct {
	kind  Kind
	angle int
}

// Compile checks a circuit and prepares it to be run many times.
func Compile(circuit Circuit) (*Program, error) {
	if err := circuit.check(); err != nil {
		return nil, err
	}
	program := &Program{qubits: circuit.Qubits}
	for gates := circuit.Gates; len(gates) > 0 || program.layers == nil; {
		var local, entangling []Gate
		local, gates = leading(gates, func(gate Gate) bool { return gate.Kind != CX })
		entangling, gates = leading(gates, func(gate Gate) bool { return gate.Kind == CX })
		program.layers = append(program.layers, layer{program.chains(local), program.permutation(entangling)})
		program.parity = program.measuredParity(entangling)
	}
	program.evaluations.New = func() any { return newEvaluation(program) }
	return program, nil
}

func leading(gates []Gate, matches func(Gate) bool) (matching, rest []Gate) {
	count := 0
	for count < len(gates) && matches(gates[count]) {
		count++
	}
	return gates[:count], gates[count:]
}

// bit returns the position of a qubit in a state's index.
func (p *Program) bit(qubit int) int { return p.qubits - 1 - qubit }

// chains groups one-qubit gates by qubit, in ascending order of bits, and numbers their angles.
func (p *Program) chains(gates []Gate) []chain {
	steps := make([][]step, p.qubits)
	for _, gate := range gates {
		bit := p.bit(gate.Target)
		steps[bit] = append(steps[bit], step{gate.Kind, p.rotations})
		if gate.Kind.rotates() {
			p.rotations++
		}
	}
	var chains []chain
	for bit := range steps {
		if steps[bit] != nil {
			chains = append(chains, chain{bit, steps[bit]})
		}
	}
	return chains
}

func (p *Program) measuredParity(entangling []Gate) uint {
	parity := uint(1) << p.bit(0)
	for i := len(entangling) - 1; i >= 0; i-- {
		parity ^= (parity >> p.bit(entangling[i].Target) & 1) << p.bit(entangling[i].Control)
	}
	return parity
}

// A permutation is the effect of consecutive CNOTs. It is linear over the bits of an index, so the amplitude that
// ends at high*len(low)+low comes from high[high] XOR low[low], and two small tables serve any size.
type permutation struct{ low, high []uint32 }

func (p *Program) permutation(entangling []Gate) *permutation {
	if len(entangling) == 0 {
		return nil
	}
	table := func(firstBit, size int) []uint32 {
		origins := make([]uint32, size)
		for index := 1; index < size; index++ {
			lowest := bits.TrailingZeros(uint(index))
			if rest := index ^ 1<<lowest; rest != 0 {
				origins[index] = origins[rest] ^ origins[1<<lowest]
			} else {
				origins[index] = p.origin(entangling, 1<<(firstBit+lowest))
			}
		}
		return origins
	}
	lowBits := min(p.qubits, 10)
	return &permutation{low: table(0, 1<<lowBits), high: table(lowBits, 1<<(p.qubits-lowBits))}
}

// origin returns the index that the CNOTs move to the given one.
func (p *Program) origin(entangling []Gate, index uint32) uint32 {
	for i := len(entangling) - 1; i >= 0; i-- {
		index ^= (index >> p.bit(entangling[i].Control) & 1) << p.bit(entangling[i].Target)
	}
	return index
}

func (p *permutation) apply(to, from State) {
	if len(p.high) == 1 {
		p.gather(to, from, 0, 1)
		return
	}
	inParallel(len(p.high), len(from), func(start, end int) { p.gather(to, from, start, end) })
}

func (p *permutation) gather(to, from State, start, end int) {
	for row := start; row < end; row++ {
		high, block := p.high[row], to[row*len(p.low):][:len(p.low)]
		for i, low := range p.low {
			block[i] = from[high^low]
		}
	}
}

func (p *permutation) undo(to, from State) {
	for row, high := range p.high {
		block := from[row*len(p.low):][:len(p.low)]
		for i, low := range p.low {
			to[high^low] = block[i]
		}
	}
}
