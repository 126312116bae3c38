package corpus

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/ulikunitz/xz"
)

type entry map[string]any

func writeSet(t *testing.T, folders Folders, set string, entries ...entry) {
	t.Helper()
	var archive bytes.Buffer
	lines, err := xz.NewWriter(&archive)
	for _, fields := range entries {
		fields["set"] = set
		err = errors.Join(err, json.NewEncoder(lines).Encode(fields))
	}
	folder := filepath.Join(folders.Data, Vuln)
	err = errors.Join(err, lines.Close(), os.MkdirAll(folder, 0o750), os.WriteFile(filepath.Join(folder, set+".jsonl.xz"), archive.Bytes(), 0o600))
	if err != nil {
		t.Fatal(err)
	}
}

// contractNamed returns code that shares almost no shingle with the code for another name.
func contractNamed(name string) string {
	var text strings.Builder
	for i := range 40 {
		fmt.Fprintf(&text, "function %[1]s%[2]d(uint %[1]sIn%[2]d) { %[1]sTotal = %[1]sIn%[2]d * 7; }\n", name, i)
	}
	return text.String()
}

func mustOpen(t *testing.T, folders Folders) *Corpus {
	t.Helper()
	data, err := Open(folders, Vuln)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func TestNearCopiesOfTestRecordsAreExcluded(t *testing.T) {
	folders := Folders{t.TempDir(), t.TempDir()}
	bank := contractNamed("bank")
	writeSet(t, folders, "curated", entry{"id": "test", "hash": "h1", "source": bank})
	writeSet(t, folders, "wild",
		entry{"id": "edited", "hash": "h2", "source": "// A copy.\n" + strings.ReplaceAll(bank, "7", "7 ") + "uint extra = 9;"},
		entry{"id": "bytecode", "hash": "h3", "group": "h2", "runtime": "6080"},
		entry{"id": "other", "hash": "h4", "sources": map[string]string{"a/B.sol": contractNamed("shop")}})

	for _, pass := range []string{"unpacked", "cached"} {
		data := mustOpen(t, folders)
		for id, want := range map[string][]Split{"test": {Test}, "edited": {Excluded}, "bytecode": {Excluded}, "other": {Train, Validation}} {
			if got := data.Find(id).Split; !slices.Contains(want, got) {
				t.Errorf("%s: %s is in %s, want %v", pass, id, got, want)
			}
		}
		if files, err := data.Find("other").Files(); err != nil || files["a/B.sol"] != contractNamed("shop") {
			t.Errorf("%s: the source did not come back: %v", pass, err)
		}
	}
}

func TestAThirdOfAuditedFamiliesIsHeldOutWhole(t *testing.T) {
	var records []*Record
	for i := range 6000 {
		records = append(records, &Record{ID: fmt.Sprint(i), Set: Unreported, Family: fmt.Sprint(i / 2)})
	}
	assignSplits(records, Vuln)
	for pair := range slices.Chunk(records, 2) {
		if pair[0].Split != pair[1].Split {
			t.Fatalf("family %s is in both %s and %s", pair[0].Family, pair[0].Split, pair[1].Split)
		}
	}
	if held := len(InSplits(records, Test)); held < 1850 || held > 2150 {
		t.Errorf("%d of 6000 records are held out", held)
	}
	if small, large := Sample(records, 10), Sample(records, 100); !slices.Equal(small, large[:10]) {
		t.Error("a larger sample does not start with the smaller one")
	}
}

func TestMissingDataNamesTheFlag(t *testing.T) {
	if _, err := Open(Folders{t.TempDir(), t.TempDir()}, Vuln); err == nil || !strings.Contains(err.Error(), "--data") {
		t.Errorf("error = %v", err)
	}
}
