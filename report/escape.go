package report

import (
	"encoding/json"
	"fmt"
	"strings"
	"unicode"
)

// Plain makes text safe on one line of a terminal or a CI log. Control characters, which could drive the terminal
// or reorder what it shows, become visible escapes, and so do the markers that CI runners read as commands.
func Plain(text string) string {
	text = escapeActive(text)
	if strings.HasPrefix(strings.TrimSpace(text), "::") {
		text = strings.Replace(text, ":", `\u003a`, 1)
	}
	return text
}

// commandMarkers breaks the commands that GitHub's and Azure's runners obey anywhere in a line.
var commandMarkers = strings.NewReplacer("##[", `#\u0023[`, "##vso[", `#\u0023vso[`)

// escapeActive uses JSON's escapes, so it leaves the meaning of a line of JSON as it was.
func escapeActive(text string) string {
	var escaped strings.Builder
	for _, char := range commandMarkers.Replace(text) {
		if unicode.In(char, unicode.Cc, unicode.Bidi_Control, unicode.Zl, unicode.Zp) {
			fmt.Fprintf(&escaped, `\u%04x`, char)
		} else {
			escaped.WriteRune(char)
		}
	}
	return escaped.String()
}

// encode returns indented JSON that is safe to print.
func encode(value any) (string, error) {
	var encoded, safe strings.Builder
	encoder := json.NewEncoder(&encoded)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	err := encoder.Encode(value)
	for line := range strings.Lines(encoded.String()) {
		safe.WriteString(escapeActive(strings.TrimSuffix(line, "\n")) + "\n")
	}
	return safe.String(), err
}
