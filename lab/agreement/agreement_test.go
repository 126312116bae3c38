package agreement

import (
	"testing"

	"solward/solc/solctest"
)

func TestTheInterpreterAgreesWithTheEVM(t *testing.T) {
	var tally Tally
	for seed := range uint64(18) {
		if err := tally.Check(t.Context(), solctest.Compiler(), seed); err != nil {
			t.Fatal(err)
		}
	}
	t.Logf("%+v", tally)
	// Unknown values agree with anything, so most must be known.
	if tally.Effects < 1000 || tally.Exact < tally.Effects*9/10 {
		t.Errorf("too little was compared: %+v", tally)
	}
}
