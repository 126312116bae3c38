package analyzers

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/Masterminds/semver/v3"

	"solward/analyzers/proof"
	"solward/solc/project"
)

// FoundryTest returns a regression test for a finding that has a Proof, and where it belongs in the project's test folder.
// The path is free, unless it already holds this very text, which written then says.
func (f Finding) FoundryTest() (path, text string, written bool) {
	root, folder := project.Disk(nil).TestFolder(f.Proof.Path)
	var name strings.Builder
	words := strings.FieldsFunc(f.Proof.Test.Contract+"-"+f.Function+"-"+f.Rule, func(r rune) bool { return strings.ContainsRune("-_$", r) })
	for _, word := range words {
		name.WriteString(strings.ToUpper(word[:1]) + word[1:])
	}
	placement := proof.Placement{Name: "Test" + name.String()}
	if semver.MustParse(f.Proof.Compiler).LessThan(semver.MustParse(proof.OldestTestCompiler)) {
		placement.Artifact = slashedFrom(root, f.Proof.Path) + ":" + f.Proof.Test.Contract
	} else if placement.Import = slashedFrom(folder, f.Proof.Path); !strings.HasPrefix(placement.Import, "../") {
		placement.Import = "./" + placement.Import
	}
	text = proof.Foundry(f.Proof.Summary, f.Proof.Test, placement)
	path = filepath.Join(folder, name.String()+".t.sol")
	for number := 2; ; number++ {
		if _, err := os.Lstat(path); err != nil {
			return path, text, false
		}
		if existing, _ := project.Disk(nil).Read(path); existing == text {
			return path, text, true
		}
		path = filepath.Join(folder, fmt.Sprintf("%s%d.t.sol", name.String(), number))
	}
}

func slashedFrom(folder, path string) string {
	if relative, err := filepath.Rel(folder, path); err == nil {
		path = relative
	}
	return filepath.ToSlash(path)
}
