package analyzers

import (
	"cmp"
	"context"
	"slices"

	"solward/analyzers/diag"
	"solward/analyzers/link"
	"solward/analyzers/policy"
	"solward/solc/project"
)

// A state is one version of the code, with the results that a request has needed so far. One goroutine owns it.
type state struct {
	*policy.Selection
	planner  policy.Planner
	gatherer *gatherer
	sources  *link.Sources
	results  map[string]fileResult
	// projects is keyed by the circle of files that are linked with each other.
	projects  map[policy.Circle]*link.Project
	onVerdict func(diag.Finding, *link.Premise, link.Verdict)
	// failure is the end of the request's context, if that came while siblings were gathered.
	failure error
}

func (e *Engine) newState(selection *policy.Selection, request Request) *state {
	request.Snapshot = selection.Snapshot
	return &state{
		Selection: selection, planner: e.Plan, gatherer: e.gatherer(request), sources: link.NewSources(selection.Snapshot),
		results: map[string]fileResult{}, projects: map[policy.Circle]*link.Project{}, onVerdict: request.OnVerdict,
	}
}

// gather returns the results of the files of some tasks that keep accepts, in the order of their paths.
func (s *state) gather(ctx context.Context, tasks []policy.Task, keep func(*project.Target) bool) []fileResult {
	return s.gatherWith(ctx, s.gatherer, tasks, keep)
}

// gatherAside is gather for files that the user did not ask about, which need no proofs and may come from memory.
func (s *state) gatherAside(ctx context.Context, tasks []policy.Task, keep func(*project.Target) bool) []fileResult {
	aside := *s.gatherer
	aside.prove, aside.cache.proven, aside.remembers = false, false, true
	return s.gatherWith(ctx, &aside, tasks, keep)
}

func (s *state) gatherWith(ctx context.Context, g *gatherer, tasks []policy.Task, keep func(*project.Target) bool) (results []fileResult) {
	var missing []policy.Task
	for _, task := range tasks {
		missing = append(missing, task.With(task.Job.Only(func(target *project.Target) bool {
			if !keep(target) {
				return false
			}
			result, known := s.results[target.Path]
			if known {
				results = append(results, result)
			}
			return !known
		})))
	}
	fresh, err := g.gather(ctx, missing)
	s.failure = cmp.Or(s.failure, err)
	for _, result := range fresh {
		s.results[result.Target.Path] = result
	}
	results = append(results, fresh...)
	slices.SortFunc(results, func(a, b fileResult) int { return cmp.Compare(a.Target.Path, b.Target.Path) })
	return results
}

func among(paths []string) func(*project.Target) bool {
	wanted := make(map[string]bool, len(paths))
	for _, path := range paths {
		wanted[path] = true
	}
	return func(target *project.Target) bool { return wanted[target.Path] }
}

func everything(*project.Target) bool { return true }

// projectOf returns the project in which a file's contracts are linked. It compiles nothing until it is asked a question.
func (s *state) projectOf(ctx context.Context, path string) *link.Project {
	circle := s.CircleOf(path, s.planner)
	if s.projects[circle] != nil {
		return s.projects[circle]
	}
	tasks := s.Members(circle, s.planner)
	load := func(paths []string) map[string]link.File {
		files := make(map[string]link.File, len(paths))
		if slices.ContainsFunc(paths, func(path string) bool { _, known := s.results[path]; return !known }) {
			s.gatherAside(ctx, tasks, among(paths))
		}
		for _, path := range paths {
			if result, known := s.results[path]; known && s.IsMember(circle, path) {
				files[path] = link.File{Contracts: result.contracts(), IsBroken: result.isBroken}
			}
		}
		return files
	}
	s.projects[circle] = link.NewProject(link.NewIndex(policy.Targets(tasks)), load)
	return s.projects[circle]
}

// link decides the cases of some results. Siblings are compiled only if a premise needs them.
func (s *state) link(ctx context.Context, results []fileResult) []policy.Result {
	decided := make([]policy.Result, len(results))
	for i, result := range results {
		decided[i] = result.Result
		decided[i].Findings = slices.Concat(result.Findings, s.decide(result, s.judge(ctx, result)))
	}
	return decided
}

func (s *state) judge(ctx context.Context, result fileResult) func(*link.Premise) link.Verdict {
	return func(premise *link.Premise) link.Verdict { return s.projectOf(ctx, result.Target.Path).Judge(premise) }
}

func (s *state) decide(result fileResult, judge func(*link.Premise) link.Verdict) (findings []diag.Finding) {
	for _, each := range result.Cases {
		if s.onVerdict != nil {
			s.onVerdict(each[0].Finding, each[0].Premise, judge(each[0].Premise))
		}
		if finding, isShown := each.Decide(judge, s.sources); isShown {
			findings = append(findings, finding)
		}
	}
	return findings
}
