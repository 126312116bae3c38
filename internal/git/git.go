// Package git reads the files of a commit or of the index.
//
// It never asks git about the work tree, because that may run filters and monitors that the repository configures.
package git

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
)

const (
	symlinkMode   = "120000"
	submoduleMode = "160000"
)

// A Repository is a git work tree.
type Repository struct {
	// Root is the absolute path of the work tree's top folder.
	Root string
}

// A Tree maps the absolute path of each file and submodule to its entry.
type Tree map[string]Entry

// Holds reports whether the tree has a file or a submodule at path.
func (t Tree) Holds(path string) bool {
	_, held := t[path]
	return held
}

// An Entry names one version of a file. Two entries are equal when the contents are.
type Entry struct {
	object  string
	regular bool
}

// Open finds the repository that holds dir.
func Open(ctx context.Context, dir string) (*Repository, error) {
	root, err := (&Repository{Root: dir}).line(ctx, "rev-parse", "--show-toplevel")
	if err != nil {
		return nil, err
	}
	return &Repository{Root: filepath.Clean(root)}, nil
}

// Index lists what the next commit would hold.
func (r *Repository) Index(ctx context.Context) (Tree, error) {
	return r.list(ctx, 1, "ls-files", "--stage", "-z")
}

// Head lists the current commit. Before the first commit it is empty.
func (r *Repository) Head(ctx context.Context) (Tree, error) {
	commit, born := r.resolve(ctx, "HEAD")
	if !born {
		return Tree{}, nil
	}
	return r.commit(ctx, commit)
}

// Base lists the commit where the current branch left ref, so that later work on ref does not count as a change here.
// Where git knows of no such commit, as in a shallow clone, it lists ref itself.
func (r *Repository) Base(ctx context.Context, ref string) (Tree, error) {
	commit, found := r.resolve(ctx, ref)
	if !found {
		return nil, fmt.Errorf("git knows no commit named %q; in a shallow clone, fetch it first", ref)
	}
	if base, err := r.line(ctx, "merge-base", commit, "HEAD"); err == nil {
		commit = base
	}
	return r.commit(ctx, commit)
}

// Read returns the text of each regular file in the tree that wanted accepts.
func (r *Repository) Read(ctx context.Context, tree Tree, wanted func(path string) bool) (map[string]string, error) {
	var paths []string
	var request strings.Builder
	for path, entry := range tree {
		if entry.regular && wanted(path) {
			paths = append(paths, path)
			request.WriteString(entry.object + "\n")
		}
	}
	output, err := r.run(ctx, request.String(), "cat-file", "--batch=%(objectsize)")
	if err != nil {
		return nil, err
	}
	return parseObjects(output, paths)
}

// parseObjects reads, for each path, a line with a size, that many bytes and a line break.
func parseObjects(output string, paths []string) (map[string]string, error) {
	texts := make(map[string]string, len(paths))
	for _, path := range paths {
		header, rest, _ := strings.Cut(output, "\n")
		size, err := strconv.Atoi(header)
		if err != nil || size < 0 || size >= len(rest) {
			return nil, fmt.Errorf("git cannot read %s: %s", path, header)
		}
		texts[path], output = rest[:size], rest[size+1:]
	}
	return texts, nil
}

// Changed returns the paths that were added, removed or changed between two trees, in no order.
func Changed(before, after Tree) []string {
	var paths []string
	for path, entry := range after {
		if before[path] != entry {
			paths = append(paths, path)
		}
	}
	for path := range before {
		if !after.Holds(path) {
			paths = append(paths, path)
		}
	}
	return paths
}

func (r *Repository) resolve(ctx context.Context, ref string) (commit string, found bool) {
	commit, err := r.line(ctx, "rev-parse", "--verify", "--quiet", "--end-of-options", ref+"^{commit}")
	return commit, err == nil
}

func (r *Repository) commit(ctx context.Context, commit string) (Tree, error) {
	return r.list(ctx, 2, "ls-tree", "-r", "-z", commit)
}

func (r *Repository) list(ctx context.Context, objectField int, args ...string) (Tree, error) {
	output, err := r.run(ctx, "", args...)
	if err != nil {
		return nil, err
	}
	return r.parseTree(output, objectField)
}

// parseTree reads records of three fields, a tab and a path. The first field is the mode.
func (r *Repository) parseTree(output string, objectField int) (Tree, error) {
	tree := Tree{}
	for record := range strings.SplitSeq(output, "\x00") {
		header, name, found := strings.Cut(record, "\t")
		if !found {
			continue
		}
		fields := strings.Fields(header)
		if len(fields) != 3 {
			return nil, fmt.Errorf("git lists %s in a form that is not known: %q", name, header)
		}
		path := filepath.Join(r.Root, filepath.FromSlash(name))
		if tree.Holds(path) {
			return nil, fmt.Errorf("%s has a merge conflict; resolve and stage it first", name)
		}
		tree[path] = Entry{object: fields[objectField], regular: fields[0] != symlinkMode && fields[0] != submoduleMode}
	}
	return tree, nil
}

func (r *Repository) line(ctx context.Context, args ...string) (string, error) {
	output, err := r.run(ctx, "", args...)
	return strings.TrimSuffix(output, "\n"), err
}

func (r *Repository) run(ctx context.Context, input string, args ...string) (string, error) {
	command := exec.CommandContext(ctx, "git", append([]string{"-c", "core.fsmonitor=false"}, args...)...)
	command.Dir = r.Root
	command.Stdin = strings.NewReader(input)
	output, err := command.Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		return "", fmt.Errorf("git: %s", bytes.TrimPrefix(bytes.TrimSpace(exit.Stderr), []byte("fatal: ")))
	}
	return string(output), err
}
