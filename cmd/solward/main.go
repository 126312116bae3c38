// Solward finds security weaknesses and token intents in Solidity, on the command line and in editors.
//
// Each command lives in a file of its own, which adds it to root in an init function.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"runtime/debug"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"solward/report"
)

// An exitCode is an error that ends the program with that status and no further message.
type exitCode int

const (
	exitFindings    exitCode = 1
	exitIncomplete  exitCode = 2
	exitInterrupted exitCode = 130
)

func (code exitCode) Error() string { return fmt.Sprintf("exit status %d", int(code)) }

// version is set by the linker for a release.
var version string

var root = &cobra.Command{
	Use:   "solward",
	Short: "Find security weaknesses and token intents in Solidity",
	Long: `solward compiles Solidity, follows each function's bytecode, and reports
weaknesses and token intents on the lines that cause them. It needs no
configuration, and your source never leaves this machine.`,
	Example: `  solward check                 check the project in this folder
  solward baseline              accept today's findings, and see only new ones
  solward explain reentrancy    read what a rule finds and how to fix it`,
	SilenceErrors: true,
	SilenceUsage:  true,
}

func main() {
	if version == "" {
		version = sourceVersion()
	}
	root.Version = version
	root.SetVersionTemplate("solward {{.Version}}\n")
	root.SetFlagErrorFunc(func(command *cobra.Command, err error) error {
		return fmt.Errorf("%w\nRun `%s --help` for usage", err, command.CommandPath())
	})

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	// After the first signal, a second one ends the program at once.
	context.AfterFunc(ctx, stop)
	if err := root.ExecuteContext(ctx); err != nil {
		os.Exit(int(fail(err)))
	}
}

func fail(err error) exitCode {
	if code, ok := errors.AsType[exitCode](err); ok {
		return code
	}
	if errors.Is(err, context.Canceled) {
		return exitInterrupted
	}
	for line := range strings.SplitSeq("solward: "+strings.TrimSpace(err.Error()), "\n") {
		fmt.Fprintln(os.Stderr, report.Plain(strings.ReplaceAll(line, "\t", "  ")))
	}
	return exitIncomplete
}

// sourceVersion is the version that Go derived from the checkout's tags and commit.
func sourceVersion() string {
	if build, ok := debug.ReadBuildInfo(); ok && strings.HasPrefix(build.Main.Version, "v") {
		return strings.TrimPrefix(build.Main.Version, "v")
	}
	return "devel"
}
