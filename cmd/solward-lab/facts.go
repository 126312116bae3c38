package main

import (
	"github.com/spf13/cobra"

	"solward/lab/corpus"
	"solward/lab/inspect"
)

func init() {
	root.AddCommand(&cobra.Command{
		Use:   "facts FILE FUNCTION",
		Short: "Print a function's events, facts and candidates, with the fact that dropped each",
		Args:  cobra.ExactArgs(2),
		RunE: func(command *cobra.Command, args []string) error {
			compiler := corpus.NewCompiler(folders, 1)
			defer compiler.Close()
			return inspect.Print(command.Context(), command.OutOrStdout(), compiler, args[0], args[1])
		},
	})
}
