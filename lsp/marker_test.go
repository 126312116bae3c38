package lsp_test

import (
	"encoding/json"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"
	"golang.org/x/tools/txtar"

	"solward/lsp/lsptest"
)

var markerPattern = regexp.MustCompile(` *//@(\w+)\((.*)\)`)

// TestMarkers opens the first file of each archive in testdata, and acts on the markers that end its lines.
// The first argument of each is the text on that line to put the cursor on.
//
//	//@hover("at", "part", ...)     the hover holds each part; with none, there is no hover
//	//@fix("at", "title", "name")   this is the preferred fix, and the file then holds the section of that name
//	//@silence("at")                silencing is all that is offered, and it works
func TestMarkers(t *testing.T) {
	paths, _ := filepath.Glob("testdata/*.txtar")
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			archive, err := txtar.ParseFile(path)
			s := start(t)
			s.must(err)
			sections := map[string]string{}
			for _, section := range archive.Files {
				sections[section.Name] = markerPattern.ReplaceAllString(string(section.Data), "")
				s.write(section.Name, sections[section.Name])
			}
			file := s.open(archive.Files[0].Name, sections[archive.Files[0].Name])
			_, err = s.Diagnostics(s.ctx, file)
			s.must(err)
			for number, line := range strings.Split(string(archive.Files[0].Data), "\n") {
				if marker := markerPattern.FindStringSubmatch(line); marker != nil {
					var args []string
					s.must(json.Unmarshal([]byte("["+marker[2]+"]"), &args))
					at := s.At(file, "")
					at.Position = lsptest.PositionIn(line, strings.Index(line, args[0]))
					at.Position.Line = uint32(number)
					s.act(marker[1], at, args[1:], sections)
				}
			}
		})
	}
}

func (s *session) act(verb string, at protocol.TextDocumentPositionParams, args []string, sections map[string]string) {
	line := at.Position.Line + 1
	if verb == "hover" {
		hover := s.hover(at)
		if wantParts(s.t, hover, args...); len(args) == 0 && hover != "" {
			s.t.Errorf("line %d has a hover: %s", line, hover)
		}
		return
	}
	// Whether a proof has come yet is a matter of timing.
	actions := slices.DeleteFunc(s.actions(at), func(action *protocol.CodeAction) bool { return action.Edit == nil })
	if len(actions) == 0 {
		s.t.Errorf("line %d: nothing is offered", line)
		return
	}
	first := actions[0]
	edited := lsptest.Applied(s.Text(at.TextDocument.URI), first.Edit.Changes[at.TextDocument.URI])
	switch {
	case verb == "fix" && first.Title == args[0] && *first.IsPreferred:
		wantParts(s.t, edited, sections[args[1]])
	case verb == "silence" && strings.HasPrefix(first.Title, "Silence") && !*first.IsPreferred:
	default:
		s.t.Errorf("line %d: %s: the first action is %q", line, verb, first.Title)
	}
	s.wantOneFewer(at.TextDocument.URI, edited)
}

// wantOneFewer checks that a text has fewer diagnostics than the buffer, which it then restores.
func (s *session) wantOneFewer(file uri.URI, text string) {
	var counts []int
	for _, version := range []string{text, s.Text(file)} {
		s.must(s.Edit(s.ctx, file, 0, len(s.Text(file)), version))
		diagnostics, err := s.Diagnostics(s.ctx, file)
		s.must(err)
		counts = append(counts, len(diagnostics))
	}
	if counts[0] >= counts[1] {
		s.t.Errorf("%d diagnostics before the edit, %d after:\n%s", counts[1], counts[0], text)
	}
}
