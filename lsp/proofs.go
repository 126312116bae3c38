package lsp

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"solward/internal/markdown"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"solward/analyzers"
	"solward/analyzers/diag"
)

// maxKeptProofs bounds a file's memory of trials, which grows with each version of its code.
const maxKeptProofs = 128

// proofs holds the results of trials by their key, which changes only with a contract's code. It never changes.
type proofs map[string]analyzers.TrialResult

func (p proofs) with(key string, result analyzers.TrialResult) proofs {
	next := proofs{key: result}
	if len(p) < maxKeptProofs {
		maps.Copy(next, p)
	}
	return next
}

// recallProofs applies known results to a report before it is accepted, so that a proof outlives a new comment.
func (r *report) recallProofs(known proofs) {
	if len(known) == 0 || !r.isProvable() {
		return
	}
	for _, m := range r.marks {
		if trial := r.outcome.Analysis.Trial(m.Finding); trial != nil {
			if result, ok := known[trial.Key()]; ok {
				m.Finding = trial.Apply(m.Finding, result)
			}
		}
	}
}

// isProvable is false while code is half typed: stand-ins for the broken functions would run in its place.
func (r *report) isProvable() bool {
	return r.outcome.Analysis != nil && !slices.ContainsFunc(r.gaps, func(g *gap) bool { return g.CompileError })
}

// startProofs tries a current report's findings in the background, until the next edit. The lock must be held.
func (s *server) startProofs(open *file) {
	r := open.report
	untried := slices.DeleteFunc(slices.Clone(r.marks), func(m *mark) bool { return m.Proof != nil || m.Unproven != "" })
	if len(untried) == 0 || !r.isProvable() {
		return
	}
	s.background(func() {
		select {
		case <-time.After(typingPause):
		case <-r.job.ctx.Done():
		}
		// One proof at a time leaves a core for the compiler.
		s.proving.Lock()
		defer s.proving.Unlock()
		for _, m := range untried {
			if r.job.ctx.Err() != nil || s.guard(func() error { return s.prove(open, r, m) }) != nil {
				return
			}
		}
	})
}

// prove is the only writer of a report's findings once that is accepted.
func (s *server) prove(open *file, r *report, m *mark) error {
	trial := r.outcome.Analysis.Trial(m.Finding)
	if trial == nil {
		return nil
	}
	result, err := trial.Run(r.job.ctx)
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if err := errors.Join(err, r.job.ctx.Err()); err != nil {
		return err
	}
	open.proofs = open.proofs.with(trial.Key(), result)
	m.Finding = trial.Apply(m.Finding, result)
	s.publishAll(nil)
	s.refreshLenses()
	return nil
}

// describeProof renders a finding's proof, or the reason why it has none.
func describeProof(finding diag.Finding) string {
	if finding.Proof == nil {
		if finding.Unproven == "" {
			return ""
		}
		return "**Not confirmed by execution:** " + markdown.Prose(finding.Unproven)
	}
	lines := []string{"**Confirmed by execution:** " + markdown.Prose(finding.Proof.Summary)}
	for index, step := range finding.Proof.Steps {
		lines = append(lines, fmt.Sprintf("%d. %s", index+1, markdown.Prose(step.Text)))
	}
	var values []string
	for _, value := range finding.Proof.Values {
		values = append(values, markdown.Prose(value.String()))
	}
	return strings.TrimSpace(strings.Join(lines, "\n") + "\n\n" + strings.Join(values, lineBreak))
}

// writeTests saves the proofs of the findings on a line as Foundry tests, and opens them.
func (s *server) writeTests(ctx context.Context, at protocol.TextDocumentPositionParams) error {
	var proven []diag.Finding
	s.mutex.Lock()
	for _, m := range s.marksIn(s.pathOf(at.TextDocument.URI)) {
		if m.isTestable(at.TextDocument.URI) && shareLine(m.at.Range, protocol.Range{Start: at.Position, End: at.Position}) {
			proven = append(proven, m.Finding)
		}
	}
	s.mutex.Unlock()
	release(ctx)
	if len(proven) == 0 {
		s.tell(protocol.MessageTypeInfo, "solward: put the cursor on a finding that is confirmed by execution, in a saved file.")
	}
	for _, finding := range proven {
		path, _, err := finding.WriteFoundryTest()
		if err != nil {
			return err
		}
		if !s.editor.showsDocuments {
			s.tell(protocol.MessageTypeInfo, "solward: the test is in "+path)
		} else if _, err := s.client.ShowDocument(ctx, &protocol.ShowDocumentParams{URI: uri.File(path), TakeFocus: new(true)}); err != nil {
			return err
		}
	}
	return nil
}

// isTestable reports whether a test can be written, which must be able to import the file.
func (m *mark) isTestable(location uri.URI) bool {
	return m.Proof != nil && !m.carried && location.IsFile()
}
