package weakness

import (
	"context"
	"slices"

	"solward/lab/corpus"
	"solward/lab/metrics"
	"solward/lab/peers"
)

// A Warning is one finding of either tool, in the form that scoring needs.
type Warning struct {
	Rule string
	peers.Place
	// Also holds further places that count for the warning. Only Slither gets this benefit, because it names
	// the outer function first, and the statement second.
	Also []peers.Place
	// Path holds the related locations.
	Path       []peers.Place
	Function   string
	Message    string
	Confidence float64
}

// An Outcome is all that one tool said about one program.
type Outcome struct {
	Warnings []Warning
	Problems []string
	// Seconds is the time of the analysis, without solc.
	Seconds float64
}

// At returns the warnings of the site's rule that stand in it.
func (o Outcome) At(site Site) []Warning {
	inSite := func(place peers.Place) bool { return site.Holds(place.File, place.Line) }
	return slices.DeleteFunc(slices.Clone(o.Warnings), func(w Warning) bool {
		return w.Rule != site.Rule || !inSite(w.Place) && !slices.ContainsFunc(w.Also, inSite)
	})
}

// A Tool is solward or its peer.
type Tool int

// The tools.
const (
	Solward Tool = iota
	Slither
)

// A Trial is one labelled program with each tool's outcome. What a tool failed on counts as not flagged.
type Trial struct {
	ID       string
	Record   *corpus.Record
	Compiled bool
	Sites    []Site
	Outcomes [2]Outcome
}

// Try runs the tools on the records.
func (l *Lab) Try(ctx context.Context, records []*corpus.Record, tools ...Tool) ([]Trial, error) {
	return visit(ctx, l, records, func(compiled *subject) (Trial, error) {
		trial, err := l.try(ctx, compiled, tools)
		trial.ID, trial.Record, trial.Sites = compiled.record.ID, compiled.record, Sites(compiled.record, compiled.files)
		return trial, err
	})
}

func (l *Lab) try(ctx context.Context, compiled *subject, tools []Tool) (trial Trial, err error) {
	trial.Compiled = compiled.hasCode()
	if slices.Contains(tools, Solward) {
		trial.Outcomes[Solward] = l.askSolward(compiled)
	}
	if slices.Contains(tools, Slither) {
		trial.Outcomes[Slither], err = l.askSlither(ctx, compiled, false)
	}
	return trial, err
}

// Score counts a tool's answers on the sites that keep accepts.
func Score(trials []Trial, tool Tool, keep func(Site) bool) metrics.Confusion {
	var counts metrics.Confusion
	for _, trial := range trials {
		for _, site := range trial.Sites {
			if keep(site) {
				counts.Add(len(trial.Outcomes[tool].At(site)) > 0, site.Faulty)
			}
		}
	}
	return counts
}

func anySite(Site) bool { return true }

func withinDefinition(site Site) bool { return !site.Harmless }

func ofRule(rule string) func(Site) bool {
	return func(site Site) bool { return site.Rule == rule && !site.Harmless }
}
