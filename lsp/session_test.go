package lsp_test

import (
	"context"
	"fmt"
	"log/slog"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"solward/analyzers"
	"solward/lsp"
	"solward/lsp/lsptest"
	"solward/solc/solctest"
)

// patience only ends a test that hangs; it is long enough for a compiler's download.
const patience = 3 * time.Minute

// vault has one finding, on its line with the call.
const vault = `pragma solidity ^0.8.0;
contract Vault {
    mapping(address => uint256) balances;
    function deposit() external payable {
        balances[msg.sender] += msg.value;
    }
    function withdraw() external {
        uint256 amount = balances[msg.sender];
        (bool sent, ) = msg.sender.call{value: amount}("");
        require(sent);
        balances[msg.sender] = 0;
    }
}
`

// A session is a server and a scripted editor on a fresh folder.
type session struct {
	*lsptest.Editor
	t    *testing.T
	ctx  context.Context
	root string
	// served yields what Serve returned.
	served chan error
}

func realEngine() *analyzers.Engine { return analyzers.NewEngine(solctest.Compiler(), nil) }

// serve starts a server, and returns the editor's end of its pipe.
func serve(t *testing.T, options lsp.Options) (net.Conn, chan error) {
	if options.Engine == nil {
		options.Engine = realEngine()
	}
	options.Log = slog.New(slog.NewTextHandler(t.Output(), &slog.HandlerOptions{Level: slog.LevelWarn}))
	editorEnd, serverEnd := net.Pipe()
	served := make(chan error, 1)
	go func() {
		served <- lsp.Serve(context.Background(), serverEnd, options)
		serverEnd.Close()
		close(served)
	}()
	t.Cleanup(func() {
		editorEnd.Close()
		for range served {
		}
	})
	return editorEnd, served
}

// connect returns a session that is not initialized yet.
func connect(t *testing.T, options lsp.Options) *session {
	ctx, cancel := context.WithTimeout(t.Context(), patience)
	t.Cleanup(cancel)
	s := &session{t: t, ctx: ctx, root: filepath.Join(t.TempDir(), "my prójèct #1")}
	s.write("package.json", "{}")
	var pipe net.Conn
	pipe, s.served = serve(t, options)
	s.Editor = lsptest.Connect(t.Context(), pipe)
	return s
}

func start(t *testing.T) *session { return connect(t, lsp.Options{}).initialize(nil) }

func (s *session) initialize(adjust func(*protocol.InitializeParams)) *session {
	params := lsptest.Params(s.root)
	if adjust != nil {
		adjust(params)
	}
	_, err := s.Initialize(s.ctx, params)
	s.must(err)
	return s
}

func (s *session) must(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
}

func (s *session) uri(name string) uri.URI { return uri.File(filepath.Join(s.root, name)) }

func (s *session) write(name, text string) {
	path := filepath.Join(s.root, name)
	s.must(os.MkdirAll(filepath.Dir(path), 0o755))
	s.must(os.WriteFile(path, []byte(text), 0o644))
}

// open saves a file and opens it.
func (s *session) open(name, text string) uri.URI {
	s.write(name, text)
	s.must(s.Open(s.ctx, s.uri(name), text))
	return s.uri(name)
}

// replace edits the first place where a buffer holds the old text.
func (s *session) replace(location uri.URI, old, replacement string) {
	start := strings.Index(s.Text(location), old)
	s.must(s.Edit(s.ctx, location, start, start+len(old), replacement))
}

// summary gives each diagnostic as its code and its line, counted from 1.
func summary(diagnostics []protocol.Diagnostic) []string {
	var lines []string
	for _, diagnostic := range diagnostics {
		lines = append(lines, fmt.Sprintf("%v:%d", diagnostic.Code, diagnostic.Range.Start.Line+1))
	}
	slices.Sort(lines)
	return lines
}

// expect checks the first diagnostics of a buffer's current version.
func (s *session) expect(location uri.URI, want ...string) []protocol.Diagnostic {
	s.t.Helper()
	diagnostics, err := s.Diagnostics(s.ctx, location)
	s.must(err)
	if got := summary(diagnostics); !slices.Equal(got, want) {
		s.t.Fatalf("got %v, want %v\n%+v", got, want, diagnostics)
	}
	return diagnostics
}

// eventually waits for diagnostics that no edit of the file itself brings about.
func (s *session) eventually(location uri.URI, want ...string) {
	s.t.Helper()
	var got []string
	err := s.Await(s.ctx, func(heard *lsptest.Heard) bool {
		got = summary(heard.Diagnostics[location].Diagnostics)
		return slices.Equal(got, want)
	})
	if err != nil {
		s.t.Fatalf("got %v, want %v: %v", got, want, err)
	}
}

func (s *session) awaitState(location uri.URI, state string) {
	s.t.Helper()
	s.must(s.Await(s.ctx, func(heard *lsptest.Heard) bool { return heard.Statuses[location].State == state }))
}

func (s *session) hover(at protocol.TextDocumentPositionParams) string {
	hover, err := s.Hover(s.ctx, &protocol.HoverParams{TextDocumentPositionParams: at})
	s.must(err)
	if hover == nil {
		return ""
	}
	return hover.Contents.(*protocol.MarkupContent).Value
}

func (s *session) actions(at protocol.TextDocumentPositionParams) []*protocol.CodeAction {
	offered, err := s.CodeAction(s.ctx, &protocol.CodeActionParams{
		TextDocument: at.TextDocument, Range: protocol.Range{Start: at.Position, End: at.Position},
	})
	s.must(err)
	var actions []*protocol.CodeAction
	for _, action := range offered {
		actions = append(actions, action.(*protocol.CodeAction))
	}
	return actions
}

func (s *session) lenses(location uri.URI) []protocol.CodeLens {
	lenses, err := s.CodeLens(s.ctx, &protocol.CodeLensParams{TextDocument: protocol.TextDocumentIdentifier{URI: location}})
	s.must(err)
	return lenses
}

func (s *session) checkWorkspace() {
	_, err := s.ExecuteCommand(s.ctx, &protocol.ExecuteCommandParams{Command: "solward.check"})
	s.must(err)
}

func wantParts(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is missing from:\n%s", part, text)
		}
	}
}
