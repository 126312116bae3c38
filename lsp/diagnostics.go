package lsp

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"reflect"
	"slices"

	"solward/analyzers/diag"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"
)

const (
	// source names solward in the editor.
	source = "solward"
	// notAnalysed is the code of a diagnostic about a gap.
	notAnalysed = "not-analysed"
)

var severities = map[diag.Severity]protocol.DiagnosticSeverity{
	diag.Info:    protocol.DiagnosticSeverityInformation,
	diag.Warning: protocol.DiagnosticSeverityWarning,
	diag.Error:   protocol.DiagnosticSeverityError,
}

// publishAll brings up to date the files that show diagnostics, and those named.
func (s *server) publishAll(paths []string) {
	paths = slices.AppendSeq(paths, maps.Keys(s.published))
	slices.Sort(paths)
	for _, path := range slices.Compact(paths) {
		// An edited file waits for its own report: until then no diagnostics stand for its version.
		if open := s.files[path]; open == nil || open.edited.IsZero() {
			s.publishAs(s.uriOf(path), path, false)
		}
	}
}

// publishAs sends a file's diagnostics if they have changed, or always.
func (s *server) publishAs(location uri.URI, path string, always bool) {
	diagnostics := []protocol.Diagnostic{}
	for _, m := range s.marksIn(path) {
		diagnostics = append(diagnostics, s.markDiagnostic(m))
	}
	for _, g := range s.gapsIn(path) {
		diagnostics = append(diagnostics, s.gapDiagnostic(g))
	}
	shown := s.published[path]
	if !always && (len(diagnostics)+len(shown) == 0 || reflect.DeepEqual(diagnostics, shown)) {
		return
	}
	s.published[path] = diagnostics
	if len(diagnostics) == 0 {
		delete(s.published, path)
	}
	params := &protocol.PublishDiagnosticsParams{URI: location, Diagnostics: diagnostics}
	if open := s.files[path]; open != nil {
		params.Version = protocol.NewOptional(open.version)
	}
	s.sent(s.client.PublishDiagnostics(s.life, params))
}

// marksIn returns a file's marks from all reports, each fault once. The file's own report speaks first.
func (s *server) marksIn(path string) []*mark {
	var own, others []*mark
	for r := range s.reports() {
		for _, m := range r.marks {
			switch {
			case m.at.path != path:
			case r.job != nil && r.job.document.path == path:
				own = append(own, m)
			default:
				others = append(others, m)
			}
		}
	}
	slices.SortFunc(others, func(a, b *mark) int {
		return cmp.Or(b.Severity.Compare(a.Severity), cmp.Compare(b.Confidence, a.Confidence), cmp.Compare(a.Message, b.Message))
	})
	all := slices.Concat(own, others)
	slices.SortStableFunc(all, func(a, b *mark) int {
		return cmp.Or(compare(a.at.Start, b.at.Start), compare(a.at.End, b.at.End), cmp.Compare(a.Rule, b.Rule))
	})
	return slices.CompactFunc(all, (*mark).repeats)
}

// gapsIn returns a file's gaps. An open file has only those of its own report, as the others may lag behind its text.
func (s *server) gapsIn(path string) []*gap {
	var gaps []*gap
	open := s.files[path]
	for r := range s.reports() {
		for _, g := range r.gaps {
			if g.at.path == path && (open == nil || r == open.report) {
				gaps = append(gaps, g)
			}
		}
	}
	order := func(a, b *gap) int { return cmp.Or(compare(a.at.Start, b.at.Start), cmp.Compare(a.Message, b.Message)) }
	slices.SortFunc(gaps, order)
	return slices.CompactFunc(gaps, func(a, b *gap) bool { return order(a, b) == 0 })
}

func (s *server) markDiagnostic(m *mark) protocol.Diagnostic {
	diagnostic := protocol.Diagnostic{
		Range:    m.at.Range,
		Severity: severities[m.Severity],
		Code:     protocol.String(m.Rule),
		Source:   protocol.NewOptional(source),
		Message:  protocol.String(m.Message),
	}
	for index, step := range m.steps {
		diagnostic.RelatedInformation = append(diagnostic.RelatedInformation, protocol.DiagnosticRelatedInformation{
			Location: protocol.Location{URI: s.uriOf(step.path), Range: step.Range},
			Message:  m.Related[index].Message,
		})
	}
	return diagnostic
}

func (s *server) gapDiagnostic(g *gap) protocol.Diagnostic {
	diagnostic := protocol.Diagnostic{
		Range:    g.at.Range,
		Severity: protocol.DiagnosticSeverityWarning,
		Code:     protocol.String(notAnalysed),
		Source:   protocol.NewOptional(source),
		Message:  protocol.String(g.describe()),
	}
	switch {
	case g.CompileError && s.settings.CompilerErrors:
		diagnostic.Severity = protocol.DiagnosticSeverityError
	case g.CompileError:
		// Another extension underlines the error itself.
		diagnostic.Severity = protocol.DiagnosticSeverityHint
		if g.name != nil {
			diagnostic.Range = g.name.Range
		}
	}
	return diagnostic
}

func (g *gap) describe() string {
	switch {
	case g.Function != "":
		return fmt.Sprintf("`%s` is not analysed: %s", g.Function, g.Message)
	case filepath.Ext(g.at.path) == ".sol":
		return "Not analysed: " + g.Message
	}
	return g.Message
}

func describePlace(at place) string {
	return fmt.Sprintf("%s:%d", filepath.Base(at.path), at.Start.Line+1)
}

// StatusMethod is a notification to solward's own client, for its status bar.
const StatusMethod = "solward/status"

// A Status is the state of one open file.
type Status struct {
	URI uri.URI `json:"uri"`
	// State is "compiling", "ready", "partial" or "failed".
	State    string   `json:"state"`
	Compiler string   `json:"compiler,omitempty"`
	Findings int      `json:"findings"`
	Problems []string `json:"problems,omitempty"`
	// Linking is true while other contracts or the base commit may still change the findings.
	Linking bool `json:"linking,omitempty"`
}

func (s *server) sendStatus(open *file) {
	if !s.editor.extension {
		return
	}
	status := Status{URI: open.uri, State: "compiling", Compiler: open.report.compiler()}
	if !open.stale {
		status.State, status.Findings = "ready", len(s.marksIn(open.path))
		status.Linking = open.report.isLinking
		for _, g := range open.report.gaps {
			status.State, status.Problems = "partial", append(status.Problems, describePlace(g.at)+": "+g.describe())
		}
		if len(open.report.outcome.Excluded) > 0 {
			status.State, status.Problems = "failed", []string{"solward.toml excludes this file."}
		} else if open.report.failed {
			status.State = "failed"
		}
	}
	s.sent(s.conn.Notify(s.life, StatusMethod, status))
}
