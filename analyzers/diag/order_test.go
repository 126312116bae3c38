package diag

import (
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestFaultsOfOneDependencyStayApart(t *testing.T) {
	inherited := func(start int) Finding {
		return Finding{Location: Location{Path: "A.sol"}, Related: []Step{{Location: Location{Path: "Dependency.sol", Start: start}}}}
	}
	got := Faults([]Finding{inherited(2), inherited(1), inherited(2)})
	if diff := cmp.Diff([]Fault{{inherited(1)}, {inherited(2)}}, got); diff != "" {
		t.Error(diff)
	}
}
