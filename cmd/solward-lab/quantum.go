package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"solward/lab/quantum"
)

// quantumPage holds the tables that these commands rebuild. They run in the repository's root.
var quantumPage = filepath.Join("docs", "measurements", "quantum.md")

func init() {
	command := &cobra.Command{Use: "quantum", Short: "Train and measure the quantum weakness models"}
	command.AddCommand(quantumTrainCommand(), quantumTablesCommand(), quantumGridCommand(), quantumSpeedCommand())
	root.AddCommand(command, circuitCommand())
}

// quantumWork computes sections of the page, and hands each to publish as soon as it is ready.
type quantumWork func(ctx context.Context, source *quantum.Source, publish func(section, text string) error) error

func (work quantumWork) run(command *cobra.Command, _ []string) error {
	if _, err := os.Stat(quantumPage); err != nil {
		return fmt.Errorf("run this command in the root of the repository: %w", err)
	}
	source, err := quantum.Open(folders)
	if err != nil {
		return err
	}
	publish := func(section, text string) error {
		_, err := fmt.Fprintln(command.OutOrStdout(), text)
		return errors.Join(err, quantum.ReplaceSection(quantumPage, section, text))
	}
	return errors.Join(work(command.Context(), source, publish), source.Close())
}

func quantumTrainCommand() *cobra.Command {
	work := func(ctx context.Context, source *quantum.Source, publish func(section, text string) error) error {
		rules, err := source.Candidates(ctx)
		if err != nil {
			return err
		}
		bundle, report, err := quantum.Train(rules)
		if err != nil {
			return err
		}
		file, err := bundle.Encode()
		if err != nil {
			return err
		}
		return errors.Join(os.WriteFile(filepath.Join("models", "weakness", "weights.bin"), file, 0o644), publish("validation", report))
	}
	return &cobra.Command{
		Use:   "train",
		Short: "Train every model for every weakness rule, and rewrite the embedded weights",
		Args:  cobra.NoArgs,
		RunE:  quantumWork(work).run,
	}
}

func quantumTablesCommand() *cobra.Command {
	var seeds int
	command := &cobra.Command{
		Use:       "tables [paper|product]",
		Short:     "Run the paper's experiment and the product's, with noise, and rewrite their tables",
		Args:      cobra.OnlyValidArgs,
		ValidArgs: []string{"paper", "product"},
	}
	command.RunE = func(command *cobra.Command, only []string) error {
		if seeds < 2 {
			return fmt.Errorf("an interval needs at least 2 seeds, not %d", seeds)
		}
		work := func(ctx context.Context, source *quantum.Source, publish func(section, text string) error) error {
			for _, experiment := range quantum.Experiments {
				if len(only) > 0 && !slices.Contains(only, experiment.Name) {
					continue
				}
				scores, noise, err := experiment.Run(ctx, source, seeds)
				if err != nil {
					return err
				}
				if err := errors.Join(publish(experiment.Name, scores), publish(experiment.Name+" noise", noise)); err != nil {
					return err
				}
			}
			return nil
		}
		return quantumWork(work).run(command, only)
	}
	command.Flags().IntVar(&seeds, "seeds", 10, "number of times that each model is trained")
	return command
}

func quantumGridCommand() *cobra.Command {
	var points uint
	work := func(ctx context.Context, source *quantum.Source, publish func(section, text string) error) error {
		classes, err := source.Functions(ctx)
		if err != nil {
			return err
		}
		// The class with the most labels gives the steadiest figures.
		class := slices.MaxFunc(classes, func(a, b quantum.RuleData) int { return len(a.Validation) - len(b.Validation) })
		table, err := quantum.GridSearch(class, int(points))
		if err != nil {
			return err
		}
		return errors.Join(publish("grid", table), quantum.PlotCurves(class, filepath.Join("docs", "measurements", "images")))
	}
	command := &cobra.Command{
		Use:   "grid",
		Short: "Run the paper's grid search for the QNN, and plot the training curves",
		Args:  cobra.NoArgs,
		RunE:  quantumWork(work).run,
	}
	command.Flags().UintVar(&points, "points", 24, "settings to draw from the grid; 2592 or more tries all")
	return command
}

func quantumSpeedCommand() *cobra.Command {
	var python string
	command := &cobra.Command{
		Use:   "speed",
		Short: "Time the simulator beside PennyLane's lightning.qubit",
		Args:  cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			return quantum.CompareSpeed(command.Context(), python, command.OutOrStdout())
		},
	}
	command.Flags().StringVar(&python, "python", "python3", "a Python that has PennyLane installed")
	return command
}

func circuitCommand() *cobra.Command {
	var model, rule string
	var seed uint64
	command := &cobra.Command{
		Use:   "circuit",
		Short: "Print a rule's trained circuit on a random input as OpenQASM 2.0",
		Args:  cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			text, err := quantum.CircuitQASM(model, rule, seed)
			if err != nil {
				return err
			}
			_, err = io.WriteString(command.OutOrStdout(), text)
			return err
		},
	}
	command.Flags().StringVar(&model, "model", "qnn", "qnn or vqc")
	command.Flags().StringVar(&rule, "rule", "reentrancy", "a weakness rule")
	command.Flags().Uint64Var(&seed, "seed", 1, "seed of the input")
	return command
}
