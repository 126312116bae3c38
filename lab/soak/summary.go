package soak

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"time"

	"solward/lab/corpus"
	"solward/lab/coverage"
)

// A report is the part of solward's JSON that the summary reads.
type report struct {
	Findings []struct{ Rule string }
	Problems []struct{ File, Message string }
}

// A tally adds up the batches of one share, or of all.
type tally struct {
	contracts, troubled, weaknesses int
	cpu, solc                       time.Duration
	memory                          int
}

func (t *tally) add(o outcome, found report, troubled int) {
	t.contracts, t.troubled = t.contracts+len(o.records), t.troubled+troubled
	for _, finding := range found.Findings {
		if !strings.HasPrefix(finding.Rule, "intent-") {
			t.weaknesses++
		}
	}
	for _, call := range o.calls {
		t.cpu, t.solc, t.memory = t.cpu+call.CPU/2, t.solc+call.Children/2, max(t.memory, call.Memory)
	}
}

func (t *tally) print(out io.Writer, name string) {
	fmt.Fprintf(out, "| %s | %d | %d | %d | %.0f | %.0f%% | %d |\n", name, t.contracts, t.troubled, t.weaknesses,
		t.cpu.Seconds(), 100*t.solc.Seconds()/t.cpu.Seconds(), t.memory>>20)
}

// summarise prints a table by share, the problems by cause, and each batch that crashed, hung or differed.
func summarise(out io.Writer, outcomes []outcome) {
	var all tally
	shares, causes := map[string]*tally{}, coverage.Causes{}
	var faults []string
	for _, o := range outcomes {
		var found report
		if err := json.Unmarshal([]byte(o.calls[0].Output), &found); err != nil || o.calls[0].Failure+o.calls[1].Failure != "" {
			faults = append(faults, o.dir+": "+cmp.Or(o.calls[0].Failure, o.calls[1].Failure, "no report"))
		} else if o.calls[0].Output != o.calls[1].Output {
			faults = append(faults, o.dir+": the two reports differ")
		}
		problems := firstProblems(o.records, found)
		for _, id := range slices.Sorted(maps.Keys(problems)) {
			causes.Add(id, problems[id])
		}
		for _, problem := range found.Problems {
			if strings.Contains(problem.Message, "internal error") || strings.Contains(problem.Message, "a fault in solward") {
				faults = append(faults, o.dir+"/"+problem.File+": "+problem.Message)
			}
		}
		shares[o.set] = cmp.Or(shares[o.set], &tally{})
		shares[o.set].add(o, found, len(problems))
		all.add(o, found, len(problems))
	}
	fmt.Fprint(out, "| Set | Contracts | With a problem | Weaknesses | CPU seconds a run | Of that, solc | Peak MB |\n|---|--:|--:|--:|--:|--:|--:|\n")
	for _, name := range slices.Sorted(maps.Keys(shares)) {
		shares[name].print(out, name)
	}
	all.print(out, "All")
	fmt.Fprintf(out, "\nPanics, hangs and differences: %d\n", len(faults))
	for _, fault := range faults {
		fmt.Fprintln(out, " ", fault)
	}
	fmt.Fprintln(out, "\nContracts by their first problem:")
	causes.Print(out)
}

// firstProblems returns the first problem's message of each record that has one, by id.
func firstProblems(records []*corpus.Record, found report) map[string]string {
	first := map[string]string{}
	for _, problem := range found.Problems {
		folder, _, _ := strings.Cut(problem.File, "/")
		name := problem.File
		if at := slices.IndexFunc(records, func(record *corpus.Record) bool { return folderOf(record) == folder }); at >= 0 {
			name = records[at].ID
		}
		first[name] = cmp.Or(first[name], problem.Message)
	}
	return first
}
