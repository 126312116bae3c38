package quantum

import (
	"math/bits"
	"runtime"
	"sync"

	"gonum.org/v1/gonum/cmplxs"
)

// A State holds the amplitude of each basis state.
type State []complex128

// A bitGate is a matrix for the qubit at one bit of the index.
type bitGate struct {
	bit    int
	matrix matrix
}

func probability(amplitude complex128) float64 {
	return real(amplitude)*real(amplitude) + imag(amplitude)*imag(amplitude)
}

// Fidelity returns |<s|other>|².
func (s State) Fidelity(other State) float64 { return probability(cmplxs.Dot(s, other)) }

func (s State) qubits() int { return bits.TrailingZeros(uint(len(s))) }

// setProduct sets the state that gates, in ascending order of bits, make of |0...0>. Nothing is entangled yet,
// so all of them together cost less than one gate on a full state.
func (s State) setProduct(gates []bitGate) {
	s[0] = 1
	for size := 1; size < len(s); size *= 2 {
		zero, one := s[:size], s[size:2*size]
		if len(gates) == 0 || 1<<gates[0].bit != size {
			clear(one)
			continue
		}
		cmplxs.ScaleTo(one, gates[0].matrix[2], zero)
		cmplxs.Scale(gates[0].matrix[0], zero)
		gates = gates[1:]
	}
}

// blockBits sets the number of amplitudes, 256 KiB of them, that stay in a core's own cache.
const blockBits = 14

// applyAll applies gates on distinct bits, given in ascending order. It overwrites spare.
func (s State) applyAll(gates []bitGate, spare State) {
	if len(s) <= 1<<blockBits {
		s.applyEach(gates, 0)
		return
	}
	// A large state is read from memory twice, not once for each gate.
	low := 0
	for low < len(gates) && gates[low].bit < blockBits {
		low++
	}
	inParallel(len(s)>>blockBits, len(s), func(start, end int) {
		for block := start; block < end; block++ {
			s[block<<blockBits:][:1<<blockBits].applyEach(gates[:low], 0)
		}
	})
	if low < len(gates) {
		s.applyAcrossBlocks(gates[low:], spare)
	}
}

// applyAcrossBlocks copies a strip of each block into one tile, where the high bits are near each other.
func (s State) applyAcrossBlocks(gates []bitGate, spare State) {
	blocks, highBits := len(s)>>blockBits, s.qubits()-blockBits
	strip := 1 << (blockBits - highBits)
	inParallel(blocks, len(s), func(start, end int) {
		tile := spare[start<<blockBits:][:1<<blockBits]
		for offset := start * strip; offset < end*strip; offset += strip {
			for block := range blocks {
				copy(tile[block*strip:][:strip], s[block<<blockBits+offset:])
			}
			tile.applyEach(gates, highBits)
			for block := range blocks {
				copy(s[block<<blockBits+offset:], tile[block*strip:][:strip])
			}
		}
	})
}

func (s State) applyEach(gates []bitGate, bitsDropped int) {
	for i := range gates {
		apply(s, 1<<(gates[i].bit-bitsDropped), &gates[i].matrix)
	}
}

// inParallel shares count items among the cores, unless they touch too few amplitudes to pay for that.
func inParallel(count, amplitudes int, work func(start, end int)) {
	const worthSharing = 1 << 17
	if amplitudes < worthSharing {
		work(0, count)
		return
	}
	workers := min(runtime.GOMAXPROCS(0), count)
	var group sync.WaitGroup
	for worker := 1; worker < workers; worker++ {
		group.Go(func() { work(worker*count/workers, (worker+1)*count/workers) })
	}
	work(0, count/workers)
	group.Wait()
}
