// Package project reads a user's files as their build tool would: it finds their sources, resolves
// imports, chooses compilers and groups the files into jobs. It starts no process but git.
package project

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
)

// A Snapshot is one consistent view of the files: given texts over the disk, of which each file is
// read at most once. It is safe for concurrent use.
type Snapshot struct {
	onDisk bool
	// revision, if set, stands in for a part of the disk.
	revision *revision
	// buffers, absent and spellings are keyed by real path. spellings holds the path that a buffer was given under.
	buffers   map[string]string
	absent    map[string]bool
	spellings map[string]string
	// folders lists what the buffers add to each folder above them.
	folders map[string]map[string]fs.FileMode

	entries   memo[entry]
	texts     memo[loaded]
	configs   memo[*config]
	manifests memo[manifest]
	touched   sync.Map
}

// An entry says what a path leads to.
type entry struct {
	// real is the path without symbolic links.
	real           string
	exists, folder bool
}

type loaded struct {
	text string
	err  error
}

// A memo computes the value of each key once.
type memo[T any] struct{ values sync.Map }

func (m *memo[T]) get(key string, compute func() T) T {
	value, ok := m.values.Load(key)
	if !ok {
		value, _ = m.values.LoadOrStore(key, sync.OnceValue(compute))
	}
	return value.(func() T)()
}

// Disk returns the disk with buffers laid over it. A buffer's path need not exist.
// The files in absent are taken not to exist.
func Disk(buffers map[string]string, absent ...string) *Snapshot {
	return newSnapshot(true, buffers, absent)
}

// InMemory returns a snapshot that holds the given files and never looks at the disk.
func InMemory(files map[string]string) *Snapshot { return newSnapshot(false, files, nil) }

func newSnapshot(onDisk bool, buffers map[string]string, absent []string) *Snapshot {
	s := &Snapshot{
		onDisk: onDisk, buffers: map[string]string{}, absent: map[string]bool{},
		spellings: map[string]string{}, folders: map[string]map[string]fs.FileMode{},
	}
	links := Snapshot{onDisk: onDisk}
	for _, path := range absent {
		s.absent[links.lookUp(absolute(path)).real] = true
	}
	for path, text := range buffers {
		resolved := links.lookUp(absolute(path)).real
		s.buffers[resolved], s.spellings[resolved] = text, absolute(path)
		mode := fs.FileMode(0)
		for child := resolved; filepath.Dir(child) != child; child, mode = filepath.Dir(child), fs.ModeDir {
			if s.folders[filepath.Dir(child)] == nil {
				s.folders[filepath.Dir(child)] = map[string]fs.FileMode{}
			}
			s.folders[filepath.Dir(child)][filepath.Base(child)] = mode
		}
	}
	return s
}

func absolute(path string) string {
	if whole, err := filepath.Abs(path); err == nil {
		return whole
	}
	return path
}

// lookUp follows an absolute path. Folders are remembered, so each file costs one system call.
func (s *Snapshot) lookUp(path string) entry {
	return s.entries.get(path, func() entry {
		parent := filepath.Dir(path)
		if parent == path {
			return entry{canonicalVolume(path), true, true}
		}
		direct := filepath.Join(s.lookUp(parent).real, filepath.Base(path))
		if s.revision != nil {
			return s.entryInRevision(direct, new(int))
		}
		found := s.onDiskEntry(direct)
		if _, buffered := s.buffers[found.real]; buffered {
			found.exists, found.folder = true, false
		} else if s.folders[found.real] != nil {
			found.exists, found.folder = true, true
		} else if s.absent[found.real] {
			found.exists = false
		}
		return found
	})
}

// canonicalVolume raises a drive letter, which editors often send in lower case.
func canonicalVolume(root string) string {
	if len(root) > 1 && root[1] == ':' {
		return strings.ToUpper(root[:1]) + root[1:]
	}
	return root
}

// linkModes marks a link. Windows reports a junction, which pnpm and npm's workspaces use, as irregular.
const linkModes = fs.ModeSymlink | fs.ModeIrregular

func (s *Snapshot) onDiskEntry(path string) entry {
	if !s.onDisk {
		return entry{real: path}
	}
	info, err := os.Lstat(path)
	if err == nil && info.Mode()&linkModes != 0 {
		if info, err = os.Stat(path); err == nil {
			path = realPath(path)
		}
	}
	return entry{path, err == nil, err == nil && info.IsDir()}
}

func (s *Snapshot) isFile(path string) bool {
	s.touched.Store(path, nil)
	found := s.lookUp(path)
	return found.exists && !found.folder
}

// Exists reports whether an absolute path leads to a file or a folder.
func (s *Snapshot) Exists(path string) bool { return s.lookUp(path).exists }

func (s *Snapshot) isFolder(path string) bool { return s.lookUp(path).folder }

// Read returns a file's text without its byte order mark.
func (s *Snapshot) Read(path string) (string, error) {
	path = absolute(path)
	s.touched.Store(path, nil)
	found := s.lookUp(path)
	if !found.exists {
		return "", &fs.PathError{Op: "read", Path: path, Err: fs.ErrNotExist}
	}
	result := s.texts.get(found.real, func() loaded {
		text, err := s.load(found.real)
		if err != nil {
			return loaded{err: &fs.PathError{Op: "read", Path: path, Err: err}}
		}
		return loaded{text: strings.TrimPrefix(text, "\uFEFF")}
	})
	return result.text, result.err
}

func (s *Snapshot) load(path string) (string, error) {
	text, buffered := s.buffers[path]
	if s.revision != nil && s.revision.holds(path) {
		var err error
		if text, err = s.revision.read(path); err != nil {
			return "", err
		}
	} else if !buffered {
		info, err := os.Stat(path)
		switch {
		case err != nil:
			return "", cause(err)
		case !info.Mode().IsRegular():
			return "", errors.New("it is not a regular file")
		case info.Size() > MaxFileSize:
			return "", errTooLarge
		}
		content, err := os.ReadFile(path)
		if err != nil {
			return "", cause(err)
		}
		text = string(content)
	}
	if len(text) > MaxFileSize {
		return "", errTooLarge
	}
	if strings.IndexByte(text, 0) >= 0 {
		return "", errors.New("it is binary or UTF-16; save it as UTF-8 text")
	}
	return text, nil
}

// cause strips the path from a file error.
func cause(err error) error {
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		return pathError.Err
	}
	return err
}

// list returns the sorted names in a folder, and the type of each.
func (s *Snapshot) list(folder string) ([]string, map[string]fs.FileMode, error) {
	resolved := s.lookUp(folder).real
	types := map[string]fs.FileMode{}
	maps.Copy(types, s.folders[resolved])
	if s.onDisk {
		entries, err := os.ReadDir(resolved)
		if err != nil && !errors.Is(err, fs.ErrNotExist) && (s.revision == nil || !s.revision.holds(resolved)) {
			return nil, nil, err
		}
		for _, entry := range entries {
			if !s.absent[filepath.Join(resolved, entry.Name())] {
				types[entry.Name()] = entry.Type()
			}
		}
	}
	if s.revision != nil {
		s.revision.amend(resolved, types)
	}
	return slices.Sorted(maps.Keys(types)), types, nil
}

// Touched returns every file that was read or looked for so far. A change to any other file cannot alter a plan.
func (s *Snapshot) Touched() []string {
	var paths []string
	for path := range s.touched.Range {
		paths = append(paths, path.(string))
	}
	slices.Sort(paths)
	return paths
}
