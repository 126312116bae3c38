package project

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"
)

// In pnpm's layout, a package finds its own dependencies only from where its junction leads.
func TestJunctionsAreFollowed(t *testing.T) {
	root := unpack(t, `
-- package.json --
-- contracts/A.sol --
import "auth/Owned.sol";
-- shared/B.sol --
-- node_modules/.pnpm/auth@1/node_modules/auth/Owned.sol --
import "roles/Roles.sol";
-- node_modules/.pnpm/auth@1/node_modules/roles/Roles.sol --
`)
	for link, target := range map[string]string{"node_modules/auth": "node_modules/.pnpm/auth@1/node_modules/auth", "contracts/linked": "shared"} {
		said, _ := exec.Command("cmd", "/c", "mklink", "/J", filepath.Join(root, link), filepath.Join(root, target)).CombinedOutput()
		if _, err := os.Lstat(filepath.Join(root, link)); err != nil {
			t.Skipf("there are no junctions here, as under Wine: %s", said)
		}
	}
	snapshot := Disk(nil)
	found, err := snapshot.Discover([]string{filepath.Join(root, "contracts")})
	if err != nil || !slices.Contains(found, filepath.Join(root, "contracts", "linked", "B.sol")) {
		t.Errorf("found %q, %v", found, err)
	}
	if target := snapshot.Plan(found[:1], Options{})[0].Targets[0]; len(target.Closure) != 3 {
		t.Errorf("%d files, and the problems %v", len(target.Closure), target.Problems)
	}
}

func TestRealPathIsSpelledAsOtherPathsAre(t *testing.T) {
	root := unpack(t, "-- Folder/A.sol --")
	if got, want := realPath(filepath.Join(root, "Folder")), filepath.Join(root, "Folder"); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
