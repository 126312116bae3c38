// Package harmless edits fixtures and cases without changing what they allow, and checks that their findings stay the same.
package harmless

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/Masterminds/semver/v3"

	"solward/analyzers"
	"solward/analyzers/diag"
	"solward/analyzers/policy"
	"solward/lab/corpus"
	"solward/solc"
)

// An Edit changes a source in a way that keeps every fault, and makes none.
type Edit struct {
	Name string
	// since is the oldest compiler that knows the edit's syntax.
	since string
	// affects names the rules whose faults the edit does cure or cause.
	affects []string
	splices func(*solc.Source) []splice
}

// Edits lists all that there are.
var Edits = slices.Concat(additions, refactorings)

// mark ends the part of a name that the original had. A finding in `pay__body` is one in `pay`.
const mark = "__"

// A splice replaces a span.
type splice struct {
	span solc.Span
	text string
}

// A Subject is a small project: the text of each file, by its path.
type Subject struct {
	Name  string
	Files map[string]string
}

// Subjects returns the fixtures of each weakness and the cases, from the root of the repository.
func Subjects(root string) (subjects []Subject, err error) {
	rules := os.DirFS(filepath.Join(root, "analyzers", "rules"))
	fixtures, _ := fs.Glob(rules, "*/testdata/*.sol")
	for _, path := range slices.DeleteFunc(fixtures, func(path string) bool { return strings.HasPrefix(path, "intent") }) {
		files, err := read(rules, path)
		if err == nil && strings.Contains(files[path], "Base.sol") {
			files, err = read(rules, path, "testdata/Base.sol")
		}
		if err != nil {
			return nil, err
		}
		subjects = append(subjects, Subject{path, files})
	}
	cases, _ := filepath.Glob(filepath.Join(root, "analyzers", "testdata", "cases", "*"))
	for _, folder := range cases {
		paths, _ := fs.Glob(os.DirFS(folder), "*.sol")
		files, err := read(os.DirFS(folder), paths...)
		if err != nil {
			return nil, err
		}
		if len(files) > 0 {
			subjects = append(subjects, Subject{filepath.Base(folder), files})
		}
	}
	return subjects, nil
}

func read(folder fs.FS, paths ...string) (map[string]string, error) {
	files := map[string]string{}
	for _, path := range paths {
		text, err := fs.ReadFile(folder, path)
		if err != nil {
			return nil, err
		}
		files[path] = string(text)
	}
	return files, nil
}

// A Trial is the outcome of one edit of one subject.
type Trial struct {
	// Edited is nil if the edit had nothing to change, or its result does not compile.
	Edited map[string]string
	// Findings counts those of the original. Differences has a line for each that vanished or appeared.
	Findings    int
	Differences []string
}

// Try applies an edit wherever it fits in a subject.
func Try(ctx context.Context, compiler *solc.Compiler, subject Subject, edit Edit) (Trial, error) {
	edited, err := edit.apply(ctx, compiler, subject.Files)
	if err != nil || maps.Equal(edited, subject.Files) {
		return Trial{}, err
	}
	before, _, err := faults(ctx, compiler, subject.Files, edit)
	if err != nil {
		return Trial{}, err
	}
	after, compiles, err := faults(ctx, compiler, edited, edit)
	if err != nil || !compiles {
		return Trial{}, err
	}
	trial := Trial{Edited: edited, Findings: len(before)}
	for change, sides := range map[string][2]map[string]string{"vanished": {before, after}, "appeared": {after, before}} {
		for fault, message := range sides[0] {
			if _, stays := sides[1][fault]; !stays {
				trial.Differences = append(trial.Differences, fmt.Sprintf("%s: %s: %s", change, fault, message))
			}
		}
	}
	slices.Sort(trial.Differences)
	return trial, nil
}

func (e Edit) apply(ctx context.Context, compiler *solc.Compiler, files map[string]string) (map[string]string, error) {
	program, err := corpus.InMemory(files, "")
	if err != nil {
		return nil, err
	}
	compilations, err := program.Compile(ctx, compiler)
	edited := maps.Clone(files)
	for _, compilation := range compilations {
		if unit := compilation.Unit; unit.Version != nil && !unit.Version.LessThan(semver.MustParse(cmp.Or(e.since, "0.4.24"))) {
			for _, source := range unit.Sources {
				if source.AST != nil {
					edited[program.Name(source.Path)] = spliced(source.Text, e.splices(source))
				}
			}
		}
	}
	return edited, err
}

func spliced(text string, splices []splice) string {
	slices.SortStableFunc(splices, func(a, b splice) int { return cmp.Or(a.span.Start-b.span.Start, a.span.End-b.span.End) })
	var out strings.Builder
	done := 0
	for _, s := range splices {
		// Of two that overlap, the outer one is kept.
		if s.span.Start >= done {
			out.WriteString(text[done:s.span.Start] + s.text)
			done = s.span.End
		}
	}
	return out.String() + text[done:]
}

// faults returns the message of each weakness by its rule and function.
func faults(ctx context.Context, compiler *solc.Compiler, files map[string]string, edit Edit) (found map[string]string, compiles bool, err error) {
	program, err := corpus.InMemory(files, "")
	if err != nil {
		return nil, false, err
	}
	scope := policy.Scope{Snapshot: program.Snapshot, Roots: []string{program.Root}, Paths: program.Targets}
	report, err := analyzers.NewEngine(compiler, nil).Check(ctx, analyzers.Request{Scope: scope})
	if err != nil {
		return nil, false, err
	}
	found = map[string]string{}
	for _, f := range report.Findings {
		if f.Severity != diag.Info && !strings.HasPrefix(f.Rule, "intent-") && !slices.Contains(edit.affects, f.Rule) {
			where := fmt.Sprint(f.Kind, " outside functions")
			if function, _, _ := strings.Cut(f.Function, mark); function != "" {
				where = f.Contract + "." + function
			}
			found[fmt.Sprintf("%s in %s %s", f.Rule, filepath.Base(f.Path), where)] = f.Message
		}
	}
	return found, !slices.ContainsFunc(report.Problems, func(problem diag.Problem) bool { return problem.CompileError }), nil
}
