package evm

import (
	"flag"
	"os"
	"testing"

	"github.com/ethereum/go-ethereum/core/vm"
	"github.com/ethereum/go-ethereum/core/vm/runtime"
	"github.com/holiman/uint256"
	"pgregory.net/rapid"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1")
	os.Exit(m.Run())
}

var binaryOpcodes = []vm.OpCode{
	vm.ADD, vm.SUB, vm.MUL, vm.DIV, vm.SDIV, vm.MOD, vm.SMOD, vm.EXP, vm.SIGNEXTEND, vm.AND, vm.OR, vm.XOR,
	vm.BYTE, vm.SHL, vm.SHR, vm.SAR, vm.LT, vm.GT, vm.SLT, vm.SGT, vm.EQ,
}

var words = rapid.Custom(func(t *rapid.T) *uint256.Int {
	bits := rapid.SampledFrom([]int{0, 1, 2, 8, 96, 160, 255, 256}).Draw(t, "bits")
	return new(uint256.Int).AddUint64(lowMask(bits), rapid.Uint64Range(0, 2).Draw(t, "above"))
})

// expression draws a computation on two words of calldata, as a simplified term and as bytecode.
func expression(t *rapid.T, b *builder, depth int) (*Term, []byte) {
	switch kind := rapid.IntRange(0, 2+4*min(depth, 1)).Draw(t, "kind"); kind {
	case 0, 1:
		return b.input(b.number(kind * wordBytes)), []byte{byte(vm.PUSH1), byte(kind * wordBytes), byte(vm.CALLDATALOAD)}
	case 2:
		word := words.Draw(t, "constant")
		return b.constant(word), append([]byte{byte(vm.PUSH32)}, word.PaddedBytes(wordBytes)...)
	case 3:
		x, code := expression(t, b, depth-1)
		return b.unary(IsZero, x), append(code, byte(vm.ISZERO))
	}
	op := rapid.SampledFrom(binaryOpcodes).Draw(t, "op")
	y, under := expression(t, b, depth-1)
	x, top := expression(t, b, depth-1)
	return b.binary(Op(op), x, y), append(append(under, top...), byte(op))
}

func evaluate(t *Term, inputs [2]*uint256.Int) *uint256.Int {
	switch t.Op {
	case Const:
		return &t.Value
	case Input:
		return inputs[t.Detail.Value.Uint64()/wordBytes]
	case IsZero:
		return fold(vm.EQ, evaluate(t.Args[0], inputs), new(uint256.Int))
	}
	return fold(vm.OpCode(t.Op), evaluate(t.Args[0], inputs), evaluate(t.Args[1], inputs))
}

// TestTermsAgreeWithTheEVM checks that simplifying keeps a value, and that Bits bounds it, and that its bytes make it up.
func TestTermsAgreeWithTheEVM(t *testing.T) {
	_ = flag.Set("rapid.checks", "3000")
	rapid.Check(t, func(t *rapid.T) {
		b := newBuilder()
		term, code := expression(t, b, 3)
		inputs := [2]*uint256.Int{words.Draw(t, "x"), words.Draw(t, "y")}
		code = append(code, byte(vm.PUSH0), byte(vm.MSTORE), byte(vm.PUSH1), wordBytes, byte(vm.PUSH0), byte(vm.RETURN))
		output, _, err := runtime.Execute(code, append(inputs[0].PaddedBytes(wordBytes), inputs[1].PaddedBytes(wordBytes)...), nil)
		if err != nil {
			t.Fatal(err)
		}
		want := new(uint256.Int).SetBytes(output)
		if got := evaluate(term, inputs); !got.Eq(want) {
			t.Fatalf("%v is %v, the EVM says %v", term, got, want)
		}
		if want.BitLen() > term.Bits {
			t.Fatalf("%v is %v, above its bound of %d bits", term, want, term.Bits)
		}
		if rebuilt := b.assemble(b.layoutOf(term)); !evaluate(rebuilt, inputs).Eq(want) {
			t.Fatalf("%v is put together from its bytes as %v", term, rebuilt)
		}
	})
}
