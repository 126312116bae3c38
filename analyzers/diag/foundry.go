package diag

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/Masterminds/semver/v3"
	"github.com/moby/sys/atomicwriter"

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
	text = proof.Foundry(f.Proof.Summary, f.Proof.Test, proof.Placement{
		Name: "Test" + name.String(), Compiler: semver.MustParse(f.Proof.Compiler),
		FromRoot: slashedFrom(root, f.Proof.Path), FromTests: slashedFrom(folder, f.Proof.Path),
	})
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

// WriteFoundryTest saves the FoundryTest, unless it existed already. It never overwrites a file.
func (f Finding) WriteFoundryTest() (path string, existed bool, err error) {
	path, text, existed := f.FoundryTest()
	if existed {
		return path, true, nil
	}
	return path, false, create(path, text)
}

// create makes a new file with all of its text, or leaves nothing: half a test would break the project's build.
func create(path, text string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	// An empty file claims the name. It compiles, so even a killed process does no harm.
	claim, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	if err := errors.Join(claim.Close(), atomicwriter.WriteFile(path, []byte(text), 0o644)); err != nil {
		return errors.Join(fmt.Errorf("cannot write %s: %w", path, err), os.Remove(path))
	}
	return nil
}

func slashedFrom(folder, path string) string {
	if relative, err := filepath.Rel(folder, path); err == nil {
		path = relative
	}
	return filepath.ToSlash(path)
}
