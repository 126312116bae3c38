package lsp

import (
	"flag"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"

	"go.lsp.dev/protocol"
	"pgregory.net/rapid"

	"solward/solc"
)

func init() {
	// The flag exists, and -rapid.seed still overrides it.
	_ = flag.Set("rapid.seed", "1")
}

// pieces are the smallest parts of a text that an editor lets the cursor pass.
var pieces = rapid.SliceOfN(rapid.SampledFrom([]string{"a", " ", "é", "語", "😀", "\n", "\r\n", "\ufeff"}), 0, 12)

// positionAfter counts columns as a client does, without the mapper.
func positionAfter(text []string, encoding solc.Encoding) (position protocol.Position) {
	for _, piece := range text {
		if strings.HasSuffix(piece, "\n") {
			position = protocol.Position{Line: position.Line + 1}
			continue
		}
		width := map[solc.Encoding]int{solc.UTF8: len(piece), solc.UTF16: len(utf16.Encode([]rune(piece))), solc.UTF32: 1}
		position.Character += uint32(width[encoding])
	}
	return position
}

func TestEditsKeepTheTextEqualToTheClients(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		encoding := rapid.SampledFrom([]solc.Encoding{solc.UTF8, solc.UTF16, solc.UTF32}).Draw(t, "encoding")
		client := pieces.Draw(t, "text")
		server := document{encoding: encoding}.withText(strings.Join(client, ""))
		for range rapid.IntRange(1, 20).Draw(t, "edits") {
			start := rapid.IntRange(0, len(client)).Draw(t, "start")
			end := rapid.IntRange(start, len(client)).Draw(t, "end")
			inserted := pieces.Draw(t, "inserted")
			next := slices.Concat(client[:start], inserted, client[end:])
			var change protocol.TextDocumentContentChangeEvent = &protocol.TextDocumentContentChangePartial{
				Range: protocol.Range{Start: positionAfter(client[:start], encoding), End: positionAfter(client[:end], encoding)},
				Text:  strings.Join(inserted, ""),
			}
			whole := rapid.Bool().Draw(t, "whole")
			if whole {
				change = &protocol.TextDocumentContentChangeWholeDocument{Text: strings.Join(next, "")}
			}
			var moved shift
			server, moved = server.apply(change)
			if want := strings.Join(next, ""); server.text != want {
				t.Fatalf("the server holds %q, the client %q", server.text, want)
			}
			// Whatever follows the edit must be found again, in both directions.
			for index := end; index < len(client) && !whole; index++ {
				before := positionAfter(client[:index], encoding)
				after := positionAfter(next[:index-end+start+len(inserted)], encoding)
				if moved.point(before) != after || moved.reversed().point(after) != before {
					t.Fatalf("%v moved to %v and back to %v, want %v", before, moved.point(before), moved.reversed().point(after), after)
				}
			}
			client = next
		}
	})
}

func TestEditOutOfRangeIsClamped(t *testing.T) {
	edited, _ := document{}.withText("ab\ncd").apply(&protocol.TextDocumentContentChangePartial{
		Range: protocol.Range{Start: protocol.Position{Line: 1 << 31}, End: protocol.Position{Character: 99}}, Text: "!",
	})
	if edited.text != "ab!" {
		t.Errorf("got %q", edited.text)
	}
}

func TestRangeFollowsAnEdit(t *testing.T) {
	columns := func(start, end uint32) protocol.Range {
		return protocol.Range{Start: protocol.Position{Character: start}, End: protocol.Position{Character: end}}
	}
	for _, test := range []struct {
		name     string
		replaced protocol.Range
		inserted uint32
		want     protocol.Range
		kept     bool
	}{
		{"typed at its start", columns(4, 4), 2, columns(6, 10), true},
		{"typed at its end", columns(8, 8), 2, columns(4, 8), true},
		{"typed inside", columns(6, 6), 2, columns(4, 10), true},
		{"head deleted", columns(2, 6), 0, columns(2, 4), true},
		{"tail deleted", columns(7, 9), 0, columns(4, 7), true},
		{"deleted", columns(4, 8), 0, columns(4, 4), false},
		{"replaced", columns(3, 9), 20, columns(3, 3), false},
	} {
		moved := shift{test.replaced.Start, test.replaced.End, protocol.Position{Character: test.replaced.Start.Character + test.inserted}}
		if got, kept := moved.span(columns(4, 8)); got != test.want || kept != test.kept {
			t.Errorf("%s: got %v, %t", test.name, got, kept)
		}
	}
}
