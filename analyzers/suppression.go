package analyzers

import (
	"fmt"
	"slices"
	"strings"

	"solward/analyzers/diag"
	"solward/internal/config"
	"solward/internal/spelling"
	"solward/internal/suppress"
	"solward/solc"
	"solward/solc/syntax"
)

const (
	// UnusedSuppression is the rule that reports on solward's own comments.
	UnusedSuppression = "unused-suppression"
	// notAnalysed is what a comment or a baseline calls a function that could not be analysed.
	notAnalysed = "not-analysed"
)

// A use records that a directive silenced something under a name.
type use struct {
	directive *suppress.Directive
	name      string
}

// silence drops the findings that comments cover, counting them in the report, and accepts the problems that they cover.
func (r *run) silence(findings []diag.Finding, problems []diag.Problem, report *Report) ([]diag.Finding, []diag.Problem) {
	findings = slices.DeleteFunc(findings, func(finding diag.Finding) bool {
		own := r.silenced(finding.Rule, finding.Path, finding.Start)
		if own || r.silencedForSlither(finding) {
			report.Suppressed++
			return true
		}
		return false
	})
	for index, problem := range problems {
		if problem.IsAcceptable() {
			problems[index].Accepted = r.silenced(notAnalysed, problem.Path, problem.Start, r.skippedCode(problem).Start)
		}
	}
	return findings, problems
}

// silenced reports whether one of solward's comments covers any of the offsets, and marks all such comments as used.
func (r *run) silenced(rule, path string, offsets ...int) bool {
	silenced := false
	for _, directive := range r.source(path).directives() {
		named := len(directive.Names) == 0 || slices.Contains(directive.Names, rule)
		if !directive.Slither && named && slices.ContainsFunc(offsets, directive.Covers.Contains) {
			r.uses[use{directive, rule}], r.uses[use{directive, ""}], silenced = true, true, true
		}
	}
	return silenced
}

// silencedForSlither follows Slither, which takes a comment on the function or on any statement of a finding.
func (r *run) silencedForSlither(finding diag.Finding) bool {
	places := []diag.Location{finding.Location}
	if _, function := r.source(finding.Path).outline().At(finding.Start); function != nil {
		places = append(places, diag.Location{Path: finding.Path, Start: function.Start})
	}
	for _, step := range finding.Related {
		places = append(places, step.Location)
	}
	rule, _ := FindRule(finding.Rule)
	matches := func(detector string) bool {
		return detector == "all" && len(rule.Slither) > 0 || slices.Contains(rule.Slither, detector)
	}
	for _, place := range places {
		// A dependency's comment speaks of its own code, not of how the user calls it.
		if r.isDependency(place.Path) && place.Path != finding.Path {
			continue
		}
		for _, directive := range r.source(place.Path).directives() {
			if directive.Slither && directive.Covers.Contains(place.Start) && slices.ContainsFunc(directive.Names, matches) {
				return true
			}
		}
	}
	return false
}

// unusedSuppressions reports solward's comments that are malformed or that silence nothing.
func (r *run) unusedSuppressions() []diag.Finding {
	var findings []diag.Finding
	for path := range r.checked {
		source := r.source(path)
		for _, directive := range source.directives() {
			if directive.Slither {
				continue
			}
			if severity, message := r.objection(path, directive); message != "" {
				findings = append(findings, source.commentFinding(directive.Comment, severity, message))
			}
		}
	}
	return findings
}

// objection says what is wrong with a directive. A mistake is a warning; a comment that is merely left over is not.
func (r *run) objection(path string, directive *suppress.Directive) (diag.Severity, string) {
	if directive.Fault != "" {
		return diag.Warning, "This comment silences nothing: " + directive.Fault
	}
	valid := append(RuleNames(), notAnalysed)
	var idle []string
	for _, name := range directive.Names {
		switch {
		case !slices.Contains(valid, name):
			return diag.Warning, fmt.Sprintf("`%s` is not a rule; did you mean `%s`? A reason goes after ` -- `.", name, spelling.Nearest(name, valid))
		case !r.uses[use{directive, name}] && r.settings.configOf(path).Levels[name] != config.Off:
			idle = append(idle, name)
		}
	}
	switch {
	case len(idle) > 0 && r.settled(path):
		return diag.Info, fmt.Sprintf("There is no `%s` finding for this comment to silence.", strings.Join(idle, "` or `"))
	case len(directive.Names) == 0 && !r.uses[use{directive, ""}] && r.settled(path):
		return diag.Info, "There is no finding for this comment to silence."
	}
	return "", ""
}

// A source is one file of a run. It is parsed only as far as someone asks.
type source struct {
	path, text string
	missing    bool
	file       *syntax.File
	mapper     *solc.Mapper
	comments   []*suppress.Directive
	scanned    bool
}

func (s *source) outline() *syntax.File {
	if s.file == nil {
		s.file = syntax.Parse(s.text)
	}
	return s.file
}

func (s *source) directives() []*suppress.Directive {
	if !s.scanned && suppress.Mentioned(s.text) {
		s.comments = suppress.Parse(s.outline())
	}
	s.scanned = true
	return s.comments
}

func (s *source) declares(name string) bool {
	return slices.ContainsFunc(s.outline().Contracts, func(contract *syntax.Contract) bool { return contract.Name == name })
}

func (s *source) commentFinding(comment syntax.Range, severity diag.Severity, message string) diag.Finding {
	if s.mapper == nil {
		s.mapper = solc.NewMapper(s.text)
	}
	finding := diag.Finding{
		Location: diag.LocationIn(s.path, s.mapper, comment.Start, comment.End),
		Rule:     UnusedSuppression, Severity: severity, Confidence: 1, Message: message,
	}
	contract, function := s.outline().At(comment.Start)
	if contract != nil {
		finding.Contract = contract.Name
	}
	if function != nil {
		finding.Function = function.Name
	}
	return finding
}
