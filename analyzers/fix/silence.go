package fix

import "strings"

// SilenceComment silences, on the next line, the rule whose name follows it.
const SilenceComment = "// solward-disable-next-line "

// Silence returns the fix that suppresses a rule on the line of an offset. It repairs nothing, so it needs no check.
func Silence(text string, offset int, rule string) Fix {
	title := "Silence " + rule + " on this line"
	start := lineStart(text, offset)
	ending := newline(text, start)
	if start > 0 {
		// A comment put in between would take the next line from the one already there.
		above := lineStart(text, start-len(ending))
		indent := indentation(text, lineEnd(text, above))
		if strings.HasPrefix(text[above+len(indent):], SilenceComment) {
			return New(title, Insert(above+len(indent)+len(SilenceComment), rule+", "))
		}
	}
	return New(title, Insert(start, indentation(text, offset)+SilenceComment+rule+ending))
}
