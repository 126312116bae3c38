package fix

import "strings"

// These helpers make new lines look like their neighbours: same indentation, same line ending.

func lineStart(text string, offset int) int {
	return strings.LastIndexAny(text[:offset], "\r\n") + 1
}

func lineEnd(text string, offset int) int {
	if length := strings.IndexAny(text[offset:], "\r\n"); length >= 0 {
		return offset + length
	}
	return len(text)
}

// indentation returns the white space that opens the line of the offset.
func indentation(text string, offset int) string {
	line := text[lineStart(text, offset):offset]
	return line[:len(line)-len(strings.TrimLeft(line, " \t"))]
}

// OpensLine reports whether only white space stands before the offset on its line.
func OpensLine(text string, offset int) bool {
	return lineStart(text, offset)+len(indentation(text, offset)) == offset
}

// newline returns the ending of the line before the offset.
func newline(text string, offset int) string {
	before := text[:lineStart(text, offset)]
	for _, ending := range []string{"\r\n", "\r"} {
		if strings.HasSuffix(before, ending) {
			return ending
		}
	}
	return "\n"
}

// Separator returns what goes between the statement at the offset and a new neighbour.
func Separator(text string, offset int) string {
	if OpensLine(text, offset) {
		return newline(text, offset) + indentation(text, offset)
	}
	return " "
}

// WithTrailingComment extends a statement's end over a comment that closes its line.
func WithTrailingComment(text string, end int) int {
	if strings.HasPrefix(strings.TrimLeft(text[end:], " \t"), "//") {
		return lineEnd(text, end)
	}
	return end
}

// WithLeadingComments extends a statement's start over the comment lines directly above it.
func WithLeadingComments(text string, start int) int {
	for OpensLine(text, start) && lineStart(text, start) > 0 {
		above := lineStart(text, start) - len(newline(text, start))
		comment := lineStart(text, above) + len(indentation(text, above))
		if !strings.HasPrefix(text[comment:above], "//") {
			break
		}
		start = comment
	}
	return start
}
