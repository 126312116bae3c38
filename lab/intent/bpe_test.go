package intent

import (
	"bytes"
	"testing"

	model "solward/models/intent"
)

func TestTokenizerLearnsFrequentPairsFirst(t *testing.T) {
	got, _ := learnTokenizer(map[string]int{"fee": 5, "feed": 2, "tax": 1}).MarshalBinary()
	want, _ := model.NewTokenizer([]model.Pair{{'e', 'e'}, {'f', model.FirstMergeID}, {model.FirstMergeID + 1, 'd'}}).MarshalBinary()
	if !bytes.HasPrefix(got, want) {
		t.Errorf("merges %q, want %q first", got, want)
	}
}
