// Package bench times solward's command line beside Slither, forge lint and solhint, on Linux.
package bench

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"solward/internal/report"
)

const (
	// quickRuns is the number of rounds for commands that take milliseconds.
	quickRuns = 15
	// commits is the number of files that are changed in turn, evenly spread over the ranking by importers.
	commits = 9
)

// A Bench writes one Markdown table. The peers must be on PATH.
type Bench struct {
	// Solward is the absolute path of the program to measure.
	Solward string
	// Runs is the number of rounds for a cold run.
	Runs int
	Out  io.Writer
}

// A contender is one tool's way of doing a job.
type contender struct {
	name    string
	command []string
	// statuses are the exit statuses that mean "findings".
	statuses []int
	// forget lists the folders to delete before each run.
	forget []string
	peer   bool
}

// Run measures each subject in turn, and writes its rows as they become known.
func (b Bench) Run(ctx context.Context, subjects []Subject) error {
	fmt.Fprintln(b.Out, "| Input | Job | Tool | Wall, s | CPU, s | Of that solc, s | Memory, MB | Wall / solward's | CPU / solward's |")
	fmt.Fprintln(b.Out, "|---|---|---|--:|--:|--:|--:|--:|--:|")
	for index, subject := range subjects {
		if err := b.runSubject(ctx, subject, index == 0); err != nil {
			return fmt.Errorf("%s: %w", subject.Name, err)
		}
	}
	return nil
}

func (b Bench) runSubject(ctx context.Context, subject Subject, first bool) error {
	scratch, err := os.MkdirTemp("", "solward-bench")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	site, err := newSite(ctx, subject, scratch)
	if err != nil {
		return err
	}
	table := &table{out: b.Out, input: fmt.Sprintf("%s (%s, solc %s)", subject.Name, report.Count(len(site.sources), "file"), site.version)}
	check := contender{name: "solward", command: []string{b.Solward, "check"}, statuses: []int{1}}
	forge := contender{name: "forge lint", command: []string{"forge", "lint", "--severity", "high", "med"}, peer: true}
	// This is also the command of Slither's pre-commit hook, which checks the whole project whatever has changed.
	slither := contender{name: "Slither", command: []string{"slither", ".", "--fail-none"}, peer: true}
	solhint := contender{name: "solhint", command: []string{"solhint", "--disc", "--noPoster", "src/**/*.sol"}, statuses: []int{1}, peer: true}
	cold := []contender{
		check.forgetting(filepath.Join(site.cache(), "results")), slither, solhint,
		forge.forgetting(filepath.Join(site.dir, "out"), filepath.Join(site.dir, "cache")),
	}
	warm := []contender{check, forge}
	if subject.Alone {
		cold, warm = cold[:1], warm[:1]
	}

	coldCosts, err := site.race(ctx, cold, b.Runs)
	if err != nil {
		return err
	}
	table.add("cold", cold, coldCosts)
	warmCosts, err := site.race(ctx, warm, quickRuns)
	if err != nil {
		return err
	}
	table.add("unchanged rerun", warm, warmCosts)
	if first {
		version := []contender{{name: "solward", command: []string{b.Solward, "--version"}}}
		costs, err := site.race(ctx, version, quickRuns)
		if err != nil {
			return err
		}
		table.add("`--version`", version, costs)
	}
	if subject.Alone {
		return nil
	}

	check.command = append(check.command, "--staged")
	costs, err := site.commitEach(ctx, check)
	if err != nil {
		return err
	}
	hook := []contender{check, slither}
	table.add(fmt.Sprintf("commit of one file, median of %d", len(costs)), hook, []Cost{median(costs), coldCosts[1]})
	if most := site.sources[len(site.sources)-1]; len(costs) > 1 {
		job := fmt.Sprintf("commit of %s, which %d import", filepath.Base(most), site.importers[most]-1)
		table.add(job, hook, []Cost{costs[len(costs)-1], coldCosts[1]})
	}
	return nil
}

func (c contender) forgetting(folders ...string) contender {
	c.forget = folders
	return c
}

// race lets the contenders take turns, so that a change in the machine's load meets them all.
func (s *site) race(ctx context.Context, contenders []contender, rounds int) ([]Cost, error) {
	samples := make([][]Cost, len(contenders))
	for range rounds {
		for index, contender := range contenders {
			cost, err := s.time(ctx, contender)
			if err != nil {
				return nil, err
			}
			samples[index] = append(samples[index], cost)
		}
	}
	var costs []Cost
	for _, sample := range samples {
		costs = append(costs, median(sample))
	}
	return costs, nil
}

// time runs a contender once. In the result, Children is the compiler's time alone.
func (s *site) time(ctx context.Context, contender contender) (Cost, error) {
	for _, path := range append(slices.Clip(contender.forget), s.compilerLog()) {
		if err := os.RemoveAll(path); err != nil {
			return Cost{}, err
		}
	}
	cost, err := Measure(ctx, s.command(ctx, contender.command[0], contender.command[1:]...), contender.statuses...)
	if err != nil || !contender.peer {
		return cost, err
	}
	cost.Children = 0
	log, err := os.ReadFile(s.compilerLog())
	if errors.Is(err, fs.ErrNotExist) {
		return cost, nil
	}
	for field := range strings.FieldsSeq(string(log)) {
		spent, parseErr := time.ParseDuration(field)
		cost.Children, err = cost.Children+spent, errors.Join(err, parseErr)
	}
	return cost, err
}

// commitEach stages a change to one file after another, and times the hook on each. The last has the most importers.
func (s *site) commitEach(ctx context.Context, hook contender) ([]Cost, error) {
	var costs []Cost
	count := min(commits, len(s.sources))
	for number := range count {
		path := s.sources[number*(len(s.sources)-1)/max(count-1, 1)]
		text, err := os.ReadFile(path)
		if err != nil {
			return nil, err
		}
		changed := fmt.Appendf(text, "\ncontract Added%d { uint256 public value; }\n", number)
		if err := errors.Join(os.WriteFile(path, changed, 0o644), s.git(ctx, "add", path)); err != nil {
			return nil, err
		}
		cost, err := s.time(ctx, hook)
		if err := errors.Join(err, s.git(ctx, "reset", "--hard")); err != nil {
			return nil, err
		}
		costs = append(costs, cost)
	}
	return costs, nil
}

type table struct {
	out   io.Writer
	input string
}

// add writes one row per contender, of which solward is the first.
func (t *table) add(job string, contenders []contender, costs []Cost) {
	for index, cost := range costs {
		memory, wallRatio, cpuRatio := "", "", ""
		if cost.Wall > 5*memoryInterval {
			memory = fmt.Sprint(cost.Memory >> 20)
		}
		if index > 0 {
			wallRatio = fmt.Sprintf("%.1f", cost.Wall.Seconds()/costs[0].Wall.Seconds())
			cpuRatio = fmt.Sprintf("%.1f", cost.CPU.Seconds()/costs[0].CPU.Seconds())
		}
		fmt.Fprintf(t.out, "| %s | %s | %s | %s | %s | %s | %s | %s | %s |\n", t.input, job, contenders[index].name,
			seconds(cost.Wall), seconds(cost.CPU), seconds(cost.Children), memory, wallRatio, cpuRatio)
		t.input, job = "", ""
	}
}

func seconds(duration time.Duration) string {
	return fmt.Sprintf("%.3g", duration.Round(time.Millisecond).Seconds())
}
