package bench

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"solward/lsp/lsptest"
	"solward/solc"
	"solward/solc/compiler"
)

const (
	// warmUp is the number of rounds that are not counted, while node compiles solc's WebAssembly.
	warmUp     = 5
	editRounds = 21
)

// A typist types into one document, for one server.
type typist struct {
	*server
	site     *site
	document Document
	path     string
	// typedStart and typedEnd delimit what the last edit typed.
	typedStart, typedEnd int
}

func (s *site) newTypist(running *server, document Document) (*typist, error) {
	before, _, found := strings.Cut(document.Files[document.path()], document.After)
	if !found {
		return nil, fmt.Errorf("the contract does not hold %q", document.After)
	}
	at := len(before) + len(document.After)
	return &typist{running, s, document, filepath.Join(s.dir, document.path()), at, at}, nil
}

func (t *typist) file() uri.URI { return uri.File(t.path) }

func (t *typist) open(ctx context.Context) error {
	return t.Open(ctx, t.file(), t.document.Files[t.document.path()])
}

// retype replaces what was typed last.
func (t *typist) retype(ctx context.Context, text string) error {
	end := t.typedEnd
	t.typedEnd = t.typedStart + len(text)
	return t.Edit(ctx, t.file(), t.typedStart, end, text)
}

// statement differs from round to round, so that no cache can answer.
func statement(round int) string { return fmt.Sprintf(" require(block.number != %d);", round) }

// editing holds a server's times. Each of edits and halfTyped runs from didChange to the diagnostics of that version.
type editing struct {
	initialize, first                     Cost
	edits, halfTyped, bare, hovers, fixes []Cost
}

// Editor times both language servers on a document.
func (b Bench) Editor(ctx context.Context, document Document) error {
	return withSite(ctx, document.Subject, func(s *site) error {
		ours, err := b.editWithSolward(ctx, s, document)
		if err != nil {
			return err
		}
		wake, err := b.editWithWake(ctx, s, document)
		if err != nil {
			return fmt.Errorf("with Wake: %w", err)
		}
		rows := &section{b.Out, fmt.Sprintf("%s (solc %s)", document.Name, s.version)}
		rows.add("`initialize`", entry{"solward", ours.initialize}, entry{"Wake", wake.initialize})
		rows.add("first diagnostics", entry{"solward", ours.first}, entry{"Wake", wake.first})
		rows.add("edit", entry{"solward", median(ours.edits)}, entry{"Wake", median(wake.edits)}, entry{"bare solc", median(ours.bare)})
		rows.add("half-typed edit", entry{"solward", median(ours.halfTyped)})
		slices.SortFunc(ours.hovers, func(a, b Cost) int { return int(a.Wall - b.Wall) })
		rows.add("hover, 95th percentile", entry{"solward", ours.hovers[len(ours.hovers)*95/100]})
		if len(ours.fixes) > 0 {
			rows.add("quick fix", entry{"solward", median(ours.fixes)})
		}
		return nil
	})
}

// editWithSolward lets edits and bare compiles take turns, so that both meet the same load.
func (b Bench) editWithSolward(ctx context.Context, s *site, document Document) (_ *editing, err error) {
	running, err := s.startServer(ctx, s.command(ctx, b.Solward, "lsp"), nil)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, running.stop(ctx)) }()
	t, err := s.newTypist(running, document)
	if err != nil {
		return nil, err
	}
	started := time.Now()
	if err := t.open(ctx); err != nil {
		return nil, err
	}
	if _, err := t.Diagnostics(ctx, t.file()); err != nil {
		return nil, err
	}
	times := &editing{initialize: running.initialize, first: since(started)}
	bare := solc.NewCompiler(compiler.Options{})
	defer bare.Close()
	for round := range warmUp + editRounds {
		counted := times
		if round < warmUp {
			counted = &editing{}
		}
		if err := t.typeStatement(ctx, statement(round), counted); err != nil {
			return nil, err
		}
		cost, err := t.bareCompile(ctx, bare, t.Text(t.file()))
		if err != nil {
			return nil, err
		}
		counted.bare = append(counted.bare, cost)
	}
	return times, nil
}

func since(started time.Time) Cost { return Cost{Wall: time.Since(started)} }

// typeStatement types first half of a statement and then all, and asks for the fixes of each warning.
func (t *typist) typeStatement(ctx context.Context, text string, times *editing) error {
	if _, err := t.typeAndHover(ctx, strings.TrimSuffix(text, ");"), &times.halfTyped, &times.hovers); err != nil {
		return err
	}
	diagnostics, err := t.typeAndHover(ctx, text, &times.edits, &times.hovers)
	for _, diagnostic := range diagnostics {
		if diagnostic.Code == protocol.String("not-analysed") {
			return fmt.Errorf("%v", diagnostic.Message)
		}
		if diagnostic.Severity == protocol.DiagnosticSeverityWarning {
			started := time.Now()
			params := &protocol.CodeActionParams{TextDocument: protocol.TextDocumentIdentifier{URI: t.file()}, Range: diagnostic.Range}
			if _, err := t.CodeAction(ctx, params); err != nil {
				return err
			}
			times.fixes = append(times.fixes, since(started))
		}
	}
	return err
}

// typeAndHover hovers on the function's name while the server works on the edit.
func (t *typist) typeAndHover(ctx context.Context, text string, edits, hovers *[]Cost) ([]protocol.Diagnostic, error) {
	at, before := t.At(t.file(), ""), t.Text(t.file())[:t.typedStart]
	at.Position = lsptest.PositionIn(before, strings.LastIndex(before, "function ")+len("function "))
	started := time.Now()
	if err := t.retype(ctx, text); err != nil {
		return nil, err
	}
	asked := time.Now()
	hover, err := t.Hover(ctx, &protocol.HoverParams{TextDocumentPositionParams: at})
	if err != nil || hover == nil {
		return nil, errors.Join(err, errors.New("no hover"))
	}
	*hovers = append(*hovers, since(asked))
	diagnostics, err := t.Diagnostics(ctx, t.file())
	*edits = append(*edits, since(started))
	return diagnostics, err
}
