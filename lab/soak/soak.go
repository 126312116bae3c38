// Package soak runs the built program twice over thousands of published contracts, to find crashes, hangs,
// output that differs between runs, and code that is not analysed.
package soak

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"time"

	"solward/lab/bench"
	"solward/lab/corpus"
)

// A call that takes longer than hangAfter counts as a hang. A usual one takes well under a minute.
const hangAfter = 10 * time.Minute

// A Soak says what to run. Each batch's outcome is kept below Dir, so a run that was stopped goes on where it was.
type Soak struct {
	Solward, Dir string
	Folders      corpus.Folders
	Count        int
	Log          io.Writer
}

// A call is one run of `solward check`.
type call struct {
	bench.Cost
	Output string
	// Failure is set if the program crashed or hung.
	Failure string
}

// An outcome is a batch with its two calls.
type outcome struct {
	batch
	calls [2]call
}

// Run checks the sample and writes a summary.
func (s Soak) Run(ctx context.Context, out io.Writer) error {
	batches, err := drawBatches(s.Folders, s.Count, filepath.Join(s.Dir, fmt.Sprint(s.Count)))
	if err != nil {
		return err
	}
	// In a fixed random order, a part of the run already covers every set.
	slices.SortFunc(batches, func(a, b batch) int {
		return cmp.Compare(corpus.Draw("order", a.records[0].ID), corpus.Draw("order", b.records[0].ID))
	})
	outcomes := make([]outcome, len(batches))
	for index, b := range batches {
		calls, err := corpus.Cached(b.dir+".gob", func() ([2]call, error) { return s.checkTwice(ctx, b) })
		if err != nil {
			// What was done before an interruption is worth seeing.
			summarise(out, outcomes[:index])
			return err
		}
		outcomes[index] = outcome{b, calls}
		fmt.Fprintf(s.Log, "%d/%d %s %s: %.1f CPU s\n", index+1, len(batches), b.dir, b.set, calls[0].CPU.Seconds())
	}
	summarise(out, outcomes)
	return s.printSlowest(ctx, out, outcomes)
}

// slowestCount is the number of contracts that are timed alone.
const slowestCount = 8

// printSlowest times the largest contracts alone, since a call's time cannot be divided among its files.
func (s Soak) printSlowest(ctx context.Context, out io.Writer, outcomes []outcome) error {
	var singles []outcome
	for _, o := range outcomes {
		for _, record := range o.records {
			singles = append(singles, outcome{batch: batch{o.set, o.dir, []*corpus.Record{record}}})
		}
	}
	slices.SortFunc(singles, func(a, b outcome) int { return b.records[0].Size - a.records[0].Size })
	singles = singles[:min(len(singles), slowestCount)]
	for index, single := range singles {
		alone, err := corpus.Cached(filepath.Join(single.dir, folderOf(single.records[0])+".gob"), func() (call, error) {
			targets, err := single.write()
			return s.check(ctx, single.dir, targets), cmp.Or(err, ctx.Err())
		})
		if err != nil {
			return err
		}
		singles[index].calls[0] = alone
	}
	slices.SortFunc(singles, func(a, b outcome) int { return cmp.Compare(b.calls[0].CPU, a.calls[0].CPU) })
	fmt.Fprintln(out, "\nThe largest contracts, each alone and cold:")
	for _, single := range singles {
		record, cost := single.records[0], single.calls[0]
		fmt.Fprintf(out, "  %5.1f CPU s, %4.1f without solc, %4d MB: %s (%d KB)\n",
			cost.CPU.Seconds(), (cost.CPU - cost.Children).Seconds(), cost.Memory>>20, record.ID, record.Size>>10)
	}
	return nil
}

func (s Soak) checkTwice(ctx context.Context, b batch) (calls [2]call, err error) {
	targets, err := b.write()
	if err != nil {
		return calls, err
	}
	// Which compilers are installed decides which is chosen, so that must not change between the calls.
	// One that cannot be had shows as a problem.
	install := exec.CommandContext(ctx, s.Solward, "solc", "install", "--npm")
	install.Dir = b.dir
	_ = install.Run()
	for index := range calls {
		calls[index] = s.check(ctx, b.dir, targets)
	}
	if ctx.Err() != nil {
		return calls, ctx.Err()
	}
	return calls, os.WriteFile(filepath.Join(b.dir, "report.json"), []byte(calls[0].Output), 0o600)
}

func (s Soak) check(ctx context.Context, dir string, targets []string) call {
	ctx, cancel := context.WithTimeout(ctx, hangAfter)
	defer cancel()
	var output bytes.Buffer
	command := exec.CommandContext(ctx, s.Solward, append([]string{"check", "--no-cache", "--format", "json"}, targets...)...)
	command.Dir, command.Stdout = dir, &output
	const findings, problems = 1, 2
	cost, err := bench.Measure(ctx, command, findings, problems)
	result := call{Cost: cost, Output: output.String()}
	switch {
	case ctx.Err() != nil:
		result.Failure = "hang"
	case err != nil:
		result.Failure = err.Error()
	case !json.Valid(output.Bytes()):
		// Go's exit status after a panic is that of a problem.
		result.Failure = "crash with no report"
	}
	return result
}
