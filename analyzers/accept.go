package analyzers

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"

	"solward/analyzers/diag"
	"solward/internal/baseline"
)

// Accept returns, by path, the baselines that accept all that the request finds, and the problems that it met.
// Entries for code that was not analysed are kept. It returns no baseline when a baseline or a solward.toml is
// broken, when a path is wrong or when nothing could be analysed, because what it wrote then could be wrong too.
func (e *Engine) Accept(ctx context.Context, request Request) (map[string][]baseline.Entry, []diag.Problem, error) {
	run, err := e.start(ctx, request)
	if err != nil {
		return nil, nil, err
	}
	verdict := run.judge(nil)
	problems := verdict.report.Problems
	analysed := false
	for path := range run.checked {
		analysed = analysed || !slices.ContainsFunc(run.problemsOf[path], func(p diag.Problem) bool { return !p.IsAcceptable() })
	}
	if !analysed || run.misdirected || len(run.settings.problems) > 0 {
		return nil, problems, nil
	}
	for index, problem := range problems {
		problems[index].Accepted = problem.IsAcceptable()
	}

	baselines := map[string][]baseline.Entry{}
	for path := range run.settings.baselines {
		if path != "" {
			baselines[path] = verdict.undecided[path]
		}
	}
	for _, entry := range verdict.entries {
		path := run.baselineFor(entry.File)
		baselines[path] = append(baselines[path], entry)
	}
	if len(baselines) == 0 {
		baselines[run.baselineFor(verdict.report.Files[0])] = nil
	}
	return baselines, problems, nil
}

// baselineFor returns the baseline that a check of the file reads. If there is none yet, its place is beside
// solward.toml, or else in the file's home.
func (r *run) baselineFor(file string) string {
	if existing := r.settings.baselineIn(filepath.Dir(file)); existing != "" {
		return existing
	}
	return filepath.Join(cmp.Or(r.settings.configOf(file).Dir, r.home(file)), baseline.FileName)
}
