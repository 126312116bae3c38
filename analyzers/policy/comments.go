package policy

import (
	"fmt"
	"slices"
	"strings"

	"solward/analyzers/diag"
	"solward/analyzers/policy/config"
	"solward/analyzers/policy/suppress"
)

// comments applies the suppression comments to the results of one check, and notes which of them are used.
type comments struct {
	settings *settings
	sources  sources
	results  map[string]Result
	uses     map[use]bool
	// dependencies is filled when it is first needed.
	dependencies map[string]bool
}

// A use records that a directive silenced something under a name.
type use struct {
	directive *suppress.Directive
	name      string
}

// silence drops the faults that comments cover.
func (c *comments) silence(faults []diag.Fault) []diag.Fault {
	return slices.DeleteFunc(faults, func(fault diag.Fault) bool {
		return c.silenced(fault[0].Rule, fault[0].Path, fault[0].Start) || c.silencedForSlither(fault[0])
	})
}

// accept marks the skipped functions that comments cover.
func (c *comments) accept(problems []diag.Problem) {
	for index, problem := range problems {
		if problem.IsAcceptable() {
			problems[index].Accepted = c.silenced(notAnalysed, problem.Path, problem.Start, c.sources.skippedCode(problem).Start)
		}
	}
}

// silenced reports whether one of solward's comments covers any of the offsets, and marks all such comments as used.
func (c *comments) silenced(rule, path string, offsets ...int) bool {
	silenced := false
	for _, directive := range c.sources.at(path).directives(c.settings.names.Rules) {
		named := len(directive.Names) == 0 || slices.Contains(directive.Names, rule)
		if !directive.Slither && named && slices.ContainsFunc(offsets, directive.Covers.Contains) {
			c.uses[use{directive, rule}], c.uses[use{directive, ""}], silenced = true, true, true
		}
	}
	return silenced
}

// silencedForSlither follows Slither, which takes a comment on the function or on any statement of a finding.
func (c *comments) silencedForSlither(finding diag.Finding) bool {
	places := []diag.Location{finding.Location}
	if _, function := c.sources.at(finding.Path).outline().At(finding.Start); function != nil {
		places = append(places, diag.Location{Path: finding.Path, Start: function.Start})
	}
	for _, step := range finding.Related {
		places = append(places, step.Location)
	}
	detectors := c.settings.names.Slither[finding.Rule]
	matches := func(detector string) bool {
		return detector == "all" && len(detectors) > 0 || slices.Contains(detectors, detector)
	}
	for _, place := range places {
		// A dependency's comment speaks of its own code, not of how the user calls it.
		if c.isDependency(place.Path) && place.Path != finding.Path {
			continue
		}
		for _, directive := range c.sources.at(place.Path).directives(c.settings.names.Rules) {
			if directive.Slither && directive.Covers.Contains(place.Start) && slices.ContainsFunc(directive.Names, matches) {
				return true
			}
		}
	}
	return false
}

// unused reports solward's comments that are malformed or that silence nothing.
func (c *comments) unused(seen *completeness) []diag.Finding {
	var findings []diag.Finding
	for path := range c.results {
		source := c.sources.at(path)
		for _, directive := range source.directives(c.settings.names.Rules) {
			if directive.Slither {
				continue
			}
			if severity, message := c.objection(path, directive, seen); message != "" {
				findings = append(findings, source.commentFinding(directive.Comment, severity, message))
			}
		}
	}
	return findings
}

// objection says what is wrong with a directive. A mistake is a warning; a comment that is merely left over is not.
func (c *comments) objection(path string, directive *suppress.Directive, seen *completeness) (diag.Severity, string) {
	if directive.Fault != "" {
		return diag.Warning, "This comment silences nothing: " + directive.Fault
	}
	idle := slices.DeleteFunc(slices.Clone(directive.Names), func(name string) bool {
		return c.uses[use{directive, name}] || slices.Contains(c.settings.names.AgainstBase, name) || c.settings.configOf(path).Levels[name] == config.Off
	})
	switch {
	case len(idle) > 0 && seen.settled(path):
		return diag.Info, fmt.Sprintf("There is no `%s` finding for this comment to silence.", strings.Join(idle, "` or `"))
	case len(directive.Names) == 0 && !c.uses[use{directive, ""}] && seen.settled(path):
		return diag.Info, "There is no finding for this comment to silence."
	}
	return "", ""
}

// isDependency reports whether a checked file imports path as code that the user did not write.
func (c *comments) isDependency(path string) bool {
	if c.dependencies == nil {
		c.dependencies = map[string]bool{}
		for _, result := range c.results {
			for _, file := range result.Target.Closure {
				c.dependencies[file.Path] = file.Dependency
			}
		}
	}
	return c.dependencies[path]
}
