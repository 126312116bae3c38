package solc_test

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"solward/solc"
)

func TestMapperCountsEachEncoding(t *testing.T) {
	const text = "a\r\né😀x\rlast"
	mapper, x := solc.NewMapper(text), strings.Index(text, "x")
	for encoding, column := range map[solc.Encoding]int{solc.UTF8: 6, solc.UTF16: 3, solc.UTF32: 2} {
		if got, want := mapper.Position(x, encoding), (solc.Position{Line: 1, Column: column}); got != want {
			t.Errorf("encoding %d: x is at %v, want %v", encoding, got, want)
		}
	}
	if mapper.Lines() != 3 || mapper.Line(0) != "a" || mapper.Line(2) != "last" {
		t.Errorf("got %d lines, from %q to %q", mapper.Lines(), mapper.Line(0), mapper.Line(2))
	}
}

func TestMapperClampsPositions(t *testing.T) {
	mapper := solc.NewMapper("ab\r\n😀")
	for position, want := range map[solc.Position]int{{0, 9}: 2, {1, 1}: 4, {7, 0}: 8, {-1, 3}: 0, {1, -2}: 4} {
		if got := mapper.Offset(position, solc.UTF16); got != want {
			t.Errorf("%v is at %d, want %d", position, got, want)
		}
	}
}

func TestMapperRoundTrips(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.StringOf(rapid.SampledFrom([]rune("a \té€😀\r\n"))).Draw(t, "text")
		// A long line has milestones.
		text = strings.Repeat("a😀é", rapid.IntRange(0, 90).Draw(t, "padding")) + text
		encoding := rapid.SampledFrom([]solc.Encoding{solc.UTF8, solc.UTF16, solc.UTF32}).Draw(t, "encoding")
		mapper := solc.NewMapper(text)
		for offset := range text + "." {
			if offset > 0 && strings.HasPrefix(text[offset-1:], "\r\n") {
				continue
			}
			if back := mapper.Offset(mapper.Position(offset, encoding), encoding); back != offset {
				t.Fatalf("offset %d came back as %d", offset, back)
			}
		}
	})
}
