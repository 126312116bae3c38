package lsp

import (
	"context"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"time"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"solward/solc/project"
)

// A file is a document that is open in the editor.
type file struct {
	*document
	// real is the path without symbolic links, under which other files may import this one.
	real string
	// report is the last one accepted. It is nil until the first.
	report *report
	proofs proofs
	// settled is open while the report is stale, and closed once it is current or the file is closed.
	settled chan struct{}
	stale   bool
	// edited is when the file itself was last opened or changed. It is zero if its report has seen that.
	edited time.Time
	// everChanged is true once an edit may have moved or removed the marks of the workspace's check.
	everChanged bool
}

// filePath converts a file URI. A Windows drive letter is raised, as the engine spells it.
func filePath(location uri.URI) string {
	path := filepath.Clean(location.FsPath())
	if volume := filepath.VolumeName(path); len(volume) == len("C:") {
		return string(volume[0]&^' ') + path[1:]
	}
	return path
}

// pathOf returns the path under which a document is analysed. A buffer with no file gets a made-up one
// in the first folder, so that it can import that project's packages.
func (s *server) pathOf(location uri.URI) string {
	if location.IsFile() {
		return filePath(location)
	}
	for path, open := range s.files {
		if open.uri == location {
			return path
		}
	}
	folder := filepath.Join(os.TempDir(), "solward-untitled")
	if len(s.roots) > 0 {
		folder = s.roots[0]
	}
	return filepath.Join(folder, url.QueryEscape(location.StringNoEncoding())+".sol")
}

// uriOf undoes pathOf.
func (s *server) uriOf(path string) uri.URI {
	if open := s.files[path]; open != nil {
		return open.uri
	}
	return uri.File(path)
}

func (s *server) documents() map[string]*document {
	documents := make(map[string]*document, len(s.files))
	for path, open := range s.files {
		documents[path] = open.document
	}
	return documents
}

func textsOf(documents map[string]*document) map[string]string {
	texts := make(map[string]string, len(documents))
	for path, open := range documents {
		texts[path] = open.text
	}
	return texts
}

func (s *server) DidOpen(_ context.Context, params *protocol.DidOpenTextDocumentParams) error {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	item := params.TextDocument
	path := s.pathOf(item.URI)
	s.close(path)
	opened := &file{edited: time.Now(), real: path}
	opened.document = document{uri: item.URI, path: path, version: item.Version, encoding: s.editor.encoding}.withText(item.Text)
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		opened.real = resolved
	}
	s.files[path] = opened
	s.invalidate(opened)
	s.swapped(opened)
	return nil
}

func (s *server) DidChange(_ context.Context, params *protocol.DidChangeTextDocumentParams) error {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	open := s.files[s.pathOf(params.TextDocument.URI)]
	if open == nil {
		return fmt.Errorf("%s is not open", params.TextDocument.URI)
	}
	next := *open.document
	next.version = params.TextDocument.Version
	open.document = &next
	for _, change := range params.ContentChanges {
		var moved shift
		open.document, moved = open.apply(change)
		for report := range s.reports() {
			report.shift(open.path, moved)
		}
	}
	s.workspace.outdate(open.path)
	s.running.stop()
	open.edited, open.everChanged, s.lastEdit = time.Now(), true, time.Now()
	for _, other := range s.files {
		if other == open || other.report.dependsOn(open) {
			s.invalidate(other)
		}
	}
	return nil
}

func (s *server) DidSave(_ context.Context, params *protocol.DidSaveTextDocumentParams) error {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	// A failed download or a killed compiler may do better on another try.
	if open := s.files[s.pathOf(params.TextDocument.URI)]; open != nil && !open.stale && open.report.failed {
		s.invalidate(open)
	}
	// The saved file may now call another's functions, which that one's hovers say.
	for path, other := range s.files {
		if path != s.pathOf(params.TextDocument.URI) && !other.stale && other.report.view != nil && other.report.outcome.HasSiblings() {
			s.invalidate(other)
		}
	}
	s.recheck()
	return nil
}

func (s *server) DidClose(_ context.Context, params *protocol.DidCloseTextDocumentParams) error {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.close(s.pathOf(params.TextDocument.URI))
	return nil
}

func (s *server) close(path string) {
	closed := s.files[path]
	if closed == nil {
		return
	}
	delete(s.files, path)
	if closed.stale {
		close(closed.settled)
	} else {
		closed.report.job.stop()
	}
	s.swapped(closed)
	if closed.everChanged {
		s.recheck()
	}
	// Only now is the URI of a buffer with no file still known.
	s.publishAs(closed.uri, path, false)
	s.publishAll(nil)
}

// swapped handles a buffer that has taken the place of a file on disk, or given it back.
// Mostly the two hold the same text, and then no report is any the worse.
func (s *server) swapped(changed *file) {
	// This also keeps a newly opened file from waiting behind a long compile, or a download.
	s.running.stop()
	// An analysis may have read the file before the disk last changed.
	snapshots := []*project.Snapshot{project.Disk(nil)}
	for report := range s.reports() {
		if report.dependsOn(changed) {
			snapshots = append(snapshots, report.inputs.snapshot)
		}
	}
	if s.workspace.running != nil {
		snapshots = append(snapshots, s.workspace.running.snapshot)
	}
	if changed.real == changed.path && !slices.ContainsFunc(snapshots, func(snapshot *project.Snapshot) bool {
		text, err := snapshot.Read(changed.path)
		return err != nil || text != changed.source()
	}) {
		return
	}
	for report := range s.reports() {
		report.forget(changed.path)
	}
	for _, other := range s.files {
		if other.report.dependsOn(changed) {
			s.invalidate(other)
		}
	}
	s.workspace.outdate(changed.path)
	s.recheck()
}
