package txscan

import (
	"fmt"
	"math"
	"sync"

	"solward/models/transactions"
)

// Coverage goes with every score that a user reads.
const Coverage = "The models know front-running and calls to Ponzi schemes, not phishing, exploits or calls to scam tokens. " +
	"A low score does not mean that a transaction is safe, and a high one does not accuse its sender, who is often the victim."

// The verdicts.
const (
	Suspicious = "suspicious"
	NoMatch    = "no-match"
	// NotACall is for a plain transfer or a deployment. The models do not judge it, and its score is 0.
	NotACall = "not-a-call"
)

const (
	shownFeatures = 3
	// unusualFrom is the anomaly from which the result names the feature behind it.
	unusualFrom = 0.95
)

var model = sync.OnceValues(transactions.Embedded)

// A Result is what the models say of one transaction.
type Result struct {
	// Score lies between 0 and 1, and from one half the verdict is Suspicious.
	Score   float64 `json:"score"`
	Verdict string  `json:"verdict"`
	// Closest is the kind to which the score refers.
	Closest   string `json:"closest,omitempty"`
	Resembles string `json:"resembles,omitempty"`
	// Anomaly is the share of ordinary calls that are less unusual.
	Anomaly  float64   `json:"anomaly"`
	Unusual  string    `json:"unusual,omitempty"`
	Features []Feature `json:"features"`
}

// A Feature is an input of the trees, and how far it moved the log odds of the closest kind.
type Feature struct {
	Name   string  `json:"name"`
	Value  float64 `json:"value"`
	Effect float64 `json:"effect"`
}

// Assess scores the item.
func (i *Item) Assess() (*Result, error) {
	if i.Err != nil {
		return nil, i.Err
	} else if !i.MayRunCode() {
		return &Result{Verdict: NotACall, Features: []Feature{}}, nil
	}
	loaded, err := model()
	if err != nil {
		return nil, err
	}
	assessment := loaded.Assess(&i.Call)
	result := &Result{
		Score: math.Floor(assessment.Score*1e6) / 1e6, Verdict: NoMatch, Closest: assessment.Closest.Kind,
		Anomaly: assessment.Anomaly, Features: []Feature{},
	}
	if result.Score >= 0.5 {
		result.Verdict, result.Resembles = Suspicious, assessment.Closest.Resembles
	}
	if result.Anomaly >= unusualFrom {
		result.Unusual = assessment.Unusual.String()
	}
	for _, influence := range assessment.Influences[:min(shownFeatures, len(assessment.Influences))] {
		result.Features = append(result.Features, Feature{influence.Feature.String(), influence.Value, math.Round(influence.Effect*100) / 100})
	}
	return result, nil
}

// Summary gives the verdict and the scores in words. It rounds down, so that 0.50 is always suspicious.
func (r *Result) Summary() string {
	scores := fmt.Sprintf("(score %.2f, anomaly %.2f)", math.Floor(r.Score*100)/100, r.Anomaly)
	switch r.Verdict {
	case Suspicious:
		return "resembles " + r.Resembles + " " + scores
	case NotACall:
		return "not judged: a plain transfer or a deployment"
	}
	return "no close match with known attacks " + scores
}
