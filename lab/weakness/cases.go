package weakness

import (
	"context"
	"encoding/json"
	"fmt"
	"io/fs"
	"math"
	"os"
	"path"
	"path/filepath"
	"slices"
)

// An expectation is one entry of a case's expect.json.
type expectation struct {
	Rule, File string
	Line       int
	Lines      []int
}

func (e expectation) site(faulty bool) Site {
	site := Site{Rule: e.Rule, File: e.File, Name: e.File, Last: math.MaxInt, Faulty: faulty}
	if len(e.Lines) == 2 {
		site.First, site.Last = e.Lines[0], e.Lines[1]
	} else if e.Line > 0 {
		site.First, site.Last = e.Line, e.Line
	}
	return site
}

// TryCases runs the tools on each project in the folder whose expect.json is about weaknesses.
func (l *Lab) TryCases(ctx context.Context, folder string, tools ...Tool) ([]Trial, error) {
	var trials []Trial
	err := l.visitCases(ctx, folder, func(name string, compiled *subject, sites []Site) error {
		trial, err := l.try(ctx, compiled, tools)
		trial.ID, trial.Sites = name, sites
		trials = append(trials, trial)
		return err
	})
	return trials, err
}

func (l *Lab) visitCases(ctx context.Context, folder string, visitor func(name string, compiled *subject, sites []Site) error) error {
	names, err := fs.Glob(os.DirFS(folder), "*/expect.json")
	if err != nil || len(names) == 0 {
		return fmt.Errorf("no cases in %s: name their folder with --cases", folder)
	}
	for _, name := range names {
		sites, err := readExpectations(filepath.Join(folder, name))
		if err != nil {
			return err
		}
		if slices.ContainsFunc(sites, func(site Site) bool { return !slices.Contains(Rules, site.Rule) }) {
			continue
		}
		compiled, err := l.compileFolder(ctx, filepath.Join(folder, path.Dir(name)))
		if err != nil {
			return err
		}
		if err := visitor(path.Dir(name), compiled, sites); err != nil {
			return err
		}
	}
	return nil
}

func readExpectations(file string) ([]Site, error) {
	text, err := os.ReadFile(file)
	if err != nil {
		return nil, err
	}
	var expect struct {
		Must    []expectation `json:"must"`
		MustNot []expectation `json:"must_not"`
	}
	if err := json.Unmarshal(text, &expect); err != nil {
		return nil, fmt.Errorf("%s: %w", file, err)
	}
	var sites []Site
	for _, entry := range expect.Must {
		sites = append(sites, entry.site(true))
	}
	for _, entry := range expect.MustNot {
		sites = append(sites, entry.site(false))
	}
	return sites, nil
}

// fullyRight counts the trials in which the tool has no miss, no false alarm and no problem.
func fullyRight(trials []Trial, tool Tool) int {
	right := 0
	for _, trial := range trials {
		counts := Score([]Trial{trial}, tool, anySite)
		if counts.FalseNegatives+counts.FalsePositives+len(trial.Outcomes[tool].Problems) == 0 {
			right++
		}
	}
	return right
}
