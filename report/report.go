// Package report writes the outcome of a check for people, scripts and code hosts.
package report

import (
	"fmt"
	"io"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"solward/analyzers"
	"solward/analyzers/diag"
	"solward/analyzers/policy/baseline"
	"solward/solc/project"
)

// Formats lists the names that Write accepts. The first is the default.
var Formats = []string{"text", "json", "sarif", "github"}

// Options holds what a format needs besides the report.
type Options struct {
	// Dir is the folder that paths are relative to.
	Dir string
	// Read returns the text that was checked, for excerpts.
	Read    func(path string) (string, error)
	Color   bool
	Version string
}

// Write writes the report in one of the Formats.
func Write(out io.Writer, format string, report *analyzers.Report, options Options) error {
	var text string
	var err error
	switch format {
	case "text":
		text = asText(report, options)
	case "json":
		text, err = encode(asJSON(report, options))
	case "sarif":
		text, err = encode(asSARIF(report, options))
	case "github":
		text = asAnnotations(report, options)
	default:
		err = fmt.Errorf("unknown format %q", format)
	}
	if err == nil {
		_, err = io.WriteString(out, text)
	}
	return err
}

// Path returns path relative to Dir, with forward slashes. A path on another drive stays absolute.
func (o Options) Path(path string) string {
	if relative, err := filepath.Rel(o.Dir, path); err == nil {
		path = relative
	}
	return filepath.ToSlash(path)
}

// Count puts a number before a noun whose plural ends in s.
func Count(number int, noun string) string {
	if number != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", number, noun)
}

// summary is one sentence that calls the code clean only if all of it was analysed.
func summary(report *analyzers.Report) string {
	var outcome []string
	for _, severity := range []diag.Severity{diag.Error, diag.Warning, diag.Info} {
		number := 0
		for _, finding := range report.Findings {
			if finding.Severity == severity {
				number++
			}
		}
		switch {
		case number > 0 && severity == diag.Info:
			outcome = append(outcome, fmt.Sprintf("%d info", number))
		case number > 0:
			outcome = append(outcome, Count(number, string(severity)))
		}
	}
	if open := report.OpenProblems(); open > 0 {
		outcome = append(outcome, Count(open, "problem")+" (the check is incomplete)")
	}
	if len(outcome)+len(report.Files) == 0 {
		return "The change affects none of the project's sources, so nothing was checked."
	}
	if len(outcome) == 0 {
		outcome = []string{"no findings"}
	}
	sentence := fmt.Sprintf("Checked %s: %s.", Count(len(report.Files), "file"), strings.Join(outcome, ", "))
	var hidden []string
	for _, group := range []struct {
		number int
		label  string
	}{{report.Suppressed, "silenced by comments"}, {report.Baselined, "in the baseline"}, {report.Old, "not new"}} {
		if group.number > 0 {
			hidden = append(hidden, fmt.Sprintf("%d %s", group.number, group.label))
		}
	}
	if len(hidden) > 0 {
		sentence += " Not shown: " + strings.Join(hidden, ", ") + "."
	}
	return sentence
}

// leftOutNotes gives one sentence for each reason for which files were left out.
func (o Options) leftOutNotes(leftOut []project.Omission) (notes []string) {
	const mostPlaces = 5
	places, files := map[project.Reason][]string{}, map[project.Reason]int{}
	for _, left := range leftOut {
		places[left.Reason] = append(places[left.Reason], o.Path(left.Within))
		files[left.Reason]++
	}
	for _, reason := range slices.Sorted(maps.Keys(places)) {
		named := slices.Compact(slices.Sorted(slices.Values(places[reason])))
		list := strings.Join(named[:min(len(named), mostPlaces)], ", ")
		if len(named) > mostPlaces {
			list += fmt.Sprintf(" and %d more", len(named)-mostPlaces)
		}
		notes = append(notes, fmt.Sprintf("left out %s (%s): %s", Count(files[reason], "file"), reason, list))
	}
	if len(notes) > 0 {
		notes = append(notes, "name such a path to have it checked, or `exclude` it in solward.toml to drop the note")
	}
	return notes
}

func staleMessage(entry baseline.Entry) string {
	place := ""
	if name := qualifiedName(entry.Contract, entry.Function); name != "" {
		place = " in " + name
	}
	return fmt.Sprintf("the baseline's entry for %s%s matches nothing; `solward baseline` removes it", entry.Rule, place)
}

func qualifiedName(contract, function string) string {
	return strings.Trim(contract+"."+function, ".")
}
