//go:build peers

package project

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"
)

// peer returns a path in the node_modules that .ci/projects installs.
func peer(t *testing.T, path string) string {
	t.Helper()
	modules := os.Getenv("SOLWARD_BUILD_TOOLS")
	if modules == "" {
		t.Skip("run .ci/projects")
	}
	return filepath.Join(modules, path)
}

func runIn(t *testing.T, folder, program string, arguments ...string) string {
	t.Helper()
	command := exec.Command(program, arguments...)
	// In CI, Hardhat sends no telemetry and asks nothing.
	command.Dir, command.Env = folder, append(os.Environ(), "CI=true", "FOUNDRY_OFFLINE=true")
	var said strings.Builder
	command.Stderr = &said
	output, err := command.Output()
	if err != nil {
		t.Fatalf("%s: %v\n%s", program, err, &said)
	}
	return string(output)
}

func forge(t *testing.T, folder string, arguments ...string) string {
	t.Helper()
	return runIn(t, folder, peer(t, "@foundry-rs/forge-"+runtime.GOOS+"-"+runtime.GOARCH+"/bin/forge"), arguments...)
}

func TestSettingsAreAsInFoundry(t *testing.T) {
	for _, test := range foundryCases {
		t.Run(test.name, func(t *testing.T) {
			root := test.prepare(t)
			var want struct {
				Solc      string
				Fork      string `json:"evm_version"`
				ViaIR     bool   `json:"via_ir"`
				Optimizer bool
				Runs      int64 `json:"optimizer_runs"`
			}
			if err := json.Unmarshal([]byte(forge(t, root, "config", "--json")), &want); err != nil {
				t.Fatal(err)
			}
			version, _ := ParseRelease(want.Solc)
			settings := settingsFor(version, []pin{{fork: want.Fork, viaIR: want.ViaIR, optimized: want.Optimizer, runs: want.Runs}})
			if got, want := describeSettings(jobIn(root)), describeSettings(&Job{Version: version, Settings: settings}); got != want {
				t.Errorf("got %s, forge has %s", got, want)
			}
		})
	}
}

func closureIn(root, path string) []*File {
	return Disk(nil).Plan([]string{filepath.Join(root, path)}, Options{})[0].Targets[0].Closure
}

func TestImportsResolveAsInFoundry(t *testing.T) {
	for _, layout := range []string{"foundry", "soldeer", "nested"} {
		root := unpack(t, readArchive(t, "testdata/"+layout+".txtar"))
		theirs := &config{root: root}
		theirs.addRemappings("forge", lines(forge(t, root, "remappings")))
		for _, file := range closureIn(root, "src/Vault.sol") {
			for i, directive := range file.Imports {
				want := append(remap(theirs.remappings, file.Path, directive.Path), anchor(root, directive.Path))[0]
				if got := file.Imported[i]; got == nil || got.Path != want {
					t.Errorf("%s: %q in %s is %s for forge, and %+v here", layout, directive.Path, file.Path, want, got)
				}
			}
		}
	}
}

func TestImportsResolveAsInHardhat(t *testing.T) {
	marker := regexp.MustCompile(`contract File\d+`)
	for layout, target := range map[string]string{"hardhat2": "contracts/New.sol", "hardhat3": "src/Shop.sol"} {
		archive := txtar.Parse([]byte(readArchive(t, "testdata/"+layout+".txtar")))
		for i, file := range archive.Files {
			if IsSolidity(file.Name) {
				archive.Files[i].Data = fmt.Appendf(slices.Clone(file.Data), "contract File%d {}\n", i)
			}
		}
		archive.Files = append(archive.Files, txtar.File{Name: "node_modules/hardhat", Data: []byte("-> " + peer(t, layout))})
		root := unpack(t, string(txtar.Format(archive)))
		var got []string
		for _, file := range closureIn(root, target) {
			got = append(got, marker.FindString(file.Text))
		}
		program := map[string]string{"hardhat2": "internal/cli/bootstrap.js", "hardhat3": "dist/src/cli.js"}[layout]
		want := marker.FindAllString(runIn(t, root, "node", peer(t, layout+"/"+program), "flatten", target), -1)
		if slices.Sort(got); len(got) < 3 || !slices.Equal(got, slices.Sorted(slices.Values(want))) {
			t.Errorf("%s: got %q, Hardhat has %q", layout, got, want)
		}
	}
}
