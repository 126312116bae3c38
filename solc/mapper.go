package solc

import (
	"sort"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// An Encoding is the unit in which columns are counted.
type Encoding uint8

// The encodings of the language server protocol.
const (
	UTF16 Encoding = iota
	UTF8
	UTF32
)

// A Position is a line and a column, both counted from 0.
type Position struct{ Line, Column int }

// A Mapper converts between byte offsets and positions in one text.
// Lines end at "\n", "\r\n" or a lone "\r".
type Mapper struct {
	text       string
	lineStarts []int
	// milestones lie within long lines, so that no conversion has to count from the start of a flattened file.
	milestones []milestone
}

// A milestone is the start of a character, with its column in each encoding.
type milestone struct {
	offset  int
	columns [3]int
}

// milestoneGap is the number of bytes between two milestones.
const milestoneGap = 256

// NewMapper indexes the lines of text.
func NewMapper(text string) *Mapper {
	starts := make([]int, 1, strings.Count(text, "\n")+1)
	for at := range len(text) {
		if text[at] == '\n' || text[at] == '\r' && !strings.HasPrefix(text[at+1:], "\n") {
			starts = append(starts, at+1)
		}
	}
	m := &Mapper{text: text, lineStarts: starts}
	for line, start := range starts {
		if text := m.Line(line); len(text) > milestoneGap {
			m.addMilestones(start, text)
		}
	}
	return m
}

func (m *Mapper) addMilestones(start int, line string) {
	column, last := [3]int{}, 0
	for at, char := range line {
		if at-last >= milestoneGap {
			column[UTF8], last = at, at
			m.milestones = append(m.milestones, milestone{start + at, column})
		}
		column[UTF16] += utf16.RuneLen(char)
		column[UTF32]++
	}
}

// Lines returns the number of lines, which is at least 1.
func (m *Mapper) Lines() int { return len(m.lineStarts) }

// Line returns a line without its ending, or "" if there is no such line.
func (m *Mapper) Line(line int) string {
	if line < 0 || line >= len(m.lineStarts) {
		return ""
	}
	if line == len(m.lineStarts)-1 {
		return m.text[m.lineStarts[line]:]
	}
	return strings.TrimRight(m.text[m.lineStarts[line]:m.lineStarts[line+1]], "\r\n")
}

// Position converts an offset. One outside the text moves to its nearest end, and one inside
// a character or a line ending to the start of that.
func (m *Mapper) Position(offset int, encoding Encoding) Position {
	offset = max(0, min(offset, len(m.text)))
	position := Position{Line: sort.SearchInts(m.lineStarts, offset+1) - 1}
	start := m.lineStarts[position.Line]
	from := start
	passed := sort.Search(len(m.milestones), func(i int) bool { return m.milestones[i].offset > offset })
	if passed > 0 && m.milestones[passed-1].offset > start {
		from, position.Column = m.milestones[passed-1].offset, m.milestones[passed-1].columns[encoding]
	}
	before := offset - from
	for rest := m.Line(position.Line)[from-start:]; rest != ""; {
		size, units := encoding.measure(rest)
		if before -= size; before < 0 {
			break
		}
		position.Column += units
		rest = rest[size:]
	}
	return position
}

// Offset converts a position. A column past its line means the line's end, and a line past the text the text's end.
func (m *Mapper) Offset(position Position, encoding Encoding) int {
	if position.Line < 0 {
		return 0
	}
	if position.Line >= len(m.lineStarts) {
		return len(m.text)
	}
	offset := m.lineStarts[position.Line]
	for rest := m.Line(position.Line); rest != ""; {
		size, units := encoding.measure(rest)
		if position.Column < units {
			break
		}
		position.Column -= units
		offset += size
		rest = rest[size:]
	}
	return offset
}

// measure returns the length of the first character of text, in bytes and in columns.
func (e Encoding) measure(text string) (size, units int) {
	char, size := utf8.DecodeRuneInString(text)
	switch e {
	case UTF8:
		return size, size
	case UTF16:
		return size, utf16.RuneLen(char)
	default:
		return size, 1
	}
}
