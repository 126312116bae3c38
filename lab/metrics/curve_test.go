package metrics

import (
	"math"
	"testing"
)

func TestAMatchedStratumTellsNothing(t *testing.T) {
	eras := []float64{1, 1, 1, 1, 2, 2, 2, 3}
	labels := []bool{false, false, false, true, true, true, false, true}
	if area := ROC(eras, labels, Match(eras, labels)).Area(); math.Abs(area-0.5) > 1e-9 || AUC(eras, labels) < 0.7 {
		t.Errorf("matched %v, unmatched %v", area, AUC(eras, labels))
	}
}

func TestCutOffNeverFlagsMoreThanItsShare(t *testing.T) {
	scores := []float64{1, 2, 2, 3}
	for share, want := range map[float64]int{0: 0, 0.25: 1, 0.5: 1, 0.75: 3} {
		if got := AtThreshold(scores, make([]bool, len(scores)), CutOff(scores, share)).FalsePositives; got != want {
			t.Errorf("a share of %v flags %d, want %d", share, got, want)
		}
	}
}
