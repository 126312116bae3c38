package report

import (
	"cmp"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"solward/analyzers"
	"solward/analyzers/diag"
	"solward/analyzers/rule"
)

const sarifSchema = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"

// GitHub rejects an upload with more results, and ignores the steps past these.
const (
	maxResults = 25000
	maxSteps   = 100
)

type object = map[string]any

var sarifLevels = map[diag.Severity]string{diag.Info: "note", diag.Warning: "warning", diag.Error: "error"}

// securitySeverities are scores in GitHub's bands for low, medium and high.
var securitySeverities = map[diag.Severity]string{diag.Info: "2.0", diag.Warning: "6.0", diag.Error: "8.0"}

func asSARIF(report *analyzers.Report, options Options) object {
	rules, ruleIndex := []object{}, map[string]int{}
	for index, rule := range analyzers.AllRules() {
		rules, ruleIndex[rule.Name] = append(rules, sarifRule(rule)), index
	}
	notifications := sarifNotifications(report, options)
	findings := report.Findings
	if len(findings) > maxResults {
		findings = slices.Clone(findings)
		slices.SortStableFunc(findings, func(a, b diag.Finding) int { return b.Severity.Compare(a.Severity) })
		note := fmt.Sprintf("Only the %d most serious of %d findings are listed.", maxResults, len(findings))
		findings, notifications = findings[:maxResults], append(notifications, object{"level": "warning", "message": sarifMessage(note)})
	}
	results := []object{}
	for _, finding := range findings {
		results = append(results, sarifResult(finding, ruleIndex[finding.Rule], options))
	}
	return object{"$schema": sarifSchema, "version": "2.1.0", "runs": []object{{
		"tool":        object{"driver": object{"name": "solward", "version": options.Version, "rules": rules}},
		"columnKind":  "utf16CodeUnits",
		"results":     results,
		"invocations": []object{{"executionSuccessful": report.OpenProblems() == 0, "toolExecutionNotifications": notifications}},
	}}}
}

func sarifRule(rule *rule.Rule) object {
	return object{
		"id":                   rule.Name,
		"shortDescription":     object{"text": rule.Summary()},
		"fullDescription":      object{"text": rule.Summary()},
		"help":                 object{"text": rule.Page, "markdown": rule.Page},
		"defaultConfiguration": object{"level": sarifLevels[rule.Severity]},
		"properties":           object{"tags": []string{"security", "solidity"}, "security-severity": securitySeverities[rule.Severity]},
	}
}

func sarifResult(finding diag.Finding, ruleIndex int, options Options) object {
	location := sarifLocation(finding.Location, options)
	if name := qualifiedName(finding.Contract, finding.Function); name != "" {
		location["logicalLocations"] = []object{{"fullyQualifiedName": name}}
	}
	result := object{
		"ruleId":    finding.Rule,
		"ruleIndex": ruleIndex,
		"level":     sarifLevels[finding.Severity],
		"message":   sarifMessage(finding.Message),
		"locations": []object{location},
		// GitHub's upload adds primaryLocationLineHash, and warns of each that differs from its own.
		"partialFingerprints": object{"solward/v1": finding.Fingerprint},
		"properties":          object{"confidence": rounded(finding.Confidence), "model": finding.Model},
	}
	var related, flow []object
	for index, step := range finding.Related[:min(len(finding.Related), maxSteps)] {
		location := sarifLocation(step.Location, options)
		location["id"], location["message"] = index+1, sarifMessage(step.Message)
		related, flow = append(related, location), append(flow, object{"location": location})
	}
	var flows []object
	if finding.Proof != nil {
		flows = append(flows, sarifProof(finding.Proof, options))
	}
	if len(related) > 0 {
		result["relatedLocations"] = related
		flows = append(flows, object{"threadFlows": []object{{"locations": flow}}})
	}
	if len(flows) > 0 {
		result["codeFlows"] = flows
	}
	return result
}

func sarifProof(proof *diag.Proof, options Options) object {
	var flow []object
	for _, step := range proof.Steps {
		location := sarifLocation(step.Location, options)
		location["message"] = sarifMessage(step.Text)
		flow = append(flow, object{"location": location})
	}
	message := proof.Summary
	for _, value := range proof.Values {
		message += " " + value.String()
	}
	return object{"message": sarifMessage(message), "threadFlows": []object{{"locations": flow}}}
}

func sarifNotifications(report *analyzers.Report, options Options) []object {
	notifications := []object{}
	notify := func(level, message string, at diag.Location) {
		notifications = append(notifications, object{
			"level": level, "message": sarifMessage(message), "locations": []object{sarifLocation(at, options)},
		})
	}
	for _, problem := range report.Problems {
		level := "error"
		if problem.Accepted {
			level = "note"
		}
		notify(level, problem.Message, problem.Location)
	}
	for _, entry := range report.Stale {
		notify("note", staleMessage(entry), diag.Location{Path: entry.File})
	}
	return notifications
}

func sarifLocation(at diag.Location, options Options) object {
	reference := url.URL{Path: cmp.Or(options.Path(at.Path), ".")}
	physical := object{"artifactLocation": object{"uri": reference.String(), "uriBaseId": "%SRCROOT%"}}
	if at.Line > 0 {
		physical["region"] = object{"startLine": at.Line, "startColumn": at.Column, "endLine": at.EndLine, "endColumn": at.EndColumn}
	}
	return object{"physicalLocation": physical}
}

// sarifMessage keeps text from being read as a placeholder or as an embedded link.
func sarifMessage(text string) object {
	text = strings.NewReplacer("{", "{{", "}", "}}").Replace(text)
	if strings.Contains(text, "](") {
		text = strings.NewReplacer(`\`, `\\`, "[", `\[`, "]", `\]`).Replace(text)
	}
	return object{"text": text}
}
