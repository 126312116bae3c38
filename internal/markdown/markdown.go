// Package markdown writes text from source code so that it stays text.
package markdown

import (
	"strings"
	"unicode"
)

// markup escapes what Markdown, or an editor's dialect of it, would act on inside a line.
var markup = strings.NewReplacer(
	`\`, `\\`, "`", "\\`", "*", `\*`, "_", `\_`, "[", `\[`, "]", `\]`, "<", `\<`, ">", `\>`, "&", `\&`,
	"~", `\~`, "|", `\|`, "#", `\#`, "$", `\$`, "@", `\@`, "://", `\://`, "www.", `www\.`,
)

// oneLine folds white space, and drops the characters that could reorder what the editor shows.
func oneLine(text string) string {
	return strings.Join(strings.FieldsFunc(text, func(char rune) bool {
		return unicode.IsSpace(char) || unicode.In(char, unicode.Cc, unicode.Bidi_Control)
	}), " ")
}

// Plain makes any text stand for itself.
func Plain(text string) string { return markup.Replace(oneLine(text)) }

// Code makes any text a code span.
func Code(text string) string {
	text = oneLine(text)
	if !strings.Contains(text, "`") && text != "" {
		return "`" + text + "`"
	}
	fence := "``"
	for strings.Contains(text, fence) {
		fence += "`"
	}
	return fence + " " + text + " " + fence
}

// Prose renders a message, in which names stand between backticks and all else is plain text.
func Prose(message string) string {
	parts := strings.Split(oneLine(message), "`")
	for index, part := range parts {
		switch {
		case index%2 == 1 && index < len(parts)-1:
			parts[index] = Code(part)
		case part == "":
			// Two code spans that touch would merge their fences.
			parts[index] = " "
		default:
			parts[index] = markup.Replace(part)
		}
	}
	return strings.TrimSpace(strings.Join(parts, ""))
}

// Cell renders messages as the lines of a table's cell, in which a bar ends even a code span.
func Cell(messages []string) string {
	var lines []string
	for _, message := range messages {
		lines = append(lines, Prose(strings.ReplaceAll(message, "|", "¦")))
	}
	return strings.Join(lines, "<br>")
}
