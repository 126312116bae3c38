// Package editorbench times the language server as an editor sees it, beside bare compiles of the same texts.
package editorbench

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"solward/lsp/lsptest"
	"solward/solc"
)

// warmUp is the number of rounds that are not counted, while node compiles solc's WebAssembly.
const warmUp = 5

// Times holds repeated measurements of one thing.
type Times []time.Duration

// Quantile returns the time that the given share of the measurements do not exceed. It is 0 if there are none.
func (t Times) Quantile(share float64) time.Duration {
	if len(t) == 0 {
		return 0
	}
	return slices.Sorted(slices.Values(t))[int(share*float64(len(t)-1)+0.5)]
}

// A Result holds the wall times for one subject.
type Result struct {
	Subject Subject
	// Initialize counts from the start of the process, and First from didOpen, with no compiler running.
	Initialize, First time.Duration
	// Edit counts from didChange to the diagnostics of that version. HalfTyped is the same for a syntax error.
	Edit, HalfTyped Times
	Bare            Times
	// Hover is measured while a compile runs.
	Hover Times
	// Fix is the answer to a request for quick fixes. It is empty if the subject has no warning.
	Fix Times
}

// Ratio compares the median edit with the median bare compile.
func (r *Result) Ratio() float64 {
	return float64(r.Edit.Quantile(0.5)) / float64(r.Bare.Quantile(0.5))
}

type run struct {
	*lsptest.Editor
	result   *Result
	compiler *solc.Compiler
	file     uri.URI
	// typedStart and typedEnd delimit what the last edit typed.
	typedStart, typedEnd int
}

// Measure starts the program's server and edits the subject. Edits and bare compiles take turns, to share the load.
func Measure(ctx context.Context, program string, compiler *solc.Compiler, subject Subject, rounds int) (_ *Result, err error) {
	server := exec.CommandContext(ctx, program, "lsp")
	input, inputErr := server.StdinPipe()
	output, outputErr := server.StdoutPipe()
	started := time.Now()
	if err := errors.Join(inputErr, outputErr, server.Start()); err != nil {
		return nil, err
	}
	editor := lsptest.Connect(ctx, struct {
		io.Reader
		io.WriteCloser
	}{output, input})
	defer func() { err = errors.Join(err, editor.Shutdown(ctx), editor.Exit(ctx), server.Wait()) }()
	if _, err := editor.Initialize(ctx, lsptest.Params(subject.Root)); err != nil {
		return nil, err
	}
	r := &run{Editor: editor, compiler: compiler, file: uri.File(subject.Path)}
	r.result = &Result{Subject: subject, Initialize: time.Since(started)}
	if err := r.open(ctx); err != nil {
		return nil, err
	}
	for round := range warmUp + rounds {
		if round == warmUp {
			*r.result = Result{Subject: subject, Initialize: r.result.Initialize, First: r.result.First}
		}
		if err := r.round(ctx, round); err != nil {
			return nil, err
		}
	}
	return r.result, nil
}

func (r *run) open(ctx context.Context) error {
	subject := r.result.Subject
	text, err := os.ReadFile(subject.Path)
	if err != nil {
		return err
	}
	before, _, found := strings.Cut(string(text), subject.After)
	if !found {
		return fmt.Errorf("%s does not hold %q", subject.Path, subject.After)
	}
	r.typedStart = len(before) + len(subject.After)
	r.typedEnd = r.typedStart
	// The compiler's download is no part of the measure.
	if _, err := bareCompile(ctx, r.compiler, subject, string(text)); err != nil {
		return err
	}
	started := time.Now()
	if err := r.Open(ctx, r.file, string(text)); err != nil {
		return err
	}
	_, err = r.Diagnostics(ctx, r.file)
	r.result.First = time.Since(started)
	return err
}

// round types a statement that no earlier round did, so that no cache can answer: first half of it, then all.
func (r *run) round(ctx context.Context, round int) error {
	half := fmt.Sprintf(" require(block.number != %d", round)
	if _, err := r.typeText(ctx, half, &r.result.HalfTyped); err != nil {
		return err
	}
	diagnostics, err := r.typeText(ctx, half+");", &r.result.Edit)
	if err != nil {
		return err
	}
	for _, diagnostic := range diagnostics {
		if diagnostic.Code == protocol.String("not-analysed") {
			return fmt.Errorf("%s: %v", r.result.Subject.Name, diagnostic.Message)
		}
		if diagnostic.Severity == protocol.DiagnosticSeverityWarning {
			started := time.Now()
			params := &protocol.CodeActionParams{TextDocument: protocol.TextDocumentIdentifier{URI: r.file}, Range: diagnostic.Range}
			if _, err := r.CodeAction(ctx, params); err != nil {
				return err
			}
			r.result.Fix = append(r.result.Fix, time.Since(started))
		}
	}
	bare, err := bareCompile(ctx, r.compiler, r.result.Subject, r.Text(r.file))
	r.result.Bare = append(r.result.Bare, bare)
	return err
}

// typeText replaces what was typed last, and hovers on the function's name while the server works on that.
func (r *run) typeText(ctx context.Context, text string, times *Times) ([]protocol.Diagnostic, error) {
	at := r.At(r.file, "")
	at.Position = lsptest.PositionIn(r.Text(r.file), strings.LastIndex(r.Text(r.file)[:r.typedStart], "function ")+len("function "))
	started := time.Now()
	if err := r.Edit(ctx, r.file, r.typedStart, r.typedEnd, text); err != nil {
		return nil, err
	}
	r.typedEnd = r.typedStart + len(text)
	asked := time.Now()
	hover, err := r.Hover(ctx, &protocol.HoverParams{TextDocumentPositionParams: at})
	if err != nil || hover == nil {
		return nil, errors.Join(err, errors.New("no hover"))
	}
	r.result.Hover = append(r.result.Hover, time.Since(asked))
	diagnostics, err := r.Diagnostics(ctx, r.file)
	*times = append(*times, time.Since(started))
	return diagnostics, err
}

// WriteTable writes results as a Markdown table of medians, in milliseconds.
func WriteTable(out io.Writer, results []*Result) {
	fmt.Fprintln(out, "| File | Bare compile | Edit | Ratio | Half-typed edit | Hover (95th percentile) | Quick fix | First diagnostics | `initialize` |")
	fmt.Fprintln(out, "|---|--:|--:|--:|--:|--:|--:|--:|--:|")
	for _, r := range results {
		fmt.Fprintf(out, "| %s | %s | %s | %.2f | %s | %s (%s) | %s | %s | %s |\n", r.Subject.Name,
			millis(r.Bare.Quantile(0.5)), millis(r.Edit.Quantile(0.5)), r.Ratio(), millis(r.HalfTyped.Quantile(0.5)),
			millis(r.Hover.Quantile(0.5)), millis(r.Hover.Quantile(0.95)), millis(r.Fix.Quantile(0.5)),
			millis(r.First), millis(r.Initialize))
	}
}

func millis(elapsed time.Duration) string {
	switch {
	case elapsed == 0:
		return "-"
	case elapsed < 10*time.Millisecond:
		return fmt.Sprintf("%.1f", elapsed.Seconds()*1000)
	}
	return fmt.Sprint(elapsed.Milliseconds())
}
