package transactions

import (
	"math"
	"slices"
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

func TestRowCountsWordsAndMarksWhatIsMissing(t *testing.T) {
	call := Call{
		Tx:      Transaction{Input: &Calldata{0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 2, 0, 0, 0, 2, 3}, Gas: ethmath.NewHexOrDecimal256(250000)},
		Receipt: Receipt{GasUsed: ethmath.NewHexOrDecimal256(50000), EffectiveGasPrice: ethmath.NewHexOrDecimal256(3e9)},
	}
	detector := Detector{Benign: NewSelectors([]uint32{1}), Malicious: NewSelectors([]uint32{2})}
	row := detector.Complete(call.Row(NewSelectors([]uint32{0, 1, 2})), call.Words())
	want := map[Feature]float64{
		Gas: 250000, GasDigits: 2, GasPrice: 3, GasPriceDigits: 1, GasUsed: 50000, GasUsedShare: 0.2,
		Words: 5, KnownWords: 3, BenignWords: 1, MaliciousWords: 2, KnownSelector: 1,
	}
	for feature := range Features {
		if value, present := want[feature]; present && row[feature] != value || !present && !math.IsNaN(row[feature]) {
			t.Errorf("%s is %v", feature, row[feature])
		}
	}
}
