package lsp_test

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/Masterminds/semver/v3"
	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"

	"solward/analyzers"
	"solward/lsp"
	"solward/lsp/lsptest"
	"solward/solc/compiler"
	"solward/solc/project"
)

// A hookedEngine calls a function with a file's text before it analyses it.
type hookedEngine struct {
	*analyzers.Engine
	before func(ctx context.Context, text string)
}

func (e hookedEngine) Draft(ctx context.Context, snapshot *project.Snapshot, roots []string, path string, last *analyzers.Inspection) (*analyzers.Inspection, error) {
	text, _ := snapshot.Read(path)
	e.before(ctx, text)
	// An engine need not notice in time that it was cancelled.
	return e.Engine.Draft(context.WithoutCancel(ctx), snapshot, roots, path, last)
}

func startHooked(t *testing.T, before func(ctx context.Context, text string)) *session {
	return connect(t, lsp.Options{Engine: hookedEngine{realEngine(), before}}).initialize(nil)
}

func wantCode(t *testing.T, err error, code jsonrpc2.Code) {
	t.Helper()
	if refusal, ok := errors.AsType[*jsonrpc2.Error](err); !ok || refusal.Code != code {
		t.Errorf("got %v, want code %d", err, code)
	}
}

func TestLifecycle(t *testing.T) {
	s := connect(t, lsp.Options{})
	_, err := s.Hover(s.ctx, &protocol.HoverParams{TextDocumentPositionParams: protocol.TextDocumentPositionParams{TextDocument: protocol.TextDocumentIdentifier{URI: s.uri("A.sol")}}})
	wantCode(t, err, jsonrpc2.ServerNotInitialized)
	s.initialize(nil)
	_, err = s.Initialize(s.ctx, lsptest.Params())
	wantCode(t, err, jsonrpc2.InvalidRequest)
	s.must(s.Shutdown(s.ctx))
	wantCode(t, s.Shutdown(s.ctx), jsonrpc2.InvalidRequest)
	s.must(s.Exit(s.ctx))
	s.must(<-s.served)

	s = start(t)
	s.must(s.Exit(s.ctx))
	if err := <-s.served; !errors.Is(err, lsp.ErrNoShutdown) {
		t.Errorf("exit without shutdown: %v", err)
	}
}

func TestMalformedMessagesDoNotEndTheServer(t *testing.T) {
	pipe, _ := serve(t, lsp.Options{})
	frame := func(body string) string { return fmt.Sprintf("Content-Length: %d\r\n\r\n%s", len(body), body) }
	go io.WriteString(pipe, strings.Join([]string{ //nolint:errcheck // A failed write shows as a missing answer.
		frame(`{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"capabilities":{},"initializationOptions":7}}`),
		"stray words\r\n",
		frame(`{"jsonrpc":`),
		frame(`[]`),
		frame(`{"jsonrpc":"2.0","method":"$/unknown"}`),
		frame(`{"jsonrpc":"2.0","method":"$/cancelRequest","params":{"id":{}}}`),
		frame(`{"jsonrpc":"2.0","method":"textDocument/didOpen","params":{"textDocument":7}}`),
		frame(`{"jsonrpc":"2.0","method":"textDocument/didChange","params":{"textDocument":{"uri":"file:///closed.sol"},"contentChanges":[]}}`),
		frame(`{"jsonrpc":"2.0","id":99,"result":null}`),
		frame(`{"jsonrpc":"2.0","id":2,"method":"unknown/method","params":{}}`),
		frame(`{"jsonrpc":"2.0","id":3,"method":"workspace/executeCommand","params":{"command":"solward.opcodes"}}`),
		frame(`{"jsonrpc":"2.0","id":4,"method":"shutdown"}`),
	}, ""))
	var answers strings.Builder
	for reader := bufio.NewReader(pipe); !strings.Contains(answers.String(), `"id":4,"result":null`); {
		part, err := reader.ReadString('}')
		if err != nil {
			t.Fatalf("%v after %s", err, answers.String())
		}
		answers.WriteString(part)
	}
	wantParts(t, answers.String(), `"id":null,"error":{"code":-32700`, `"id":2,"error":{"code":-32601`, `"id":3,"error":{"code":-32602`)
}

func TestPositionsOutOfRange(t *testing.T) {
	s := start(t)
	file := s.open("Vault.sol", vault)
	s.expect(file, "reentrancy:9")
	at := s.At(file, "Vault")
	at.Position = protocol.Position{Line: 1<<31 - 1, Character: 1<<31 - 1}
	if hover, actions := s.hover(at), s.actions(at); hover != "" || len(actions) > 0 {
		t.Errorf("got %q and %v", hover, actions)
	}
}

func TestAPanicIsAProblemAndTheServerGoesOn(t *testing.T) {
	var failed atomic.Bool
	s := startHooked(t, func(context.Context, string) {
		if !failed.Swap(true) {
			panic("a rule failed")
		}
	})
	file := s.open("Vault.sol", vault)
	wantParts(t, fmt.Sprint(s.expect(file, "not-analysed:1")[0].Message), "a rule failed")
	s.must(s.DidSave(s.ctx, &protocol.DidSaveTextDocumentParams{TextDocument: protocol.TextDocumentIdentifier{URI: file}}))
	s.eventually(file, "reentrancy:9")
}

func TestWhileACompileRuns(t *testing.T) {
	entered := make(chan struct{}, 1)
	s := startHooked(t, func(ctx context.Context, text string) {
		if strings.Contains(text, "slow") {
			entered <- struct{}{}
			<-ctx.Done()
		}
	})
	file := s.open("Vault.sol", vault)
	s.expect(file, "reentrancy:9")
	s.replace(file, "contract", "// slow\ncontract")
	slowVersion := s.Version(file)
	s.must(s.Await(s.ctx, func(heard *lsptest.Heard) bool {
		heard.OnDiagnostics = func(params protocol.PublishDiagnosticsParams) {
			if version, _ := params.Version.Get(); version == slowVersion {
				t.Error("diagnostics came for a version that was overtaken")
			}
		}
		return true
	}))
	<-entered
	s.awaitState(file, "compiling")
	wantParts(t, s.hover(s.At(file, "withdraw")), "reentrancy", "[line 12]")

	// A request for fixes waits for the compile, and can be cancelled.
	at := s.At(file, theCall)
	answer := make(chan error)
	go func() {
		_, err := s.Conn.Call(s.ctx, protocol.MethodTextDocumentCodeAction, &protocol.CodeActionParams{TextDocument: at.TextDocument}, nil)
		answer <- err
	}()
	for waiting := true; waiting; {
		// The request's number is not known until it returns.
		for id := range 10 {
			s.must(s.Conn.Notify(s.ctx, protocol.MethodCancelRequest, &protocol.CancelParams{ID: protocol.Integer(id)}))
		}
		select {
		case err := <-answer:
			wantCode(t, err, protocol.CodeRequestCancelled)
			waiting = false
		default:
		}
	}
	s.replace(file, "slow", "\n")
	s.expect(file, "reentrancy:11")
}

func TestADownloadShowsProgress(t *testing.T) {
	downloads := make(chan compiler.Event)
	s := connect(t, lsp.Options{Downloads: downloads}).initialize(nil)
	version := semver.MustParse("0.8.30")
	downloads <- compiler.Event{Version: version, Received: 2 << 20, Total: 8 << 20}
	downloads <- compiler.Event{Version: version, Done: true}
	var progress string
	s.must(s.Await(s.ctx, func(heard *lsptest.Heard) bool {
		progress = strings.Join(heard.Progress, "\n")
		return strings.Contains(progress, `"end"`)
	}))
	wantParts(t, progress, "Downloading solc 0.8.30", `"percentage":25`)
}
