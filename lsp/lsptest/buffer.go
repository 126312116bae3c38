package lsptest

import (
	"context"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"unicode/utf16"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"
)

// A buffer converts positions by itself, in UTF-16, so that it checks the server's conversions instead of sharing them.
type buffer struct {
	text    string
	version int32
}

// versions rises over all buffers, so that a reopened file never repeats one.
var versions atomic.Int32

var lineEnding = regexp.MustCompile(`\r\n|\r|\n`)

// PositionIn converts a byte offset of a text.
func PositionIn(text string, offset int) protocol.Position {
	lines := lineEnding.Split(text[:offset], -1)
	return protocol.Position{Line: uint32(len(lines) - 1), Character: uint32(len(utf16.Encode([]rune(lines[len(lines)-1]))))}
}

// OffsetIn converts a valid position of a text.
func OffsetIn(text string, position protocol.Position) int {
	start := 0
	if position.Line > 0 {
		start = lineEnding.FindAllStringIndex(text, int(position.Line))[position.Line-1][1]
	}
	line := lineEnding.Split(text[start:], 2)[0]
	return start + len(string(utf16.Decode(utf16.Encode([]rune(line))[:position.Character])))
}

// Text returns what an open buffer holds.
func (e *Editor) Text(location uri.URI) string { return e.buffers[location].text }

// Version returns an open buffer's version.
func (e *Editor) Version(location uri.URI) int32 { return e.buffers[location].version }

// NextVersion returns the version that the next edit will make.
func (e *Editor) NextVersion() int32 { return versions.Load() + 1 }

// Open opens a buffer with the given text.
func (e *Editor) Open(ctx context.Context, location uri.URI, text string) error {
	e.buffers[location] = &buffer{text: text, version: versions.Add(1)}
	return e.DidOpen(ctx, &protocol.DidOpenTextDocumentParams{TextDocument: protocol.TextDocumentItem{
		URI: location, LanguageID: "solidity", Version: e.Version(location), Text: text,
	}})
}

// Close closes a buffer without saving it.
func (e *Editor) Close(ctx context.Context, location uri.URI) error {
	delete(e.buffers, location)
	return e.DidClose(ctx, &protocol.DidCloseTextDocumentParams{TextDocument: protocol.TextDocumentIdentifier{URI: location}})
}

// Edit replaces a range of bytes, and sends that as an incremental change.
func (e *Editor) Edit(ctx context.Context, location uri.URI, start, end int, inserted string) error {
	open := e.buffers[location]
	change := &protocol.TextDocumentContentChangePartial{
		Range: protocol.Range{Start: PositionIn(open.text, start), End: PositionIn(open.text, end)}, Text: inserted,
	}
	open.text, open.version = open.text[:start]+inserted+open.text[end:], versions.Add(1)
	params := &protocol.DidChangeTextDocumentParams{ContentChanges: []protocol.TextDocumentContentChangeEvent{change}}
	params.TextDocument.URI, params.TextDocument.Version = location, open.version
	return e.DidChange(ctx, params)
}

// At returns the position at which a buffer first holds the given text.
func (e *Editor) At(location uri.URI, text string) protocol.TextDocumentPositionParams {
	return protocol.TextDocumentPositionParams{
		TextDocument: protocol.TextDocumentIdentifier{URI: location},
		Position:     PositionIn(e.Text(location), strings.Index(e.Text(location), text)),
	}
}

// Applied returns a text with the edits of one response made, all of which refer to the text as given.
func Applied(text string, edits []protocol.TextEdit) string {
	result := text
	for _, edit := range slices.Backward(edits) {
		result = result[:OffsetIn(text, edit.Range.Start)] + edit.NewText + result[OffsetIn(text, edit.Range.End):]
	}
	return result
}
