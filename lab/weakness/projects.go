package weakness

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"solward/lab/corpus"
	"solward/lab/metrics"
)

// A Project is audited code on which nearly every warning is noise.
type Project struct {
	Name string
	// Allowed is the target, in warnings per 1,000 lines. It is 0 for a project that only has a committed report.
	Allowed float64
}

// Projects are the real projects that have a committed report.
var Projects = []Project{
	{"openzeppelin", 0.15}, {"solady", 0.5}, {"v4-core", 0.5}, {"aave-v3", 0.5}, {"openzeppelin-upgradeable", 0}, {"v3-periphery", 0},
}

// A survey is each tool's outcome on a project.
type survey struct {
	Trial
	files, lines int
}

func (s survey) rate(warnings int) float64 { return 1000 * float64(warnings) / float64(s.lines) }

// survey times solward by the process's CPU time, as Slither is timed, so nothing else may run in the process meanwhile.
func (l *Lab) survey(ctx context.Context, project Project, tools ...Tool) (survey, error) {
	folder, err := corpus.Project(ctx, l.options.Folders, project.Name)
	if err != nil {
		return survey{}, err
	}
	compiled, err := l.compileFolder(ctx, folder)
	if err != nil {
		return survey{}, err
	}
	result := survey{files: len(compiled.Targets)}
	for _, target := range compiled.Targets {
		text, err := compiled.Snapshot.Read(target)
		if err != nil {
			return result, err
		}
		result.lines += strings.Count(text, "\n")
	}
	runtime.GC()
	before, startErr := metrics.CPUSeconds()
	result.Outcomes[Solward] = l.askSolward(compiled)
	after, endErr := metrics.CPUSeconds()
	result.Outcomes[Solward].Seconds = after - before
	if slices.Contains(tools, Slither) {
		result.Outcomes[Slither], err = l.askSlither(ctx, compiled, true)
	}
	return result, errors.Join(startErr, endErr, err)
}

// WriteReports writes one file for each project, with a line for each warning and problem.
// Confidences are left out, so that a diff shows only changes in what users see.
func (l *Lab) WriteReports(ctx context.Context, reportsFolder string) error {
	if err := os.MkdirAll(reportsFolder, 0o750); err != nil {
		return err
	}
	for _, project := range Projects {
		result, err := l.survey(ctx, project)
		if err != nil {
			return err
		}
		if err := os.WriteFile(filepath.Join(reportsFolder, project.Name+".txt"), []byte(result.report()), 0o600); err != nil {
			return err
		}
	}
	return nil
}

func (s survey) report() string {
	outcome := s.Outcomes[Solward]
	var text strings.Builder
	fmt.Fprintf(&text, "files: %d, lines: %d, warnings: %d, problems: %d\n", s.files, s.lines, len(outcome.Warnings), len(outcome.Problems))
	slices.SortStableFunc(outcome.Warnings, func(a, b Warning) int {
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line), cmp.Compare(a.Rule, b.Rule))
	})
	for _, warning := range outcome.Warnings {
		fmt.Fprintf(&text, "%s:%d: %s in %s: %s\n", warning.File, warning.Line, warning.Rule, warning.Function, warning.Message)
	}
	for _, problem := range slices.Sorted(slices.Values(outcome.Problems)) {
		fmt.Fprintf(&text, "problem: %s\n", problem)
	}
	return text.String()
}
