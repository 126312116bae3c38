package lsp

import (
	"context"
	"fmt"
	"runtime/debug"
	"time"

	"go.lsp.dev/protocol"

	"solward/analyzers"
	"solward/analyzers/diag"
	"solward/solc"
	"solward/solc/project"
)

// typingPause is how long typing must pause before the edited file's importers are analysed, and proofs are tried.
// It keeps the machine free for the next keystroke. The edited file itself never waits.
const typingPause = 300 * time.Millisecond

// A job is one analysis. The context of an open file's job lasts for as long as its report is current,
// so further work on that report ends with the next edit.
type job struct {
	ctx      context.Context
	cancel   context.CancelFunc
	snapshot *project.Snapshot
	roots    []string
	// documents holds the buffers that the snapshot was made of.
	documents map[string]*document
	encoding  solc.Encoding
	// file, document and proofs are nil for a check of the workspace.
	file     *file
	document *document
	proofs   proofs
	// last is the file's latest inspection, if it has had one.
	last *analyzers.Inspection
}

func (s *server) newJob() *job {
	ctx, cancel := context.WithCancel(s.life)
	documents := s.documents()
	return &job{
		ctx: ctx, cancel: cancel, snapshot: project.Disk(textsOf(documents)), roots: s.roots,
		documents: documents, encoding: s.editor.encoding,
	}
}

// stop cancels the job, if there is one. Its result is never accepted.
func (j *job) stop() {
	if j != nil {
		j.cancel()
	}
}

// invalidate marks a file's report as stale, and has it analysed.
func (s *server) invalidate(open *file) {
	if open.report != nil {
		open.report.job.stop()
	}
	if !open.stale {
		open.stale, open.settled = true, make(chan struct{})
		s.sendStatus(open)
	}
	select {
	case s.wake <- struct{}{}:
	default:
	}
}

// analyseStaleFiles is the loop that keeps the open files' reports current, one at a time.
func (s *server) analyseStaleFiles() {
	for s.life.Err() == nil {
		next, later := s.nextJob()
		if next != nil {
			s.run(next)
			continue
		}
		select {
		case <-s.life.Done():
		case <-s.wake:
		case <-later:
		}
	}
}

// nextJob starts on the stale file that the user touched last. If none is due, it may say when to ask again.
func (s *server) nextJob() (*job, <-chan time.Time) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	var chosen *file
	for _, open := range s.files {
		if open.stale && (chosen == nil || open.edited.After(chosen.edited)) {
			chosen = open
		}
	}
	if chosen == nil || s.phase != serving {
		return nil, nil
	}
	if wait := typingPause - time.Since(s.lastEdit); chosen.edited.IsZero() && wait > 0 {
		return nil, time.After(wait)
	}
	s.running = s.newJob()
	s.running.file, s.running.document, s.running.proofs = chosen, chosen.document, chosen.proofs
	if chosen.report != nil {
		s.running.last = chosen.report.outcome
	}
	return s.running, nil
}

func (s *server) run(j *job) {
	started := time.Now()
	fresh := s.inspect(j)
	// A report keeps its job, which must not keep every earlier report.
	j.last = nil

	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.running = nil
	if j.ctx.Err() != nil {
		return
	}
	if j.file.report == nil {
		s.log.Info("analysed", "file", j.file.path, "solc", fresh.compiler(), "time", time.Since(started).Round(time.Millisecond))
	}
	s.accept(j.file, fresh)
}

// inspect analyses a job's file. A failure becomes a problem, so that the file does not pass as clean.
func (s *server) inspect(j *job) *report {
	var fresh *report
	err := s.guard(func() error {
		inspection, err := s.engine.Draft(j.ctx, j.snapshot, j.roots, j.document.path, j.last)
		if err == nil {
			fresh = newFileReport(j, inspection)
			fresh.recallProofs(j.proofs)
			fresh.isLinking = fresh.needsLinks(j.last)
		}
		return err
	})
	if err != nil {
		problem := diag.Problem{Location: diag.Location{Path: j.document.path}, Message: err.Error()}
		return newFileReport(j, &analyzers.Inspection{Report: &analyzers.Report{Problems: []diag.Problem{problem}}})
	}
	return fresh
}

// guard turns a panic in background work into an error.
func (s *server) guard(work func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			s.log.Error("panic", "cause", cause, "stack", string(debug.Stack()))
			err = fmt.Errorf("internal error: %v", cause)
		}
	}()
	return work()
}

// accept makes a report the file's current one, and publishes what it changes.
func (s *server) accept(open *file, fresh *report) {
	old := open.report
	if old != nil {
		fresh.carryOver(old)
	}
	open.report, open.stale, open.edited = fresh, false, time.Time{}
	if old != nil {
		s.dropRepeats(old, fresh, open.path)
	}
	close(open.settled)
	s.publishAs(open.uri, open.path, true)
	s.publishAll(fresh.paths())
	s.sendStatus(open)
	s.refreshLenses()
	s.startLinking(open)
}

// dropRepeats updates the reports of the files that inherit from one, which repeat its findings and are about to be redone.
func (s *server) dropRepeats(old, fresh *report, path string) {
	for other := range s.reports() {
		if other != fresh {
			other.dropRepeats(old, fresh, path)
		}
	}
}

// current waits until a file's report has seen every edit. It fails if the file is edited or closed first.
// The lock must be held, and is let go meanwhile.
func (s *server) current(ctx context.Context, open *file) (*report, error) {
	asked := open.document
	for open.stale && s.files[open.path] == open && open.document == asked {
		settled := open.settled
		s.mutex.Unlock()
		select {
		case <-settled:
		case <-ctx.Done():
		}
		s.mutex.Lock()
		if err := ctx.Err(); err != nil {
			return nil, err
		}
	}
	if s.files[open.path] != open || open.document != asked {
		return nil, protocol.ErrContentModified
	}
	return open.report, nil
}
