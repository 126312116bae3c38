package lsp

import (
	"context"
	"path/filepath"
	"slices"
	"time"

	"solward/analyzers"
	"solward/analyzers/policy/changes"
	"solward/solc/project"
)

// startLinking completes a current report in the background, until the next edit: with what other contracts decide,
// with what the file has lost since HEAD, and with who can call it through whom. The lock must be held.
func (s *server) startLinking(open *file) {
	r := open.report
	if !r.isLinking {
		s.startProofs(open)
		return
	}
	draft, pause := r.outcome, typingPause-time.Since(s.lastEdit)
	s.background(func() {
		select {
		case <-time.After(pause):
		case <-r.job.ctx.Done():
			return
		}
		// One at a time, so that files which need the same siblings compile them once.
		s.linking.Lock()
		defer s.linking.Unlock()
		if err := s.guard(func() error { return s.complete(open, r, draft) }); err != nil && r.job.ctx.Err() == nil {
			s.log.Error("the file could not be linked", "file", r.job.document.path, "error", err)
		}
		s.whileCurrent(r, func() {
			r.isLinking = false
			s.sendStatus(open)
		})
	})
}

func (s *server) complete(open *file, r *report, draft *analyzers.Inspection) error {
	ctx := r.job.ctx
	if err := ctx.Err(); err != nil {
		return err
	}
	// Git need not outlive this, since the snapshot keeps what later drafts read again.
	reading, stopGit := context.WithCancel(ctx)
	linked, err := s.engine.Link(ctx, draft, changes.Head(reading, filepath.Dir(r.job.document.path), r.job.snapshot))
	stopGit()
	if err != nil {
		return err
	}
	s.whileCurrent(r, func() { s.acceptLinks(open, linked) })
	if !linked.HasSiblings() {
		return nil
	}
	// With the job's own snapshot, each open file would hold the whole project's text, and be redone after each edit of it.
	described, err := s.engine.Describe(ctx, linked, project.Disk(textsOf(r.job.documents)))
	if err == nil {
		s.whileCurrent(r, func() { r.view.access = described })
	}
	return err
}

// whileCurrent changes a report under the lock, unless an edit has outdated it.
func (s *server) whileCurrent(r *report, change func()) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if r.job.ctx.Err() == nil {
		change()
	}
}

func (s *server) acceptLinks(open *file, linked *analyzers.Inspection) {
	r := open.report
	old, fresh := *r, newReport(r.job, linked.Report)
	r.outcome, r.marks, r.inputs = linked, fresh.marks, fresh.inputs
	r.recallProofs(open.proofs)
	r.carryOver(&report{marks: carried(old.marks), view: r.view})
	s.dropRepeats(&old, r, open.path)
	s.publishAll(r.paths())
	s.sendStatus(open)
	s.refreshLenses()
	s.startProofs(open)
}

func carried(marks []*mark) []*mark {
	return slices.DeleteFunc(slices.Clone(marks), func(m *mark) bool { return !m.carried })
}

// needsLinks is false for half-typed code once the file has been linked, since the last verdicts are then the better guess.
func (r *report) needsLinks(last *analyzers.Inspection) bool {
	return r.outcome.Analysis != nil && r.view != nil && (r.isProvable() || last == nil)
}
