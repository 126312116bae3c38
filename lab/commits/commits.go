// Package commits runs lost-guard over the history of public repositories, so that its findings can be read beside each commit.
package commits

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"solward/analyzers"
	"solward/analyzers/policy"
	"solward/analyzers/policy/changes"
	"solward/analyzers/rules/lostguard"
	"solward/solc/project"
)

// mostFiles keeps out the commits that reformat or move a whole project.
const mostFiles = 6

var (
	// guardWords finds, by text alone, the changes in which a guard may have been lost.
	guardWords = regexp.MustCompile(`(?m)^-.*(\bonly[A-Z]|[a-z]Only\b|\bauth\b|requiresAuth|nonReentrant|\block\b|(msg\.sender|_msgSender\(\)).*[=!]=|[=!]= *(msg\.sender|_msgSender\(\))|_check[A-Z])`)
	notSource  = regexp.MustCompile(`(?i)(^|/)(tests?|mocks?|scripts?|certora|fv|lib|vendor|echidna|examples)/|\.[ts]\.sol$`)
)

// A Tally counts the commits that were checked, and the findings on them.
type Tally struct{ Commits, NearGuards, Findings int }

// Check takes a repository's newest commits that change a few sources and compile. Half of them, where there are enough, are
// those that remove a line which reads like a guard. It works in a clone below scratch.
func Check(ctx context.Context, out io.Writer, engine *analyzers.Engine, repository, scratch string, count int) (tally Tally, err error) {
	clone, err := os.MkdirTemp(scratch, "commits")
	if err != nil {
		return tally, err
	}
	defer os.RemoveAll(clone)
	if _, err := git(ctx, scratch, "clone", "--quiet", "--shared", "--no-checkout", repository, clone); err != nil {
		return tally, err
	}
	log, err := git(ctx, clone, "log", "--no-merges", "--format=%H", "--", "*.sol")
	if err != nil {
		return tally, err
	}
	seen := map[string]bool{}
	for _, nearGuards := range []bool{true, false} {
		for _, commit := range strings.Fields(log) {
			if tally.Commits == count || nearGuards && 2*tally.Commits >= count {
				break
			}
			files := sourcesOf(ctx, clone, commit, nearGuards)
			if seen[commit] || len(files) == 0 || len(files) > mostFiles {
				continue
			}
			seen[commit] = true
			report, err := checkCommit(ctx, engine, clone, commit, files)
			if err != nil {
				return tally, err
			}
			if len(report.Problems) > 0 || len(report.Files) == 0 {
				continue
			}
			if tally.Commits++; nearGuards {
				tally.NearGuards++
			}
			for _, finding := range report.Findings {
				if finding.Rule == lostguard.Rule.Name {
					tally.Findings++
					fmt.Fprintf(out, "%.10s %s:%d %s: %s\n", commit, strings.TrimPrefix(finding.Path, clone+string(filepath.Separator)), finding.Line, finding.Kind, finding.Message)
				}
			}
		}
	}
	return tally, nil
}

// sourcesOf returns the sources that a commit edits. The first commit, which git cannot compare, has none.
func sourcesOf(ctx context.Context, clone, commit string, nearGuards bool) []string {
	names, _ := git(ctx, clone, "diff", "--name-only", "--diff-filter=MR", "-z", commit+"^", commit, "--", "*.sol")
	files := slices.DeleteFunc(strings.Split(names, "\x00"), func(name string) bool { return name == "" || notSource.MatchString(name) })
	if nearGuards && len(files) > 0 {
		if diff, _ := git(ctx, clone, append([]string{"diff", "-U0", commit + "^", commit, "--"}, files...)...); !guardWords.MatchString(diff) {
			return nil
		}
	}
	return files
}

func checkCommit(ctx context.Context, engine *analyzers.Engine, clone, commit string, files []string) (*analyzers.Report, error) {
	if _, err := git(ctx, clone, "checkout", "--quiet", "--force", commit); err != nil {
		// A snapshot of a repository may lack some large files.
		return &analyzers.Report{}, ctx.Err()
	}
	scope := policy.Scope{Snapshot: project.Disk(nil), Roots: []string{clone}}
	for _, name := range files {
		scope.Paths = append(scope.Paths, filepath.Join(clone, name))
	}
	scope, err := changes.InGit(ctx, scope, analyzers.Names(), engine.Plan, false, commit+"^")
	if err != nil {
		return nil, err
	}
	// Other findings are of no interest here, be they old or new.
	scope.Only, scope.OnlyNew = nil, false
	return engine.Check(ctx, analyzers.Request{Scope: scope})
}

func git(ctx context.Context, dir string, args ...string) (string, error) {
	command := exec.CommandContext(ctx, "git", args...)
	command.Dir = dir
	output, err := command.Output()
	if err != nil {
		err = fmt.Errorf("git %s: %w", args[0], err)
	}
	return string(output), err
}
