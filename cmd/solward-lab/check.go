package main

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"solward/analyzers"
	"solward/internal/lab/corpus"
	"solward/solc"
	"solward/solc/compiler"
)

func init() {
	var count int
	command := &cobra.Command{
		Use:   "check PROJECT|vuln/SET|intent/SET",
		Short: "Run the whole product with no cached result, and count files, findings and time",
		Args:  cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			programs, err := programsNamed(cmd.Context(), args[0], count)
			if err != nil {
				return err
			}
			summary, err := checkPrograms(cmd.Context(), programs)
			if err == nil {
				fmt.Fprintln(cmd.OutOrStdout(), summary)
			}
			return err
		},
	}
	command.Flags().IntVar(&count, "count", 200, "size of the fixed sample that is taken of a set")
	root.AddCommand(command)
}

func programsNamed(ctx context.Context, name string, count int) ([]corpus.Program, error) {
	if corpus.IsProject(name) {
		folder, err := corpus.Project(ctx, folders, name)
		if err != nil {
			return nil, err
		}
		program, err := corpus.OnDisk(folder)
		return []corpus.Program{program}, err
	}
	collection, set, _ := strings.Cut(name, "/")
	data, err := corpus.Open(folders, collection)
	if err != nil {
		return nil, err
	}
	var programs []corpus.Program
	for _, record := range corpus.ByCompiler(corpus.Sample(data.Sets(set), count)) {
		program, err := record.Program()
		if err != nil {
			return nil, err
		}
		programs = append(programs, program)
	}
	return programs, nil
}

func checkPrograms(ctx context.Context, programs []corpus.Program) (string, error) {
	solidity := solc.NewCompiler(compiler.Options{})
	defer solidity.Close()
	engine := analyzers.NewEngine(solidity, nil)
	var files, troubled, weaknesses, intents int
	start := time.Now()
	for _, program := range programs {
		report, err := engine.Check(ctx, analyzers.Request{Snapshot: program.Snapshot, Roots: []string{program.Root}, Paths: program.Targets})
		if err != nil {
			return "", err
		}
		withProblems := map[string]bool{}
		for _, problem := range report.Problems {
			withProblems[problem.Path] = true
		}
		files, troubled = files+len(report.Files), troubled+len(withProblems)
		for _, finding := range report.Findings {
			if strings.HasPrefix(finding.Rule, "intent-") {
				intents++
			} else {
				weaknesses++
			}
		}
	}
	return fmt.Sprintf("%d files, %d with a problem, %d weaknesses, %d intents, %.1f s",
		files, troubled, weaknesses, intents, time.Since(start).Seconds()), nil
}
