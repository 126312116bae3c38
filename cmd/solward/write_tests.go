package main

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"solward/analyzers/diag"
	"solward/analyzers/rules"
	"solward/report"
)

func init() {
	var rules []string
	command := &cobra.Command{
		Use:   "write-tests [PATH...]",
		Short: "Write a Foundry regression test for each finding that execution confirms",
		Long: `Do what check --prove does, and write each proof into the project's test folder
as a Foundry test. It fails now, and passes once the fault is fixed.

No file is ever overwritten.`,
		Example: `  solward write-tests src/Vault.sol && forge test
  solward write-tests --rule reentrancy`,
		ValidArgsFunction: completeSources,
		RunE:              func(command *cobra.Command, args []string) error { return runWriteTests(command, args, rules) },
	}
	command.Flags().StringSliceVar(&rules, "rule", nil, "write tests only for findings of this `RULE`")
	root.AddCommand(command)
}

func runWriteTests(command *cobra.Command, args, rules []string) error {
	for index, rule := range rules {
		if rules[index] = strings.ToLower(rule); !slices.Contains(provable, rules[index]) {
			return fmt.Errorf("%q is not one of the rules that have proofs: %s", rule, strings.Join(provable, ", "))
		}
	}
	request, err := newRequest(args)
	if err != nil {
		return err
	}
	request.Prove = true
	engine, closeEngine := openEngine(&request, true)
	outcome, err := engine.Check(command.Context(), request)
	closeEngine()
	if err != nil {
		return err
	}
	options := report.Options{Dir: request.Roots[0], Read: request.Snapshot.Read}
	report.WriteProblems(os.Stderr, outcome.Problems, options)
	findings := slices.DeleteFunc(outcome.Findings, func(f diag.Finding) bool {
		return !slices.Contains(provable, f.Rule) || len(rules) > 0 && !slices.Contains(rules, f.Rule)
	})
	for _, finding := range findings {
		result, err := writeTest(finding, options)
		if err != nil {
			return err
		}
		fmt.Println(report.Plain(fmt.Sprintf("%s:%d: %s: %s", options.Path(finding.Path), finding.Line, finding.Rule, result)))
	}
	if outcome.OpenProblems() > 0 {
		return exitIncomplete
	}
	if len(findings) == 0 {
		fmt.Println("There is no finding to write a test for.")
		if hidden := outcome.Baselined + outcome.Suppressed; hidden > 0 {
			fmt.Printf("Comments or the baseline hide %s.\n", report.Count(hidden, "finding"))
		}
	}
	return nil
}

// writeTest says what became of a finding's test.
func writeTest(finding diag.Finding, options report.Options) (string, error) {
	if finding.Proof == nil {
		return "no test, because " + finding.Unproven, nil
	}
	path, existed, err := finding.WriteFoundryTest()
	if existed {
		return options.Path(path) + " is already there", nil
	}
	return "wrote " + options.Path(path), err
}

// provable names the rules that have proofs.
var provable = rules.Provable()
