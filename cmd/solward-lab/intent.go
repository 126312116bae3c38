package main

import (
	"context"
	"path/filepath"

	"github.com/spf13/cobra"

	"solward/lab/intent"
)

func init() {
	command := &cobra.Command{Use: "intent", Short: "Label tokens, train the intent models and measure them"}
	weights := command.PersistentFlags().String("weights", filepath.Join("models", "intent", "weights"), "folder of the weights")
	baseline := command.PersistentFlags().String("baseline-weights", filepath.Join("lab", "intent", "weights"), "folder of the baseline model's weights")
	add := func(use, short string, args cobra.PositionalArgs, run func(context.Context, *intent.Lab, []string) error) {
		command.AddCommand(&cobra.Command{Use: use, Short: short, Args: args, RunE: func(cmd *cobra.Command, args []string) error {
			lab, err := intent.Open(folders, *weights, *baseline, cmd.OutOrStdout())
			if err != nil {
				return err
			}
			return run(cmd.Context(), lab, args)
		}})
	}
	add("tokenizer", "Learn the subwords", cobra.NoArgs,
		func(_ context.Context, lab *intent.Lab, _ []string) error { return lab.TrainTokenizer() })
	add("pretrain", "Pre-train the function encoder by masked language modelling", cobra.NoArgs,
		func(ctx context.Context, lab *intent.Lab, _ []string) error { return lab.Pretrain(ctx) })
	add("train MODEL", "Train a model", cobra.ExactArgs(1),
		func(ctx context.Context, lab *intent.Lab, args []string) error { return lab.Train(ctx, args[0]) })
	add("label GROUP...", "Compile groups of records and gather their evidence", cobra.MinimumNArgs(1),
		func(ctx context.Context, lab *intent.Lab, groups []string) error { return lab.Label(ctx, groups) })
	add("disagreements GROUP", "List the tokens whose evidence and names differ", cobra.ExactArgs(1),
		func(_ context.Context, lab *intent.Lab, args []string) error { return lab.Disagreements(args[0]) })
	add("extract [ID...]", "Print records compactly; by default the sample that is labelled by reading", cobra.ArbitraryArgs,
		func(_ context.Context, lab *intent.Lab, ids []string) error { return lab.Extract(ids) })
	add("evaluate GROUP...", "Print the scores of every system on labelled groups", cobra.MinimumNArgs(1),
		func(_ context.Context, lab *intent.Lab, groups []string) error { return lab.Evaluate(groups) })
	add("speed", "Time the shipped model and the evidence on real tokens", cobra.NoArgs,
		func(ctx context.Context, lab *intent.Lab, _ []string) error { return lab.Speed(ctx) })
	root.AddCommand(command)
}
