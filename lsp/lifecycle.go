package lsp

import (
	"context"
	"encoding/json"
	"slices"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"

	"solward/solc"
)

type phase int

const (
	starting phase = iota
	serving
	shutDown
)

// editor holds what the client can do.
type editor struct {
	encoding solc.Encoding
	// extension is true for solward's own client, which shows statuses and opcode listings itself.
	extension      bool
	markdown       bool
	progress       bool
	showsDocuments bool
	refreshesLens  bool
	versionedEdits bool
}

// settings are the user's choices in the editor. What decides the findings is in solward.toml instead.
type settings struct {
	CompilerErrors bool `json:"compilerErrors"`
	CodeLens       bool `json:"codeLens"`
}

var encodings = map[protocol.PositionEncodingKind]solc.Encoding{
	protocol.PositionEncodingKindUTF8:  solc.UTF8,
	protocol.PositionEncodingKindUTF16: solc.UTF16,
	protocol.PositionEncodingKindUTF32: solc.UTF32,
}

// enforceLifecycle refuses what the protocol forbids before initialize and after shutdown.
func (s *server) enforceLifecycle(next jsonrpc2.Handler) jsonrpc2.Handler {
	return func(ctx context.Context, request *jsonrpc2.Request) (any, error) {
		s.mutex.Lock()
		current := s.phase
		s.mutex.Unlock()
		initializing := request.Method() == protocol.MethodInitialize
		switch {
		case request.Method() == protocol.MethodExit:
			s.exit()
			return nil, nil
		case current == starting && !initializing:
			return nil, jsonrpc2.NewError(jsonrpc2.ServerNotInitialized, "the server is not initialized")
		case current == serving && initializing:
			return nil, jsonrpc2.NewError(jsonrpc2.InvalidRequest, "the server is already initialized")
		case current == shutDown:
			return nil, jsonrpc2.NewError(jsonrpc2.InvalidRequest, "the server is shutting down")
		}
		return next(ctx, request)
	}
}

func (s *server) Initialize(_ context.Context, params *protocol.InitializeParams) (*protocol.InitializeResult, error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	options := struct {
		settings
		Extension bool `json:"extension"`
	}{settings: s.settings}
	s.readSettings(params.InitializationOptions, &options)
	s.settings = options.settings

	encoding := chooseEncoding(valueOf(params.Capabilities.General).PositionEncodings)
	window, workspace := valueOf(params.Capabilities.Window), valueOf(params.Capabilities.Workspace)
	s.editor = editor{
		encoding:       encodings[encoding],
		extension:      options.Extension,
		markdown:       slices.Contains(valueOf(valueOf(params.Capabilities.TextDocument).Hover).ContentFormat, protocol.MarkupKindMarkdown),
		progress:       valueOf(window.WorkDoneProgress),
		showsDocuments: valueOf(window.ShowDocument).Support,
		refreshesLens:  valueOf(valueOf(workspace.CodeLens).RefreshSupport),
		versionedEdits: valueOf(valueOf(workspace.WorkspaceEdit).DocumentChanges),
	}
	folders, _ := params.WorkspaceFolders.Get()
	if root := params.RootURI; len(folders) == 0 && root != nil { //nolint:staticcheck // Clients without folders send only this.
		folders = []protocol.WorkspaceFolder{{URI: *root}}
	}
	s.roots = folderPaths(folders)
	s.phase = serving
	s.log.Info("started", "version", s.version, "folders", s.roots)

	return &protocol.InitializeResult{
		ServerInfo: protocol.ServerInfo{Name: source, Version: protocol.NewOptional(s.version)},
		Capabilities: protocol.ServerCapabilities{
			PositionEncoding: encoding,
			TextDocumentSync: &protocol.TextDocumentSyncOptions{
				OpenClose: new(true),
				Change:    new(protocol.TextDocumentSyncKindIncremental),
				Save:      protocol.Boolean(true),
			},
			HoverProvider:          protocol.Boolean(true),
			CodeActionProvider:     &protocol.CodeActionOptions{CodeActionKinds: []protocol.CodeActionKind{protocol.CodeActionKindQuickFix}},
			CodeLensProvider:       &protocol.CodeLensOptions{},
			ExecuteCommandProvider: protocol.ExecuteCommandOptions{Commands: []string{checkCommand, opcodesCommand, testCommand}},
			Workspace: &protocol.WorkspaceOptions{WorkspaceFolders: &protocol.WorkspaceFoldersServerCapabilities{
				Supported: new(true), ChangeNotifications: protocol.Boolean(true),
			}},
		},
	}, nil
}

// chooseEncoding takes the first that the client offers. Every client must know UTF-16.
func chooseEncoding(offered []protocol.PositionEncodingKind) protocol.PositionEncodingKind {
	for _, kind := range offered {
		if _, known := encodings[kind]; known {
			return kind
		}
	}
	return protocol.PositionEncodingKindUTF16
}

func valueOf[T any](pointer *T) (value T) {
	if pointer != nil {
		value = *pointer
	}
	return value
}

func folderPaths(folders []protocol.WorkspaceFolder) []string {
	var paths []string
	for _, folder := range folders {
		if folder.URI.IsFile() {
			paths = append(paths, filePath(folder.URI))
		}
	}
	return paths
}

// readSettings overwrites the settings that the client names.
func (s *server) readSettings(value protocol.LSPAny, into any) {
	if len(value) == 0 {
		return
	}
	if err := json.Unmarshal(value, into); err != nil {
		s.log.Warn("some settings are not understood", "error", err)
	}
}

func (s *server) Initialized(context.Context, *protocol.InitializedParams) error { return nil }

func (s *server) SetTrace(context.Context, *protocol.SetTraceParams) error { return nil }

func (s *server) Shutdown(context.Context) error {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.phase = shutDown
	s.running.stop()
	s.workspace.running.stop()
	return nil
}

func (s *server) DidChangeConfiguration(_ context.Context, params *protocol.DidChangeConfigurationParams) error {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	before := s.settings
	s.readSettings(params.Settings, &struct {
		Solward *settings `json:"solward"`
	}{&s.settings})
	if s.settings != before {
		s.publishAll(nil)
		s.refreshLenses()
	}
	return nil
}

func (s *server) DidChangeWorkspaceFolders(_ context.Context, params *protocol.DidChangeWorkspaceFoldersParams) error {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	removed := folderPaths(params.Event.Removed)
	// Analyses under way still read the old slice.
	roots := slices.DeleteFunc(slices.Clone(s.roots), func(root string) bool { return slices.Contains(removed, root) })
	s.roots = slices.Concat(roots, folderPaths(params.Event.Added))
	s.running.stop()
	for _, open := range s.files {
		s.invalidate(open)
	}
	s.recheck()
	return nil
}
