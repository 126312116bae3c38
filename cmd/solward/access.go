package main

import (
	"errors"
	"os"

	"github.com/spf13/cobra"

	"solward/analyzers"
	"solward/report"
)

func init() { root.AddCommand(accessCommand()) }

func accessCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "access [PATH...]",
		Short: "Show who may do what",
		Long: `For each function that changes state, show who can call it, directly or through
another contract of the project, its lock, what it writes and what funds it moves.

Exit status:
  0  the table is complete
  2  some code could not be analysed, or the call is wrong`,
		Example: `  solward access src/Vault.sol
  solward access --format markdown > ACCESS.md    for an audit's scope document
  solward access --since origin/main              only what this branch changes
  solward access --format mermaid                 a graph of roles and contracts`,
		ValidArgsFunction: completeSources,
	}
	format := choiceFlag(command, "format", "the table's format", report.AccessFormats[0], report.AccessFormats...)
	stdout := colorFlag(command)
	var change changeFlags
	flags := command.Flags()
	flags.StringVar(&change.since, "since", "", "show only what has changed since the commit `REF`")
	noCache := flags.Bool("no-cache", false, "neither read nor write cached results")

	command.RunE = func(command *cobra.Command, args []string) error {
		if flags.Changed("since") && change.since == "" {
			return errEmptySince
		}
		request, err := newRequest(args)
		if err != nil {
			return err
		}
		engine, closeEngine := openEngine(&request, !*noCache)
		var table *analyzers.AccessTable
		if request.Scope, err = change.narrow(command.Context(), request.Scope, engine); err == nil {
			table, err = engine.Access(command.Context(), request)
		}
		closeEngine()
		if err != nil {
			return err
		}
		out, color := stdout()
		options := report.Options{Dir: request.Roots[0], Read: request.Snapshot.Read}
		if format.value != "json" {
			report.WriteProblems(os.Stderr, table.Problems, options)
		}
		options.Color = color
		if err := report.WriteAccess(out, format.value, table, options); err != nil {
			return err
		}
		if table.OpenProblems() > 0 {
			return exitIncomplete
		}
		return nil
	}
	return command
}

var errEmptySince = errors.New("--since needs a commit, such as origin/main")
