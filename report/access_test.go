package report

import (
	"encoding/json"
	"regexp"
	"strings"
	"testing"

	"solward/analyzers"
	"solward/analyzers/access"
	"solward/analyzers/diag"
)

// A file's name, and text that assembly or a constant passes for a variable's, can hold anything.
func TestAccessKeepsNamesAsText(t *testing.T) {
	const hostile = "a|b\n\x1b[2J<script>\"]-->x[##[group]"
	quoted := "`" + hostile + "`"
	table := &analyzers.AccessTable{Contracts: []access.Contract{{
		Location: diag.Location{Path: "/" + hostile}, Name: hostile,
		Functions: []access.Function{{
			Signature: hostile + "()", Callers: []string{quoted}, Lock: hostile, Writes: []string{hostile}, Moves: []string{"sends " + quoted},
			Siblings: []access.Sibling{{Contract: hostile, Function: hostile, Callers: quoted}},
		}},
		Roles: []access.Role{{Name: quoted, Grants: []access.Grant{{Function: hostile, Callers: quoted}}}},
	}}}
	graphLine := regexp.MustCompile(`^(flowchart LR|  n\d+\(?\["[\w #;.,]*"\]\)?|  n\d+ -\.?->\|"[\w #;.,]*"\| n\d+)$`)
	for _, format := range AccessFormats {
		var out strings.Builder
		if err := WriteAccess(&out, format, table, Options{Dir: "/"}); err != nil {
			t.Fatal(err)
		}
		if strings.Contains(out.String(), "\x1b") || strings.Contains(out.String(), "##[") || format == "json" && !json.Valid([]byte(out.String())) {
			t.Errorf("%s lets it through:\n%s", format, out.String())
		}
		for line := range strings.SplitSeq(strings.TrimSpace(out.String()), "\n") {
			if format == "mermaid" && !graphLine.MatchString(line) || format == "markdown" && strings.HasPrefix(line, "|") && strings.Count(line, "|") != len(accessColumns)+1 {
				t.Errorf("%s has the line %q", format, line)
			}
		}
	}
}
