package stream

import (
	"bytes"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func describe(input string) (values []string) {
	for value := range Values(strings.NewReader(input)) {
		values = append(values, fmt.Sprint(value.Line, " ", strings.Join(strings.Fields(string(value.Data)), ""), " ", value.Err != nil))
	}
	return values
}

func TestValues(t *testing.T) {
	for input, want := range map[string][]string{
		"\ufeff{}\r\n\r\n[1]":                  {"1 {} false", "3 [1] false"},
		"\xff\xfe{\x00}\x00":                   {"1 {} false"},
		"{\n  \"a\": {\n  }\n}\n[\n  1\n]\n{}": {`1 {"a":{}} false`, "5 [1] false", "8 {} false"},
		"{\"a\":\n{\n{\"b\":1}\n":              {`1 {"a": false`, "2 { false", `3 {"b":1} false`},
		strings.Repeat("x", MaxValue) + "\n{}": {"1  true", "2 {} false"},
	} {
		if got := describe(input); !slices.Equal(got, want) {
			t.Errorf("%.40q: got %q, want %q", input, got, want)
		}
	}
}

func TestMapKeepsTheOrder(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		items := rapid.SliceOf(rapid.Int()).Draw(t, "items")
		if got := slices.Collect(Map(slices.Values(items), func(item int) int { return item })); !slices.Equal(got, items) {
			t.Fatalf("got %v", got)
		}
	})
}

// A program that writes one line and waits for the answer would otherwise hang.
func TestAResultComesBeforeTheNextLine(t *testing.T) {
	input, feed := io.Pipe()
	defer feed.Close()
	go fmt.Fprintln(feed, "first")
	for got := range Map(Values(input), func(value Value) string { return string(value.Data) }) {
		if got != "first\n" {
			t.Errorf("got %q", got)
		}
		break
	}
}

func FuzzValuesLoseNothing(f *testing.F) {
	f.Add([]byte("{\n1\n}\n\n[\n{\n{}"))
	f.Fuzz(func(t *testing.T, input []byte) {
		input = append([]byte(" "), input...) // No byte order mark.
		var joined []byte
		for value := range Values(bytes.NewReader(input)) {
			joined = append(joined, value.Data...)
		}
		if !slices.EqualFunc(bytes.Fields(joined), bytes.Fields(input), bytes.Equal) {
			t.Fatalf("got %q", joined)
		}
	})
}
