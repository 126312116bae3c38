// Kernelgen writes the simulator's AVX2 kernels. A vector holds two amplitudes, each as a real and an imaginary part.
package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

const amplitudeBytes = 16

func main() {
	generateApply()
	generateOverlaps()
	build.Generate()
}

// pairs addresses two pairs of amplitudes at an offset into a state.
type pairs struct {
	offset, stride reg.Register
	// adjacent is set for a stride of one, where the halves of a pair share a vector.
	adjacent bool
}

func (p pairs) addresses(state reg.Register) (first, second operand.Mem) {
	base := build.GP64()
	build.LEAQ(operand.Mem{Base: state, Index: p.offset, Scale: 1}, base)
	if p.adjacent {
		return operand.Mem{Base: base}, operand.Mem{Base: base, Disp: 2 * amplitudeBytes}
	}
	return operand.Mem{Base: base}, operand.Mem{Base: base, Index: p.stride, Scale: 1}
}

// regroup turns adjacent pairs into a vector of zeros and a vector of ones, and back.
func (p pairs) regroup(first, second reg.VecVirtual) (low, high reg.VecVirtual) {
	if !p.adjacent {
		return first, second
	}
	low, high = build.YMM(), build.YMM()
	build.VPERM2F128(operand.U8(0x20), second, first, low)
	build.VPERM2F128(operand.U8(0x31), second, first, high)
	return low, high
}

func (p pairs) load(first, second operand.Mem) (zeros, ones reg.VecVirtual) {
	zeros, ones = build.YMM(), build.YMM()
	build.VMOVUPD(first, zeros)
	build.VMOVUPD(second, ones)
	return p.regroup(zeros, ones)
}

// forEachPairs emits the body twice: in a loop for a stride of one, and in a loop for all other strides.
func forEachPairs(stateName string, body func(pairs)) {
	size := build.Load(build.Param(stateName).Len(), build.GP64())
	stride := build.Load(build.Param("stride"), build.GP64())
	offset, skip := build.GP64(), build.GP64()
	build.SHLQ(operand.U8(4), size)
	build.SHLQ(operand.U8(4), stride)
	build.XORQ(offset, offset)
	build.CMPQ(stride, operand.U8(amplitudeBytes))
	build.JEQ(operand.LabelRef("adjacent"))

	build.Label("apart")
	body(pairs{offset: offset, stride: stride})
	build.ADDQ(operand.U8(2*amplitudeBytes), offset)
	build.Comment("An offset that has the stride's bit set has reached the ones: skip them.")
	build.MOVQ(offset, skip)
	build.ANDQ(stride, skip)
	build.ADDQ(skip, offset)
	build.CMPQ(offset, size)
	build.JLT(operand.LabelRef("apart"))
	build.JMP(operand.LabelRef("done"))

	build.Label("adjacent")
	body(pairs{offset: offset, adjacent: true})
	build.ADDQ(operand.U8(4*amplitudeBytes), offset)
	build.CMPQ(offset, size)
	build.JLT(operand.LabelRef("adjacent"))
	build.Label("done")
}

// swapped exchanges the real and imaginary parts.
func swapped(amplitudes reg.VecVirtual) reg.VecVirtual {
	result := build.YMM()
	build.VPERMILPD(operand.U8(0b0101), amplitudes, result)
	return result
}

func zeroed() reg.VecVirtual {
	result := build.YMM()
	build.VXORPD(result, result, result)
	return result
}

func generateApply() {
	build.TEXT("applyAVX2", build.NOSPLIT, "func(state []complex128, stride int, gate *[4]complex128)")
	build.Pragma("noescape")
	state := build.Load(build.Param("state").Base(), build.GP64())
	gate := operand.Mem{Base: build.Load(build.Param("gate"), build.GP64())}
	// With the imaginary part b held as (-b, b), an entry times v is real*v + imaginary*swapped(v).
	var reals, imaginaries [4]reg.VecVirtual
	zero := zeroed()
	for entry := range reals {
		reals[entry], imaginaries[entry] = build.YMM(), build.YMM()
		build.VBROADCASTSD(gate.Offset(entry*amplitudeBytes), reals[entry])
		build.VBROADCASTSD(gate.Offset(entry*amplitudeBytes+8), imaginaries[entry])
		build.VADDSUBPD(imaginaries[entry], zero, imaginaries[entry])
	}
	forEachPairs("state", func(at pairs) {
		first, second := at.addresses(state)
		zeros, ones := at.load(first, second)
		swappedZeros, swappedOnes := swapped(zeros), swapped(ones)
		row := func(entry int) reg.VecVirtual {
			sum := build.YMM()
			build.VMULPD(zeros, reals[entry], sum)
			build.VFMADD231PD(ones, reals[entry+1], sum)
			build.VFMADD231PD(swappedZeros, imaginaries[entry], sum)
			build.VFMADD231PD(swappedOnes, imaginaries[entry+1], sum)
			return sum
		}
		low, high := at.regroup(row(0), row(2))
		build.VMOVUPD(low, first)
		build.VMOVUPD(high, second)
	})
	build.VZEROUPPER()
	build.RET()
}

func generateOverlaps() {
	build.TEXT("overlapsAVX2", build.NOSPLIT, "func(bra, ket []complex128, stride int, lanes *[3][2]float64)")
	build.Pragma("noescape")
	bra := build.Load(build.Param("bra").Base(), build.GP64())
	ket := build.Load(build.Param("ket").Base(), build.GP64())
	// Each axis has two sums, so that no addition waits for another.
	sums := [3][2]reg.VecVirtual{{zeroed(), zeroed()}, {zeroed(), zeroed()}, {zeroed(), zeroed()}}
	forEachPairs("ket", func(at pairs) {
		braZeros, braOnes := at.load(at.addresses(bra))
		ketZeros, ketOnes := at.load(at.addresses(ket))
		swappedZeros, swappedOnes := swapped(ketZeros), swapped(ketOnes)
		build.VFMADD231PD(braZeros, swappedOnes, sums[0][0])
		build.VFMADD231PD(braOnes, swappedZeros, sums[0][1])
		build.VFMADD231PD(braOnes, ketZeros, sums[1][0])
		build.VFNMADD231PD(braZeros, ketOnes, sums[1][1])
		build.VFMADD231PD(braZeros, swappedZeros, sums[2][0])
		build.VFNMADD231PD(braOnes, swappedOnes, sums[2][1])
	})
	lanes := operand.Mem{Base: build.Load(build.Param("lanes"), build.GP64())}
	for axis, sum := range sums {
		upper := build.XMM()
		build.VADDPD(sum[0], sum[1], sum[0])
		build.VEXTRACTF128(operand.U8(1), sum[0], upper)
		build.VADDPD(sum[0].AsX(), upper, upper)
		build.VMOVUPD(upper, lanes.Offset(axis*amplitudeBytes))
	}
	build.VZEROUPPER()
	build.RET()
}
