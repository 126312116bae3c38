package report

import (
	"fmt"
	"strings"

	"solward/analyzers"
	"solward/analyzers/diag"
)

var (
	commandData     = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	commandProperty = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", ":", "%3A", ",", "%2C")
)

// asAnnotations writes the workflow commands that GitHub Actions shows beside a pull request's lines.
func asAnnotations(report *analyzers.Report, options Options) string {
	var out strings.Builder
	annotate := func(level, title string, at diag.Location, message string) {
		properties := "file=" + commandProperty.Replace(options.Path(at.Path))
		if at.Line > 0 {
			properties += fmt.Sprintf(",line=%d,endLine=%d", at.Line, at.EndLine)
		}
		// GitHub takes columns only for a range within one line.
		if at.Line > 0 && at.Line == at.EndLine {
			properties += fmt.Sprintf(",col=%d,endColumn=%d", at.Column, at.EndColumn)
		}
		command := fmt.Sprintf("::%s %s,title=solward %s::%s", level, properties, title, commandData.Replace(message))
		out.WriteString(escapeActive(command) + "\n")
	}
	for _, finding := range report.Findings {
		message := finding.Message
		for _, step := range finding.Related {
			message += fmt.Sprintf("\n%s:%d: %s", options.Path(step.Path), step.Line, step.Message)
		}
		if finding.Proof != nil {
			message += "\n" + strings.Join(finding.Proof.Lines(), "\n")
		}
		level := string(finding.Severity)
		if finding.Severity == diag.Info {
			level = "notice"
		}
		annotate(level, finding.Rule, finding.Location, message)
	}
	for _, problem := range report.Problems {
		level := "error"
		if problem.Accepted {
			level = "notice"
		}
		annotate(level, "problem", problem.Location, problem.Message)
	}
	for _, entry := range report.Stale {
		annotate("notice", "baseline", diag.Location{Path: entry.File}, staleMessage(entry))
	}
	for _, note := range options.leftOutNotes(report.LeftOut) {
		out.WriteString(Plain("note: "+note) + "\n")
	}
	return out.String() + summary(report) + "\n"
}
