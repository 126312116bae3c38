package main

import (
	"os"

	"github.com/spf13/cobra"

	"solward/internal/lab/corpus"
	"solward/internal/lab/editorbench"
	"solward/solc"
	"solward/solc/compiler"
)

func init() {
	var program string
	var rounds int
	command := &cobra.Command{
		Use:   "editor",
		Short: "Time the language server beside bare compiles",
		Args:  cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			return benchmarkEditor(command, program, rounds)
		},
	}
	command.Flags().StringVar(&program, "solward", "solward", "the program to measure")
	command.Flags().IntVar(&rounds, "rounds", 21, "edits to time in each file")
	root.AddCommand(command)
}

func benchmarkEditor(command *cobra.Command, program string, rounds int) error {
	openZeppelin, err := corpus.Project(command.Context(), folders, "openzeppelin")
	if err != nil {
		return err
	}
	uniswap, err := corpus.Project(command.Context(), folders, "v4-core")
	if err != nil {
		return err
	}
	folder, err := os.MkdirTemp("", "solward-editor-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(folder)
	subjects, err := editorbench.Subjects(openZeppelin, uniswap, folder)
	if err != nil {
		return err
	}
	solidity := solc.NewCompiler(compiler.Options{})
	defer solidity.Close()
	var results []*editorbench.Result
	for _, subject := range subjects {
		result, err := editorbench.Measure(command.Context(), program, solidity, subject, rounds)
		if err != nil {
			return err
		}
		results = append(results, result)
	}
	editorbench.WriteTable(command.OutOrStdout(), results)
	return nil
}
