package main

import (
	"fmt"
	"maps"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"solward/analyzers"
	"solward/analyzers/policy/baseline"
	"solward/report"
)

func init() {
	root.AddCommand(&cobra.Command{
		Use:   "baseline [PATH...]",
		Short: "Accept today's findings, so that only new ones are reported",
		Long: `Write today's findings to ` + baseline.FileName + `. Commit that file: check and
the editor then report only what is new. Its entries survive moved lines,
reformatting and renamed files.

Run the command again to accept more, or to remove entries that are fixed.
Entries for code that is not checked in this run are kept.`,
		Example: `  solward baseline
  solward baseline src/legacy`,
		ValidArgsFunction: completeSources,
		RunE:              runBaseline,
	})
}

func runBaseline(command *cobra.Command, args []string) error {
	request, err := newRequest(args)
	if err != nil {
		return err
	}
	engine, closeEngine := openEngine(&request, true)
	outcome, err := engine.Run(command.Context(), request)
	closeEngine()
	if err != nil {
		return err
	}
	baselines, problems := outcome.Accept()
	options := report.Options{Dir: request.Roots[0], Read: request.Snapshot.Read}
	report.WriteProblems(os.Stderr, problems, options)
	for _, path := range slices.Sorted(maps.Keys(baselines)) {
		if err := baseline.Write(path, baselines[path]); err != nil {
			return err
		}
		fmt.Printf("Accepted %s in %s.\n", report.Count(len(baselines[path]), "finding"), report.Plain(options.Path(path)))
	}
	switch open := (&analyzers.Report{Problems: problems}).OpenProblems(); {
	case len(baselines) == 0:
		return fmt.Errorf("no baseline was written, because of %s", report.Count(open, "problem"))
	case open > 0:
		return fmt.Errorf("a baseline cannot accept a whole file that was not analysed, so `check` will still report %s", report.Count(open, "problem"))
	default:
		return nil
	}
}
