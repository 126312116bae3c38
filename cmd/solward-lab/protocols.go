package main

import (
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"solward/lab/protocols"
)

// protocolFlags holds the flags that the protocol commands share.
type protocolFlags struct {
	part       string
	peers      protocols.Peers
	sets, only []string
	listing    protocols.Listing
}

func init() {
	var f protocolFlags
	var slither bool
	command := &cobra.Command{
		Use:   "protocols",
		Short: "Score the findings on audited protocols and exploited contracts against the published ones",
		Long:  "Of the blind part, only totals are printed.",
		Args:  cobra.NoArgs,
		RunE: f.eachSet(func(cmd *cobra.Command, lab *protocols.Lab, set string, records []*protocols.Record) error {
			tool := lab.Solward
			if slither {
				tool = lab.Slither
			} else if f.peers.SemgrepRules != "" {
				tool = lab.Semgrep
			}
			outcomes, err := protocols.Run(cmd.Context(), tool, records)
			if err == nil {
				protocols.Print(cmd.OutOrStdout(), set, outcomes, f.listing)
			}
			return err
		}),
	}
	flags := command.PersistentFlags()
	flags.StringVar(&f.part, "part", protocols.Study, "study or blind")
	flags.StringSliceVar(&f.sets, "sets", protocols.Sets, "sets to take")
	flags.StringSliceVar(&f.only, "only", nil, "take only these records of the study part")
	flags.BoolVar(&f.listing.Misses, "misses", false, "list what is missed")
	flags.StringSliceVar(&f.listing.Rules, "rules", nil, "list these rules' findings, or try only their mutants")
	command.Flags().BoolVar(&slither, "slither", false, "score Slither, and not solward")
	command.Flags().StringVar(&f.peers.Python, "python", "python3", "a Python that has slither-analyzer")
	command.Flags().StringVar(&f.peers.SemgrepRules, "semgrep", "", "score Semgrep with the rules in this folder: solidity/security of Decurity/semgrep-smart-contracts")
	command.Flags().StringVar(&f.peers.Semgrep, "semgrep-command", "semgrep", "the Semgrep program")
	command.MarkFlagsMutuallyExclusive("slither", "semgrep")

	var limit int
	mutants := &cobra.Command{
		Use:   "mutants",
		Short: "Put one fault at a time into the projects, and count how many are reported",
		Args:  cobra.NoArgs,
		RunE: f.eachSet(func(cmd *cobra.Command, lab *protocols.Lab, set string, records []*protocols.Record) error {
			fmt.Fprintln(cmd.OutOrStdout(), set+":")
			return lab.Mutants(cmd.Context(), cmd.OutOrStdout(), records, limit, f.listing)
		}),
	}
	mutants.Flags().IntVar(&limit, "limit", 10, "the most faults of one kind in one project, or 0 for all")
	command.AddCommand(append(linkCommands(&f), mutants)...)
	root.AddCommand(command)
}

func (f *protocolFlags) eachSet(work func(*cobra.Command, *protocols.Lab, string, []*protocols.Record) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, _ []string) (err error) {
		lab := protocols.Open(folders, f.peers)
		defer func() { err = errors.Join(err, lab.Close()) }()
		for _, set := range f.sets {
			records, err := protocols.Load(folders, set, f.part)
			if len(f.only) > 0 {
				records = slices.DeleteFunc(records, func(r *protocols.Record) bool { return r.Part() == protocols.Blind || !slices.Contains(f.only, r.ID) })
			}
			if err == nil && len(records) > 0 {
				err = work(cmd, lab, set, records)
			}
			if err != nil {
				return err
			}
		}
		return nil
	}
}
