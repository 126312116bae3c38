package main

import (
	"io"
	"log/slog"
	"os"

	"github.com/spf13/cobra"

	"solward/analyzers"
	"solward/lsp"
	"solward/solc"
	"solward/solc/compiler"
)

func init() {
	command := &cobra.Command{
		Use:   "lsp",
		Short: "Run the language server on standard input and output",
		Long:  "Run the language server. An editor starts this command; its log goes to standard error.",
		Args:  cobra.NoArgs,
		RunE:  serveEditor,
	}
	command.Flags().Bool("stdio", true, "accepted because some editors pass it; there is no other transport")
	root.AddCommand(command)
}

func serveEditor(command *cobra.Command, _ []string) error {
	pipe := struct {
		io.ReadCloser
		io.Writer
	}{os.Stdin, os.Stdout}
	// From here on, a stray print cannot corrupt the protocol.
	os.Stdout = os.Stderr
	if os.Getenv("GOMEMLIMIT") == "" {
		boundGarbage()
	}

	log := slog.New(slog.NewTextHandler(os.Stderr, nil))
	downloads, stopped := make(chan compiler.Event), make(chan struct{})
	solidity := solc.NewEditingCompiler(compiler.Options{Progress: func(event compiler.Event) {
		select {
		case downloads <- event:
		case <-stopped:
		}
	}})
	defer solidity.Close()
	defer close(stopped)
	err := lsp.Serve(command.Context(), pipe, lsp.Options{
		Engine:    analyzers.NewEngine(solidity, analyzers.DefaultCache()),
		Version:   version,
		Downloads: downloads,
		Log:       log,
	})
	if err != nil {
		// The protocol asks for status 1.
		log.Error(err.Error())
		return exitCode(1)
	}
	return nil
}
