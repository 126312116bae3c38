package basis

import (
	"math"
	"strings"
	"testing"

	"gonum.org/v1/gonum/cmplxs"
	"pgregory.net/rapid"

	"solward/models/quantum"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestSuperpositionHoldsExactlyItsPatterns(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		qubits := rapid.IntRange(1, 6).Draw(t, "qubits")
		patterns := rapid.SliceOfNDistinct(rapid.IntRange(0, 1<<qubits-1), 1, 1<<qubits, rapid.ID).Draw(t, "patterns")
		want := make(quantum.State, 1<<(qubits+2))
		for _, pattern := range patterns {
			want[pattern<<2] = complex(1/math.Sqrt(float64(len(patterns))), 0)
		}
		if got := must(Superpose(patterns, qubits)); !cmplxs.EqualApprox(got, want, 1e-9) {
			t.Fatalf("got %v, want %v", got, want)
		}
	})
	if got := must(Pattern([]float64{0.9, 0.1, 0.5, 0})); got != 0b1010 {
		t.Errorf("pattern = %b", got)
	}
}

func TestBadInputIsRefused(t *testing.T) {
	errorOf := func(_ any, err error) error { return err }
	for _, test := range []struct {
		want string
		err  error
	}{
		{"cannot simulate 23 qubits", errorOf(Superpose([]int{1}, 23))},
		{"given twice", errorOf(Superpose([]int{1, 1}, 2))},
		{"feature 1 is NaN", errorOf(Pattern([]float64{0, math.NaN()}))},
	} {
		if test.err == nil || !strings.Contains(test.err.Error(), test.want) {
			t.Errorf("got %v, want an error about %q", test.err, test.want)
		}
	}
}
