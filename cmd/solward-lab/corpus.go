package main

import (
	"fmt"
	"maps"
	"slices"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"solward/lab/corpus"
)

func init() {
	root.AddCommand(&cobra.Command{
		Use:   "corpus vuln|intent",
		Short: "Count the records, families and splits of each data set",
		Args:  cobra.ExactArgs(1),
		RunE:  printCorpus,
	})
}

func printCorpus(cmd *cobra.Command, args []string) error {
	data, err := corpus.Open(folders, args[0])
	if err != nil {
		return err
	}
	table := tabwriter.NewWriter(cmd.OutOrStdout(), 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "set\trecords\tfamilies\tlargest\ttrain\tvalidation\ttest\texcluded")
	for _, set := range data.SetNames() {
		records := data.Sets(set)
		families, splits := map[string]int{}, map[corpus.Split]int{}
		for _, record := range records {
			families[record.Family]++
			splits[record.Split]++
		}
		fmt.Fprintf(table, "%s\t%d\t%d\t%d\t%d\t%d\t%d\t%d\n", set, len(records), len(families),
			slices.Max(slices.Collect(maps.Values(families))),
			splits[corpus.Train], splits[corpus.Validation], splits[corpus.Test], splits[corpus.Excluded])
	}
	return table.Flush()
}
