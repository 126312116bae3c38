package lsp

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"solward/internal/markdown"

	"go.lsp.dev/protocol"

	"solward/analyzers"
	"solward/analyzers/access"
	"solward/solc"
)

// Hover answers from the last report, so it never waits for the compiler.
func (s *server) Hover(ctx context.Context, params *protocol.HoverParams) (*protocol.Hover, error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	open := s.files[s.pathOf(params.TextDocument.URI)]
	if open == nil || open.report == nil {
		return nil, nil
	}
	sections, span := s.hoverOnName(ctx, open, params.Position)
	if len(sections) == 0 {
		sections, span = s.hoverOnLine(open, params.Position)
	}
	if len(sections) == 0 {
		return nil, nil
	}
	content := &protocol.MarkupContent{Kind: protocol.MarkupKindPlainText, Value: strings.Join(sections, "\n\n---\n\n")}
	if s.editor.markdown {
		content.Kind = protocol.MarkupKindMarkdown
	}
	return &protocol.Hover{Contents: content, Range: span}, nil
}

// hoverOnLine explains the findings on a line. Of a long statement, such as a loop, only the first line counts.
func (s *server) hoverOnLine(open *file, position protocol.Position) (sections []string, span *protocol.Range) {
	for _, m := range s.marksIn(open.path) {
		isShort := m.at.End.Line-m.at.Start.Line < shortStatementLines
		if m.at.Start.Line != position.Line && (!isShort || !covers(m.at.Range, position)) {
			continue
		}
		underlined := covers(m.at.Range, position)
		if underlined {
			span = new(m.at.Range)
		}
		// VS Code shows the diagnostic's message and path in the same popup.
		sections = append(sections, s.explain(m, !underlined || !s.editor.extension))
	}
	return sections, span
}

const shortStatementLines = 4

// hoverOnName describes the function or contract that is declared at the position.
func (s *server) hoverOnName(ctx context.Context, open *file, position protocol.Position) ([]string, *protocol.Range) {
	for _, g := range s.gapsIn(open.path) {
		if g.name != nil && covers(g.name.Range, position) {
			return append([]string{markdown.Prose(g.describe())}, s.explainWithin(open, g.function.Range)...), new(g.name.Range)
		}
	}
	last := open.report.view
	if last == nil {
		return nil, nil
	}
	declaration := last.nodeAt(position).Enclosing("FunctionDefinition", "ModifierDefinition", "ContractDefinition")
	if declaration == nil {
		return nil, nil
	}
	name, named := last.rangeOf(nameSpan(declaration))
	whole, _ := last.rangeOf(declaration.Span)
	if !named || !covers(name, position) {
		return nil, nil
	}
	var sections []string
	switch {
	case declaration.Variant == "contract":
		sections = []string{s.describeIntents(open, declaration, whole), s.describeResemblance(ctx, open, declaration)}
		sections = slices.DeleteFunc(sections, func(section string) bool { return section == "" })
	case declaration.Kind != "ContractDefinition":
		if sections = s.explainWithin(open, whole); last.profiles[declaration] != nil {
			sections = append(sections, describeFunction(last.profiles[declaration], last.describeAccess(declaration)))
		}
	}
	if open.report.failed && len(sections) > 0 {
		sections = slices.Insert(sections, 0, "*The file does not compile now. This is from the last version that did.*")
	}
	return sections, &name
}

// nameSpan returns where a declaration is named, or its keyword if it has no name.
func nameSpan(declaration *solc.Node) solc.Span {
	if declaration.Name != "" && declaration.NameSpan.Source != nil {
		return declaration.NameSpan
	}
	span := declaration.Span
	span.End = span.Start + max(1, strings.IndexAny(span.Text(), "( \t\r\n"))
	return span
}

func (s *server) marksWithin(open *file, span protocol.Range) []*mark {
	return slices.DeleteFunc(s.marksIn(open.path), func(m *mark) bool { return !covers(span, m.at.Start) })
}

func (s *server) explainWithin(open *file, span protocol.Range) []string {
	var sections []string
	for _, m := range s.marksWithin(open, span) {
		sections = append(sections, s.explain(m, true))
	}
	return sections
}

// listLimit keeps each line of a profile short.
const listLimit = 8

// describeAccess lists what `solward access` says of an entry point, and a profile does not.
func (v *view) describeAccess(function *solc.Node) (lines []string) {
	for _, contract := range v.access {
		for _, f := range contract.Functions {
			if contract.Name != function.Parent.Name || f.Path != v.document.path || f.Start < function.Span.Start || f.Start >= function.Span.End {
				continue
			}
			details := f.CallerLines()
			if slices.Equal(details, []string{access.Anyone}) {
				details = nil
			}
			for _, role := range contract.RolesOf(f) {
				details = append(details, role.Sentence())
			}
			for _, detail := range details {
				lines = append(lines, "  - "+markdown.Prose(detail))
			}
			if f.Lock != "" {
				lines = append(lines, "- **Lock:** "+markdown.Code(f.Lock))
			}
			if len(f.Moves) > 0 {
				lines = append(lines, "- **Funds:** "+markdown.Prose(strings.Join(f.Moves, "; ")))
			}
		}
	}
	return lines
}

func describeFunction(profile *analyzers.Profile, access []string) string {
	callers := profile.Callers
	if len(profile.Checks) > 0 {
		callers += ", by " + codeList(profile.Checks, listLimit)
	}
	if len(profile.ReachedFrom) > 0 {
		callers += ", from " + codeList(profile.ReachedFrom, listLimit)
	}
	lines := []string{"**Profile of " + markdown.Code(profile.Name) + "**", "", "- **Callers:** " + callers}
	lines = append(lines, access...)
	for _, fact := range []struct {
		label string
		names []string
	}{{"Reads", profile.Reads}, {"Writes", profile.Writes}, {"Calls", profile.Calls}} {
		lines = append(lines, "- **"+fact.label+":** "+cmp.Or(codeList(fact.names, listLimit), "nothing"))
	}
	var mix []string
	for _, share := range profile.Mix {
		mix = append(mix, fmt.Sprintf("%d %s", share.Count, share.Group))
	}
	lines = append(lines, fmt.Sprintf("- **Opcodes:** %d (%s)", profile.Size, strings.Join(mix, ", ")))
	if profile.Incomplete {
		lines = append(lines, "", "*It runs code that is missing or not analysed, which may do more.*")
	}
	return strings.Join(lines, "\n")
}
