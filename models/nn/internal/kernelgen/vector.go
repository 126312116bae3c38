package main

import (
	"fmt"
	"math"
	"strings"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

const lanes = 8

type vec = reg.VecVirtual

// A kernel is a loop over slices of one length.
type kernel struct {
	name            string
	slices, scalars string
	// body maps one vector of each slice and then each scalar to a result, which goes to dst if there is one.
	body func(in []vec) vec
	// fold, if set, combines the results into the returned value, beginning with identity.
	fold     func(...operand.Op)
	identity float32
}

func vectorKernels() {
	// A window into this table gives the mask of the last, partial vector.
	masks := build.GLOBL("masks", build.RODATA|build.NOPTR)
	for lane := range 2 * lanes {
		build.DATA(4*lane, operand.U32(math.MaxUint32*uint32(1-lane/lanes)))
	}
	for _, each := range []kernel{
		{name: "affine", slices: "dst, x", scalars: "scale, shift", body: func(in []vec) vec { return fma(in[1], in[2], in[3]) }},
		{name: "addScaled", slices: "dst, x", scalars: "scale", body: func(in []vec) vec { return fma(in[1], in[2], in[0]) }},
		{name: "addProduct", slices: "dst, x, y", body: func(in []vec) vec { return fma(in[1], in[2], in[0]) }},
		{name: "multiply", slices: "dst, x, y", body: func(in []vec) vec { return apply(build.VMULPS, in[1], in[2]) }},
		{name: "maximum", slices: "dst, x", body: func(in []vec) vec { return apply(build.VMAXPS, in[0], in[1]) }},
		{name: "sigmoid", slices: "dst, x", scalars: "scale", body: func(in []vec) vec { return sigmoid(apply(build.VMULPS, in[1], in[2])) }},
		{name: "gelu", slices: "dst, x", body: func(in []vec) vec { return apply(build.VMULPS, in[1], geluGate(in[1])) }},
		{name: "addGeluGrad", slices: "dst, x, grad", body: func(in []vec) vec { return fma(geluSlope(in[1]), in[2], in[0]) }},
		{name: "expSum", slices: "dst, x", scalars: "scale, shift", fold: build.VADDPS, body: func(in []vec) vec { return exp(fma(in[1], in[2], in[3])) }},
		{name: "dot", slices: "x, y", fold: build.VADDPS, body: func(in []vec) vec { return apply(build.VMULPS, in[0], in[1]) }},
		{name: "sum", slices: "x", fold: build.VADDPS, body: func(in []vec) vec { return in[0] }},
		{name: "largest", slices: "x", fold: build.VMAXPS, identity: -math.MaxFloat32, body: func(in []vec) vec { return in[0] }},
	} {
		each.write(masks)
	}
}

func (k kernel) signature() string {
	signature := "func(" + k.slices + " []float32"
	if k.scalars != "" {
		signature += ", " + k.scalars + " float32"
	}
	if k.fold != nil {
		return signature + ") float32"
	}
	return signature + ")"
}

func (k kernel) write(masks operand.Mem) {
	build.TEXT(k.name+"AVX2", build.NOSPLIT, k.signature())
	build.Pragma("noescape")
	left, offset := build.Load(build.ParamIndex(0).Len(), build.GP64()), build.GP64()
	build.XORQ(offset, offset)
	var slices []operand.Mem
	for name := range strings.SplitSeq(k.slices, ", ") {
		slices = append(slices, operand.Mem{Base: build.Load(build.Param(name).Base(), build.GP64()), Index: offset, Scale: 4})
	}
	var scalars []vec
	for name := range strings.FieldsSeq(strings.ReplaceAll(k.scalars, ",", "")) {
		address, err := build.Param(name).Resolve()
		if err != nil {
			panic(err)
		}
		scalars = append(scalars, build.YMM())
		build.VBROADCASTSS(address.Addr, scalars[len(scalars)-1])
	}
	var total vec
	if k.fold != nil {
		total = load(constant(k.identity))
	}

	build.Label("loop")
	build.CMPQ(left, operand.U8(lanes))
	build.JL(operand.LabelRef("tail"))
	k.step(slices, scalars, total, nil)
	build.ADDQ(operand.U8(lanes), offset)
	build.SUBQ(operand.U8(lanes), left)
	build.JMP(operand.LabelRef("loop"))

	build.Label("tail")
	build.NEGQ(left)
	build.JZ(operand.LabelRef("done"))
	table := build.GP64()
	build.LEAQ(masks, table)
	k.step(slices, scalars, total, load(operand.Mem{Base: table, Disp: 4 * lanes, Index: left, Scale: 4}))

	build.Label("done")
	if k.fold != nil {
		k.foldLanes(total)
	}
	build.VZEROUPPER()
	build.RET()
}

// step handles one vector of each slice. The mask is nil unless the vector is partial.
func (k kernel) step(slices []operand.Mem, scalars []vec, total, mask vec) {
	var in []vec
	for _, slice := range slices {
		if mask == nil {
			in = append(in, load(slice))
		} else {
			in = append(in, apply(build.VMASKMOVPS, mask, slice))
		}
	}
	result := k.body(append(in, scalars...))
	switch {
	case !strings.HasPrefix(k.slices, "dst"):
	case mask == nil:
		build.VMOVUPS(result, slices[0])
	default:
		build.VMASKMOVPS(result, mask, slices[0])
	}
	if k.fold == nil {
		return
	}
	if mask != nil {
		build.VBLENDVPS(mask, result, load(constant(k.identity)), result)
	}
	k.fold(result, total, total)
}

func (k kernel) foldLanes(total vec) {
	low, other := total.AsX(), build.XMM()
	build.VEXTRACTF128(operand.U8(1), total, other)
	k.fold(other, low, low)
	build.VMOVHLPS(low, low, other)
	k.fold(other, low, low)
	build.VMOVSHDUP(low, other)
	k.fold(other, low, low)
	address, err := build.ReturnIndex(0).Resolve()
	if err != nil {
		panic(err)
	}
	build.VMOVSS(low, address.Addr)
}

// exp splits x into n·ln 2 + r, takes a Taylor polynomial of r and adds n to the exponent.
// It clamps x to ±60, so that later products do not become subnormal and slow.
func exp(x vec) vec {
	x = apply(build.VMINPS, apply(build.VMAXPS, x, constant(-60)), constant(60))
	power, rounded := build.YMM(), build.YMM()
	build.VCVTPS2DQ(apply(build.VMULPS, x, constant(math.Log2E)), power)
	build.VCVTDQ2PS(power, rounded)
	build.VFNMADD231PS(constant(math.Ln2), rounded, x)
	result := load(constant(1.0 / 720))
	for _, coefficient := range []float32{1.0 / 120, 1.0 / 24, 1.0 / 6, 0.5, 1, 1} {
		build.VFMADD213PS(constant(coefficient), x, result)
	}
	build.VPSLLD(operand.U8(23), power, power)
	return apply(build.VPADDD, result, power)
}

func sigmoid(x vec) vec {
	decay := exp(apply(build.VMULPS, x, constant(-1)))
	return apply(build.VDIVPS, load(constant(1)), apply(build.VADDPS, decay, constant(1)))
}

// The tanh form of GELU is x·sigmoid(geluLinear·x + geluCubic·x³).
const (
	geluLinear = 2 * math.Sqrt2 / math.SqrtPi
	geluCubic  = geluLinear * 0.044715
)

func geluGate(x vec) vec {
	factor := fma(apply(build.VMULPS, x, x), load(constant(geluCubic)), constant(geluLinear))
	return sigmoid(apply(build.VMULPS, x, factor))
}

func geluSlope(x vec) vec {
	gate := geluGate(x)
	inner := fma(apply(build.VMULPS, x, x), load(constant(3*geluCubic)), constant(geluLinear))
	spread := apply(build.VMULPS, gate, apply(build.VSUBPS, load(constant(1)), gate))
	return fma(apply(build.VMULPS, x, inner), spread, gate)
}

// apply returns left ∘ right in a new register. Go's assembler lists the operands backwards.
func apply[Op func(...operand.Op) | func(_, _, _ operand.Op)](instruction Op, left vec, right operand.Op) vec {
	result := build.YMM()
	switch emit := any(instruction).(type) {
	case func(...operand.Op):
		emit(right, left, result)
	case func(_, _, _ operand.Op):
		emit(right, left, result)
	}
	return result
}

// fma returns x·y + addend in a new register.
func fma(x, y vec, addend operand.Op) vec {
	result := load(addend)
	build.VFMADD231PS(x, y, result)
	return result
}

func load(source operand.Op) vec {
	result := build.YMM()
	build.VMOVUPS(source, result)
	return result
}

var constants = map[float32]operand.Mem{}

// constant returns the address of a vector that has the value in every lane.
func constant(value float32) operand.Mem {
	if _, known := constants[value]; !known {
		constants[value] = build.GLOBL(fmt.Sprintf("constant%d", len(constants)), build.RODATA|build.NOPTR)
		for offset := 0; offset < 4*lanes; offset += 8 {
			build.DATA(offset, operand.U64(uint64(math.Float32bits(value))*(1<<32+1)))
		}
	}
	return constants[value]
}
