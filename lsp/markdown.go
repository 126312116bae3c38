package lsp

import (
	"fmt"
	"strings"

	"solward/internal/markdown"
)

// codeList joins names, and counts those past the limit.
func codeList(names []string, limit int) string {
	var shown []string
	for _, name := range names[:min(limit, len(names))] {
		shown = append(shown, markdown.Code(name))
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
	return fmt.Sprintf("[%s](%s#L%d,%d)", markdown.Plain(label), s.uriOf(at.path), at.Start.Line+1, at.Start.Character+1)
}
