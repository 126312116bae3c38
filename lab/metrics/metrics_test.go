package metrics

import (
	"math"
	"testing"

	"pgregory.net/rapid"
)

func TestKnownValues(t *testing.T) {
	counts := AtThreshold([]float64{0.9, 0.5, 0.7, 0.4, 0.3, 0.1}, []bool{true, true, false, true, true, false}, 0.5)
	wilson, student := Proportion(80, 100), Mean([]float64{1, 2, 3})
	for name, pair := range map[string][2]float64{
		"precision":          {counts.Precision(), 2.0 / 3},
		"recall":             {counts.Recall(), 0.5},
		"accuracy":           {counts.Accuracy(), 0.5},
		"F1":                 {counts.F1(), 4.0 / 7},
		"F1 of nothing":      {Confusion{}.F1(), 0},
		"Wilson low":         {wilson.Low, 0.7112},
		"Wilson high":        {wilson.High, 0.8666},
		"Student high":       {student.High, 2 + 4.3027/math.Sqrt(3)},
		"McNemar of 5 and 0": {McNemar([]bool{true, true, true, true, true, false}, make([]bool, 6)), 0.0625},
	} {
		if !(math.Abs(pair[0]-pair[1]) < 1e-4) {
			t.Errorf("%s = %v, want %v", name, pair[0], pair[1])
		}
	}
}

func TestAUCCountsOrderedPairs(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		labels := append(rapid.SliceOf(rapid.Bool()).Draw(t, "labels"), true, false)
		scores := rapid.SliceOfN(rapid.SampledFrom([]float64{0, 0.2, 0.5, 1}), len(labels), len(labels)).Draw(t, "scores")
		var ordered, pairs float64
		for i := range labels {
			for j := range labels {
				if !labels[i] || labels[j] {
					continue
				}
				pairs++
				if scores[i] > scores[j] {
					ordered++
				} else if scores[i] == scores[j] {
					ordered += 0.5
				}
			}
		}
		if got := AUC(scores, labels); !(math.Abs(got-ordered/pairs) < 1e-9) {
			t.Fatalf("AUC = %v, want %v", got, ordered/pairs)
		}
	})
}
