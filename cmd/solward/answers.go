package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"iter"
	"os"
	"slices"
	"strings"

	"github.com/fatih/color"
	"github.com/spf13/cobra"

	"solward/internal/chain"
	"solward/internal/fault"
	"solward/report"
)

// An answer is what `scan` or `tx` says of one input.
type answer struct {
	// id is any JSON value.
	id json.RawMessage
	// result is the JSON object that follows the id. For text, there are a summary and its details.
	result  any
	summary string
	details []string

	suspicious, incomplete bool
}

func quoteID(id string) json.RawMessage {
	quoted, _ := json.Marshal(id) // Every string can be encoded.
	return quoted
}

func failedAnswer(id json.RawMessage, err error) answer {
	named := fault.Of(err)
	return answer{id: id, result: named, summary: fmt.Sprintf("error (%s): %s", named.Code, named.Message), incomplete: true}
}

// answerFlags are those that `scan` and `tx` share.
type answerFlags struct {
	format *choice
	stdout func() (io.Writer, bool)
	rpc    *string
}

func addAnswerFlags(command *cobra.Command) answerFlags {
	return answerFlags{
		format: choiceFlag(command, "format", "the output's format", "text", "text", "json"),
		stdout: colorFlag(command),
		rpc:    command.Flags().String("rpc", "", "the `URL` of the node to ask; without it nothing is contacted"),
	}
}

// run prints the answers on each argument as they come, and then, in text, the note on what the models cover.
func (f answerFlags) run(ctx context.Context, args []string, coverage string, judge func(*chain.Node, string) iter.Seq[answer]) (err error) {
	if slices.ContainsFunc(args, func(arg string) bool { return strings.Contains(arg, "://") }) {
		return errors.New("an argument is a URL: name a node with --rpc")
	}
	var node *chain.Node
	if *f.rpc != "" {
		if node, err = chain.Dial(ctx, *f.rpc); err != nil {
			return err
		}
		defer node.Close()
	}
	// Reading a terminal or a pipe cannot be cancelled, so an interrupt does not wait for it.
	done := make(chan error, 1)
	go func() {
		done <- f.print(ctx, coverage, func(yield func(answer) bool) {
			for _, arg := range args {
				for each := range judge(node, arg) {
					if !yield(each) {
						return
					}
				}
			}
		})
	}()
	select {
	case err := <-done:
		return err
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (f answerFlags) print(ctx context.Context, coverage string, answers iter.Seq[answer]) error {
	out, colored := f.stdout()
	var status exitCode
	judged := false
	for each := range answers {
		var text []byte
		err := ctx.Err()
		if err == nil && f.format.value == "json" {
			text, err = each.json()
		} else if err == nil {
			text = each.text(colored)
		}
		if err == nil {
			_, err = out.Write(text)
		}
		if err != nil {
			return err
		}
		if _, failed := each.result.(*fault.Error); !failed {
			judged = true
		}
		status = max(status, each.status())
	}
	if judged && f.format.value == "text" {
		fmt.Fprintf(out, "\n%s\n", strings.ReplaceAll(coverage, ". ", ".\n"))
	}
	if status != 0 {
		return status
	}
	return nil
}

func (v answer) status() exitCode {
	if v.incomplete {
		return exitIncomplete
	} else if v.suspicious {
		return exitFindings
	}
	return 0
}

func (v answer) json() ([]byte, error) {
	head, headErr := json.Marshal(map[string]any{"id": v.id})
	rest, restErr := json.Marshal(v.result)
	return slices.Concat(bytes.TrimSuffix(head, []byte("}")), []byte(","), bytes.TrimPrefix(rest, []byte("{")), []byte("\n")), errors.Join(headErr, restErr)
}

func (v answer) text(colored bool) []byte {
	var name string
	if json.Unmarshal(v.id, &name) != nil {
		name = string(v.id)
	}
	summary := report.Plain(v.summary)
	if colored && v.suspicious {
		alarm := color.New(color.FgRed, color.Bold)
		alarm.EnableColor()
		summary = alarm.Sprint(summary)
	}
	text := fmt.Appendf(nil, "%s: %s\n", report.Plain(name), summary)
	for _, detail := range v.details {
		text = fmt.Appendf(text, "  %s\n", report.Plain(detail))
	}
	return text
}

func only(one answer) iter.Seq[answer] { return slices.Values([]answer{one}) }

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// withInput yields the answers on a file, or on standard input for "-".
func withInput(path string, judge func(io.Reader) iter.Seq[answer]) iter.Seq[answer] {
	return func(yield func(answer) bool) {
		input := os.Stdin
		if path != "-" {
			var err error
			if input, err = os.Open(path); err != nil {
				yield(failedAnswer(quoteID(path), fault.New(fault.Unreadable, "%v", errors.Unwrap(err))))
				return
			}
			defer input.Close()
		}
		judge(input)(yield)
	}
}
