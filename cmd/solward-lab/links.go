package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"solward/lab/protocols"
)

// linkCommands measure what is seen across contracts and across commits.
func linkCommands(f *protocolFlags) []*cobra.Command {
	links := &cobra.Command{
		Use:   "links",
		Short: "Count the warnings that other contracts refute, confirm and leave standing",
		Args:  cobra.NoArgs,
		RunE: f.eachSet(func(cmd *cobra.Command, lab *protocols.Lab, set string, records []*protocols.Record) error {
			fmt.Fprintln(cmd.OutOrStdout(), set+":")
			return lab.Links(cmd.Context(), cmd.OutOrStdout(), records, f.listing)
		}),
	}
	var limit, harmless int
	guards := &cobra.Command{
		Use:   "guards",
		Short: "Commit dropped guards and harmless refactorings one at a time, and count those that lost-guard stops",
		Args:  cobra.NoArgs,
		RunE: f.eachSet(func(cmd *cobra.Command, lab *protocols.Lab, set string, records []*protocols.Record) error {
			fmt.Fprintln(cmd.OutOrStdout(), set+":")
			return lab.Guards(cmd.Context(), cmd.OutOrStdout(), records, limit, harmless, f.listing)
		}),
	}
	guards.Flags().IntVar(&limit, "limit", 6, "the most dropped guards of one kind in one project")
	guards.Flags().IntVar(&harmless, "harmless", 6, "the most refactorings in one project")
	return []*cobra.Command{links, guards}
}
