// Package scan says how much a contract that the user did not write resembles known scams,
// and what its bytecode alone shows of weaknesses and intents.
package scan

import (
	"fmt"
	"math"
	"strings"

	"solward/analyzers/diag"
	"solward/models/malicious"
)

// Coverage goes with every score that a user reads.
const Coverage = "The models know Ponzi schemes, rug pulls, honeypots and front-running bots, not phishing. " +
	"A low score does not mean that a contract is safe."

// The verdicts.
const (
	Suspicious = "suspicious"
	NoMatch    = "no-match"
	// Proxy is for code that only forwards its calls. The models do not judge it, and its score is 0.
	Proxy = "proxy"
)

const maxReasons = 3

// A Result is what a scan says of one contract.
type Result struct {
	// Score lies between 0 and 1, and from one half the verdict is Suspicious.
	Score   float64 `json:"score"`
	Verdict string  `json:"verdict"`
	// Closest is the kind to which the score refers.
	Closest *malicious.Kind `json:"closest,omitempty"`
	// Model is "bytecode" or "source".
	Model    string    `json:"model"`
	Contract string    `json:"contract,omitempty"`
	Proxies  []Hop     `json:"proxies,omitempty"`
	Reasons  []string  `json:"reasons"`
	Findings []Finding `json:"findings"`
	// Problems names the code that was not analysed.
	Problems []string `json:"problems"`
	// Unchecked says why source was only scored, and not searched for weaknesses and intents.
	Unchecked string `json:"unchecked,omitempty"`
}

// A Finding is a weakness or an intent of one entry point, or of one line of source.
type Finding struct {
	// Selector is in hex, or "fallback". Source has a Function, a File and a Line in its place.
	Selector string `json:"selector,omitempty"`
	// Signature is one that has the selector. It need not be the author's.
	Signature  string        `json:"signature,omitempty"`
	Function   string        `json:"function,omitempty"`
	File       string        `json:"file,omitempty"`
	Line       int           `json:"line,omitempty"`
	Rule       string        `json:"rule"`
	Severity   diag.Severity `json:"severity"`
	Confidence float64       `json:"confidence"`
	Message    string        `json:"message"`
}

func findingOf(found diag.Finding) Finding {
	return Finding{Rule: found.Rule, Severity: found.Severity, Confidence: math.Round(found.Confidence*100) / 100, Message: found.Message}
}

// Place names where a finding stands.
func (f Finding) Place() string {
	if f.File != "" {
		return strings.TrimSpace(fmt.Sprintf("%s:%d %s", f.File, f.Line, f.Function))
	}
	return strings.TrimSpace(f.Selector + " " + f.Signature)
}

func newResult(model string) *Result {
	return &Result{Model: model, Reasons: []string{}, Findings: []Finding{}, Problems: []string{}}
}

func (r *Result) setVerdict(verdict malicious.Verdict) {
	r.Score, r.Verdict, r.Closest = math.Floor(verdict.Score*1e6)/1e6, NoMatch, &verdict.Kind
	if verdict.Suspicious() {
		r.Verdict = Suspicious
	}
}

// Summary gives the verdict and the score in words. It rounds down, so that 0.50 is always suspicious.
func (r *Result) Summary() string {
	score := math.Floor(r.Score*100) / 100
	switch r.Verdict {
	case Suspicious:
		return fmt.Sprintf("resembles %s (score %.2f)", r.Closest.Plural(), score)
	case Proxy:
		return "not judged: it only forwards calls to other code"
	}
	return fmt.Sprintf("no close match with known scams (score %.2f)", score)
}
