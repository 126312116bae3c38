package main

import (
	"context"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"solward/lab/bench"
	"solward/lab/corpus"
)

// The parts of the benchmark that are not a project.
const (
	footprintPart = "footprint"
	oneFilePart   = "erc20"
	tenfoldPart   = "openzeppelin-x10"
	commandsPart  = "commands"
	editorPart    = "editor"
)

func init() {
	all := []string{footprintPart, oneFilePart, "openzeppelin", "aave-v3", "solmate", "erc721a", tenfoldPart, commandsPart, editorPart}
	command := &cobra.Command{
		Use:   "bench [PART...]",
		Short: "Time the command line and the language server beside their peers",
		Long: "Time solward beside Slither, forge lint, solhint and Wake, which must be on PATH. Without a PART, all of these run:\n\n  " +
			strings.Join(all, " ") + "\n\nA PART may also be a folder whose imports are all relative.",
	}
	program := command.Flags().String("solward", "solward", "the program to measure")
	runs := command.Flags().Int("runs", 3, "rounds of each job that takes seconds")
	command.RunE = func(command *cobra.Command, parts []string) error {
		path, err := exec.LookPath(*program)
		if err != nil {
			return err
		}
		if path, err = filepath.Abs(path); err != nil {
			return err
		}
		if len(parts) == 0 {
			parts = all
		}
		openZeppelin, err := benchSubject(command.Context(), "openzeppelin")
		if err != nil {
			return err
		}
		run := benchRun{bench.Bench{Solward: path, Runs: max(*runs, 1), Out: command.OutOrStdout()}, openZeppelin}
		run.WriteHeader()
		return run.parts(command.Context(), parts)
	}
	root.AddCommand(command)
}

type benchRun struct {
	bench.Bench
	openZeppelin bench.Subject
}

func (r benchRun) parts(ctx context.Context, parts []string) error {
	if at := slices.Index(parts, footprintPart); at >= 0 {
		return r.Footprint(ctx, r.openZeppelin, func() error { return r.parts(ctx, slices.Concat(parts[:at], parts[at+1:])) })
	}
	for _, part := range parts {
		if err := r.part(ctx, part); err != nil {
			return err
		}
	}
	return nil
}

func (r benchRun) part(ctx context.Context, part string) error {
	switch part {
	case oneFilePart:
		return r.Check(ctx, bench.OneFile(r.openZeppelin))
	case tenfoldPart:
		return r.Check(ctx, bench.Repeat(r.openZeppelin, 10))
	case commandsPart:
		return r.Commands(ctx, bench.OneFile(r.openZeppelin))
	case editorPart:
		return r.editor(ctx)
	}
	subject, err := benchSubject(ctx, part)
	if err != nil {
		return err
	}
	return r.Check(ctx, subject)
}

func (r benchRun) editor(ctx context.Context) error {
	uniswap, err := corpus.Project(ctx, folders, "v4-core")
	if err != nil {
		return err
	}
	for _, document := range bench.Documents(r.openZeppelin, uniswap) {
		if err := r.Editor(ctx, document); err != nil {
			return err
		}
	}
	return nil
}

func benchSubject(ctx context.Context, name string) (bench.Subject, error) {
	folder, err := filepath.Abs(name)
	if corpus.IsProject(name) {
		folder, err = corpus.Project(ctx, folders, name)
	}
	if err != nil {
		return bench.Subject{}, err
	}
	return bench.Load(filepath.Base(name), folder)
}
