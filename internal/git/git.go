// Package git reads the files of a commit or of the index, and asks what is ignored.
//
// It never has git read a file of the work tree, because that may run filters and monitors that the repository configures.
package git

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// A Repository is a git work tree.
type Repository struct {
	// Root is the absolute path of the work tree's top folder.
	Root string
	// env holds the variables that select the repository and its index. They replace those that were inherited.
	env []string
}

// Open finds the repository that holds dir.
//
// Git gives a hook variables that are right only in the folder where it starts: with GIT_DIR alone, any other folder
// counts as the top. So they choose the repository only where the folder cannot.
func Open(ctx context.Context, dir string) (*Repository, error) {
	root, gitDir, err := locate(ctx, dir)
	repository := &Repository{Root: root}
	if named := os.Getenv("GIT_DIR"); named != "" && (err != nil || os.Getenv("GIT_WORK_TREE") != "") {
		env := []string{"GIT_DIR=" + named}
		if tree := os.Getenv("GIT_WORK_TREE"); tree != "" {
			env = append(env, "GIT_WORK_TREE="+tree)
		}
		if top, other, failure := locate(ctx, dir, env...); failure == nil && (err != nil || !sameFile(other, gitDir)) {
			repository, gitDir, err = &Repository{top, []string{"GIT_DIR=" + other, "GIT_WORK_TREE=" + top}}, other, nil
		}
	}
	if err != nil {
		return nil, err
	}
	if index := inheritedIndex(repository.Root, gitDir); index != "" {
		repository.env = append(repository.env, "GIT_INDEX_FILE="+index)
	}
	return repository, nil
}

func locate(ctx context.Context, dir string, env ...string) (root, gitDir string, err error) {
	output, err := (&Repository{dir, env}).line(ctx, "rev-parse", "--show-toplevel", "--absolute-git-dir")
	root, gitDir, _ = strings.Cut(output, "\n")
	return filepath.Clean(root), filepath.Clean(gitDir), err
}

// inheritedIndex returns the index that a command such as `git commit -a` has prepared, unless it is another repository's.
func inheritedIndex(root, gitDir string) string {
	index := os.Getenv("GIT_INDEX_FILE")
	if index == "" {
		return ""
	}
	if !filepath.IsAbs(index) {
		index = filepath.Join(root, index)
	}
	if folder := filepath.Dir(index); !exists(index) || exists(filepath.Join(folder, "HEAD")) && !sameFile(folder, gitDir) {
		return ""
	}
	return index
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func sameFile(a, b string) bool {
	first, firstErr := os.Stat(a)
	second, secondErr := os.Stat(b)
	return firstErr == nil && secondErr == nil && os.SameFile(first, second)
}

func (r *Repository) line(ctx context.Context, args ...string) (string, error) {
	output, err := r.run(ctx, args...)
	return strings.TrimSuffix(output, "\n"), err
}

func (r *Repository) run(ctx context.Context, args ...string) (string, error) {
	output, err := r.command(ctx, args...).Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		return "", fmt.Errorf("git: %s", bytes.TrimPrefix(bytes.TrimSpace(exit.Stderr), []byte("fatal: ")))
	}
	return string(output), err
}

var selectingVariables = []string{"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_IMPLICIT_WORK_TREE", "GIT_PREFIX"}

func (r *Repository) command(ctx context.Context, args ...string) *exec.Cmd {
	command := exec.CommandContext(ctx, "git", append([]string{"-c", "core.fsmonitor=false", "--literal-pathspecs"}, args...)...)
	command.Dir = r.Root
	command.Env = append(slices.DeleteFunc(command.Environ(), func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		return slices.Contains(selectingVariables, name)
	}), r.env...)
	return command
}
