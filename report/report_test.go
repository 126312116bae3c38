package report

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"solward/analyzers"
	"solward/analyzers/diag"
	"solward/analyzers/policy/baseline"
)

var dir = filepath.Join(os.TempDir(), "project")

const source = "contract V {\r\n\t/* 日本 */ to.call();\r\n\tdelete x;\r\n}"

func at(name string, line, column, start, end int) diag.Location {
	return diag.Location{
		Path: filepath.Join(dir, name), Start: start, End: end,
		Line: line, Column: column, EndLine: line, EndColumn: column + end - start,
	}
}

func sample() *analyzers.Report {
	return &analyzers.Report{
		Files: []string{"a", "b"}, Baselined: 3,
		Findings: []diag.Finding{{
			Location: at("src/é #1,V.sol", 2, 11, 28, 37), Rule: "reentrancy", Severity: diag.Warning,
			Confidence: 0.912345, Model: "qnn", Contract: "V", Function: "f", Message: "It calls out, 100%.", Fingerprint: "ab:1",
			Related: []diag.Step{{Location: at("src/é #1,V.sol", 3, 2, 41, 49), Message: "the write"}},
		}},
		Problems: []diag.Problem{{Location: diag.Location{Path: filepath.Join(dir, "P.sol")}, Message: "no compiler"}},
		Stale:    []baseline.Entry{{Rule: "gas-dos", File: filepath.Join(dir, "Old.sol"), Contract: "Old", Function: "g"}},
	}
}

func render(t rapid.TB, format string, report *analyzers.Report, text string) string {
	t.Helper()
	var out strings.Builder
	options := Options{Dir: dir, Version: "1.0.0", Read: func(string) (string, error) { return text, nil }}
	if err := Write(&out, format, report, options); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestText(t *testing.T) {
	want := `src/é #1,V.sol:2:11: warning: It calls out, 100%. [reentrancy]
   2 | /* 日本 */ to.call();
     |            ^^^^^^^^^
     = line 3: the write
     = confidence 0.91 (qnn), in V.f

P.sol: problem: no compiler

Old.sol: note: the baseline's entry for gas-dos in Old.g matches nothing; ` + "`solward baseline`" + ` removes it
Checked 2 files: 1 warning, 1 problem (the check is incomplete). Not shown: 3 in the baseline.
For causes and fixes, run: solward explain reentrancy
`
	if diff := cmp.Diff(want, render(t, "text", sample(), source)); diff != "" {
		t.Error(diff)
	}
}

func TestTextCutsAVeryLongLine(t *testing.T) {
	report := &analyzers.Report{Findings: []diag.Finding{{Location: at("A.sol", 1, 5001, 5000, 5004)}}}
	lines := strings.Split(render(t, "text", report, strings.Repeat("x", 5000)+"here"+strings.Repeat("y", 5000)), "\n")
	if len(lines[1]) > 200 || strings.Index(lines[1], "here") != strings.Index(lines[2], "^^^^") {
		t.Errorf("got\n%s\n%s", lines[1], lines[2])
	}
}

func TestAnnotations(t *testing.T) {
	want := "::warning file=src/é #1%2CV.sol,line=2,endLine=2,col=11,endColumn=20,title=solward reentrancy::" +
		"It calls out, 100%25.%0Asrc/é #1,V.sol:3: the write\n::error file=P.sol,title=solward problem::no compiler\n"
	if got := render(t, "github", sample(), source); !strings.HasPrefix(got, want) {
		t.Errorf("got %s", got)
	}
}

func TestEmptyJSONHasBothArrays(t *testing.T) {
	if got := render(t, "json", &analyzers.Report{}, ""); got != "{\n  \"findings\": [],\n  \"problems\": []\n}\n" {
		t.Errorf("got %s", got)
	}
}

func TestUsersTextStaysText(t *testing.T) {
	pieces := []string{"\x1b[2J", "\u009b", "\a", "\x7f", "\n", "\r", "\u202e", "\u2028", " ", "::", "error::", "#", "##[", "##vso[", "[", "é"}
	text := rapid.Map(rapid.SliceOfN(rapid.SampledFrom(pieces), 1, 6), func(parts []string) string { return strings.Join(parts, "") })
	rapid.Check(t, func(t *rapid.T) {
		name, message, code := text.Draw(t, "name"), text.Draw(t, "message"), text.Draw(t, "code")
		place := at(name, 1, 1, rapid.IntRange(0, 3).Draw(t, "start"), 4)
		report := &analyzers.Report{
			Findings: []diag.Finding{{
				Location: place, Rule: "reentrancy", Severity: diag.Warning, Model: "qnn", Function: name, Message: message,
				Related: []diag.Step{{Location: at(name+"2", 1, 1, 0, 1), Message: message}},
			}},
			Problems: []diag.Problem{{Location: place, Message: message}},
			Stale:    []baseline.Entry{{Rule: message, File: place.Path}},
		}
		for _, format := range Formats {
			commands := 0
			for line := range strings.SplitSeq(render(t, format, report, code), "\n") {
				active := strings.ContainsFunc(line, func(char rune) bool { return unicode.IsControl(char) || char == '\u202e' })
				if active || strings.Contains(line, "##[") || strings.Contains(line, "##vso[") {
					t.Fatalf("%s lets through %q", format, line)
				}
				if strings.HasPrefix(strings.TrimSpace(line), "::") {
					commands++
				}
			}
			if want := map[string]int{"github": 3}[format]; commands != want {
				t.Fatalf("%s has %d workflow commands, want %d", format, commands, want)
			}
		}
		var decoded jsonReport
		if err := json.Unmarshal([]byte(render(t, "json", report, code)), &decoded); err != nil || decoded.Findings[0].Message != message {
			t.Fatalf("JSON changed the message: %v, %v", decoded, err)
		}
	})
}

func TestHintNamesTheGravestRule(t *testing.T) {
	report := &analyzers.Report{Findings: []diag.Finding{
		{Rule: "intent-mint", Severity: diag.Info}, {Rule: "reentrancy", Severity: diag.Warning},
	}}
	if text := render(t, "text", report, ""); !strings.HasSuffix(text, "solward explain reentrancy\n") {
		t.Errorf("got %s", text)
	}
}

func FuzzExcerpt(f *testing.F) {
	f.Add("\tx = 1; // \x1b[2J 漢字", 1, 6)
	f.Add(strings.Repeat("é = 1; ", 500), 2001, 2006)
	f.Fuzz(func(t *testing.T, code string, start, end int) {
		problem := diag.Problem{Location: at("A.sol", 1, 1, start, end), Message: "wrong"}
		for line := range strings.SplitSeq(render(t, "text", &analyzers.Report{Problems: []diag.Problem{problem}}, code), "\n") {
			if strings.ContainsFunc(line, unicode.IsControl) || len(line) > 16*excerptBytes {
				t.Errorf("the report holds the line %q", line)
			}
		}
	})
}
