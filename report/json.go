package report

import (
	"math"

	"solward/analyzers"
	"solward/analyzers/diag"
)

type jsonReport struct {
	Findings []jsonFinding  `json:"findings"`
	Problems []jsonProblem  `json:"problems"`
	Stale    []jsonStale    `json:"staleBaseline,omitempty"`
	Excluded []string       `json:"excluded,omitempty"`
	LeftOut  []jsonOmission `json:"leftOut,omitempty"`
}

type jsonLocation struct {
	File      string `json:"file"`
	Line      int    `json:"line"`
	Column    int    `json:"column"`
	EndLine   int    `json:"endLine"`
	EndColumn int    `json:"endColumn"`
}

type jsonFinding struct {
	Rule       string        `json:"rule"`
	Kind       string        `json:"kind,omitempty"`
	Severity   diag.Severity `json:"severity"`
	Confidence float64       `json:"confidence"`
	Model      string        `json:"model,omitempty"`
	jsonLocation
	Contract    string     `json:"contract"`
	Function    string     `json:"function"`
	Message     string     `json:"message"`
	Related     []jsonStep `json:"related"`
	Fingerprint string     `json:"fingerprint"`
	Proof       *jsonProof `json:"proof,omitempty"`
	Unproven    string     `json:"unproven,omitempty"`
}

type jsonProof struct {
	Summary string      `json:"summary"`
	Calls   []jsonCall  `json:"calls"`
	Values  []jsonValue `json:"values"`
}

type jsonCall struct {
	jsonStep
	Caller string `json:"caller,omitempty"`
	Call   string `json:"call,omitempty"`
	Wei    string `json:"wei,omitempty"`
}

type jsonValue struct {
	Name   string `json:"name"`
	Before string `json:"before"`
	After  string `json:"after"`
}

type jsonStep struct {
	jsonLocation
	Message string `json:"message"`
}

type jsonProblem struct {
	File     string `json:"file"`
	Line     int    `json:"line,omitempty"`
	Contract string `json:"contract,omitempty"`
	Function string `json:"function,omitempty"`
	Message  string `json:"message"`
	Accepted bool   `json:"accepted,omitempty"`
}

type jsonOmission struct {
	File   string `json:"file"`
	Reason string `json:"reason"`
}

type jsonStale struct {
	Rule     string `json:"rule"`
	File     string `json:"file"`
	Contract string `json:"contract"`
	Function string `json:"function"`
}

func asJSON(report *analyzers.Report, options Options) jsonReport {
	locate := func(at diag.Location) jsonLocation {
		return jsonLocation{options.Path(at.Path), at.Line, at.Column, at.EndLine, at.EndColumn}
	}
	document := jsonReport{Findings: []jsonFinding{}, Problems: []jsonProblem{}}
	for _, finding := range report.Findings {
		related := []jsonStep{}
		for _, step := range finding.Related {
			related = append(related, jsonStep{locate(step.Location), step.Message})
		}
		var proof *jsonProof
		if finding.Proof != nil {
			proof = &jsonProof{Summary: finding.Proof.Summary}
			for _, step := range finding.Proof.Steps {
				proof.Calls = append(proof.Calls, jsonCall{jsonStep{locate(step.Location), step.Text}, step.Caller, step.Call, step.Wei})
			}
			for _, value := range finding.Proof.Values {
				proof.Values = append(proof.Values, jsonValue(value))
			}
		}
		document.Findings = append(document.Findings, jsonFinding{
			Rule: finding.Rule, Kind: finding.Kind, Severity: finding.Severity, Confidence: rounded(finding.Confidence), Model: finding.Model,
			jsonLocation: locate(finding.Location), Contract: finding.Contract, Function: finding.Function,
			Message: finding.Message, Related: related, Fingerprint: finding.Fingerprint, Proof: proof, Unproven: finding.Unproven,
		})
	}
	for _, problem := range report.Problems {
		document.Problems = append(document.Problems, jsonProblem{
			File: options.Path(problem.Path), Line: problem.Line, Contract: problem.Contract, Function: problem.Function,
			Message: problem.Message, Accepted: problem.Accepted,
		})
	}
	for _, entry := range report.Stale {
		document.Stale = append(document.Stale, jsonStale{entry.Rule, options.Path(entry.File), entry.Contract, entry.Function})
	}
	for _, path := range report.Excluded {
		document.Excluded = append(document.Excluded, options.Path(path))
	}
	for _, left := range report.LeftOut {
		document.LeftOut = append(document.LeftOut, jsonOmission{options.Path(left.Path), string(left.Reason)})
	}
	return document
}

// rounded drops the digits in which processors' floating-point results differ.
func rounded(confidence float64) float64 {
	return math.Round(confidence*1e4) / 1e4
}
