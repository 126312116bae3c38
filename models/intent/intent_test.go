package intent

import (
	"math"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"solward/models/nn"
)

func functionOf(text string) (function Function) {
	for word := range strings.FieldsSeq(text) {
		function.Words = append(function.Words, Word{Text: word})
	}
	return function
}

func TestPartsIgnoreNamingStyle(t *testing.T) {
	for word, want := range map[string]string{
		"_maxTxAmount": "max tx amount", "MAX_TX_AMOUNT": "max tx amount", "swapETHForTokens": "swap eth for tokens",
		"uint256": "uint256", "_": "_", "+=": "+=",
	} {
		if got := strings.Join(slices.Collect(Parts(word)), " "); got != want {
			t.Errorf("%s splits into %q, want %q", word, got, want)
		}
	}
}

func spell(tokenizer *Tokenizer, id uint16) string {
	if id < MaskID {
		return string([]byte{byte(id)})
	}
	halves := tokenizer.merges[id-FirstMergeID]
	return spell(tokenizer, halves[0]) + spell(tokenizer, halves[1])
}

func FuzzTokenizerLosesNothing(f *testing.F) {
	tokenizer := new(Tokenizer)
	if err := Read(Embedded(), TokenizerName, tokenizer); err != nil {
		f.Fatal(err)
	}
	for _, word := range []string{"_isExcludedFromFee", "Überweisung", "\xff", strings.Repeat("e", 100)} {
		f.Add(word)
	}
	f.Fuzz(func(t *testing.T, word string) {
		var spelled strings.Builder
		for _, token := range tokenizer.Encode(Function{Words: []Word{{Text: word}}}) {
			spelled.WriteString(spell(tokenizer, token.ID))
		}
		if want := strings.Join(slices.Collect(Parts(word)), ""); spelled.String() != want {
			t.Errorf("%q came back as %q", want, spelled.String())
		}
	})
}

func TestWindowsCoverEveryToken(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		sequence := make(Sequence, rapid.IntRange(1, 2000).Draw(t, "length"))
		for index := range sequence {
			sequence[index].ID = uint16(index)
		}
		next := 0
		for _, window := range Windows(sequence) {
			if len(window) > Window || int(window[0].ID) != max(0, next-overlap) {
				t.Fatalf("a window of %d tokens starts at %d, after %d", len(window), window[0].ID, next)
			}
			next = int(window[len(window)-1].ID) + 1
		}
		if next != len(sequence) {
			t.Fatalf("the windows end at %d", next)
		}
	})
}

func untrained(name string) *Model {
	params := nn.NewParams(1)
	return New(name, NewTokenizer(nil), params, params, params)
}

func TestTheEndOfALongContractCounts(t *testing.T) {
	long := strings.Repeat("a = b ; ", Window)
	functions := slices.Repeat([]Function{functionOf("return 1 ;")}, 2*MaxFunctions)
	model := untrained(V2)
	if model.Predict(append(functions, functionOf(long+"x"))).Scores == model.Predict(append(functions, functionOf(long+"y"))).Scores {
		t.Error("the last word of the last function is ignored")
	}
}

func TestCachedVectorsGiveTheSameScores(t *testing.T) {
	before := []Function{functionOf("a = 1 ;"), functionOf("b = 2 ;")}
	after := []Function{before[0], functionOf("b = 3 ;")}
	warm := untrained(V2)
	warm.Predict(before)
	if got, want := warm.Predict(after).Scores, untrained(V2).Predict(after).Scores; got != want || len(warm.vectors) != 3 {
		t.Errorf("with %d cached vectors the scores are %v, want %v", len(warm.vectors), got, want)
	}
}

func TestAContractWithNoFunctions(t *testing.T) {
	prediction := untrained(V2).Predict(nil)
	if math.IsNaN(float64(prediction.Scores[Fee])) || prediction.Driver(Fee) != -1 {
		t.Errorf("scores %v, driver %d", prediction.Scores, prediction.Driver(Fee))
	}
}
