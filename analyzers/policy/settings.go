package policy

import (
	"cmp"
	"errors"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"solward/analyzers/diag"
	"solward/analyzers/policy/baseline"
	"solward/analyzers/policy/config"
	"solward/solc"
	"solward/solc/project"
)

// settings finds and reads the solward.toml and the baseline that govern each folder, once per check.
type settings struct {
	snapshot *project.Snapshot
	names    Names
	// found maps each path that was looked at to the nearest file of its name, or to "".
	found     map[string]string
	configs   map[string]*config.Config
	baselines map[string][]baseline.Entry
	problems  []diag.Problem
}

func newSettings(snapshot *project.Snapshot, names Names) *settings {
	return &settings{
		snapshot:  snapshot,
		names:     names,
		found:     map[string]string{},
		configs:   map[string]*config.Config{"": {}},
		baselines: map[string][]baseline.Entry{"": nil},
	}
}

// searchPath yields dir and the folders above it, up to the top of its git repository.
func searchPath(dir string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for ; yield(dir) && filepath.Dir(dir) != dir; dir = filepath.Dir(dir) {
			if _, err := os.Lstat(filepath.Join(dir, ".git")); err == nil {
				return
			}
		}
	}
}

// nearest returns the first file of that name on the search path from start, or "".
func (s *settings) nearest(start, name string) (nearest string) {
	var tried []string
	for dir := range searchPath(start) {
		path := filepath.Join(dir, name)
		if known, ok := s.found[path]; ok {
			nearest = known
			break
		}
		tried = append(tried, path)
		if nearest = s.spelledIn(dir, name); nearest != "" {
			break
		}
	}
	for _, path := range tried {
		s.found[path] = nearest
	}
	return nearest
}

// spelledIn returns the path of a file in dir, or "". A name with capitals works on macOS and Windows, so it must not
// be passed over on the Linux machine that runs the CI.
func (s *settings) spelledIn(dir, name string) string {
	for _, spelling := range slices.Compact([]string{name, strings.Replace(name, "s", "S", 1), strings.ToUpper(name)}) {
		if _, err := s.snapshot.Read(filepath.Join(dir, spelling)); !errors.Is(err, fs.ErrNotExist) {
			return filepath.Join(dir, spelling)
		}
	}
	return ""
}

// configOf returns the settings of a source file.
func (s *settings) configOf(file string) *config.Config {
	return s.configIn(filepath.Dir(file))
}

// severityOf returns the severity that a finding is reported with.
func (s *settings) severityOf(finding diag.Finding) diag.Severity {
	return cmp.Or(diag.Severity(s.configOf(finding.Path).Levels[finding.Rule]), finding.Severity)
}

// hides reports whether solward.toml turns a finding's rule off, or excludes its file.
func (s *settings) hides(finding diag.Finding) bool {
	return s.severityOf(finding) == config.Off || s.configOf(finding.Path).Excludes(finding.Path)
}

func (s *settings) configIn(dir string) *config.Config {
	path := s.nearest(dir, config.FileName)
	if _, loaded := s.configs[path]; !loaded {
		s.configs[path] = s.loadConfig(path)
	}
	return s.configs[path]
}

func (s *settings) loadConfig(path string) *config.Config {
	text, err := s.snapshot.Read(path)
	if err != nil {
		s.problems = append(s.problems, diag.FileProblem(path, err.Error()))
		return &config.Config{}
	}
	parsed, faults := config.Parse(filepath.Dir(path), text, config.Names{Rules: s.names.Rules, Models: s.names.Models})
	mapper := solc.NewMapper(text)
	for _, fault := range faults {
		problem := diag.FileProblem(path, fault.Message)
		if fault.Line > 0 {
			start := mapper.Offset(solc.Position{Line: fault.Line - 1}, solc.UTF8)
			problem.Location = diag.LocationIn(path, mapper, start, start+len(mapper.Line(fault.Line-1)))
		}
		s.problems = append(s.problems, problem)
	}
	return parsed
}

// baselineIn loads the baseline of a folder and returns its key in s.baselines, which is "" if there is none.
func (s *settings) baselineIn(dir string) string {
	path := s.nearest(dir, baseline.FileName)
	if _, loaded := s.baselines[path]; loaded {
		return path
	}
	var entries []baseline.Entry
	text, err := s.snapshot.Read(path)
	if err == nil {
		entries, err = baseline.Parse(path, text)
	}
	if err != nil {
		s.problems = append(s.problems, diag.FileProblem(path, "the baseline cannot be used: "+err.Error()))
	}
	s.baselines[path] = entries
	return path
}
