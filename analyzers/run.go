package analyzers

import (
	"context"
	"errors"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"

	"solward/analyzers/diag"
	"solward/internal/config"
	"solward/solc/project"
)

// A run holds the state of one request. One goroutine owns it.
type run struct {
	Request
	engine   *Engine
	settings *settings

	// folders are those of Paths that are not files, and found is all that Paths lead to, before Only.
	folders  []string
	found    []task
	excluded []string
	// misdirected is true if one of Paths is missing or leads to nothing.
	misdirected bool

	checked map[string]*project.Target
	// findings and problems are raw: unfiltered, unsorted and with repeats.
	findings []diag.Finding
	problems []diag.Problem
	// problemsOf holds the problems by the checked file that met them, wherever they stand.
	problemsOf map[string][]diag.Problem

	// These are filled while the results are judged.
	sources      map[string]*source
	uses         map[use]bool
	accepted     map[diag.Problem]bool
	gaps         map[string]map[string]bool
	dependencies map[string]bool
}

// A task is a compile job with the model that scores it.
type task struct {
	job   *project.Job
	model string
	// options are those that the job was planned with.
	options project.Options
}

func (e *Engine) newRun(request Request) *run {
	return &run{
		Request: request, engine: e, settings: newSettings(request.Snapshot),
		checked: map[string]*project.Target{}, problemsOf: map[string][]diag.Problem{},
		sources: map[string]*source{}, uses: map[use]bool{},
		accepted: map[diag.Problem]bool{}, gaps: map[string]map[string]bool{},
	}
}

// start gathers the raw results of a request.
func (e *Engine) start(ctx context.Context, request Request) (*run, error) {
	r := e.newRun(request)
	var files []string
	for _, path := range request.Paths {
		files = append(files, r.filesOf(path)...)
	}
	if len(files) == 0 && len(r.problems) == 0 && r.Only == nil {
		for _, path := range r.excluded {
			r.misdirect(path, "nothing was checked, because "+config.FileName+" excludes this file")
		}
		r.excluded = nil
	}
	r.found = r.plan(files)
	tasks := slices.Clone(r.found)
	for index := range tasks {
		if r.Only != nil {
			tasks[index].job = tasks[index].job.Only(r.Only)
		}
	}
	return r, r.gather(ctx, tasks)
}

func (r *run) misdirect(path, message string) {
	r.problems, r.misdirected = append(r.problems, diag.FileProblem(path, message)), true
}

// filesOf returns the files that one of the request's paths stands for. If there are none, it records why.
func (r *run) filesOf(path string) []string {
	files, err := r.Snapshot.Discover([]string{path})
	switch {
	case errors.Is(err, fs.ErrNotExist):
		r.misdirect(path, "no such file or folder")
		return nil
	case err != nil:
		r.misdirect(path, err.Error())
	case slices.Equal(files, []string{path}) && !project.IsSolidity(path):
		r.misdirect(path, "not a Solidity file: its name does not end in .sol")
		return nil
	case slices.Equal(files, []string{path}):
		return r.withoutExcluded(files)
	}
	r.folders = append(r.folders, path)
	selected := r.selectIn(path, files)
	switch {
	case len(selected) > 0 || r.Only != nil || err != nil:
	case len(files) > 0:
		r.misdirect(path, "nothing was checked, because the `include` and `exclude` of "+config.FileName+" leave no Solidity file here")
	default:
		r.misdirect(path, "no Solidity files found; dependencies, tests, scripts and git-ignored files are checked only when named")
	}
	return selected
}

func (r *run) withoutExcluded(named []string) []string {
	return slices.DeleteFunc(named, func(file string) bool {
		excluded := r.settings.configOf(file).Excludes(file)
		if excluded {
			r.excluded = append(r.excluded, file)
		}
		return excluded
	})
}

// selectIn applies the include and exclude patterns to the sources that were discovered in a folder.
func (r *run) selectIn(folder string, discovered []string) []string {
	files := slices.Clone(discovered)
	configs := map[*config.Config]bool{r.settings.configIn(folder): true}
	for _, file := range discovered {
		configs[r.settings.configOf(file)] = true
	}
	for settings := range configs {
		// A pattern that spells out a folder of tests or dependencies names it, as the command line could.
		for _, root := range settings.IncludeRoots() {
			if !project.Within(root, folder) {
				continue
			}
			named, err := r.Snapshot.Discover([]string{root})
			if errors.Is(err, fs.ErrNotExist) {
				r.settings.problems = append(r.settings.problems, missingInclude(settings, root))
			}
			files = append(files, named...)
		}
	}
	slices.Sort(files)
	return slices.DeleteFunc(slices.Compact(files), func(file string) bool {
		settings := r.settings.configOf(file)
		return settings.Excludes(file) || !settings.Includes(file)
	})
}

func missingInclude(settings *config.Config, root string) diag.Problem {
	name, _ := filepath.Rel(settings.Dir, root)
	return diag.FileProblem(filepath.Join(settings.Dir, config.FileName), "`include` names `"+filepath.ToSlash(name)+"`, which does not exist")
}

// plan groups files into tasks, each file under its own solward.toml.
func (r *run) plan(files []string) []task {
	var order []*config.Config
	governed := map[*config.Config][]string{}
	for _, file := range files {
		settings := r.settings.configOf(file)
		if governed[settings] == nil {
			order = append(order, settings)
		}
		governed[settings] = append(governed[settings], file)
	}
	var tasks []task
	for _, settings := range order {
		options := project.Options{Version: settings.Solc, Remappings: settings.Remappings, Roots: r.Roots}
		if settings.Dir != "" {
			options.Roots = append(slices.Clip(r.Roots), settings.Dir)
		}
		for _, job := range r.engine.compiler.Plan(r.Snapshot, governed[settings], options) {
			tasks = append(tasks, task{job, settings.Model, options})
		}
	}
	return tasks
}

func (r *run) record(target *project.Target, result fileResult) {
	r.checked[target.Path], r.problemsOf[target.Path] = target, result.Problems
	r.findings, r.problems = append(r.findings, result.Findings...), append(r.problems, result.Problems...)
}

func (r *run) files() []string {
	return slices.Sorted(maps.Keys(r.checked))
}

func (r *run) source(path string) *source {
	if r.sources[path] == nil {
		text, err := r.Snapshot.Read(path)
		r.sources[path] = &source{path: path, text: text, missing: errors.Is(err, fs.ErrNotExist)}
	}
	return r.sources[path]
}
