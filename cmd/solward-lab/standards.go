package main

import (
	"github.com/spf13/cobra"

	"solward/lab/abis"
)

func init() {
	root.AddCommand(&cobra.Command{
		Use:   "standards",
		Short: "Check the table of well-known functions against the ABIs that their makers publish",
		Args:  cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			return abis.Check(command.Context(), folders, command.OutOrStdout())
		},
	})
}
