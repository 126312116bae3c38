package main

import (
	"errors"
	"path/filepath"

	"github.com/spf13/cobra"

	"solward/lab/proof"
	"solward/lab/weakness"
)

func init() {
	var options proof.Options
	command := &cobra.Command{
		Use:   "proof",
		Short: "Measure how many findings execution confirms, and how fast",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			lab, err := weakness.Open(weakness.Options{Folders: folders, Workers: 1})
			if err != nil {
				return err
			}
			return errors.Join(proof.Print(cmd.Context(), cmd.OutOrStdout(), lab, options), lab.Close())
		},
	}
	flags := command.Flags()
	flags.StringSliceVar(&options.Sets, "sets", proof.Sets, "data sets, real projects, or cases")
	flags.StringVar(&options.CasesFolder, "cases", filepath.Join("analyzers", "testdata", "cases"), "folder of the cases")
	flags.StringVar(&options.Model, "model", "", "scorer to use, such as qnn or evidence")
	flags.BoolVar(&options.Details, "details", false, "list each finding that is not confirmed, with the reason")
	flags.BoolVar(&options.Proofs, "proofs", false, "try every candidate, and list each proof")
	root.AddCommand(command)
}
