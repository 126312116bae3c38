package project

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"maps"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/Masterminds/semver/v3"
	"golang.org/x/sync/errgroup"
)

// Options adjust a plan. The zero value follows the projects' own build files.
type Options struct {
	// Version pins the compiler for every file whose pragmas allow it.
	Version string
	// Remappings come before the project's own. A relative one starts at the project's root.
	Remappings []string
	// Roots are the folders that the user works in. One that holds a file of no project serves as its root.
	Roots []string
	// Installed lists the compilers that need no download.
	Installed []*semver.Version
}

// Plan resolves the imports of the targets, chooses their compilers and groups them into jobs.
// Each file is in exactly one job, however often it is named.
func (s *Snapshot) Plan(targets []string, options Options) []*Job {
	var roots []string
	for _, root := range options.Roots {
		roots = append(roots, s.lookUp(absolute(root)).real)
	}
	var planners []*planner
	byProject := map[*config]*planner{}
	for _, path := range targets {
		path = absolute(path)
		project := s.projectFor(path, roots)
		if byProject[project] == nil {
			byProject[project] = newPlanner(s, project, options, roots)
			planners = append(planners, byProject[project])
		}
		byProject[project].addTarget(path)
	}
	var jobs []*Job
	for _, planner := range planners {
		jobs = append(jobs, planner.plan()...)
	}
	return jobs
}

// projectFor never returns nil: a loose file belongs to the outermost root that holds it, or to its own folder.
func (s *Snapshot) projectFor(path string, roots []string) *config {
	folder := s.lookUp(filepath.Dir(path)).real
	if project := s.projectOf(folder); project != nil {
		return project
	}
	root := folder
	for ancestor := range ancestors(folder) {
		if name := filepath.Base(ancestor); root == folder && (name == "contracts" || name == "src") {
			root = filepath.Dir(ancestor)
		}
		if slices.Contains(roots, ancestor) && Within(root, ancestor) {
			root = ancestor
		}
	}
	return s.plainProject(root)
}

// A planner plans the targets of one project.
type planner struct {
	*resolver
	options Options
	// spelledRoot is the project's root as the caller spells it, which may go through a link.
	spelledRoot string
	fault       *Problem
	targets     []*Target
	// files is keyed by real path. unreadable holds why a file has no text.
	files      map[string]*File
	unreadable map[*File]error
	choices    map[string]choice
}

func newPlanner(snapshot *Snapshot, project *config, options Options, roots []string) *planner {
	own := &config{root: project.root}
	own.addRemappings("the project's settings", options.Remappings)
	if _, ok := ParseRelease(options.Version); !ok && options.Version != "" {
		own.fail("the project's settings", fmt.Sprintf("%q is not a version of solc", options.Version))
	}
	return &planner{
		resolver: newResolver(snapshot, project, own.remappings, roots), options: options,
		spelledRoot: project.root, fault: cmp.Or(own.fault, project.fault),
		files: map[string]*File{}, unreadable: map[*File]error{}, choices: map[string]choice{},
	}
}

func (p *planner) addTarget(path string) {
	resolved := p.snapshot.lookUp(path).real
	if p.files[resolved] != nil {
		return
	}
	p.files[resolved] = &File{Path: path, real: resolved}
	p.targets = append(p.targets, &Target{Path: path, File: p.files[resolved]})
	for ancestor := range ancestors(filepath.Dir(path)) {
		if p.snapshot.lookUp(ancestor).real == p.config.root {
			p.spelledRoot = ancestor
			break
		}
	}
}

// load reads the targets and what they import, one level of imports at a time and each level in parallel.
func (p *planner) load() {
	type resolution struct {
		path string
		err  error
	}
	for level := slices.Collect(maps.Values(p.files)); len(level) > 0; {
		failures, resolutions := make([]error, len(level)), make([][]resolution, len(level))
		var group errgroup.Group
		group.SetLimit(runtime.GOMAXPROCS(0))
		for i, file := range level {
			group.Go(func() error {
				text, err := p.snapshot.Read(file.Path)
				if file.setText(text); len(file.Imports) > maxImports {
					file.Imports, err = nil, errTooManyImports
				}
				file.Digest, failures[i] = sha256.Sum256([]byte(text)), err
				for _, directive := range file.Imports {
					path, err := p.resolve(file.real, directive.Path)
					resolutions[i] = append(resolutions[i], resolution{path, err})
				}
				return nil
			})
		}
		_ = group.Wait() // No task fails.
		var next []*File
		for i, file := range level {
			p.unreadable[file] = failures[i]
			for at, found := range resolutions[i] {
				if found.err != nil {
					file.failImport(at, found.err)
				} else if p.files[found.path] == nil {
					p.files[found.path] = p.importedFile(found.path)
					next = append(next, p.files[found.path])
				}
				file.Imported = append(file.Imported, p.files[found.path])
			}
		}
		level = next
	}
	p.reportUnreadableImports()
}

func (p *planner) reportUnreadableImports() {
	for _, file := range p.files {
		for at, imported := range file.Imported {
			if err := p.unreadable[imported]; err != nil {
				file.failImport(at, cause(err))
				file.Imported[at] = nil
			}
		}
	}
}

func (f *File) failImport(index int, reason error) {
	directive := f.Imports[index]
	message := fmt.Sprintf("cannot import %q: %v", directive.Path, reason)
	f.problems = append(f.problems, Problem{f, directive.Literal, message, errors.Is(reason, errNotFound)})
}

func (p *planner) importedFile(resolved string) *File {
	file := &File{Path: resolved, real: resolved}
	if spelled, buffered := p.snapshot.spellings[resolved]; buffered {
		file.Path = spelled
	} else if Within(resolved, p.config.root) {
		file.Path = filepath.Join(p.spelledRoot, resolved[len(p.config.root):])
	}
	inLibrary := slices.ContainsFunc(p.config.libraries, func(library string) bool {
		return Within(resolved, p.snapshot.lookUp(library).real) && !Within(p.config.root, library)
	}) && !p.snapshot.isOwnInLibrary(p.config, resolved)
	file.Dependency = slices.Contains(steps(p.config.root, resolved), "node_modules") ||
		inLibrary && !withinAny(resolved, p.config.sources) || !withinAny(resolved, p.reach) && p.snapshot.onDisk
	return file
}

func byPath(a, b *File) int { return strings.Compare(a.Path, b.Path) }

// closureOf returns nil past maxImports.
func closureOf(file *File) []*File {
	closure, seen := []*File{file}, map[*File]bool{file: true, nil: true}
	for i := 0; i < len(closure); i++ {
		if len(closure) > maxImports+1 {
			return nil
		}
		for _, imported := range closure[i].Imported {
			if !seen[imported] {
				seen[imported] = true
				closure = append(closure, imported)
			}
		}
	}
	slices.SortFunc(closure, byPath)
	return closure
}

// complete fills in a target, and returns a job for it alone, which has no compiler if the target has problems.
func (p *planner) complete(target *Target) *Job {
	job := &Job{Targets: []*Target{target}}
	if err := p.unreadable[target.File]; err != nil {
		target.File, target.Problems = nil, []Problem{{Message: "cannot read the file: " + cause(err).Error()}}
		return job
	}
	if target.Closure = closureOf(target.File); target.Closure == nil {
		target.Closure, target.Problems = []*File{target.File}, []Problem{{Message: "cannot compile the file: " + errTooManyImports.Error()}}
		return job
	}
	if p.fault != nil {
		target.Problems = []Problem{*p.fault}
		return job
	}
	for _, file := range target.Closure {
		target.Problems = append(target.Problems, file.problems...)
	}
	if len(target.Problems) > 0 {
		return job
	}
	chosen, pins := p.choose(target)
	if chosen.err != nil {
		problem := Problem{Message: chosen.err.Error()}
		if own := target.File.Versions; len(own) > 0 {
			problem.File, problem.Range = target.File, own[0].Range
		}
		target.Problems = []Problem{problem}
		return job
	}
	job.Version, job.Settings = chosen.versions[0], settingsFor(chosen.versions[0], pins)
	job.Fallbacks, target.fallbacks, target.pinned = chosen.versions[1:], chosen.versions[1:], chosen.pinned
	return job
}

// choose also returns what the build files say of the target.
func (p *planner) choose(target *Target) (choice, []pin) {
	var wanted demand
	var restrictions []restriction
	for _, file := range target.Closure {
		for _, pragma := range file.Versions {
			wanted.pragmas = append(wanted.pragmas, pragma.Constraint)
		}
		restrictions = append(restrictions, file.restrictions...)
	}
	slices.Sort(wanted.pragmas)
	wanted.pragmas = slices.Compact(wanted.pragmas)
	pins := slices.Concat(p.config.profileUnder(restrictions), p.config.pins)
	if override, found := p.config.overrides[target.File.real]; found {
		pins = []pin{override}
	}
	if version, ok := ParseRelease(p.options.Version); ok {
		wanted.pinned = []*semver.Version{version}
	} else {
		wanted.pinned, wanted.restrictions = versionsOf(pins), rangesOf(restrictions)
	}
	key := fmt.Sprintf("%q %q %v", wanted.pragmas, wanted.restrictions, wanted.pinned)
	if _, known := p.choices[key]; !known {
		p.choices[key] = wanted.choose(p.options.Installed)
	}
	return p.choices[key], pins
}

func (j *Job) keyOf(target *Target) string {
	hash := sha256.New()
	fmt.Fprintln(hash, target.Path, j.Version, j.Fallbacks, j.Settings)
	for _, problem := range target.Problems {
		fmt.Fprintln(hash, problem.Message)
	}
	for _, file := range target.Closure {
		hash.Write(file.Digest[:])
	}
	return hex.EncodeToString(hash.Sum(nil))
}

// seal folds into a file's digest all else about it that a compilation depends on.
func (f *File) seal() {
	hash := sha256.New()
	hash.Write(f.Digest[:])
	fmt.Fprintln(hash, f.Path, f.Dependency)
	for _, imported := range f.Imported {
		if imported != nil {
			_, _ = io.WriteString(hash, imported.Path+"\n")
		}
	}
	hash.Sum(f.Digest[:0])
}

func (p *planner) plan() []*Job {
	p.load()
	for _, file := range p.files {
		file.seal()
		file.restrictions = p.config.restrictionsOn(file.real)
	}
	slices.SortFunc(p.targets, func(a, b *Target) int { return strings.Compare(a.Path, b.Path) })
	var jobs, open []*Job
	shared := map[string]*Job{}
	for _, target := range p.targets {
		job := p.complete(target)
		target.Key = job.keyOf(target)
		switch name, others := job.name(), job.Fallbacks; {
		case !target.pinned && len(others) > 0 && !sameSeries(job.Version, others[len(others)-1]):
			open = append(open, job)
		case shared[name] != nil:
			shared[name].join(job)
		default:
			shared[name], jobs = job, append(jobs, job)
		}
	}
	return append(jobs, absorb(jobs, open)...)
}

// name is equal for jobs that can be one.
func (j *Job) name() string { return fmt.Sprint(j.Version, j.Settings) }

// absorb deals with targets whose pragmas span several series. Each may turn out to need an older
// compiler, so it keeps a job of its own, unless a job of the same version compiles it anyway.
func absorb(jobs, open []*Job) (left []*Job) {
	hosts := map[*File][]*Job{}
	for _, job := range jobs {
		for _, file := range job.Files() {
			hosts[file] = append(hosts[file], job)
		}
	}
	for _, guest := range open {
		candidates := hosts[guest.Targets[0].File]
		at := slices.IndexFunc(candidates, func(host *Job) bool { return host.name() == guest.name() })
		if at < 0 {
			left = append(left, guest)
		} else {
			candidates[at].join(guest)
		}
	}
	for _, job := range jobs {
		slices.SortFunc(job.Targets, func(a, b *Target) int { return strings.Compare(a.Path, b.Path) })
	}
	return left
}
