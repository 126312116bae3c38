// Package proof measures how many true findings execution confirms, how many sound places it wrongly confirms, and how fast.
package proof

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"
	"time"

	"solward/analyzers"
	"solward/analyzers/diag"
	"solward/analyzers/rules"
	"solward/lab/peers"
	"solward/lab/weakness"
)

// Sets are those that the targets name.
var Sets = []string{weakness.Cases, "curated", "reentrancy-scenarios", "openzeppelin"}

// Options say what to measure.
type Options struct {
	Sets        []string
	CasesFolder string
	Model       string
	// Details lists each true finding that is not confirmed, and Proofs each proof.
	Details, Proofs bool
}

// An attempt is the search for one candidate's proof.
type attempt struct {
	diag.Finding
	peers.Place
	shown bool
	// faulty and sound say that the candidate stands in a site with that label. Both are false if nothing is known.
	faulty, sound bool
	// duration includes preparation, the part that an editor repeats before it publishes, to recall a known proof.
	duration, preparation time.Duration
}

// A measurement collects the attempts on one set.
type measurement struct {
	Options
	out      io.Writer
	attempts []attempt
	// accused counts the made-up candidates in sound code, and convicted those that got a proof.
	accused, convicted int
}

// Print measures each set. The lab must have one worker, so that searches do not slow each other down.
func Print(ctx context.Context, out io.Writer, lab *weakness.Lab, options Options) error {
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "set\trule\ttrue findings confirmed\tall findings confirmed\tsound candidates confirmed\tmedian\t90%\tslowest\tmedian preparation")
	var notes []string
	for _, set := range options.Sets {
		m := &measurement{Options: options, out: out}
		if err := m.measure(ctx, lab, set); err != nil {
			return err
		}
		for _, rule := range rules.Provable() {
			if of := slices.DeleteFunc(slices.Clone(m.attempts), func(a attempt) bool { return a.Rule != rule }); len(of) > 0 {
				fmt.Fprintf(table, "%s\t%s\t%s\n", set, rule, summarise(of))
			}
		}
		fmt.Fprintf(table, "%s\tall\t%s\n", set, summarise(m.attempts))
		if m.accused > 0 {
			notes = append(notes, fmt.Sprintf("%s: %d of %d made-up reentrancy candidates in sound code confirmed\n", set, m.convicted, m.accused))
		}
	}
	fmt.Fprint(table, strings.Join(notes, ""))
	return table.Flush()
}

func (m *measurement) measure(ctx context.Context, lab *weakness.Lab, set string) error {
	visitor := func(compiled weakness.Compiled) error { return m.add(ctx, compiled, false) }
	if set == weakness.Cases {
		return lab.EachCase(ctx, m.CasesFolder, visitor)
	}
	if !slices.ContainsFunc(weakness.Projects, func(project weakness.Project) bool { return project.Name == set }) {
		return lab.EachRecord(ctx, set, visitor)
	}
	compiled, err := lab.Project(ctx, set)
	if err != nil {
		return err
	}
	return m.add(ctx, compiled, true)
}

// add tries each finding. In sound code it also tries the candidates that no user sees, which is the harder test.
func (m *measurement) add(ctx context.Context, compiled weakness.Compiled, allSound bool) error {
	for _, compilation := range compiled.Compilations {
		analysis := analyzers.Analyse(compilation.Unit, m.Model)
		seen := map[string]bool{}
		for _, candidate := range analysis.Candidates {
			a := attempt{Place: compiled.Place(candidate.Span)}
			a.Finding = diag.Finding{Rule: candidate.Rule.Name, Location: analysis.Locate(candidate.Span), Message: candidate.Message}
			a.faulty, a.sound = labelled(compiled, a.Rule, a.Place, true), allSound || labelled(compiled, a.Rule, a.Place, false)
			a.shown = slices.ContainsFunc(analysis.Findings, func(f diag.Finding) bool { return f.Rule == a.Rule && f.Location == a.Location })
			identity := fmt.Sprint(a.Rule, a.Location)
			if seen[identity] || candidate.Prepare() == nil || !a.shown && !a.sound && !m.Proofs {
				continue
			}
			seen[identity] = true
			start := clock()
			trial := analysis.Trial(a.Finding)
			a.preparation = clock() - start
			result, err := trial.Run(ctx)
			if err != nil {
				return err
			}
			a.Finding, a.duration = trial.Apply(a.Finding, result), clock()-start
			m.attempts = append(m.attempts, a)
			m.list(compiled.ID, a)
		}
		if err := m.accuseLookAlikes(ctx, compiled, analysis); err != nil {
			return err
		}
	}
	return nil
}

func (m *measurement) list(id string, a attempt) {
	heading := fmt.Sprintf("%s %s:%d %s (shown: %t, %s)", id, a.File, a.Line, a.Rule, a.shown, a.duration.Round(time.Millisecond))
	switch {
	case a.Proof != nil && (m.Proofs || a.sound):
		fmt.Fprintf(m.out, "%s, labelled sound: %t: %s\n", heading, a.sound, a.Message)
		for _, line := range a.Proof.Lines() {
			fmt.Fprintln(m.out, "   ", line)
		}
	case a.Proof == nil && a.shown && !a.sound && m.Details:
		fmt.Fprintf(m.out, "%s, labelled faulty: %t: %s\n", heading, a.faulty, a.Unproven)
	}
}

// summarise returns the table's columns. The times are those of the findings that a user sees.
func summarise(attempts []attempt) string {
	share := func(keep func(attempt) bool) string {
		confirmed, total := 0, 0
		for _, a := range attempts {
			if keep(a) {
				total++
			}
			if keep(a) && a.Proof != nil {
				confirmed++
			}
		}
		if total == 0 {
			return "0/0"
		}
		return fmt.Sprintf("%d/%d (%.0f%%)", confirmed, total, 100*float64(confirmed)/float64(total))
	}
	var durations, preparations []time.Duration
	for _, a := range attempts {
		if a.shown {
			durations = append(durations, a.duration.Round(100*time.Microsecond))
			preparations = append(preparations, a.preparation.Round(10*time.Microsecond))
		}
	}
	slices.Sort(durations)
	slices.Sort(preparations)
	times := "\t\t\t"
	if count := len(durations); count > 0 {
		times = fmt.Sprintf("%s\t%s\t%s\t%s", durations[count/2], durations[count*9/10], durations[count-1], preparations[count/2])
	}
	return fmt.Sprintf("%s\t%s\t%s\t%s", share(func(a attempt) bool { return a.shown && a.faulty }),
		share(func(a attempt) bool { return a.shown }), share(func(a attempt) bool { return a.sound }), times)
}

// labelled reports whether a place lies in a site that is known to have, or to lack, a weakness.
func labelled(compiled weakness.Compiled, rule string, place peers.Place, faulty bool) bool {
	return slices.ContainsFunc(compiled.Sites, func(site weakness.Site) bool {
		return site.Rule == rule && site.Faulty == faulty && site.Holds(place.File, place.Line)
	})
}
