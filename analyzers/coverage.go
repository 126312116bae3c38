package analyzers

import (
	"path/filepath"
	"slices"

	"solward/analyzers/diag"
)

// A finding in one file may be revealed only by a contract in another that inherits from it. So before a comment is
// called unused or a baseline entry stale, the run must have seen every file that imports theirs.

// settled reports whether the run has all the findings that can stand in a file.
func (r *run) settled(path string) bool {
	return r.complete(path) && !r.gapsIn(r.home(path))[path]
}

// coversAllOf reports whether the run has analysed all the sources in a folder.
func (r *run) coversAllOf(dir string) bool {
	return len(r.gapsIn(dir)) == 0
}

// complete reports whether a file was checked and has no open problem. It needs the problems to have been judged.
func (r *run) complete(path string) bool {
	return r.checked[path] != nil && !slices.ContainsFunc(r.problemsOf[path], func(problem diag.Problem) bool {
		return !r.accepted[problem.Identity()]
	})
}

// gapsIn returns the sources in a folder that the run has not completely analysed, with all that they import.
func (r *run) gapsIn(dir string) map[string]bool {
	if gaps, known := r.gaps[dir]; known {
		return gaps
	}
	tasks := r.found
	if !slices.Contains(r.folders, dir) {
		// A survey has settings of its own, so that faults in those of files that were not asked about stay unreported.
		survey := r.engine.newRun(r.Request)
		discovered, _ := r.Snapshot.Discover([]string{dir}) // What cannot be listed is never checked either.
		tasks = survey.plan(survey.selectIn(dir, discovered))
	}
	gaps := map[string]bool{}
	for _, task := range tasks {
		for _, target := range task.job.Targets {
			if r.complete(target.Path) {
				continue
			}
			gaps[target.Path] = true
			for _, file := range target.Closure {
				gaps[file.Path] = true
			}
		}
	}
	r.gaps[dir] = gaps
	return gaps
}

// home returns the outermost folder around a file that the user works in, asked about, or keeps a baseline or
// solward.toml in. If there is none, it is the file's own folder.
func (r *run) home(file string) string {
	home := filepath.Dir(file)
	marked := slices.Concat(r.Roots, r.folders, []string{r.settings.configOf(file).Dir, filepath.Dir(r.settings.baselineIn(home))})
	for dir := range searchPath(home) {
		if slices.Contains(marked, dir) {
			home = dir
		}
	}
	return home
}

// isDependency reports whether a checked file imports path as code that the user did not write.
func (r *run) isDependency(path string) bool {
	if r.dependencies == nil {
		r.dependencies = map[string]bool{}
		for _, target := range r.checked {
			for _, file := range target.Closure {
				r.dependencies[file.Path] = file.Dependency
			}
		}
	}
	return r.dependencies[path]
}
