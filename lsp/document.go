package lsp

import (
	"strings"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"solward/solc"
)

const byteOrderMark = "\ufeff"

// A document is one version of an editor's buffer. It never changes.
type document struct {
	uri     uri.URI
	path    string
	version int32
	// text is as the editor holds it, which may be with a byte order mark.
	text     string
	mapper   *solc.Mapper
	encoding solc.Encoding
}

func (d document) withText(text string) *document {
	d.text, d.mapper = text, solc.NewMapper(text)
	return &d
}

// source returns the text that the analysis's offsets count.
func (d *document) source() string { return strings.TrimPrefix(d.text, byteOrderMark) }

func (d *document) markLength() int { return len(d.text) - len(d.source()) }

// position converts an offset of the source.
func (d *document) position(offset int) protocol.Position {
	return d.textPosition(offset + d.markLength())
}

func (d *document) rangeOf(start, end int) protocol.Range {
	return protocol.Range{Start: d.position(start), End: d.position(end)}
}

// offset converts a position to an offset of the source. A position out of range moves to the nearest valid one.
func (d *document) offset(position protocol.Position) int {
	return max(0, d.textOffset(position)-d.markLength())
}

func (d *document) textPosition(offset int) protocol.Position {
	position := d.mapper.Position(offset, d.encoding)
	return protocol.Position{Line: uint32(position.Line), Character: uint32(position.Column)}
}

func (d *document) textOffset(position protocol.Position) int {
	return d.mapper.Offset(solc.Position{Line: int(position.Line), Column: int(position.Character)}, d.encoding)
}

// apply returns the document after a change, and how the change moved its positions.
func (d *document) apply(change protocol.TextDocumentContentChangeEvent) (*document, shift) {
	var start, end int
	var inserted string
	switch change := change.(type) {
	case *protocol.TextDocumentContentChangePartial:
		from, to := d.textOffset(change.Range.Start), d.textOffset(change.Range.End)
		start, end, inserted = min(from, to), max(from, to), change.Text
	case *protocol.TextDocumentContentChangeWholeDocument:
		start, end, inserted = changedLines(d.text, change.Text)
	}
	next := d.withText(d.text[:start] + inserted + d.text[end:])
	return next, shift{
		start:  d.textPosition(start),
		oldEnd: d.textPosition(end),
		newEnd: next.textPosition(start + len(inserted)),
	}
}

// changedLines narrows the replacement of a whole text to the lines from the first difference to the last.
func changedLines(before, after string) (start, end int, inserted string) {
	oldLines, newLines := strings.SplitAfter(before, "\n"), strings.SplitAfter(after, "\n")
	end = len(before)
	for len(oldLines) > 0 && len(newLines) > 0 {
		oldLast, newLast := len(oldLines)-1, len(newLines)-1
		switch {
		case oldLines[0] == newLines[0]:
			start += len(oldLines[0])
			oldLines, newLines = oldLines[1:], newLines[1:]
		case oldLines[oldLast] == newLines[newLast]:
			end -= len(oldLines[oldLast])
			oldLines, newLines = oldLines[:oldLast], newLines[:newLast]
		default:
			return start, end, strings.Join(newLines, "")
		}
	}
	return start, end, strings.Join(newLines, "")
}
