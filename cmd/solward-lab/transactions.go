package main

import (
	"context"
	"path/filepath"

	"github.com/spf13/cobra"

	"solward/lab/transactions"
)

func init() {
	command := &cobra.Command{Use: "transactions", Short: "Train and measure the models of solward tx"}
	weights := command.PersistentFlags().String("weights", filepath.Join("models", "transactions", "weights"), "folder of the weights")
	plots := command.PersistentFlags().String("plots", filepath.Join("docs", "measurements", "plots"), "folder of the plots")
	add := func(use, short string, args cobra.PositionalArgs, run func(context.Context, *transactions.Lab, []string) error) {
		command.AddCommand(&cobra.Command{Use: use, Short: short, Args: args, RunE: func(cmd *cobra.Command, args []string) error {
			lab, err := transactions.Open(cmd.Context(), folders, *weights, cmd.OutOrStdout())
			if err != nil {
				return err
			}
			return run(cmd.Context(), lab, args)
		}})
	}
	add("train", "Train the trees and the auto-encoder", cobra.NoArgs,
		func(ctx context.Context, lab *transactions.Lab, _ []string) error { return lab.Train(ctx) })
	add("evaluate", "Measure them on unseen bots and contracts, and draw the plots", cobra.NoArgs,
		func(_ context.Context, lab *transactions.Lab, _ []string) error { return lab.Evaluate(*plots) })
	add("xgboost PYTHON", "Compare the trees with XGBoost, which that Python must have", cobra.ExactArgs(1),
		func(ctx context.Context, lab *transactions.Lab, args []string) error {
			return lab.CompareXGBoost(ctx, args[0])
		})
	root.AddCommand(command)
}
