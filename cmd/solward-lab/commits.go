package main

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"solward/analyzers"
	"solward/lab/commits"
	"solward/lab/corpus"
)

func init() {
	var count int
	command := &cobra.Command{
		Use:   "commits REPOSITORY...",
		Short: "List what lost-guard reports on real commits of local git repositories",
		Args:  cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, repositories []string) error {
			compiler := corpus.NewCompiler(folders, 1)
			defer compiler.Close()
			for _, repository := range repositories {
				path, err := filepath.Abs(repository)
				if err != nil {
					return err
				}
				tally, err := commits.Check(cmd.Context(), cmd.OutOrStdout(), analyzers.NewEngine(compiler, nil), path, os.TempDir(), count)
				if err != nil {
					return err
				}
				fmt.Fprintf(cmd.OutOrStdout(), "%s: %d findings on %d commits, of which %d remove a line like a guard\n", repository, tally.Findings, tally.Commits, tally.NearGuards)
			}
			return nil
		},
	}
	command.Flags().IntVar(&count, "count", 30, "how many commits to take from each repository")
	root.AddCommand(command)
}
