package weakness

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	"solward/lab/metrics"
)

// A table prints Markdown rows as they become known.
type table struct{ out io.Writer }

func (t table) row(cells ...string) { fmt.Fprintf(t.out, "| %s |\n", strings.Join(cells, " | ")) }

func (t table) target(measure, ours, theirs, target string, met bool) {
	answer := "**no**"
	if met {
		answer = "yes"
	}
	t.row(measure, ours, theirs, target, answer)
}

func (t table) aside(measure, ours, theirs string) { t.row(measure, ours, theirs, "", "") }

// PrintTargets measures both tools on everything that has a target.
func (l *Lab) PrintTargets(ctx context.Context, out io.Writer) error {
	release, err := l.slither.Release(ctx)
	if err != nil {
		return err
	}
	trials := map[string][]Trial{}
	for _, set := range TestSets {
		if trials[set], err = l.Try(ctx, Select(l.Data, set), Solward, Slither); err != nil {
			return err
		}
	}
	t := table{out}
	t.row("Measure", "solward", "Slither "+release, "Target", "Met")
	t.row("---", "---", "---", "---", "---")
	t.curated(trials[curated])
	t.f1("`reentrancy-scenarios`, by file", trials[scenarios], 0.95)
	t.f1("`reentrancy-verified`, by file", trials[verified], 0.90)
	t.solidifi(trials[solidifi])
	ours, theirs := scoreBoth(trials[accessControl], anySite)
	t.target("`access-control`, recall by function", recall(ours), recall(theirs), "twice Slither's", ours.TruePositives >= 2*theirs.TruePositives)
	t.coverage(trials)
	if err := l.printPrecision(ctx, t); err != nil {
		return err
	}
	return l.printProjects(ctx, t)
}

func scoreBoth(trials []Trial, keep func(Site) bool) (ours, theirs metrics.Confusion) {
	return Score(trials, Solward, keep), Score(trials, Slither, keep)
}

func recall(counts metrics.Confusion) string {
	return fmt.Sprintf("%.3f (%d of %d)", counts.Recall(), counts.TruePositives, counts.Positives())
}

func (t table) curated(trials []Trial) {
	ours, theirs := scoreBoth(trials, anySite)
	t.target("`curated`, recall by function", recall(ours), recall(theirs), "0.85", ours.Recall() >= 0.85)
	for _, rule := range Rules {
		ours, theirs := scoreBoth(trials, ofRule(rule))
		t.target("- "+rule, recall(ours), recall(theirs), "above Slither's, or 1", ours.Recall() > theirs.Recall() || ours.Recall() == 1)
	}
}

func (t table) f1(measure string, trials []Trial, target float64) {
	ours, theirs := scoreBoth(trials, withinDefinition)
	t.target(measure, ours.String(), theirs.String(), fmt.Sprintf("F1 %.2f", target), ours.F1() >= target)
}

func (t table) solidifi(trials []Trial) {
	t.f1("`solidifi`, by function, injections that meet the definitions", trials, 0.91)
	for _, rule := range Rules {
		if ours, theirs := scoreBoth(trials, ofRule(rule)); ours.Total() > 0 {
			t.aside(fmt.Sprintf("- %s (%d injections)", rule, ours.Positives()), ours.String(), theirs.String())
		}
	}
	ours, theirs := scoreBoth(trials, anySite)
	t.aside(fmt.Sprintf("`solidifi`, raw: all %d injections", ours.Positives()), ours.String(), theirs.String())
}

func (t table) coverage(trials map[string][]Trial) {
	var troubled [2]int
	total := 0
	for _, set := range TestSets {
		total += len(trials[set])
		for tool := range troubled {
			troubled[tool] += count(trials[set], func(trial Trial) bool { return len(trial.Outcomes[tool].Problems) > 0 })
		}
	}
	t.aside(fmt.Sprintf("Records not fully analysed, of those %d", total), fmt.Sprint(troubled[Solward]), fmt.Sprint(troubled[Slither]))
}

// printPrecision counts a sampled warning that has no verdict as false.
func (l *Lab) printPrecision(ctx context.Context, t table) error {
	read, err := readVerdicts(HeldOut)
	if err != nil {
		return err
	}
	trials, err := l.Try(ctx, Select(l.Data, HeldOut), Solward)
	if err != nil {
		return err
	}
	warnings := shuffleWarnings(trials)
	sample := warnings[:min(precisionSample, len(warnings))]
	isTrue := func(w drawn) bool { return read[w.claim(w.record)].real }
	confirmed := count(sample, isTrue)
	bounds := metrics.Proportion(confirmed, len(sample))
	ours := fmt.Sprintf("%d true (95%%: %.0f to %.0f)", confirmed, 100*bounds.Low, 100*bounds.High)
	if unread := count(sample, func(w drawn) bool { _, found := read[w.claim(w.record)]; return !found }); unread > 0 {
		ours += fmt.Sprintf(", %d not yet read", unread)
	}
	measure := fmt.Sprintf("%d random warnings of the %d on %d held-out audited projects", len(sample), len(warnings), len(trials))
	t.target(measure, ours, "not read", "80 true", bounds.Value >= 0.8)
	t.aside("- true but minor", fmt.Sprint(count(sample, func(w drawn) bool { return read[w.claim(w.record)].minor })), "")
	for _, rule := range Rules {
		if sampled := count(sample, func(w drawn) bool { return w.Rule == rule }); sampled > 0 {
			t.aside("- "+rule, fmt.Sprintf("%d of %d", count(sample, func(w drawn) bool { return w.Rule == rule && isTrue(w) }), sampled), "")
		}
	}
	return nil
}

func (l *Lab) printProjects(ctx context.Context, t table) error {
	for _, project := range Projects {
		if project.Allowed == 0 {
			continue
		}
		result, err := l.survey(ctx, project, Slither)
		if err != nil {
			return err
		}
		t.project(project, result)
	}
	return nil
}

func (t table) project(project Project, result survey) {
	ours, theirs := result.Outcomes[Solward], result.Outcomes[Slither]
	rate := func(warnings int) string { return fmt.Sprintf("%.2f (%d)", result.rate(warnings), warnings) }
	shared := count(theirs.Warnings, func(w Warning) bool { return slices.Contains(Rules, w.Rule) })
	t.target(fmt.Sprintf("%s: warnings per 1,000 of its %d lines", project.Name, result.lines),
		rate(len(ours.Warnings)), rate(len(theirs.Warnings))+"; same weaknesses "+rate(shared),
		fmt.Sprint(project.Allowed), result.rate(len(ours.Warnings)) <= project.Allowed)
	t.target("- problems", fmt.Sprint(len(ours.Problems)), fmt.Sprint(len(theirs.Problems)), "0", len(ours.Problems) == 0)
	t.target("- CPU seconds without solc", fmt.Sprintf("%.2f", ours.Seconds), fmt.Sprintf("%.1f", theirs.Seconds),
		"a tenth of Slither's", 10*ours.Seconds <= theirs.Seconds)
}
