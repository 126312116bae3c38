package peers

import (
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestReadSemgrep(t *testing.T) {
	report, err := readSemgrep([]byte(`{"errors": [{"message": "cannot parse B.sol"}], "results": [
		{"check_id": "some.folder.no-slippage-check", "path": "src/A.sol", "start": {"line": 4}, "end": {"line": 6}, "extra": {"severity": "ERROR"}}]}`))
	want := Report{Results: []Result{{"no-slippage-check", "ERROR", []Place{{"src/A.sol", 4}, {"src/A.sol", 6}}}}, Crash: "cannot parse B.sol"}
	if diff := cmp.Diff(want, report); err != nil || diff != "" {
		t.Errorf("%v (-want +got):\n%s", err, diff)
	}
}

func TestACheckCanBeCreditedWithSeveralRules(t *testing.T) {
	if got := SlitherCredit("unchecked-transfer"); !slices.Equal(got, []string{"unsafe-token", "unchecked-call"}) {
		t.Errorf("unchecked-transfer is credited with %v", got)
	}
	if got := SemgrepCredit("erc20-public-burn"); !slices.Equal(got, []string{"access-control", "pair-burn"}) {
		t.Errorf("erc20-public-burn is credited with %v", got)
	}
}
