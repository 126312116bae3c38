package main

import (
	"fmt"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// rowsPerBase is how many rows one base register reaches, with the stride as an index scaled by 0, 1 and 2.
const rowsPerBase = 3

// tiles writes a function that adds the product of a (rows by depth) and b (depth by two vectors) to c,
// with one unrolled loop for each number of rows.
func tiles(name string, maxRows, vectorBytes int, vector func() reg.VecVirtual) {
	build.TEXT("tile"+name, build.NOSPLIT, "func(c, a, b *float32, rows, depth, cRow, aRow, aCol, bRow int)")
	build.Pragma("noescape")
	rows := build.Load(build.Param("rows"), build.GP64())
	for count := maxRows; count > 0; count-- {
		next := fmt.Sprintf("below%d", count)
		build.CMPQ(rows, operand.U8(count))
		build.JNE(operand.LabelRef(next))
		tile(count, vectorBytes, vector)
		build.Label(next)
	}
	build.RET()
}

func tile(rows, vectorBytes int, vector func() reg.VecVirtual) {
	c, cRow := build.Load(build.Param("c"), build.GP64()), stride("cRow")
	b, bRow := build.Load(build.Param("b"), build.GP64()), stride("bRow")
	aRow, aCol := stride("aRow"), stride("aCol")
	depth := build.Load(build.Param("depth"), build.GP64())
	bases := []reg.Register{build.Load(build.Param("a"), build.GP64())}
	for len(bases)*rowsPerBase < rows {
		base := build.GP64()
		build.LEAQ(operand.Mem{Base: bases[len(bases)-1], Index: aRow, Scale: 2}, base)
		build.ADDQ(aRow, base)
		bases = append(bases, base)
	}

	sums := make([][2]reg.VecVirtual, rows)
	for row := range sums {
		sums[row] = [2]reg.VecVirtual{vector(), vector()}
		build.VMOVUPS(operand.Mem{Base: c}, sums[row][0])
		build.VMOVUPS(operand.Mem{Base: c, Disp: vectorBytes}, sums[row][1])
		build.ADDQ(cRow, c)
	}

	loop := fmt.Sprintf("loop%d", rows)
	build.Label(loop)
	left, right := vector(), vector()
	build.VMOVUPS(operand.Mem{Base: b}, left)
	build.VMOVUPS(operand.Mem{Base: b, Disp: vectorBytes}, right)
	for row, sum := range sums {
		element := operand.Mem{Base: bases[row/rowsPerBase]}
		if row%rowsPerBase > 0 {
			element = element.Idx(aRow, uint8(row%rowsPerBase))
		}
		factor := vector()
		build.VBROADCASTSS(element, factor)
		build.VFMADD231PS(left, factor, sum[0])
		build.VFMADD231PS(right, factor, sum[1])
	}
	for _, base := range bases {
		build.ADDQ(aCol, base)
	}
	build.ADDQ(bRow, b)
	build.DECQ(depth)
	build.JNZ(operand.LabelRef(loop))

	for row := rows - 1; row >= 0; row-- {
		build.SUBQ(cRow, c)
		build.VMOVUPS(sums[row][0], operand.Mem{Base: c})
		build.VMOVUPS(sums[row][1], operand.Mem{Base: c, Disp: vectorBytes})
	}
	build.VZEROUPPER()
	build.RET()
}

// stride loads a parameter that counts floats, as a number of bytes.
func stride(name string) reg.Register {
	bytes := build.Load(build.Param(name), build.GP64())
	build.SHLQ(operand.U8(2), bytes)
	return bytes
}
