package git

import (
	"bufio"
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"testing"
)

func FuzzParseTrees(f *testing.F) {
	f.Add("100644 blob ab12\tsrc/A b.sol\x00120000 blob cd34\tlink.sol\x00")
	f.Add(":000000 100644 0000 ab12 A\x00src/A b.sol\x00:000000 000000 0000 0000 U\x00B.sol\x00")
	f.Add("100644 blob ab12\t../out.sol\x00")
	f.Fuzz(func(t *testing.T, output string) {
		store := NewStore(t.Context(), &Repository{Root: filepath.FromSlash("/root")})
		for _, parse := range []func(string, string) (map[string]entry, error){parseCommit, parseIndex} {
			entries, err := parse(store.Root, output)
			for path, entry := range store.newTree(entries).entries {
				// The reader sends one object name a line.
				if err != nil || entry.object == "" || strings.Contains(entry.object, "\n") {
					t.Errorf("%s has the object %q, with the error %v", path, entry.object, err)
				}
			}
		}
	})
}

func FuzzReadObject(f *testing.F) {
	f.Add("contract A {}\n", "-1\n")
	f.Add("", "ab12 missing\n")
	f.Fuzz(func(t *testing.T, text, junk string) {
		framed := fmt.Sprintf("%d\n%s\n", len(text), text)
		answers := bufio.NewReader(strings.NewReader(framed + framed + junk))
		if _, err := readObject(answers, len(text)-1); !errors.Is(err, ErrTooLarge) {
			t.Errorf("past the limit, got %v", err)
		}
		if got, err := readObject(answers, len(text)); err != nil || got != text {
			t.Errorf("got %q, %v", got, err)
		}
		if got, err := readObject(answers, 100); err == nil && !strings.Contains(junk, got) {
			t.Errorf("%q is no part of the output", got)
		}
	})
}
