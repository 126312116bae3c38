package main

import (
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"solward/internal/lab/editorbench"
	"solward/solc"
	"solward/solc/compiler"
)

func init() {
	var program string
	var rounds int
	command := &cobra.Command{
		Use:   "editor PROJECTS",
		Short: "Time the language server beside bare compiles",
		Long:  "Time the language server beside bare compiles.\nPROJECTS holds the npm packages of OpenZeppelin as openzeppelin/ and of Uniswap as v4-core/.",
		Args:  cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			return benchmarkEditor(command, program, args[0], rounds)
		},
	}
	command.Flags().StringVar(&program, "solward", "solward", "the program to measure")
	command.Flags().IntVar(&rounds, "rounds", 21, "edits to time in each file")
	root.AddCommand(command)
}

func benchmarkEditor(command *cobra.Command, program, projects string, rounds int) error {
	projects, err := filepath.Abs(projects)
	if err != nil {
		return err
	}
	folder, err := os.MkdirTemp("", "solward-editor-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(folder)
	subjects, err := editorbench.Subjects(projects, folder)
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
