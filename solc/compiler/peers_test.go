//go:build peers

package compiler

import (
	"encoding/json"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// batchOf reads the sources of one of the packages that .ci/projects installs.
func batchOf(t *testing.T, name string) map[string]map[string]string {
	t.Helper()
	modules := os.Getenv("SOLWARD_BUILD_TOOLS")
	if modules == "" {
		t.Skip("run .ci/projects")
	}
	files, sources := os.DirFS(filepath.Join(modules, name)), map[string]map[string]string{}
	err := fs.WalkDir(files, ".", func(path string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(path, ".sol") {
			return err
		}
		text, err := fs.ReadFile(files, path)
		sources[path] = map[string]string{"content": string(text)}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return sources
}

func TestPatchChangesNoOutputOfRealBatches(t *testing.T) {
	for _, test := range []struct{ version, name, optimized string }{
		{"0.6.12", "openzeppelin3", "presets/ERC20PresetMinterPauser.sol"},
		{"0.8.15", "openzeppelin4", "finance/VestingWallet.sol"},
		{"0.8.39", "openzeppelin5", "finance/VestingWallet.sol"},
	} {
		t.Run(test.version, func(t *testing.T) {
			sources := batchOf(t, test.name)
			request := func(wanted string, settings map[string]any) string {
				selection := map[string]any{}
				for path := range sources {
					if regexp.MustCompile(wanted).MatchString(path) {
						selection[path] = map[string][]string{"": {"ast"}, "*": {"abi", "evm.deployedBytecode"}}
					}
				}
				settings["outputSelection"] = selection
				encoded, err := json.Marshal(map[string]any{"language": "Solidity", "sources": sources, "settings": settings})
				if err != nil {
					t.Fatal(err)
				}
				return string(encoded)
			}
			optimized := map[string]any{"optimizer": map[string]bool{"enabled": true}}
			if strings.HasPrefix(test.version, "0.8") {
				optimized["viaIR"] = true
			}
			whole := request("^(token/ERC20|access|proxy|presets)/", map[string]any{})
			pool, build := poolWith(t, test.version)
			answers := wantAlike(t, pool, build, whole, request(test.optimized, optimized),
				strings.ReplaceAll(whole, "return true;", "return true"), strings.ReplaceAll(whole, "return true;", "return 1;"))
			for i, want := range []string{`"object":"60`, `"object":"60`, `"type":"ParserError"`, `"type":"TypeError"`} {
				if !strings.Contains(answers[i], want) {
					t.Errorf("answer %d lacks %s: %.300s", i, want, answers[i])
				}
			}
		})
	}
}
