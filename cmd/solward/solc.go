package main

import (
	"errors"
	"fmt"
	"slices"
	"text/tabwriter"

	"github.com/Masterminds/semver/v3"
	"github.com/spf13/cobra"

	"solward/report"
	"solward/solc"
	"solward/solc/compiler"
	"solward/solc/project"
)

func init() {
	command := &cobra.Command{
		Use:   "solc",
		Short: "List and install compilers",
		Long:  "solward downloads the compilers that it needs by itself. Install them ahead to work offline.",
		Args:  cobra.NoArgs,
		RunE:  func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	list := &cobra.Command{Use: "list", Short: "List the compilers that need no download", Args: cobra.NoArgs, RunE: listCompilers}
	install := &cobra.Command{
		Use:   "install [VERSION...]",
		Short: "Download compilers: the given versions, or those that this folder's code needs",
		Long: `Downloads the official native builds, and checks each against its published checksum.
Where there is none, or it cannot be reached, npm's build is fetched instead.`,
		Example: "  solward solc install\n  solward solc install 0.8.30 0.7.6",
	}
	fromNPM := install.Flags().Bool("npm", false, "fetch only the JavaScript build, with npm")
	install.RunE = func(cmd *cobra.Command, args []string) error { return installCompilers(cmd, args, *fromNPM) }
	command.AddCommand(list, install)
	root.AddCommand(command)
}

func listCompilers(cmd *cobra.Command, _ []string) error {
	pool := compiler.NewPool(compiler.Options{})
	defer pool.Close()
	builds := pool.Installed()
	if len(builds) == 0 {
		fmt.Fprintln(cmd.OutOrStdout(), "No compiler is installed. `solward check` downloads what it needs.")
		return nil
	}
	table := tabwriter.NewWriter(cmd.OutOrStdout(), 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "VERSION\tBUILD\tFROM\tPATH")
	for _, build := range builds {
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\n", build.Version, buildKind(build), build.Origin, report.Plain(build.Path))
	}
	if err := table.Flush(); err != nil {
		return err
	}
	for _, build := range builds {
		if fault := pool.PatchFault(build); fault != "" {
			fmt.Fprintf(cmd.OutOrStdout(), "solc %s runs at half speed, because solward's faster form of it failed: %s\n", build.Version, report.Plain(fault))
		}
	}
	return nil
}

func buildKind(build compiler.Build) string {
	if build.Native {
		return "native"
	}
	return "JavaScript"
}

func installCompilers(cmd *cobra.Command, names []string, fromNPM bool) error {
	var status *statusLine
	solidity := solc.NewCompiler(compiler.Options{Progress: func(event compiler.Event) { status.downloading(event) }})
	defer solidity.Close()
	versions, err := wantedVersions(solidity, names)
	if err != nil {
		return err
	}
	var failures []error
	for _, version := range versions {
		status = startStatusLine()
		build, err := solidity.Pool.Install(cmd.Context(), version, !fromNPM)
		status.close()
		if err != nil {
			failures = append(failures, err)
			continue
		}
		fmt.Fprintf(cmd.OutOrStdout(), "solc %s (%s) is at %s\n", version, buildKind(build), report.Plain(build.Path))
	}
	return errors.Join(failures...)
}

func wantedVersions(solidity *solc.Compiler, names []string) ([]*semver.Version, error) {
	if len(names) == 0 {
		return neededVersions(solidity)
	}
	versions := make([]*semver.Version, len(names))
	for i, name := range names {
		version, ok := project.ParseRelease(name)
		if name == "latest" {
			version, ok = project.Newest(), true
		}
		if !ok {
			return nil, fmt.Errorf("%q is not a version of solc from 0.4 on, such as %s", name, project.Newest())
		}
		versions[i] = project.BuildFor(version)
	}
	return versions, nil
}

func neededVersions(solidity *solc.Compiler) ([]*semver.Version, error) {
	snapshot := project.Disk(nil)
	files, err := snapshot.Discover([]string{"."})
	if err != nil {
		return nil, err
	}
	var versions []*semver.Version
	for _, job := range solidity.Plan(snapshot, files, project.Options{Roots: []string{"."}}) {
		if job.Version != nil && !slices.ContainsFunc(versions, job.Version.Equal) {
			versions = append(versions, job.Version)
		}
	}
	if len(versions) == 0 {
		return nil, fmt.Errorf("this folder holds no Solidity that can be compiled; name a version, such as %s", project.Newest())
	}
	return versions, nil
}
