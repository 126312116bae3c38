// Package lsptest is a scripted editor, for tests and benchmarks of the language server.
package lsptest

import (
	"context"
	"fmt"
	"io"
	"slices"
	"sync"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"solward/lsp"
)

// An Editor talks to one server. Its methods are for one goroutine at a time, unless they only make requests.
type Editor struct {
	protocol.Server
	Conn    jsonrpc2.Conn
	buffers map[uri.URI]*buffer
	// Configuration answers a server that asks for its settings. It must be set before the server is initialized.
	Configuration any

	mutex sync.Mutex
	heard Heard
	// news is closed and replaced whenever something is heard.
	news chan struct{}
}

// Heard is all that the server has sent unasked.
type Heard struct {
	// Diagnostics and Statuses hold the latest for each file.
	Diagnostics map[uri.URI]protocol.PublishDiagnosticsParams
	Statuses    map[uri.URI]lsp.Status
	Messages    []string
	// Progress holds the value of each progress notification, and Shown each document that the server opened.
	Progress []string
	Shown    []uri.URI
	// OnDiagnostics, if set, sees every publication.
	OnDiagnostics func(protocol.PublishDiagnosticsParams)
}

// Connect starts reading from a server. It sends nothing.
func Connect(ctx context.Context, pipe io.ReadWriteCloser) *Editor {
	conn := jsonrpc2.NewConn(jsonrpc2.NewStream(pipe), jsonrpc2.WithCodec(lsp.Codec{}))
	editor := &Editor{
		Server: protocol.ServerDispatcher(conn), Conn: conn, buffers: map[uri.URI]*buffer{}, news: make(chan struct{}),
		heard: Heard{Diagnostics: map[uri.URI]protocol.PublishDiagnosticsParams{}, Statuses: map[uri.URI]lsp.Status{}},
	}
	conn.Go(ctx, editor.hear)
	return editor
}

// Params returns what a capable editor with the given folders sends to initialize a server.
func Params(folders ...string) *protocol.InitializeParams {
	var workspace []protocol.WorkspaceFolder
	for _, folder := range folders {
		workspace = append(workspace, protocol.WorkspaceFolder{URI: uri.File(folder), Name: folder})
	}
	params := &protocol.InitializeParams{
		InitializationOptions: protocol.LSPAny(`{"extension": true}`),
		Capabilities: protocol.ClientCapabilities{
			Window: &protocol.WindowClientCapabilities{
				WorkDoneProgress: new(true), ShowDocument: &protocol.ShowDocumentClientCapabilities{Support: true},
			},
			TextDocument: &protocol.TextDocumentClientCapabilities{
				Hover: &protocol.HoverClientCapabilities{ContentFormat: []protocol.MarkupKind{protocol.MarkupKindMarkdown}},
			},
		},
	}
	params.WorkspaceFolders = protocol.NewNullable(workspace)
	return params
}

func (e *Editor) hear(_ context.Context, request *jsonrpc2.Request) (result any, err error) {
	e.mutex.Lock()
	defer e.mutex.Unlock()
	switch raw := request.Params(); request.Method() {
	case protocol.MethodTextDocumentPublishDiagnostics:
		var params protocol.PublishDiagnosticsParams
		err = protocol.Unmarshal(raw, &params)
		e.heard.Diagnostics[params.URI] = params
		if e.heard.OnDiagnostics != nil {
			e.heard.OnDiagnostics(params)
		}
	case lsp.StatusMethod:
		var status lsp.Status
		err = protocol.Unmarshal(raw, &status)
		e.heard.Statuses[status.URI] = status
	case protocol.MethodWindowShowMessage:
		var params protocol.ShowMessageParams
		err = protocol.Unmarshal(raw, &params)
		e.heard.Messages = append(e.heard.Messages, params.Message)
	case protocol.MethodWorkspaceConfiguration:
		result = []any{e.Configuration}
	case protocol.MethodProgress:
		e.heard.Progress = append(e.heard.Progress, string(raw))
	case protocol.MethodWindowShowDocument:
		var params protocol.ShowDocumentParams
		err = protocol.Unmarshal(raw, &params)
		e.heard.Shown, result = append(e.heard.Shown, params.URI), &protocol.ShowDocumentResult{Success: true}
	}
	close(e.news)
	e.news = make(chan struct{})
	return result, err
}

// Await returns once the condition holds. The condition may read and change what was heard, but not keep it.
func (e *Editor) Await(ctx context.Context, condition func(*Heard) bool) error {
	for {
		e.mutex.Lock()
		met, news := condition(&e.heard), e.news
		e.mutex.Unlock()
		if met {
			return nil
		}
		select {
		case <-news:
		case <-e.Conn.Done():
			return fmt.Errorf("the server left: %w", io.ErrUnexpectedEOF)
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

// Diagnostics waits for those of an open file's current version.
func (e *Editor) Diagnostics(ctx context.Context, location uri.URI) (diagnostics []protocol.Diagnostic, err error) {
	err = e.Await(ctx, func(heard *Heard) bool {
		version, _ := heard.Diagnostics[location].Version.Get()
		diagnostics = slices.Clone(heard.Diagnostics[location].Diagnostics)
		return version == e.Version(location)
	})
	return diagnostics, err
}
