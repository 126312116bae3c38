package main

import (
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/mattn/go-colorable"
	"github.com/mattn/go-isatty"
	"github.com/spf13/cobra"
)

func isTerminal(file *os.File) bool {
	return os.Getenv("TERM") != "dumb" && (isatty.IsTerminal(file.Fd()) || isatty.IsCygwinTerminal(file.Fd()))
}

// colorFlag adds --color. The function that it returns gives standard output, and whether to use colour there.
func colorFlag(command *cobra.Command) func() (io.Writer, bool) {
	when := choiceFlag(command, "color", "when to use colour", "auto", "auto", "always", "never")
	return func() (io.Writer, bool) {
		if when.value == "always" || when.value == "auto" && os.Getenv("NO_COLOR") == "" && isTerminal(os.Stdout) {
			return colorable.NewColorableStdout(), true
		}
		return os.Stdout, false
	}
}

// A choice is a flag that takes one of a few words.
type choice struct {
	value string
	words []string
}

func choiceFlag(command *cobra.Command, name, usage, initial string, words ...string) *choice {
	flag := &choice{value: initial, words: words}
	command.Flags().Var(flag, name, usage+": "+strings.Join(words, ", "))
	cobra.CheckErr(command.RegisterFlagCompletionFunc(name, cobra.FixedCompletions(words, cobra.ShellCompDirectiveNoFileComp)))
	return flag
}

func (c *choice) String() string { return c.value }

func (c *choice) Type() string { return "WORD" }

func (c *choice) Set(word string) error {
	if word = strings.ToLower(word); !slices.Contains(c.words, word) {
		return fmt.Errorf("choose one of %s", strings.Join(c.words, ", "))
	}
	c.value = word
	return nil
}
