package proof

import (
	"math/big"
	"strings"
	"testing"

	"github.com/holiman/uint256"
	"pgregory.net/rapid"
)

// evaluate reads the literals that proofs write, as Solidity would.
func evaluate(t *rapid.T, text string) *big.Rat {
	if power, rest, found := strings.Cut(text, " "); found && strings.HasPrefix(power, "2**") {
		offset := evaluate(t, rest[2:])
		if rest[0] == '-' {
			offset.Neg(offset)
		}
		return offset.Add(offset, evaluate(t, power))
	}
	if exponent, found := strings.CutPrefix(text, "2**"); found {
		return new(big.Rat).SetInt(new(big.Int).Lsh(big.NewInt(1), uint(evaluate(t, exponent).Num().Uint64())))
	}
	number, ok := new(big.Rat).SetString(strings.NewReplacer(" ether", "e18", " wei", "").Replace(text))
	if !ok {
		t.Fatalf("%q is no number", text)
	}
	return number
}

func drawWord(t *rapid.T) *uint256.Int {
	small := uint256.NewInt(rapid.Uint64().Draw(t, "small"))
	power := new(uint256.Int).Lsh(uint256.NewInt(1), rapid.UintRange(0, 256).Draw(t, "bits"))
	round := new(uint256.Int).Exp(uint256.NewInt(10), uint256.NewInt(rapid.Uint64Range(0, 50).Draw(t, "zeros")))
	return rapid.SampledFrom([]*uint256.Int{new(uint256.Int).Add(power, small), new(uint256.Int).Sub(power, small), round.Mul(round, small)}).Draw(t, "word")
}

func TestFormattedNumbersAreExact(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		word := drawWord(t)
		for _, text := range []string{formatNumber(word), formatEther(word)} {
			if evaluate(t, text).Cmp(new(big.Rat).SetInt(word.ToBig())) != 0 {
				t.Fatalf("%s is written as %s", word.Dec(), text)
			}
		}
	})
}

func TestEveryWordIsEncodedAsItIsHeld(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		kind := rapid.SampledFrom([]string{"uint8", "uint64", "uint96", "uint256", "int8", "int24", "int64", "int256", "bool", "address", "bytes1", "bytes32"}).Draw(t, "type")
		made := declare("f", kind).with(*drawWord(t))
		if encoded := new(uint256.Int).SetBytes(made.input[4:]); len(made.input) != 36 || !encoded.Eq(&made.arguments[0].word) {
			t.Fatalf("%s is encoded as %x", made.arguments[0].word.Hex(), made.input)
		}
	})
}
