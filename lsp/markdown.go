package lsp

import (
	"fmt"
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

// plain makes any text stand for itself.
func plain(text string) string { return markup.Replace(oneLine(text)) }

// code makes any text a code span.
func code(text string) string {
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

// prose renders a message, in which names stand between backticks and all else is plain text.
func prose(message string) string {
	parts := strings.Split(oneLine(message), "`")
	for index, part := range parts {
		switch {
		case index%2 == 1 && index < len(parts)-1:
			parts[index] = code(part)
		case part == "":
			// Two code spans that touch would merge their fences.
			parts[index] = " "
		default:
			parts[index] = markup.Replace(part)
		}
	}
	return strings.TrimSpace(strings.Join(parts, ""))
}

// codeList joins names, and counts those past the limit.
func codeList(names []string, limit int) string {
	var shown []string
	for _, name := range names[:min(limit, len(names))] {
		shown = append(shown, code(name))
	}
	if len(names) > limit {
		return fmt.Sprintf("%s and %d more", strings.Join(shown, ", "), len(names)-limit)
	}
	return strings.Join(shown, ", ")
}

// link returns a link to a place, labelled by its line if it lies in the file at hand.
func (s *server) link(at place, from string) string {
	label := describePlace(at)
	if at.path == from {
		label = fmt.Sprintf("line %d", at.Start.Line+1)
	}
	return fmt.Sprintf("[%s](%s#L%d,%d)", plain(label), s.uriOf(at.path), at.Start.Line+1, at.Start.Character+1)
}
