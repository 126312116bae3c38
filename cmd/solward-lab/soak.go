package main

import (
	"path/filepath"

	"github.com/spf13/cobra"

	"solward/lab/soak"
)

func init() {
	command := &cobra.Command{
		Use:   "soak",
		Short: "Run the built program twice over published contracts, and list crashes, differences and problems",
		Long: `Sources and outcomes are kept in the cache's soak folder, so a run that was stopped goes on where it was.
Delete a batch's .gob file there to check it again, or the folder to measure another build.`,
		Args: cobra.NoArgs,
	}
	program := command.Flags().String("solward", "solward", "the program to run")
	count := command.Flags().Int("count", 5000, "number of contracts")
	command.RunE = func(command *cobra.Command, _ []string) error {
		path, err := filepath.Abs(*program)
		if err != nil {
			return err
		}
		run := soak.Soak{Solward: path, Dir: filepath.Join(folders.Cache, "soak"), Folders: folders, Count: *count, Log: command.ErrOrStderr()}
		return run.Run(command.Context(), command.OutOrStdout())
	}
	root.AddCommand(command)
}
