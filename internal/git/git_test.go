package git

import (
	"fmt"
	"strings"
	"testing"
)

func FuzzParseTree(f *testing.F) {
	f.Add("100644 ab12 0\tsrc/A b.sol\x00120000 cd34 0\tlink.sol\x00")
	f.Add("100644\tshort.sol\x00")
	f.Fuzz(func(t *testing.T, output string) {
		tree, err := (&Repository{Root: "root"}).parseTree(output, 1)
		for path, entry := range tree {
			// Read sends one object name a line.
			if err != nil || entry.object == "" || strings.Contains(entry.object, "\n") {
				t.Errorf("%s has the object %q, with the error %v", path, entry.object, err)
			}
		}
	})
}

func FuzzParseObjects(f *testing.F) {
	f.Add("contract A {}\n", "-1\n")
	f.Add("", "ab12 missing\n")
	f.Fuzz(func(t *testing.T, text, junk string) {
		framed := fmt.Sprintf("%d\n%s\n", len(text), text)
		texts, err := parseObjects(framed+framed, []string{"a", "b"})
		if err != nil || texts["a"] != text || texts["b"] != text {
			t.Errorf("got %q, %v", texts, err)
		}
		if texts, err := parseObjects(junk, []string{"a"}); err == nil && !strings.Contains(junk, texts["a"]) {
			t.Errorf("%q is no part of the output", texts["a"])
		}
	})
}
