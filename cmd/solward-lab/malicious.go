package main

import (
	"context"
	"path/filepath"

	"github.com/spf13/cobra"

	"solward/lab/malicious"
)

func init() {
	command := &cobra.Command{Use: "malicious", Short: "Train and measure the models of solward scan"}
	weights := command.PersistentFlags().String("weights", filepath.Join("models", "malicious", "weights"), "folder of the weights")
	add := func(use, short string, run func(*malicious.Lab, context.Context) error) {
		command.AddCommand(&cobra.Command{Use: use, Short: short, Args: cobra.NoArgs, RunE: func(cmd *cobra.Command, _ []string) error {
			return run(&malicious.Lab{Folders: folders, Weights: *weights, Log: cmd.OutOrStdout()}, cmd.Context())
		}})
	}
	add("pretrain", "Pre-train the decoder on unlabelled bytecode", (*malicious.Lab).Pretrain)
	add("train-code", "Train the models that read bytecode", (*malicious.Lab).TrainCode)
	add("train-source", "Train the models that read source", (*malicious.Lab).TrainSource)
	add("evaluate-code", "Measure the models that read bytecode", (*malicious.Lab).EvaluateCode)
	add("evaluate-source", "Measure the models that read source", (*malicious.Lab).EvaluateSource)
	add("speed", "Time the scan of each mainnet contract", (*malicious.Lab).Speed)
	add("networks", "Draw the Bayesian networks into docs/measurements/plots", func(lab *malicious.Lab, _ context.Context) error {
		return lab.DrawNetworks(filepath.Join("docs", "measurements", "plots", "opcode-networks.svg"))
	})
	add("signatures", "Write the names of common selectors into analyzers/scan", func(lab *malicious.Lab, ctx context.Context) error {
		return lab.WriteSignatures(ctx, filepath.Join("analyzers", "scan", "signatures.txt"))
	})
	root.AddCommand(command)
}
