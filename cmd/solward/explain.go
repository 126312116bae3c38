package main

import (
	"fmt"
	"io"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"solward/analyzers"
	"solward/internal/spelling"
	"solward/report"
)

func init() { root.AddCommand(explainCommand()) }

func explainCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "explain [RULE]",
		Short: "Show what a rule finds and how to fix it, or list the rules",
		Example: `  solward explain
  solward explain reentrancy`,
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: completeRules,
	}
	stdout := colorFlag(command)
	command.RunE = func(_ *cobra.Command, args []string) error {
		out, color := stdout()
		if len(args) == 0 {
			return listRules(out)
		}
		rule, found := analyzers.FindRule(strings.ToLower(args[0]))
		if !found {
			return fmt.Errorf("there is no rule `%s`; did you mean `%s`?", args[0], spelling.Nearest(args[0], analyzers.RuleNames()))
		}
		return report.WritePage(out, rule, color)
	}
	return command
}

func listRules(out io.Writer) error {
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	for _, rule := range analyzers.AllRules() {
		fmt.Fprintf(table, "%s\t%s\t%s\n", rule.Name, rule.Severity, rule.Summary())
	}
	return table.Flush()
}

func completeRules(_ *cobra.Command, args []string, _ string) ([]cobra.Completion, cobra.ShellCompDirective) {
	var completions []cobra.Completion
	if len(args) == 0 {
		for _, rule := range analyzers.AllRules() {
			completions = append(completions, cobra.CompletionWithDesc(rule.Name, rule.Summary()))
		}
	}
	return completions, cobra.ShellCompDirectiveNoFileComp
}
