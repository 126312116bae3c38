package git

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"
	"sync"
)

// A Store gives the trees of a repository. They read their files on demand, for as long as its context lasts.
type Store struct {
	*Repository
	ctx   context.Context
	blobs *blobReader
	// submodules holds a func() *Tree by path and commit, so that trees share those that did not change.
	submodules sync.Map
}

// NewStore starts no process until it is used.
func NewStore(ctx context.Context, repository *Repository) *Store {
	return &Store{Repository: repository, ctx: ctx, blobs: newBlobReader(ctx, repository)}
}

// Index returns what the next commit would hold.
func (s *Store) Index() (*Tree, error) {
	empty, err := s.line(s.ctx, "hash-object", "-t", "tree", "--stdin")
	if err != nil {
		return nil, err
	}
	// Unlike ls-files, this leaves out what `git add -N` has only announced.
	output, err := s.run(s.ctx, "diff-index", "--cached", "-z", "--no-renames", "--ita-invisible-in-index", "--ignore-submodules=none", empty)
	if err != nil {
		return nil, err
	}
	entries, err := parseIndex(s.Root, output)
	return s.newTree(entries), err
}

// Head returns the current commit. Before the first commit it is empty.
func (s *Store) Head() (*Tree, error) {
	commit, born := s.resolve("HEAD")
	if !born {
		return s.newTree(nil), nil
	}
	return s.commit(commit)
}

// Base returns the commit where the current branch left ref, so that later work on ref does not count as a change here.
// Where git knows of no such commit, as in a shallow clone, it returns ref itself.
func (s *Store) Base(ref string) (*Tree, error) {
	commit, found := s.resolve(ref)
	if !found {
		return nil, fmt.Errorf("git knows no commit named %q; in a shallow clone, fetch it first", ref)
	}
	if base, err := s.line(s.ctx, "merge-base", commit, "HEAD"); err == nil {
		commit = base
	}
	return s.commit(commit)
}

func (s *Store) resolve(ref string) (commit string, found bool) {
	commit, err := s.line(s.ctx, "rev-parse", "--verify", "--quiet", "--end-of-options", ref+"^{commit}")
	return commit, err == nil
}

func (s *Store) commit(commit string) (*Tree, error) {
	output, err := s.run(s.ctx, "ls-tree", "-r", "-z", commit)
	if err != nil {
		return nil, err
	}
	entries, err := parseCommit(s.Root, output)
	return s.newTree(entries), err
}

// submodule returns a function that lists a submodule's commit. One that was never fetched has no files, since those of
// another commit would prove nothing.
func (s *Store) submodule(path, commit string) func() *Tree {
	list, _ := s.submodules.LoadOrStore(path+" "+commit, sync.OnceValue(func() *Tree {
		if !exists(filepath.Join(path, ".git")) {
			return nil
		}
		inner := NewStore(s.ctx, &Repository{Root: path})
		if tree, err := inner.commit(commit); err == nil {
			return tree
		}
		return inner.newTree(nil)
	}))
	return list.(func() *Tree)
}

// parseCommit reads records of a mode, a type, an object, a tab and a path.
func parseCommit(root, output string) (map[string]entry, error) {
	entries := map[string]entry{}
	for record := range strings.FieldsFuncSeq(output, func(char rune) bool { return char == 0 }) {
		header, name, _ := strings.Cut(record, "\t")
		fields := strings.Fields(header)
		if len(fields) != 3 {
			return nil, unknownForm(name, header)
		}
		if err := add(entries, root, name, entry{fields[0], fields[2]}); err != nil {
			return nil, err
		}
	}
	return entries, nil
}

// parseIndex reads pairs of records: two modes, two objects and a status; and a path.
func parseIndex(root, output string) (map[string]entry, error) {
	entries := map[string]entry{}
	for records := strings.Split(output, "\x00"); len(records) > 1; records = records[2:] {
		fields, name := strings.Fields(records[0]), records[1]
		switch {
		case len(fields) != 5:
			return nil, unknownForm(name, records[0])
		case fields[4] == "U":
			return nil, fmt.Errorf("%s has a merge conflict; resolve and stage it first", name)
		}
		if err := add(entries, root, name, entry{fields[1], fields[3]}); err != nil {
			return nil, err
		}
	}
	return entries, nil
}

func add(entries map[string]entry, root, name string, added entry) error {
	path := filepath.Join(root, filepath.FromSlash(name))
	if len(path) <= len(root) || !strings.HasPrefix(path, strings.TrimSuffix(root, string(filepath.Separator))+string(filepath.Separator)) {
		return fmt.Errorf("git lists %q, which is not inside the repository", name)
	}
	entries[path] = added
	return nil
}

func unknownForm(name, header string) error {
	return fmt.Errorf("git lists %s in a form that is not known: %q", name, header)
}
