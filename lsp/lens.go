package lsp

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"solward/analyzers/policy"

	"go.lsp.dev/protocol"
)

// CodeLens puts a summary above each function that has findings.
func (s *server) CodeLens(_ context.Context, params *protocol.CodeLensParams) ([]protocol.CodeLens, error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	lenses := []protocol.CodeLens{}
	open := s.files[s.pathOf(params.TextDocument.URI)]
	if open == nil || open.report == nil || !s.settings.CodeLens {
		return lenses, nil
	}
	last := open.report.view
	if last == nil {
		return lenses, nil
	}
	for function := range last.functions() {
		name, named := last.rangeOf(nameSpan(function))
		whole, _ := last.rangeOf(function.Span)
		title := summarise(s.marksWithin(open, whole))
		// A lens that came and went with each half-typed line would push the text up and down, so a function
		// with no findings gets none; its name has a diagnostic instead.
		if !named || title == "" {
			continue
		}
		command := commandAt(title+" · show opcodes", opcodesCommand, open.uri, name.Start)
		if open.report.failed || open.report.skips(place{open.path, name}) {
			command = protocol.Command{Title: title + " · not analysed until it compiles"}
		}
		lenses = append(lenses, protocol.CodeLens{Range: name, Command: command})
	}
	return lenses, nil
}

// summarise names each rule once, with its count or else its confidence.
func summarise(marks []*mark) string {
	var rules []string
	byRule := map[string][]*mark{}
	for _, m := range marks {
		if !slices.Contains(rules, m.Rule) && m.Rule != policy.UnusedSuppression {
			rules = append(rules, m.Rule)
		}
		byRule[m.Rule] = append(byRule[m.Rule], m)
	}
	for index, rule := range rules {
		if found := byRule[rule]; len(found) > 1 {
			rules[index] = fmt.Sprintf("%s ×%d", rule, len(found))
		} else if found[0].Model != "" {
			rules[index] = rule + " " + percent(found[0].Confidence)
		}
		if slices.ContainsFunc(byRule[rule], func(m *mark) bool { return m.Proof != nil }) {
			rules[index] += " (confirmed)"
		}
	}
	return strings.Join(rules, ", ")
}

// refreshLenses asks the editor to fetch the lenses again. The lock must be held.
func (s *server) refreshLenses() {
	if s.editor.refreshesLens {
		s.background(func() { s.sent(s.client.CodeLensRefresh(s.life)) })
	}
}
