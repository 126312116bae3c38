package main

import (
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"solward/lab/corpus"
	"solward/lab/coverage"
)

func init() {
	command := &cobra.Command{Use: "coverage", Short: "Measure how much code compiles, and how many functions get opcodes"}
	command.AddCommand(&cobra.Command{
		Use:   "projects NAME|FOLDER...",
		Short: "Measure real projects, such as solady, or folders, without configuration",
		Args:  cobra.MinimumNArgs(1),
		RunE:  coverProjects,
	})
	records := &cobra.Command{
		Use:   "records vuln|intent SET",
		Short: "Measure a fixed sample of a data set",
		Args:  cobra.ExactArgs(2),
	}
	size := records.Flags().Int("sample", 1000, "number of records")
	records.RunE = func(cmd *cobra.Command, args []string) error { return coverRecords(cmd, args[0], args[1], *size) }
	command.AddCommand(records)
	root.AddCommand(command)
}

func coverProjects(cmd *cobra.Command, paths []string) error {
	solidity := corpus.NewCompiler(folders, 1)
	defer solidity.Close()
	for _, path := range paths {
		program, err := openProject(cmd, path)
		if err != nil {
			return err
		}
		var tally coverage.Tally
		if err := tally.Add(cmd.Context(), solidity, path, program); err != nil {
			return err
		}
		printTally(cmd.OutOrStdout(), path, tally)
	}
	return nil
}

func openProject(cmd *cobra.Command, name string) (corpus.Program, error) {
	if !corpus.IsProject(name) {
		return corpus.OnDisk(name)
	}
	folder, err := corpus.Project(cmd.Context(), folders, name)
	if err != nil {
		return corpus.Program{}, err
	}
	return corpus.OnDisk(folder)
}

func coverRecords(cmd *cobra.Command, collection, set string, size int) error {
	data, err := corpus.Open(folders, collection)
	if err != nil {
		return err
	}
	solidity := corpus.NewCompiler(folders, 1)
	defer solidity.Close()
	var tally coverage.Tally
	for _, record := range corpus.ByCompiler(corpus.Sample(data.Sets(set), size)) {
		program, err := record.Program()
		if err != nil {
			return err
		}
		// A user has no label that names the compiler.
		program.Version = ""
		if err := tally.Add(cmd.Context(), solidity, record.ID, program); err != nil {
			return err
		}
	}
	printTally(cmd.OutOrStdout(), set, tally)
	return nil
}

func printTally(out io.Writer, name string, tally coverage.Tally) {
	fmt.Fprintf(out, "%s: %d of %d without problems; %d files; opcodes for %d of %d bodies (%.2f%%)\n", name, tally.Clean,
		tally.Programs, tally.Files, tally.WithOpcodes, tally.Bodies, 100*float64(tally.WithOpcodes)/float64(max(tally.Bodies, 1)))
	tally.Causes.Print(out)
}
