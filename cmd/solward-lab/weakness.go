package main

import (
	"errors"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"solward/lab/corpus"
	"solward/lab/weakness"
)

// weaknessFlags holds the flags that the weakness commands share.
type weaknessFlags struct {
	options weakness.Options
	listing weakness.Listing
	slither bool
}

func init() {
	var f weaknessFlags
	command := &cobra.Command{
		Use:   "weakness",
		Short: "Measure the weakness rules against their targets, beside Slither",
		Long: "Without --sets, prints the table of targets. With --sets, scores one tool on those sets.\n" +
			"Besides the data sets' names, --sets takes cases, twins, held-out, tests (all test sets) and training.",
		Args: cobra.NoArgs,
		RunE: f.with(func(cmd *cobra.Command, lab *weakness.Lab, _ []string) error {
			if len(f.listing.Sets) == 0 {
				return lab.PrintTargets(cmd.Context(), cmd.OutOrStdout())
			}
			return lab.List(cmd.Context(), cmd.OutOrStdout(), f.listing)
		}),
	}
	flags := command.PersistentFlags()
	flags.StringVar(&f.options.Model, "model", "", "scorer to use, such as qnn or evidence")
	flags.StringVar(&f.options.Python, "python", "python3", "a Python that has slither-analyzer")
	flags.IntVar(&f.options.Workers, "workers", 2, "records to work on at once")
	flags.StringVar(&f.listing.CasesFolder, "cases", filepath.Join("analyzers", "testdata", "cases"), "folder of the cases")
	flags.StringSliceVar(&f.listing.Sets, "sets", nil, "sets to score")
	flags.StringSliceVar(&f.listing.Rules, "rules", weakness.Rules, "rules to list")
	flags.IntVar(&f.listing.Limit, "limit", 0, "take only this many records of each set")
	command.Flags().BoolVar(&f.listing.Details, "details", false, "list each miss, false alarm and problem")
	command.Flags().BoolVar(&f.slither, "slither", false, "score Slither on --sets, and not solward")
	command.AddCommand(f.showCommand(), f.reviewCommand(), f.examplesCommand(), f.reportsCommand())
	root.AddCommand(command)
}

// with opens the lab around a command's work.
func (f *weaknessFlags) with(work func(*cobra.Command, *weakness.Lab, []string) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		f.options.Folders = folders
		f.listing.Sets = expandSets(f.listing.Sets)
		if f.slither {
			f.listing.Tool = weakness.Slither
		}
		lab, err := weakness.Open(f.options)
		if err != nil {
			return err
		}
		return errors.Join(work(cmd, lab, args), lab.Close())
	}
}

func expandSets(names []string) []string {
	var sets []string
	for _, name := range names {
		switch name {
		case "tests":
			sets = slices.Concat(sets, []string{weakness.Cases}, weakness.TestSets)
		case "training":
			sets = append(sets, weakness.TrainingSets...)
		default:
			sets = append(sets, name)
		}
	}
	return sets
}

func (f *weaknessFlags) showCommand() *cobra.Command {
	var folder string
	var twin bool
	command := &cobra.Command{
		Use:   "show RECORD",
		Short: "Print a record's labels and source",
		Args:  cobra.ExactArgs(1),
		RunE: f.with(func(cmd *cobra.Command, lab *weakness.Lab, args []string) error {
			record, files, err := lab.Source(cmd.Context(), args[0], twin)
			if err != nil {
				return err
			}
			if folder != "" {
				return corpus.WriteFiles(folder, files)
			}
			weakness.Show(cmd.OutOrStdout(), record, files)
			return nil
		}),
	}
	command.Flags().StringVar(&folder, "into", "", "write the record's files into this folder instead")
	command.Flags().BoolVar(&twin, "twin", false, "take the record's mutation twin")
	return command
}

func (f *weaknessFlags) reviewCommand() *cobra.Command {
	var count int
	command := &cobra.Command{
		Use:   "review",
		Short: "Print random warnings on --sets that have no verdict yet, with their code",
		Args:  cobra.NoArgs,
		RunE: f.with(func(cmd *cobra.Command, lab *weakness.Lab, _ []string) error {
			return lab.Review(cmd.Context(), cmd.OutOrStdout(), f.listing, count)
		}),
	}
	command.Flags().IntVar(&count, "count", 20, "warnings to print for each set")
	return command
}

func (f *weaknessFlags) examplesCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "examples",
		Short: "Count the scorers' training examples",
		Args:  cobra.NoArgs,
		RunE: f.with(func(cmd *cobra.Command, lab *weakness.Lab, _ []string) error {
			return lab.PrintExamples(cmd.Context(), cmd.OutOrStdout())
		}),
	}
}

func (f *weaknessFlags) reportsCommand() *cobra.Command {
	var folder string
	command := &cobra.Command{
		Use:   "reports",
		Short: "Rebuild the committed reports on real projects",
		Args:  cobra.NoArgs,
		RunE: f.with(func(cmd *cobra.Command, lab *weakness.Lab, _ []string) error {
			return lab.WriteReports(cmd.Context(), folder)
		}),
	}
	command.Flags().StringVar(&folder, "into", "reports", "folder to write to")
	return command
}
