package baseline

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"solward/analyzers/diag"
	"solward/solc/syntax"
)

func entryFor(statement string) Entry {
	const before, after = "contract C { function f() public { ", " } }"
	file := syntax.Parse(before + statement + after)
	return NewEntry("rule", "C.sol", file, file.TokensIn(syntax.Range{Start: len(before), End: len(before + statement)}))
}

func TestHashSurvivesFormattingOnly(t *testing.T) {
	original := entryFor(`uint x = a.call{value: 1000}('hi') + b*c;`)
	if original.Contract != "C" || original.Function != "f" || original.Code != `uint x = a.call{value: 1000}('hi') + b*c;` {
		t.Errorf("got %+v", original)
	}
	if got := entryFor("uint256 x = a.call{ value: 1_000 }(\r\n\"hi\" // why\n) + (b * c);"); got.Hash != original.Hash {
		t.Error("formatting changed the hash")
	}
	if got := entryFor(`uint x = a.call{value: 1001}('hi') + b*c;`); got.Hash == original.Hash {
		t.Error("another statement has the same hash")
	}
}

func TestMatch(t *testing.T) {
	at := func(file, contract string) Entry {
		return Entry{Rule: "rule", File: file, Contract: contract, Function: "f", Hash: "1"}
	}
	old := at("A.sol", "A")
	for name, test := range map[string]struct {
		current []Entry
		moved   bool
		want    []bool
	}{
		"a second, equal fault":       {[]Entry{old, old}, false, []bool{true, false}},
		"a copy of the file":          {[]Entry{at("B.sol", "A")}, false, []bool{false}},
		"a renamed file":              {[]Entry{at("B.sol", "B"), at("C.sol", "A")}, true, []bool{false, true}},
		"a renamed file and contract": {[]Entry{at("B.sol", "B")}, true, []bool{true}},
	} {
		if got := covered([]Entry{old}, test.current, test.moved); !slices.Equal(got, test.want) {
			t.Errorf("%s: got %v", name, got)
		}
	}
}

// covered takes each current entry as a fault of its own.
func covered(accepted, current []Entry, moved bool) (covered []bool) {
	var faults []Fault
	for _, entry := range current {
		faults = append(faults, Fault{entry})
	}
	for _, matches := range Match(accepted, faults, func(Entry) bool { return moved }) {
		covered = append(covered, matches[0] != Unmatched)
	}
	return covered
}

// Of equal statements, as many are covered as the entries allow, and none by an entry of another kind or a lower grade.
func TestEntriesAreSpentWell(t *testing.T) {
	grades := []diag.Severity{diag.Info, diag.Warning, diag.Error}
	rapid.Check(t, func(t *rapid.T) {
		var accepted, current []Entry
		for range rapid.IntRange(1, 6).Draw(t, "entries") {
			grade := rapid.IntRange(0, 2).Draw(t, "grade")
			entry := Entry{Kind: rapid.SampledFrom([]string{"", "a", "b"}).Draw(t, "kind"), Grade: grades[grade]}
			current = append(current, Entry{Kind: entry.Kind, Grade: grades[rapid.IntRange(0, grade).Draw(t, "now")]})
			if rapid.IntRange(0, 3).Draw(t, "version") == 0 {
				entry = Entry{}
			}
			accepted = append(accepted, entry)
		}
		current = rapid.Permutation(current).Draw(t, "order")
		if got := covered(accepted, current, false); slices.Contains(got, false) {
			t.Fatalf("%v covers only %v of %v", accepted, got, current)
		}
		if got := covered(accepted, append(current, current[0]), false); !slices.Contains(got, false) {
			t.Fatal("one entry covers two faults")
		}
	})
}

func TestWrittenEntriesComeBackSorted(t *testing.T) {
	path := filepath.Join(t.TempDir(), FileName)
	word := rapid.StringMatching(`[a-c][a-cé "<]{0,2}[a-c]`)
	entries := rapid.SliceOfN(rapid.Custom(func(t *rapid.T) Entry {
		file := filepath.Join(filepath.Dir(path), word.Draw(t, "file"))
		return Entry{Rule: word.Draw(t, "rule"), Kind: word.Draw(t, "kind"), Grade: diag.Error, File: file, Code: word.Draw(t, "code"), Hash: word.Draw(t, "hash")}
	}), 0, 5)
	rapid.Check(t, func(t *rapid.T) {
		written := entries.Draw(t, "entries")
		if err := Write(path, written); err != nil {
			t.Fatal(err)
		}
		text, _ := os.ReadFile(path)
		read, err := Parse(path, string(text))
		if slices.SortFunc(written, Compare); err != nil || !slices.Equal(read, written) {
			t.Fatalf("got %v, %v", read, err)
		}
	})
}

func TestParseNamesTheCause(t *testing.T) {
	for text, want := range map[string]string{
		"":                             "line 1 is not valid JSON",
		"{\n<<<<<<< HEAD\n}":           "line 2 has an unresolved merge conflict",
		"[]":                           "must be an object",
		`{"version": 1}`:               "list of `entries`",
		`{"version": 3, "entries": 7}`: "format version 3",
		`{"version": 2, "entries": [{"rule": "r", "file": "f", "hash": "1", "kind": "k"}]}`:     "entry 1 lacks its `grade`",
		`{"version": 2, "entries": [{"rule": "r", "file": "f", "hash": "1", "grade": "high"}]}`: `has the grade "high"`,
		`{"version": 1, "entries": [{}]}`: "entry 1 lacks",
	} {
		if _, err := Parse(FileName, text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}

func TestBaselineThatCouldNotBeReadIsNotWritten(t *testing.T) {
	path := filepath.Join(t.TempDir(), FileName)
	entry := Entry{Rule: "rule", File: path, Code: strings.Repeat("x", maxCode), Hash: "1"}
	err := Write(path, slices.Repeat([]Entry{entry}, 30_000))
	if _, statErr := os.Stat(path); err == nil || !strings.Contains(err.Error(), "over 8 MB") || statErr == nil {
		t.Errorf("got the error %v, and %v for the file", err, statErr)
	}
}

func FuzzParse(f *testing.F) {
	f.Add(`{"version": 1, "entries": [{"rule": "r", "file": "../A.sol", "hash": "1"}]}`)
	f.Add("{\n<<<<<<< ours\n")
	f.Fuzz(func(t *testing.T, text string) {
		entries, err := Parse(FileName, text)
		if (err == nil) == (entries == nil) {
			t.Fatalf("got %v and %v", entries, err)
		}
		if slices.Contains(covered(entries, entries, false), false) {
			t.Errorf("%v does not accept itself", entries)
		}
	})
}
