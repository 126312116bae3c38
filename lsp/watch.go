package lsp

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"slices"
	"time"

	"go.lsp.dev/protocol"

	"solward/solc/project"
)

// pollInterval is how often the inputs of the reports are compared with the disk. Polling needs nothing from the
// editor, and also sees files that do not exist yet, folders that are replaced whole, and network drives.
const pollInterval = 500 * time.Millisecond

// clockSlack is the coarsest step of a file system's clock. A file this young may change again without its stamp.
const clockSlack = 2 * time.Second

// A stamp is a cheap sign that a file is unchanged. The zero stamp matches no file.
type stamp struct {
	taken    bool
	size     int64
	modified int64
}

func stampOf(path string) stamp {
	info, err := os.Stat(path)
	if err != nil {
		return stamp{taken: true, size: -1}
	}
	if time.Since(info.ModTime()).Abs() < clockSlack {
		return stamp{}
	}
	return stamp{taken: true, size: info.Size(), modified: info.ModTime().UnixNano()}
}

// inputs are the files that an analysis read or looked for. Only the watcher touches their stamps.
type inputs struct {
	snapshot *project.Snapshot
	// paths is sorted.
	paths  []string
	stamps []stamp
}

func newInputs(snapshot *project.Snapshot) *inputs {
	paths := snapshot.Touched()
	return &inputs{snapshot: snapshot, paths: paths, stamps: make([]stamp, len(paths))}
}

func (in *inputs) include(path string) bool {
	_, found := slices.BinarySearch(in.paths, path)
	return found
}

// A survey is one look at the disk, shared by all reports.
type survey struct {
	buffers map[string]string
	disk    *project.Snapshot
	stamps  map[string]stamp
}

// changed reports whether any input now reads differently. Comparing texts, and not stamps alone,
// catches a change made while the analysis ran, and ignores a save that changed nothing.
func (now *survey) changed(in *inputs, skipOpen bool) bool {
	for index, path := range in.paths {
		_, open := now.buffers[path]
		if open && skipOpen {
			in.stamps[index] = stamp{}
			continue
		}
		current, known := now.stamps[path]
		if !known && !open {
			current = stampOf(path)
			now.stamps[path] = current
		}
		if current.taken && current == in.stamps[index] {
			continue
		}
		before, errBefore := in.snapshot.Read(path)
		after, errAfter := now.disk.Read(path)
		if before != after || errors.Is(errBefore, fs.ErrNotExist) != errors.Is(errAfter, fs.ErrNotExist) {
			return true
		}
		in.stamps[index] = current
	}
	return false
}

// importsMended looks again at a file whose imports could not be resolved, since a package may have been installed
// in a folder that no input names. That is quick for as long as they still fail, because nothing is compiled.
func (s *server) importsMended(now *survey, last *report) (mended bool) {
	if last.outcome.Target == nil || len(last.outcome.Target.Problems) == 0 {
		return false
	}
	err := s.guard(func() error {
		again, err := s.engine.Draft(last.job.ctx, project.Disk(now.buffers), last.job.roots, last.job.document.path, nil)
		mended = err == nil && !slices.Equal(again.Problems, last.outcome.Problems)
		return err
	})
	return mended && err == nil
}

func siblingsChanged(now *survey, last *report) bool {
	return last.outcome.Siblings != nil && last.outcome.Siblings.IsOutdated(now.disk)
}

// watchDisk is the loop that notices changes made outside the editor.
func (s *server) watchDisk() {
	for {
		started := time.Now()
		s.poll()
		select {
		case <-s.life.Done():
			return
		// A huge workspace is polled less often, so that polling never takes more than 2% of a core.
		case <-time.After(max(pollInterval, min(50*time.Since(started), 10*time.Second))):
		}
	}
}

func (s *server) poll() {
	s.mutex.Lock()
	// Linking changes a report, so each is looked at in a copy.
	watched := map[*file]report{}
	for _, open := range s.files {
		if !open.stale {
			watched[open] = *open.report
		}
	}
	checked, roots := s.workspace.idleReport(), s.roots
	buffers := textsOf(s.documents())
	s.mutex.Unlock()

	now := &survey{buffers: buffers, disk: project.Disk(buffers), stamps: map[string]stamp{}}
	isDue := time.Since(s.workspace.discovered) >= discoveryInterval
	if isDue {
		s.workspace.discovered = time.Now()
	}
	for open, report := range watched {
		if !now.changed(report.inputs, false) && !s.importsMended(now, &report) && (!isDue || !siblingsChanged(now, &report)) {
			delete(watched, open)
		}
	}
	// The workspace is checked again when a buffer is saved, not on each edit.
	recheck := checked != nil && (now.changed(checked.inputs, true) || isDue && sourcesChanged(now.disk, roots, checked))

	s.mutex.Lock()
	defer s.mutex.Unlock()
	for open, report := range watched {
		if s.files[open.path] == open && open.report.job == report.job {
			s.invalidate(open)
		}
	}
	if recheck {
		s.recheck()
	}
}

// DidChangeWatchedFiles has nothing to add to polling, but some editors send it unasked.
func (s *server) DidChangeWatchedFiles(context.Context, *protocol.DidChangeWatchedFilesParams) error {
	return nil
}
