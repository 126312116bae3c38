package suppress

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"solward/solc/syntax"
)

var rules = []string{"arithmetic", "bad-randomness", "gas-dos", "reentrancy"}

func parseBody(body string) (string, []*Directive) {
	text := "contract C {\n" + body + "\n}"
	return text, Parse(syntax.Parse(text), rules)
}

func TestWhatADirectiveCovers(t *testing.T) {
	// Each body has one directive, which must cover the word "yes" and not the word "no".
	for name, body := range map[string]string{
		"next line":         "function f() {\nno;\n// solward-disable-next-line\nyes;\nno;\n}",
		"after code":        "function f() {\nno; // solward-disable-next-line\nyes;\n}",
		"stacked comments":  "function f() {\n// solward-disable-next-line arithmetic\n// solhint-disable-next-line\n\nyes;\nno;\n}",
		"wrapped":           "function f() {\n// solward-disable-next-line\nx =\na.call{value: 1}(\nyes\n);\nno;\n}",
		"loop header":       "function f() {\n// solward-disable-next-line\nfor (;\nyes;) {\nno;\n}\n}",
		"yul":               "function f() {\nassembly {\n// solward-disable-next-line\nyes()\nno()\n}\n}",
		"assembly block":    "function f() {\n// solward-disable-next-line\nassembly /* yes */ {\nx := no()\n}\n}",
		"on its first line": "function f() { // solward-disable-function\nyes;\n}\nfunction g() { no; }",
		"this line":         "function f() {\nno;\nyes; /* solward-disable-line */\nno;\n}",
		"above a function":  "/// solward-disable-function\nfunction f() {\nyes;\n}\nfunction g() { no; }",
		"in a function":     "function f() {\nyes;\n// solward-disable-function\n}\nfunction g() { no; }",
		"range":             "uint no;\n// solward-disable-start arithmetic\nuint yes;\n// solward-disable-end\nuint no;",
		"slither range":     "// slither-disable-start arithmetic\n// slither-disable-end b\nuint yes;\n// slither-disable-end arithmetic\nuint no;",
		"slither open":      "uint no;\n// slither-disable-start arithmetic\nuint yes;",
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
	for _, rest := range []string{" bad-randomness, gas-dos", " bad-randomness gas-dos -- why", " bad-randomness,gas-dos: why", ": bad-randomness gas-dos - why", "\tbad-randomness gas-dos — why"} {
		_, directives := parseBody("// solward-disable-line" + rest)
		if !slices.Equal(directives[0].Names, []string{"bad-randomness", "gas-dos"}) {
			t.Errorf("%q: got %q", rest, directives[0].Names)
		}
	}
}

func TestARuleIsNeverTakenForAReason(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		gaps := rapid.SampledFrom([]string{" ", "\t", "\u00a0", "\n", "\r\n * ", ":", " : ", " - ", " -", " -- ", " --", " — ", " – ", " // ", ",", "=", " (", " [", " \"", " `"})
		name := rapid.SampledFrom([]string{"gas-dos", "Gas-DoS", "gas-dso", "gas_dos"}).Draw(t, "name")
		tail := rapid.SampledFrom([]string{"", " ", "\n", ")", ".", " -- not reentrancy", ": it is bounded"}).Draw(t, "tail")
		comment := "/* solward-disable-next-line" + strings.Join(rapid.SliceOfN(gaps, 1, 3).Draw(t, "gaps"), "") + name + tail + "*/"
		_, directives := parseBody(comment + "\nuint x;")
		if got := directives[0]; got.Fault == "" && !slices.Equal(got.Names, []string{"gas-dos"}) {
			t.Fatalf("%q silences %q", comment, got.Names)
		}
	})
}

func TestWhichRulesAWellFormedCommentNames(t *testing.T) {
	for comment, want := range map[string]string{
		"// solward-disable-line":                                "",
		"/** solward-disable-line **/":                           "",
		"// solward-disable-line --":                             "",
		"// solward-disable-line -- audited":                     "",
		"// solward-disable-line -- reentrancy is fine here":     "",
		"// solward-disable-line - the pool is ours":             "",
		"/* solward-disable-line\n * The pool is ours. */":       "",
		"/* solward-disable-line\n * gas-dos\n */":               "gas-dos",
		"/* solward-disable-line arithmetic,\n gas-dos */":       "arithmetic gas-dos",
		"/* solward-disable-line arithmetic\n not reentrancy */": "arithmetic",
		"// solward-disable-line : gas-dos":                      "gas-dos",
		"// SOLWARD-Disable-Line Reentrancy":                     "reentrancy",
		"// slither-disable-next-line timestamp all is well":     "timestamp",
		"// slither-disable-next-line x, y -- z":                 "x y",
	} {
		text, directives := parseBody(comment)
		if got := directives[0]; got.Fault != "" || strings.Join(got.Names, " ") != want || !Mentioned(text) {
			t.Errorf("%q: got %+v, want %q", comment, got, want)
		}
	}
}

func TestMalformedDirectivesCoverNothing(t *testing.T) {
	for body, want := range map[string]string{
		"// solward-disable-nextline arithmetic\nuint x;":                                                           "did you mean `solward-disable-next-line`?",
		"// solward-disable-start arithmetic\nuint x;":                                                              "no `solward-disable-end` follows",
		"function f() {} // solward-disable-function\nfunction g() {}":                                              "neither in a function",
		"// solward-disable-next-line arithmetic, gas-dso\nuint x;":                                                 "did you mean `gas-dos`?",
		"// solward-disable-next-line arithmetic because it is fine\nuint x;":                                       "A reason goes after",
		"// solward-disable-next-line (gas-dos)\nuint x;":                                                           "not a rule",
		"// solward-disable-next-line ,\nuint x;":                                                                   "is empty",
		"// solward-disable-next-line:\nuint x;":                                                                    "is empty",
		"// solward-disable-next-line : gas-dso\nuint x;":                                                           "did you mean `gas-dos`?",
		"// solward-disable-next-line -- gas-dso\nuint x;":                                                          "did you mean `gas-dos`?",
		"/* solward-disable-next-line\n * timestamp\n */\nuint x;":                                                  "`timestamp` is not a rule",
		"/* solward-disable-next-line\n costly-loop, other */\nuint x;":                                             "`costly-loop` is not a rule",
		"// solward-disable-start arithmetic\nuint x;\n// solward-disable-start arithmetic\n// solward-disable-end": "before the next start",
		"// solward-disable-start arithmetic\n// solward-disable-ned\nuint x;\n// solward-disable-end":              "would end it is malformed",
		"// solward-disable-start arithmetic\n// solward-enable\nuint x;\n// solward-disable-end":                   "would end it is malformed",
		"// solward-disable-start arithmetic\n// solward-disable-end q\nuint x;\n// solward-disable-end":            "would end it is malformed",
		"// solward-disable-end":               "no `solward-disable-start`",
		"// solward-disable-function\nuint x;": "neither in a function",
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
	f.Add("contract C { function f() { // solward-disable-next-line arithmetic -- b\n x; /* slither-disable-start c */ } }")
	f.Fuzz(func(t *testing.T, text string) {
		for _, directive := range Parse(syntax.Parse(text), rules) {
			if covers := directive.Covers; covers.Start > covers.End || covers.End > len(text) {
				t.Errorf("%v lies outside the text", covers)
			} else if directive.Fault != "" && covers != (syntax.Range{}) {
				t.Errorf("a malformed comment covers %v", covers)
			}
		}
	})
}
