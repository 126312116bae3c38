package main

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"solward/lab/agreement"
	"solward/lab/corpus"
	"solward/lab/harmless"
)

func init() {
	root.AddCommand(harmlessCommand(), agreementCommand())
}

func harmlessCommand() *cobra.Command {
	var subjects, edits, keep string
	command := &cobra.Command{
		Use:   "harmless",
		Short: "Apply every harmless edit to every fixture and case, and list the findings that vanish or appear",
		Long:  "Run it in the root of the repository.",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			compiler := corpus.NewCompiler(folders, 1)
			defer compiler.Close()
			all, err := harmless.Subjects(".")
			var tried, findings, differences int
			for _, subject := range all {
				for _, edit := range harmless.Edits {
					if err != nil || !strings.Contains(subject.Name, subjects) || !strings.Contains(edit.Name, edits) {
						continue
					}
					var trial harmless.Trial
					if trial, err = harmless.Try(cmd.Context(), compiler, subject, edit); trial.Edited != nil {
						tried, findings, differences = tried+1, findings+trial.Findings, differences+len(trial.Differences)
					}
					for _, difference := range trial.Differences {
						fmt.Fprintf(cmd.OutOrStdout(), "%s: %s: %s\n", subject.Name, edit.Name, difference)
					}
					if keep != "" && len(trial.Differences) > 0 {
						err = corpus.WriteFiles(filepath.Join(keep, strings.ReplaceAll(edit.Name, " ", "-"), filepath.Base(subject.Name)), trial.Edited)
					}
				}
			}
			fmt.Fprintf(cmd.OutOrStdout(), "%d edited projects with %d findings: %d differences\n", tried, findings, differences)
			if err == nil && differences > 0 {
				err = errors.New("a harmless edit changed the findings")
			}
			return err
		},
	}
	command.Flags().StringVar(&subjects, "subjects", "", "take only the fixtures and cases whose path holds this text")
	command.Flags().StringVar(&edits, "edits", "", "take only the edits whose name holds this text")
	command.Flags().StringVar(&keep, "keep", "", "write the edited projects that differ into this folder")
	return command
}

func agreementCommand() *cobra.Command {
	var contracts uint64
	command := &cobra.Command{
		Use:   "agreement",
		Short: "Compare the interpreter with go-ethereum's EVM on random contracts and inputs",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			compiler := corpus.NewCompiler(folders, 1)
			defer compiler.Close()
			var tally agreement.Tally
			for seed := range contracts {
				if err := tally.Check(cmd.Context(), compiler, seed); err != nil {
					return err
				}
			}
			fmt.Fprintf(cmd.OutOrStdout(), "%d contracts, %d transactions, %d effects of which %d had a value for every term: all agree\n", contracts, tally.Runs, tally.Effects, tally.Exact)
			return nil
		},
	}
	command.Flags().Uint64Var(&contracts, "contracts", 1200, "how many contracts to generate")
	return command
}
