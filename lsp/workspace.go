package lsp

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"go.lsp.dev/protocol"

	"solward/analyzers"
	"solward/analyzers/policy"
	"solward/analyzers/policy/changes"
	format "solward/report"
	"solward/solc/project"
)

// discoveryInterval is how often a checked workspace, or a linked project, is searched for new files, which costs more than a poll.
const discoveryInterval = 5 * time.Second

// workspace is the check of the whole workspace. Once the user has asked for one, it follows the saved files.
type workspace struct {
	// report is nil until a check has finished.
	report  *report
	running *job
	// again is true if the files changed while the check ran.
	again bool
	// changed holds the buffers that changed while the check ran. What it says of those is already out of date.
	changed map[string]bool
	// discovered belongs to the watcher.
	discovered time.Time
}

func (w *workspace) outdate(path string) {
	if w.running != nil {
		w.changed[path] = true
	}
}

func (w *workspace) idleReport() *report {
	if w.running != nil {
		return nil
	}
	return w.report
}

// sourcesChanged reports whether the workspace holds other files than were checked.
func sourcesChanged(disk *project.Snapshot, roots []string, checked *report) bool {
	sources, _ := disk.Discover(roots)
	return !slices.Equal(sources, checked.sources)
}

// checkWorkspace serves the user's command, and sums up the result.
func (s *server) checkWorkspace(ctx context.Context) error {
	release(ctx)
	s.mutex.Lock()
	if len(s.roots) == 0 {
		s.mutex.Unlock()
		s.tell(protocol.MessageTypeWarning, "solward: open a folder to check it.")
		return nil
	}
	check := s.startCheck()
	s.mutex.Unlock()
	defer context.AfterFunc(ctx, check.cancel)()

	shown := s.beginProgress("Checking the workspace", check.cancel)
	defer shown.end()
	result, err := s.runCheck(check, shown)
	if err != nil {
		return err
	}
	kind, summary := protocol.MessageTypeInfo, fmt.Sprintf("solward: %s in %s",
		format.Count(len(result.Findings), "finding"), format.Count(len(result.Files), "file"))
	if open := result.OpenProblems(); open > 0 {
		kind, summary = protocol.MessageTypeWarning, summary+"; some code is not analysed ("+format.Count(open, "problem")+")"
	}
	s.tell(kind, summary+".")
	return nil
}

// recheck brings the check of the workspace up to date, if there is one.
func (s *server) recheck() {
	switch {
	case s.workspace.running != nil:
		s.workspace.again = true
	case s.workspace.report != nil:
		check := s.startCheck()
		s.background(func() {
			if _, err := s.runCheck(check, nil); err != nil && !errors.Is(err, context.Canceled) {
				s.log.Error("the workspace could not be checked", "error", err)
			}
		})
	}
}

func (s *server) startCheck() *job {
	s.workspace.running.stop()
	s.workspace.running, s.workspace.again, s.workspace.changed = s.newJob(), false, map[string]bool{}
	return s.workspace.running
}

func (s *server) runCheck(check *job, shown *progress) (*analyzers.Report, error) {
	result, fresh := &analyzers.Report{}, (*report)(nil)
	err := s.guard(func() (err error) {
		if len(check.roots) > 0 {
			result, err = s.engine.Check(check.ctx, analyzers.Request{
				Scope: s.scopeOf(check),
				Progress: func(done, total int) {
					shown.report(int64(done), int64(total), fmt.Sprintf("%d of %d files", done, total))
				},
			})
		}
		if err == nil {
			fresh = newReport(check, result)
			fresh.sources, _ = check.snapshot.Discover(check.roots)
		}
		return err
	})

	s.mutex.Lock()
	defer s.mutex.Unlock()
	defer check.cancel()
	if s.workspace.running != check {
		return nil, context.Canceled
	}
	s.workspace.running = nil
	if err == nil && check.ctx.Err() == nil {
		s.acceptCheck(fresh)
	}
	if s.workspace.again {
		s.recheck()
	}
	return result, err
}

// scopeOf compares with HEAD if the workspace is one folder in a repository. Open files are compared in any case.
func (s *server) scopeOf(check *job) policy.Scope {
	scope := policy.Scope{Snapshot: check.snapshot, Roots: check.roots, Paths: check.roots}
	if len(check.roots) == 1 {
		if head := changes.Head(check.ctx, check.roots[0], check.snapshot); head != nil {
			scope.Base = changes.BaseIn(head, scope, analyzers.Names(), s.engine.Plan)
		}
	}
	return scope
}

func (s *server) acceptCheck(fresh *report) {
	for path := range s.workspace.changed {
		fresh.forget(path)
	}
	s.workspace.report = fresh
	s.publishAll(fresh.paths())
}
