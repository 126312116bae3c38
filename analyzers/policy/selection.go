package policy

import (
	"errors"
	"io/fs"
	"path/filepath"
	"slices"

	"solward/analyzers/diag"
	"solward/analyzers/policy/config"
	"solward/solc/project"
)

// A Selection holds the files that a scope stands for, and their settings. One goroutine owns it.
type Selection struct {
	Scope
	settings *settings
	// files are all that Paths lead to, before Only. folders are those of Paths that are not files.
	files, folders []string
	excluded       []string
	leftOut        []project.Omission
	// wrongPaths holds a problem for each of Paths that is missing or leads to nothing.
	wrongPaths []diag.Problem
	// discovered holds what the folders' search found, before solward.toml had its say.
	discovered []string
	tasks      []Task
	circles    circles
}

// Select finds the files of a scope.
func Select(scope Scope, names Names) *Selection {
	s := &Selection{Scope: scope, settings: newSettings(scope.Snapshot, names)}
	for _, path := range scope.Paths {
		s.files = append(s.files, s.filesOf(path)...)
	}
	if len(s.files) == 0 && len(s.wrongPaths) == 0 && s.Only == nil {
		for _, path := range s.excluded {
			s.refuse(path, "nothing was checked, because "+config.FileName+" excludes this file")
		}
		s.excluded = nil
	}
	return s
}

// SelectFile selects the file that an editor shows, whatever its name, unless solward.toml excludes it.
func SelectFile(snapshot *project.Snapshot, roots []string, path string, names Names) *Selection {
	s := &Selection{Scope: Scope{Snapshot: snapshot, Roots: roots, Paths: []string{path}}, settings: newSettings(snapshot, names)}
	s.files = s.withoutExcluded([]string{path})
	return s
}

// A Planner groups files into compile jobs, as [project.Snapshot.Plan] does.
type Planner func(snapshot *project.Snapshot, files []string, options project.Options) []*project.Job

// PlanAll groups the selected files into tasks, each file under its own solward.toml. It adds the user's files outside
// the source folders that those import, since the project's build compiles them too. Do not change the result.
func (s *Selection) PlanAll(planner Planner) []Task {
	if s.tasks == nil {
		s.tasks = s.group(s.files, planner)
		if imported := s.importedFromOutside(s.tasks); len(imported) > 0 {
			s.files = append(s.files, imported...)
			s.tasks = s.group(s.files, planner)
		}
	}
	return s.tasks
}

// Plan is PlanAll, narrowed by the scope's Only.
func (s *Selection) Plan(planner Planner) []Task {
	tasks := slices.Clone(s.PlanAll(planner))
	for index := range tasks {
		if s.Only != nil {
			tasks[index].Job = tasks[index].Job.Only(s.Only)
		}
	}
	return tasks
}

func (s *Selection) importedFromOutside(tasks []Task) (imported []string) {
	outside := map[string]bool{}
	for _, left := range s.leftOut {
		if left.Reason == project.OutsideSources || left.Reason == project.OutputName || left.Reason == project.Hidden {
			outside[left.Path] = true
		}
	}
	for index := 0; index < len(tasks) && len(outside) > 0; index++ {
		for _, file := range tasks[index].Job.Files() {
			if outside[file.Path] && !file.Dependency {
				imported = append(imported, file.Path)
				delete(outside, file.Path)
			}
		}
	}
	return imported
}

// omissions returns what was left out and is worth telling.
func (s *Selection) omissions() []project.Omission {
	selected := slices.Sorted(slices.Values(s.files))
	var told []project.Omission
	for _, left := range s.leftOut {
		if _, checked := slices.BinarySearch(selected, left.Path); !checked && (s.Changed == nil || s.Changed(left.Path)) {
			told = append(told, left)
		}
	}
	return told
}

func (s *Selection) group(files []string, planner Planner) []Task {
	var order []*config.Config
	governed := map[*config.Config][]string{}
	for _, file := range files {
		settings := s.settings.configOf(file)
		if governed[settings] == nil {
			order = append(order, settings)
		}
		governed[settings] = append(governed[settings], file)
	}
	var tasks []Task
	for _, settings := range order {
		options := project.Options{Version: settings.Solc, Remappings: settings.Remappings, Roots: s.Roots}
		if settings.Dir != "" {
			options.Roots = append(slices.Clip(s.Roots), settings.Dir)
		}
		for _, job := range planner(s.Snapshot, governed[settings], options) {
			tasks = append(tasks, Task{job, settings.Model, options})
		}
	}
	return tasks
}

// home returns the outermost folder around a file that the user works in, asked about, or keeps a baseline or
// solward.toml in. If there is none, it is the file's own folder.
func (s *Selection) home(file string) string {
	home := filepath.Dir(file)
	marked := slices.Concat(s.Roots, s.folders, []string{s.settings.configOf(file).Dir, filepath.Dir(s.settings.baselineIn(home))})
	for dir := range searchPath(home) {
		if slices.Contains(marked, dir) {
			home = dir
		}
	}
	return home
}

func (s *Selection) refuse(path, message string) {
	s.wrongPaths = append(s.wrongPaths, diag.FileProblem(path, message))
}

// refuseEach records each error of a search at the path that it concerns.
func (s *Selection) refuseEach(folder string, err error) {
	if several, ok := err.(interface{ Unwrap() []error }); ok {
		for _, each := range several.Unwrap() {
			s.refuseEach(folder, each)
		}
	} else if located, ok := errors.AsType[*fs.PathError](err); ok {
		if !s.settings.configOf(located.Path).Excludes(located.Path) {
			s.refuse(located.Path, "the folder cannot be searched: "+located.Err.Error())
		}
	} else {
		s.refuse(folder, err.Error())
	}
}

// filesOf returns the files that one of the request's paths stands for. If there are none, it records why.
func (s *Selection) filesOf(path string) []string {
	found, err := s.Snapshot.Search([]string{path})
	files, refused := found.Files, len(s.wrongPaths)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		s.refuse(path, "no such file or folder")
		return nil
	case err != nil:
		s.refuseEach(path, err)
	case slices.Equal(files, []string{path}) && !project.IsSolidity(path):
		s.refuse(path, "not a Solidity file: its name does not end in .sol")
		return nil
	case slices.Equal(files, []string{path}):
		return s.withoutExcluded(files)
	}
	s.folders, s.discovered = append(s.folders, path), append(s.discovered, files...)
	selected := s.selectIn(path, files)
	for _, left := range found.LeftOut {
		if s.wants(left.Path) {
			s.leftOut = append(s.leftOut, left)
		}
	}
	switch {
	case len(selected) > 0 || s.Only != nil || len(s.wrongPaths) > refused:
	case len(files) > 0:
		s.refuse(path, "nothing was checked, because the `include` and `exclude` of "+config.FileName+" leave no Solidity file here")
	default:
		s.refuse(path, "no Solidity files found; dependencies, tests, scripts and git-ignored files are checked only when named")
	}
	return selected
}

func (s *Selection) withoutExcluded(named []string) []string {
	return slices.DeleteFunc(named, func(file string) bool {
		excluded := s.settings.configOf(file).Excludes(file)
		if excluded {
			s.excluded = append(s.excluded, file)
		}
		return excluded
	})
}

// selectIn applies the include and exclude patterns to the sources that were discovered in a folder.
func (s *Selection) selectIn(folder string, discovered []string) []string {
	files := slices.Clone(discovered)
	configs := map[*config.Config]bool{s.settings.configIn(folder): true}
	for _, file := range discovered {
		configs[s.settings.configOf(file)] = true
	}
	for settings := range configs {
		// A pattern that spells out a folder of tests or dependencies names it, as the command line could.
		for _, root := range settings.IncludeRoots() {
			if !project.Within(root, folder) {
				continue
			}
			named, err := s.Snapshot.Discover([]string{root})
			if errors.Is(err, fs.ErrNotExist) {
				s.settings.problems = append(s.settings.problems, missingInclude(settings, root))
			}
			files = append(files, named...)
		}
	}
	slices.Sort(files)
	return slices.DeleteFunc(slices.Compact(files), func(file string) bool { return !s.wants(file) })
}

func (s *Selection) wants(file string) bool {
	settings := s.settings.configOf(file)
	return settings.Includes(file) && !settings.Excludes(file)
}

func missingInclude(settings *config.Config, root string) diag.Problem {
	name, _ := filepath.Rel(settings.Dir, root)
	return diag.FileProblem(filepath.Join(settings.Dir, config.FileName), "`include` names `"+filepath.ToSlash(name)+"`, which does not exist")
}
