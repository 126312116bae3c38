package main

import (
	"context"
	"fmt"
	"os/exec"
	"path/filepath"

	"github.com/spf13/cobra"

	"solward/internal/lab/bench"
	"solward/internal/lab/corpus"
)

// The inputs that are made from OpenZeppelin.
const (
	oneFileInput = "erc20"
	tenfoldInput = "openzeppelin-x10"
)

func init() {
	command := &cobra.Command{
		Use:   "bench INPUT...",
		Short: "Time the command line beside Slither, forge lint and solhint",
		Long: `Time cold runs, reruns and commits. An INPUT is ` + oneFileInput + `, openzeppelin, aave-v3, solady, ` + tenfoldInput + `,
or a folder whose imports are all relative. slither, forge and solhint must be on PATH.`,
		Args: cobra.MinimumNArgs(1),
	}
	program := command.Flags().String("solward", "solward", "the program to measure")
	runs := command.Flags().Int("runs", 3, "rounds of each cold run")
	command.RunE = func(command *cobra.Command, inputs []string) error {
		path, err := exec.LookPath(*program)
		if err != nil {
			return err
		}
		if path, err = filepath.Abs(path); err != nil {
			return err
		}
		subjects := make([]bench.Subject, len(inputs))
		for index, input := range inputs {
			if subjects[index], err = benchSubject(command.Context(), input); err != nil {
				return fmt.Errorf("%s: %w", input, err)
			}
		}
		return bench.Bench{Solward: path, Runs: max(*runs, 1), Out: command.OutOrStdout()}.Run(command.Context(), subjects)
	}
	root.AddCommand(command)
}

func benchSubject(ctx context.Context, input string) (bench.Subject, error) {
	switch {
	case input == oneFileInput:
		openZeppelin, err := benchSubject(ctx, "openzeppelin")
		return bench.OneFile(openZeppelin), err
	case input == tenfoldInput:
		openZeppelin, err := benchSubject(ctx, "openzeppelin")
		return bench.Repeat(openZeppelin, 10), err
	case corpus.IsProject(input):
		folder, err := corpus.Project(ctx, folders, input)
		if err != nil {
			return bench.Subject{}, err
		}
		return bench.Load(folder)
	default:
		return bench.Load(input)
	}
}
