package harness

import (
	"cmp"
	"slices"
	"sort"
	"strings"
	"unicode/utf8"

	"solward/solc/project"
	"solward/solc/syntax"
)

// A Source is a file as solc gets it, with the way back to the user's text.
type Source struct {
	// Name is the source unit's name. Dependencies sort first, so their AST ids survive edits of a target.
	Name   string
	File   *project.File
	Target bool
	Text   string

	edits    []edit
	segments []segment
}

// A Part is a piece of generated code.
type Part struct {
	// Stub is true for a body that stands in for unknown code.
	Stub bool
	// Function is what the part exists to have compiled. If it is nil, the harness of Subject needs the part.
	Function *syntax.Function
	Subject  Subject
}

// An edit puts text in place of a range. Without a part, the text counts as that range.
type edit struct {
	syntax.Range
	text string
	part *Part
	// original, if set, is a function whose first two tokens the text stands for. The rest of it is copied after.
	original *syntax.Function
}

// A segment is a run of Text, up to the next one, that has one origin.
type segment struct {
	start  int
	origin syntax.Range
	// copied is true if the run matches its origin byte for byte.
	copied bool
	part   *Part
}

func (s *Source) replace(old syntax.Range, text string) {
	s.edits = append(s.edits, edit{Range: old, text: text})
}

func (s *Source) insert(offset int, text string, part *Part) {
	s.edits = append(s.edits, edit{Range: syntax.Range{Start: offset, End: offset}, text: text + "\n", part: part})
}

// duplicate adds a copy of a function under another name.
func (s *Source) duplicate(function *syntax.Function, name string) {
	s.edits = append(s.edits, edit{Range: syntax.Range{Start: function.End, End: function.End}, text: "function " + name, original: function})
}

// render applies the edits, and leaves out comments and indentation, which only cost solc time.
// An edit inside a replaced range is void.
func (s *Source) render() {
	slices.SortStableFunc(s.edits, func(a, b edit) int {
		return cmp.Or(a.Start-b.Start, min(a.End-a.Start, 1)-min(b.End-b.Start, 1), b.End-a.End)
	})
	var text strings.Builder
	done := 0
	for _, edit := range s.edits {
		if edit.Start < done {
			continue
		}
		s.copy(&text, syntax.Range{Start: done, End: edit.Start})
		s.write(&text, edit)
		done = edit.End
	}
	s.copy(&text, syntax.Range{Start: done, End: len(s.File.Text)})
	s.Text, s.edits = text.String(), nil
}

func (s *Source) write(text *strings.Builder, edit edit) {
	if edit.text == "" {
		return
	}
	origin, rest := edit.Range, syntax.Range{}
	if function := edit.original; function != nil {
		name := s.File.Outline().TokensIn(function.Range)[1]
		origin, rest = syntax.Range{Start: function.Start, End: name.End}, syntax.Range{Start: name.End, End: function.End}
	}
	text.WriteByte(' ')
	s.segments = append(s.segments, segment{text.Len(), origin, false, edit.part})
	text.WriteString(edit.text)
	s.copy(text, rest)
}

func (s *Source) copy(text *strings.Builder, from syntax.Range) {
	original, previous := s.File.Text, -1
	for _, token := range s.File.Outline().TokensIn(from) {
		switch {
		case previous == token.Start:
		case previous < 0 || strings.ContainsAny(original[previous:token.Start], "\r\n"):
			text.WriteByte('\n')
		default:
			text.WriteByte(' ')
		}
		if previous < 0 || token.Start-previous > 1 {
			s.segments = append(s.segments, segment{text.Len(), token.Range, true, nil})
		}
		s.segments[len(s.segments)-1].origin.End = token.End
		text.WriteString(validUTF8(token.In(original)))
		previous = token.End
	}
}

// validUTF8 keeps the length of a token from a file in another encoding, which JSON could not carry.
func validUTF8(token string) string {
	if utf8.ValidString(token) {
		return token
	}
	ascii := []byte(token)
	for i, char := range ascii {
		if char >= utf8.RuneSelf {
			ascii[i] = '?'
		}
	}
	return string(ascii)
}

func (s *Source) segmentAt(offset int) segment {
	after := sort.Search(len(s.segments), func(i int) bool { return s.segments[i].start > offset })
	return s.segments[max(after-1, 0)]
}

// Locate maps a range of Text to the user's text. For generated code it also returns the part,
// and the range is the empty one at which that was inserted.
func (s *Source) Locate(start, end int) (syntax.Range, *Part) {
	if len(s.segments) == 0 {
		return syntax.Range{}, nil
	}
	first := s.segmentAt(start)
	if first.part != nil {
		return first.origin, first.part
	}
	last := s.segmentAt(max(start, end-1))
	found := syntax.Range{Start: first.origin.Start, End: last.origin.End}
	if first.copied {
		found.Start = min(first.origin.Start+max(start-first.start, 0), first.origin.End)
	}
	if last.copied {
		found.End = min(last.origin.Start+end-last.start, last.origin.End)
	}
	found.End = max(found.Start, found.End)
	return found, nil
}
