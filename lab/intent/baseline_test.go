package intent

import (
	"slices"
	"testing"

	model "solward/models/intent"
)

func TestTheStoredBaselineReadsTheEndOfAFunction(t *testing.T) {
	lab := &Lab{Weights: "../../models/intent/weights", BaselineWeights: "weights"}
	loaded, err := lab.load(baseline)
	if err != nil {
		t.Fatal(err)
	}
	scores := func(last string) model.Scores {
		words := append(slices.Repeat([]model.Word{{Text: "a"}}, 2*model.Window), model.Word{Text: last})
		return loaded.Predict([]model.Function{{Words: words}}).Scores
	}
	if scores("fee") == scores("mint") {
		t.Error("the last word is ignored")
	}
}
