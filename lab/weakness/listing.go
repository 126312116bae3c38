package weakness

import (
	"context"
	"fmt"
	"io"
	"slices"

	"solward/lab/corpus"
)

// The folder of cases and the mutation twins are selected like sets, under these names.
const (
	Cases = "cases"
	Twins = "twins"
)

// A Listing asks for the scores of some sets, and perhaps for what lies behind them.
type Listing struct {
	Sets, Rules []string
	CasesFolder string
	// Limit, if not 0, takes only the first records of each set.
	Limit int
	// Details lists each miss, false alarm and problem. On sets with no labels it lists each warning.
	Details bool
	Tool    Tool
}

// List prints a tool's score on each set, by rule.
func (l *Lab) List(ctx context.Context, out io.Writer, listing Listing) error {
	read, err := readVerdicts("training")
	if err != nil {
		return err
	}
	for _, set := range listing.Sets {
		if set == Twins {
			if err := l.printTwins(ctx, out, listing); err != nil {
				return err
			}
			continue
		}
		trials, err := l.trySet(ctx, set, listing)
		if err != nil {
			return err
		}
		if listing.Details {
			for _, trial := range trials {
				printDetails(out, trial, listing, read)
			}
		}
		printScores(out, set, trials, listing)
	}
	return nil
}

func (l *Lab) trySet(ctx context.Context, set string, listing Listing) ([]Trial, error) {
	if set == Cases {
		return l.TryCases(ctx, listing.CasesFolder, listing.Tool)
	}
	records := Select(l.Data, set)
	if len(records) == 0 {
		return nil, fmt.Errorf("no usable records in a set named %q", set)
	}
	return l.Try(ctx, listing.limited(records), listing.Tool)
}

func (listing Listing) limited(records []*corpus.Record) []*corpus.Record {
	if listing.Limit > 0 {
		return records[:min(listing.Limit, len(records))]
	}
	return records
}

func printDetails(out io.Writer, trial Trial, listing Listing, read verdicts) {
	outcome := trial.Outcomes[listing.Tool]
	if problems := outcome.Problems; len(problems) > 0 {
		fmt.Fprintf(out, "PROBLEM %s: %.200q (of %d)\n", trial.ID, problems[0], len(problems))
	}
	for _, site := range trial.Sites {
		if !slices.Contains(listing.Rules, site.Rule) || site.Harmless {
			continue
		}
		warnings := outcome.At(site)
		if site.Faulty && len(warnings) == 0 {
			fmt.Fprintf(out, "MISS %s %s %s\n", site.Rule, trial.ID, site)
		} else if !site.Faulty && len(warnings) > 0 {
			fmt.Fprintf(out, "FALSE %s %s %s\n", site.Rule, trial.ID, warnings[0])
		}
	}
	if trial.Record == nil || isLabelled(trial.Record) {
		return
	}
	for _, warning := range outcome.Warnings {
		if slices.Contains(listing.Rules, warning.Rule) {
			fmt.Fprintf(out, "%s %s %s %s\n", read.describe(warning.claim(trial.Record)), warning.Rule, trial.ID, warning)
		}
	}
}

func (v verdicts) describe(c claim) string {
	switch said, found := v[c]; {
	case !found:
		return "UNREAD"
	case said.real:
		return "TRUE"
	}
	return "FALSE"
}

func (w Warning) String() string {
	file := w.File + ":"
	if w.File == corpus.SingleFile {
		file = "line "
	}
	return fmt.Sprintf("%s (%s%d) %s", w.Function, file, w.Line, w.Message)
}

func printScores(out io.Writer, set string, trials []Trial, listing Listing) {
	compiled, troubled, seconds := 0, 0, 0.0
	warnings := map[string]int{}
	for _, trial := range trials {
		outcome := trial.Outcomes[listing.Tool]
		if trial.Compiled {
			compiled++
		}
		troubled += min(len(outcome.Problems), 1)
		seconds += outcome.Seconds
		for _, warning := range outcome.Warnings {
			warnings[warning.Rule]++
		}
	}
	fmt.Fprintf(out, "== %s: %d of %d compiled, %d with problems, %d fully right, %.1f s of analysis\n",
		set, compiled, len(trials), troubled, fullyRight(trials, listing.Tool), seconds)
	for _, rule := range listing.Rules {
		switch counts := Score(trials, listing.Tool, ofRule(rule)); {
		case counts.Total() > 0:
			fmt.Fprintf(out, "   %-21s %5d warnings, found %d of %d, %d false of %d, %s\n", rule, warnings[rule],
				counts.TruePositives, counts.Positives(), counts.FalsePositives, counts.Total()-counts.Positives(), counts)
		case warnings[rule] > 0:
			fmt.Fprintf(out, "   %-21s %5d warnings\n", rule, warnings[rule])
		}
	}
}
