package weakness

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"solward/lab/corpus"
	"solward/lab/peers"
	"solward/solc"
	"solward/solc/syntax"
)

// precisionSample is the number of warnings on the held-out projects that are read.
const precisionSample = 100

// contextLines bounds how much of a long function is printed on each side of a warning.
const contextLines = 30

// A drawn warning is one of a random sample.
type drawn struct {
	Warning
	record *corpus.Record
	rank   uint64
}

// shuffleWarnings puts all of solward's warnings in a fixed random order. A warning keeps its rank when others
// come and go, so most verdicts outlive a change to the rules.
func shuffleWarnings(trials []Trial) []drawn {
	var all []drawn
	for _, trial := range trials {
		repeats := map[claim]int{}
		for _, warning := range trial.Outcomes[Solward].Warnings {
			said := warning.claim(trial.Record)
			repeats[said]++
			all = append(all, drawn{warning, trial.Record, corpus.Draw("review", fmt.Sprint(said, repeats[said]))})
		}
	}
	slices.SortFunc(all, func(a, b drawn) int { return cmp.Compare(a.rank, b.rank) })
	return all
}

// Review prints up to count warnings that have no verdict yet, each with the code that it points to.
// On the held-out projects it keeps to the sample that measures precision.
func (l *Lab) Review(ctx context.Context, out io.Writer, listing Listing, count int) error {
	for _, set := range listing.Sets {
		if set == Cases || slices.Contains(TestSets, set) {
			return fmt.Errorf("%s has labels of its own", set)
		}
		trials, err := l.trySet(ctx, set, listing)
		if err != nil {
			return err
		}
		warnings, file := shuffleWarnings(trials), "training"
		if set == HeldOut {
			warnings, file = warnings[:min(precisionSample, len(warnings))], HeldOut
		}
		read, err := readVerdicts(file)
		if err != nil {
			return err
		}
		warnings = slices.DeleteFunc(warnings, func(w drawn) bool {
			_, seen := read[w.claim(w.record)]
			read[w.claim(w.record)] = verdict{}
			return seen || !slices.Contains(listing.Rules, w.Rule)
		})
		for _, warning := range warnings[:min(count, len(warnings))] {
			if err := printForReview(out, warning); err != nil {
				return err
			}
		}
	}
	return nil
}

func printForReview(out io.Writer, warning drawn) error {
	files, err := warning.record.Files()
	if err != nil {
		return err
	}
	fmt.Fprintf(out, "### %s\n%s\n", warning.claim(warning.record), warning.Message)
	var printed []*syntax.Function
	outlines := map[string]*syntax.File{}
	for _, place := range append([]peers.Place{warning.Place}, warning.Path...) {
		text := files[place.File]
		if outlines[place.File] == nil {
			outlines[place.File] = syntax.Parse(text)
		}
		mapper := solc.NewMapper(text)
		for contract, function := range outlines[place.File].AllFunctions() {
			if len(printed) > 0 && contract != nil && contract.Kind == "library" {
				continue
			}
			first, last := mapper.Position(function.Start, solc.UTF8).Line+1, mapper.Position(function.End, solc.UTF8).Line+1
			if first <= place.Line && place.Line <= last && !slices.Contains(printed, function) {
				printed = append(printed, function)
				printLines(out, text, max(first, place.Line-contextLines), min(last, place.Line+contextLines), place.Line)
			}
		}
	}
	return nil
}

// printLines prints the lines that are not blank, and marks one.
func printLines(out io.Writer, text string, first, last, marked int) {
	for i, line := range strings.Split(text, "\n") {
		if number := i + 1; first <= number && number <= last && strings.TrimSpace(line) != "" {
			mark := " "
			if number == marked {
				mark = ">"
			}
			fmt.Fprintf(out, "%4d%s%s\n", number, mark, strings.TrimRight(line, " \t\r"))
		}
	}
}

// Show prints a record's labels and its numbered source.
func Show(out io.Writer, record *corpus.Record, files map[string]string) {
	fmt.Fprintf(out, "%s (%s)\n", record.ID, record.Split)
	for _, site := range Sites(record, files) {
		fmt.Fprintf(out, "%s %t: %s\n", site.Rule, site.Faulty, site)
	}
	for _, name := range slices.Sorted(maps.Keys(files)) {
		fmt.Fprintln(out, "---", name)
		printLines(out, files[name], 1, len(files[name]), 0)
	}
}

// Source returns the record with the given id, and its files or those of its twin.
func (l *Lab) Source(ctx context.Context, id string, twin bool) (*corpus.Record, map[string]string, error) {
	record := l.Data.Find(id)
	if record == nil {
		return nil, nil, fmt.Errorf("no record has the id %q", id)
	}
	if !twin {
		files, err := record.Files()
		return record, files, err
	}
	twins, err := visit(ctx, l, []*corpus.Record{record}, func(original *subject) (*subject, error) {
		mutant, _, err := l.compileTwin(ctx, original)
		return mutant, err
	})
	if twins[0] == nil {
		return nil, nil, errors.Join(err, fmt.Errorf("%s has no twin", id))
	}
	return record, twins[0].files, err
}
