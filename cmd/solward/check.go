package main

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"solward/analyzers"
	"solward/analyzers/diag"
	"solward/analyzers/policy"
	"solward/analyzers/policy/changes"
	"solward/report"
	"solward/solc"
	"solward/solc/compiler"
	"solward/solc/project"
)

func init() { root.AddCommand(checkCommand()) }

// changeFlags narrow a check to what has changed.
type changeFlags struct {
	changed, preCommit, staged bool
	since                      string
}

func checkCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "check [PATH...]",
		Short: "Report weaknesses and intents in files and folders",
		Long: `Check the given files and folders, or else the current folder. In a folder,
dependencies, tests, scripts, build output and git-ignored files are left out.

Exit status:
  0  no finding reaches --fail-on
  1  a finding reaches --fail-on
  2  some code could not be analysed, or the call is wrong`,
		Example: `  solward check
  solward check src/Vault.sol --fail-on error
  solward check --prove                         with the calls that show each fault
  solward check --staged                        in a git pre-commit hook
  solward check --since origin/main             only what this branch adds
  solward check --format sarif > solward.sarif`,
		ValidArgsFunction: completeSources,
	}
	format := choiceFlag(command, "format", "the report's format", report.Formats[0], report.Formats...)
	failOn := choiceFlag(command, "fail-on", "the least severity that gives status 1", "warning", "info", "warning", "error")
	stdout := colorFlag(command)
	var change changeFlags
	flags := command.Flags()
	flags.BoolVar(&change.staged, "staged", false, "check what git has staged, and the files that import it")
	flags.StringVar(&change.since, "since", "", "report only what is new since the commit `REF`")
	flags.BoolVar(&change.changed, "changed", false, "take each PATH as a changed file, and check what it affects")
	flags.BoolVar(&change.preCommit, "pre-commit", false, "as --changed, for the pre-commit tool, which may pass no PATH")
	prove := flags.Bool("prove", false, "try to confirm each weakness by running it in an EVM in memory")
	noCache := flags.Bool("no-cache", false, "neither read nor write cached results")
	command.MarkFlagsMutuallyExclusive("changed", "pre-commit", "staged")
	command.MarkFlagsMutuallyExclusive("changed", "pre-commit", "since")

	command.RunE = func(command *cobra.Command, args []string) error {
		if flags.Changed("since") && change.since == "" {
			return errEmptySince
		}
		request, err := newRequest(args)
		if err != nil {
			return err
		}
		if change.preCommit && len(args) == 0 {
			request.Paths = nil
		}
		request.Prove = *prove
		engine, closeEngine := openEngine(&request, !*noCache)
		var outcome *analyzers.Report
		if request.Scope, err = change.narrow(command.Context(), request.Scope, engine); err == nil {
			outcome, err = engine.Check(command.Context(), request)
		}
		closeEngine()
		if err != nil {
			return err
		}
		out, color := stdout()
		options := report.Options{Dir: reportDir(format.value, request.Roots[0]), Read: request.Snapshot.Read, Color: color, Version: version}
		if err := report.Write(out, format.value, outcome, options); err != nil {
			return err
		}
		return exitStatus(outcome, diag.Severity(failOn.value))
	}
	return command
}

func completeSources(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
	return []string{"sol"}, cobra.ShellCompDirectiveFilterFileExt
}

// newRequest asks for the named paths on disk, or for the working folder, which is the request's one root.
func newRequest(args []string) (analyzers.Request, error) {
	spelled, err := os.Getwd()
	if err != nil {
		return analyzers.Request{}, err
	}
	// Git names files by their real path.
	dir, err := filepath.EvalSymlinks(spelled)
	request := analyzers.Request{Scope: policy.Scope{Snapshot: project.Disk(nil), Roots: []string{dir}}}
	for _, path := range args {
		if path == "" {
			return request, errors.New("a PATH is empty")
		}
		if relative, err := filepath.Rel(spelled, path); err == nil && filepath.IsLocal(relative) {
			path = relative
		}
		if !filepath.IsAbs(path) {
			path = filepath.Join(dir, path)
		}
		request.Paths = append(request.Paths, filepath.Clean(path))
	}
	if len(args) == 0 {
		request.Paths = []string{dir}
	}
	return request, err
}

func (f changeFlags) narrow(ctx context.Context, scope policy.Scope, engine *analyzers.Engine) (policy.Scope, error) {
	switch {
	case f.changed:
		return changes.Named(ctx, scope, analyzers.Names(), engine.Plan)
	case f.preCommit:
		return changes.ForPreCommit(ctx, scope, analyzers.Names(), engine.Plan)
	case f.staged || f.since != "":
		return changes.InGit(ctx, scope, analyzers.Names(), engine.Plan, f.staged, f.since)
	default:
		return scope, nil
	}
}

// openEngine returns an engine that shows the request's progress, and a function that stops its compilers.
func openEngine(request *analyzers.Request, cached bool) (*analyzers.Engine, func()) {
	status := startStatusLine()
	request.Progress = status.files
	compilers := solc.NewCompiler(compiler.Options{Progress: status.downloading})
	results := analyzers.DefaultCache()
	if !cached {
		results = nil
	}
	return analyzers.NewEngine(compilers, results), func() {
		compilers.Close()
		status.close()
	}
}

// reportDir is the working folder, except that GitHub needs paths from the top of the repository.
func reportDir(format, dir string) string {
	if workspace := os.Getenv("GITHUB_WORKSPACE"); workspace != "" && (format == "github" || format == "sarif") {
		if relative, err := filepath.Rel(workspace, dir); err == nil && filepath.IsLocal(relative) {
			return workspace
		}
	}
	return dir
}

func exitStatus(outcome *analyzers.Report, failOn diag.Severity) error {
	switch {
	case outcome.OpenProblems() > 0:
		return exitIncomplete
	case slices.ContainsFunc(outcome.Findings, func(f diag.Finding) bool { return f.Severity.Compare(failOn) >= 0 }):
		return exitFindings
	default:
		return nil
	}
}
