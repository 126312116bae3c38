package suppress

import (
	"slices"
	"strings"
	"testing"

	"solward/solc/syntax"
)

func parseBody(body string) (string, []*Directive) {
	text := "contract C {\n" + body + "\n}"
	return text, Parse(syntax.Parse(text))
}

func TestWhatADirectiveCovers(t *testing.T) {
	// Each body has one directive, which must cover the word "yes" and not the word "no".
	for name, body := range map[string]string{
		"next line":        "function f() {\nno;\n// solward-disable-next-line\nyes;\nno;\n}",
		"after code":       "function f() {\nno; // solward-disable-next-line\nyes;\n}",
		"stacked comments": "function f() {\n// solward-disable-next-line a\n// solhint-disable-next-line\n\nyes;\nno;\n}",
		"wrapped":          "function f() {\n// solward-disable-next-line\nx =\na.call{value: 1}(\nyes\n);\nno;\n}",
		"loop header":      "function f() {\n// solward-disable-next-line\nfor (;\nyes;) {\nno;\n}\n}",
		"yul":              "function f() {\nassembly {\n// solward-disable-next-line\nyes()\nno()\n}\n}",
		"this line":        "function f() {\nno;\nyes; /* solward-disable-line */\nno;\n}",
		"above a function": "/// solward-disable-function\nfunction f() {\nyes;\n}\nfunction g() { no; }",
		"in a function":    "function f() {\nyes;\n// solward-disable-function\n}\nfunction g() { no; }",
		"range":            "uint no;\n// solward-disable-start a\nuint yes;\n// solward-disable-end\nuint no;",
		"slither range":    "// slither-disable-start a\n// slither-disable-end b\nuint yes;\n// slither-disable-end a\nuint no;",
		"slither open":     "uint no;\n// slither-disable-start a\nuint yes;",
	} {
		for _, ending := range []string{"\n", "\r\n"} {
			text, directives := parseBody(strings.ReplaceAll(body, "\n", ending))
			if len(directives) != 1 {
				t.Fatalf("%s: got %d directives", name, len(directives))
			}
			if covered := directives[0].Covers.In(text); !strings.Contains(covered, "yes") || strings.Contains(covered, "no") {
				t.Errorf("%s: covers %q", name, covered)
			}
		}
	}
}

func TestNamesEndWhereTheReasonStarts(t *testing.T) {
	for _, rest := range []string{" a-b, c", " a-b c -- why", " a-b,c: why", ": a-b c - why", "\ta-b c — why"} {
		_, directives := parseBody("// solward-disable-line" + rest)
		if !slices.Equal(directives[0].Names, []string{"a-b", "c"}) {
			t.Errorf("%q: got %q", rest, directives[0].Names)
		}
	}
}

func TestMalformedDirectivesCoverNothing(t *testing.T) {
	for body, want := range map[string]string{
		"// solward-disable-nextline a\nuint x;": "did you mean `solward-disable-next-line`?",
		"// solward-disable-start a\nuint x;":    "no `solward-disable-end` follows",
		"// solward-disable-end":                 "no `solward-disable-start`",
		"// solward-disable-function\nuint x;":   "neither in a function",
	} {
		_, directives := parseBody(body)
		if got := directives[0]; !strings.Contains(got.Fault, want) || got.Covers != (syntax.Range{}) {
			t.Errorf("%q: got %+v", body, got)
		}
	}
}

func TestProseAndStringsAreNotDirectives(t *testing.T) {
	_, directives := parseBody("// Use solward-disable-line here.\nstring s = '// solward-disable-line';\n// solward-friendly")
	if len(directives) > 0 {
		t.Errorf("got %+v", directives[0])
	}
}

func FuzzParse(f *testing.F) {
	f.Add("contract C { function f() { // solward-disable-next-line a -- b\n x; /* slither-disable-start c */ } }")
	f.Fuzz(func(t *testing.T, text string) {
		for _, directive := range Parse(syntax.Parse(text)) {
			if covers := directive.Covers; covers.Start > covers.End || covers.End > len(text) {
				t.Errorf("%v lies outside the text", covers)
			}
		}
	})
}
