package transactions

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	ethmath "github.com/ethereum/go-ethereum/common/math"
	"pgregory.net/rapid"
)

func TestSelectorsHoldExactlyTheirWords(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		word := rapid.OneOf(rapid.Uint32Range(0, 9), rapid.Uint32())
		words, probe := rapid.SliceOf(word).Draw(t, "words"), word.Draw(t, "probe")
		if got := NewSelectors(words).Has(probe); got != slices.Contains(words, probe) {
			t.Fatalf("got %v", got)
		}
	})
}

func TestArgumentsAreSortedBySize(t *testing.T) {
	var input Calldata
	address, amount := strings.Repeat("00", 12)+strings.Repeat("c2", 20), fmt.Sprintf("%064x", int64(1_250_000_000_000_000_000))
	if err := input.UnmarshalText([]byte("0x23b872dd" + address + address + amount + strings.Repeat("ff", 33))); err != nil {
		t.Fatal(err)
	}
	row := (&Call{Tx: Transaction{Input: &input}}).Row(nil)
	for feature, want := range map[Feature]float64{
		TransfersTokens: 1, Approves: 0, AddressArguments: 2, AmountArguments: 1, AmountBits: 61, AmountDigits: 3, LargeArguments: 1, LooseBytes: 1,
	} {
		if row[feature] != want {
			t.Errorf("%s is %v, want %v", feature, row[feature], want)
		}
	}
}

func TestRowCountsWordsAndMarksWhatIsMissing(t *testing.T) {
	call := Call{
		Tx:      Transaction{Input: &Calldata{0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 2, 0, 0, 0, 2, 3}, Gas: ethmath.NewHexOrDecimal256(250000)},
		Receipt: Receipt{GasUsed: ethmath.NewHexOrDecimal256(50000), EffectiveGasPrice: ethmath.NewHexOrDecimal256(3e9)},
	}
	detector := Detector{Benign: NewSelectors([]uint32{1}), Malicious: NewSelectors([]uint32{2})}
	row := detector.Complete(call.Row(NewSelectors([]uint32{0, 1, 2})), call.Words())
	want := map[Feature]float64{
		Gas: 250000, GasDigits: 2, GasPrice: 3, GasPriceDigits: 1, GasUsed: 50000, GasUsedShare: 0.2,
		Words: 5, KnownWords: 3, BenignWords: 1, MaliciousWords: 2, KnownSelector: 1, BenignSelector: 1, GasLeft: 200000, LooseBytes: 13,
		TransfersTokens: 0, Approves: 0, ZeroArguments: 0, SmallArguments: 0, AmountArguments: 0, AddressArguments: 0, LargeArguments: 0,
		AmountBits: 0, AmountDigits: 0,
	}
	for feature := range Features {
		if value, present := want[feature]; present && row[feature] != value || !present && !math.IsNaN(row[feature]) {
			t.Errorf("%s is %v", feature, row[feature])
		}
	}
}
