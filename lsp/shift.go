package lsp

import (
	"cmp"

	"go.lsp.dev/protocol"
)

// A shift says how an edit moved positions: the text from start to oldEnd became that from start to newEnd.
type shift struct {
	start, oldEnd, newEnd protocol.Position
}

func (s shift) reversed() shift {
	return shift{start: s.start, oldEnd: s.newEnd, newEnd: s.oldEnd}
}

// point follows the character at a position. If that was replaced, it returns the first one after the new text.
func (s shift) point(position protocol.Position) protocol.Position {
	switch {
	case compare(position, s.start) < 0:
		return position
	case compare(position, s.oldEnd) <= 0:
		return s.newEnd
	case position.Line == s.oldEnd.Line:
		return protocol.Position{Line: s.newEnd.Line, Character: position.Character - s.oldEnd.Character + s.newEnd.Character}
	default:
		return protocol.Position{Line: position.Line - s.oldEnd.Line + s.newEnd.Line, Character: position.Character}
	}
}

// span follows what is left of a range. It fails if the edit removed all of it.
func (s shift) span(old protocol.Range) (protocol.Range, bool) {
	moved := protocol.Range{Start: s.point(old.Start), End: s.point(old.End)}
	switch {
	case old.Start == old.End:
		return moved, true
	case compare(old.End, s.start) <= 0:
		return old, true
	case compare(old.End, s.oldEnd) <= 0:
		moved.End = s.start
	}
	if compare(moved.Start, moved.End) >= 0 {
		return protocol.Range{Start: s.start, End: s.start}, false
	}
	return moved, true
}

func compare(a, b protocol.Position) int {
	return cmp.Or(cmp.Compare(a.Line, b.Line), cmp.Compare(a.Character, b.Character))
}

// covers reports whether a cursor at the position touches the range.
func covers(span protocol.Range, position protocol.Position) bool {
	return compare(span.Start, position) <= 0 && compare(position, span.End) <= 0
}

func shareLine(a, b protocol.Range) bool {
	return a.Start.Line <= b.End.Line && b.Start.Line <= a.End.Line
}
