package lsp

import (
	"context"
	"os"
	"path/filepath"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"
)

const (
	checkCommand = "solward.check"
	// These take a text document and a position: in a function, and on a confirmed finding.
	opcodesCommand = "solward.opcodes"
	testCommand    = "solward.test"
)

// A Listing is a function's opcodes beside their source lines.
type Listing struct {
	Name string `json:"name"`
	Text string `json:"text"`
}

func commandAt(title, name string, location uri.URI, position protocol.Position) protocol.Command {
	// A URI and two numbers can always be encoded.
	argument, _ := protocol.Marshal(&protocol.TextDocumentPositionParams{
		TextDocument: protocol.TextDocumentIdentifier{URI: location}, Position: position,
	})
	return protocol.Command{Title: title, Command: name, Arguments: []protocol.LSPAny{argument}}
}

func (s *server) ExecuteCommand(ctx context.Context, params *protocol.ExecuteCommandParams) (protocol.LSPAny, error) {
	nothing := protocol.LSPAny("null")
	var at protocol.TextDocumentPositionParams
	switch {
	case params.Command == checkCommand:
		return nothing, s.checkWorkspace(ctx)
	case params.Command != opcodesCommand && params.Command != testCommand:
		return nil, jsonrpc2.Errorf(jsonrpc2.InvalidParams, "unknown command %q", params.Command)
	case len(params.Arguments) != 1 || protocol.Unmarshal(params.Arguments[0], &at) != nil:
		return nil, jsonrpc2.Errorf(jsonrpc2.InvalidParams, "%s takes one text document and position", params.Command)
	case params.Command == testCommand:
		return nothing, s.writeTests(ctx, at)
	}
	return s.showOpcodes(ctx, at)
}

func (s *server) showOpcodes(ctx context.Context, at protocol.TextDocumentPositionParams) (protocol.LSPAny, error) {
	listing, err := s.listing(ctx, at)
	if err != nil {
		return nil, err
	}
	if listing == nil {
		s.tell(protocol.MessageTypeInfo, "solward: put the cursor in a function that compiles, to see its opcodes.")
	} else if s.editor.showsDocuments && !s.editor.extension {
		if err := s.showListing(ctx, listing); err != nil {
			return nil, err
		}
	}
	return protocol.Marshal(listing)
}

// listing returns nil if there is no analysed function at the position.
func (s *server) listing(ctx context.Context, at protocol.TextDocumentPositionParams) (*Listing, error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	release(ctx)
	open := s.files[s.pathOf(at.TextDocument.URI)]
	if open == nil {
		return nil, nil
	}
	current, err := s.current(ctx, open)
	if err != nil || current.view == nil || current.failed {
		return nil, err
	}
	cursor := place{open.path, protocol.Range{Start: at.Position, End: at.Position}}
	profile := current.view.profileAt(cursor)
	if profile == nil || current.skips(cursor) {
		return nil, nil
	}
	return &Listing{Name: profile.Name, Text: profile.Listing(current.view.version)}, nil
}

// showListing opens a listing in an editor that can only show files.
func (s *server) showListing(ctx context.Context, listing *Listing) error {
	path, err := s.writeListing(listing)
	if err == nil {
		_, err = s.client.ShowDocument(ctx, &protocol.ShowDocumentParams{URI: uri.File(path), TakeFocus: new(true)})
	}
	return err
}

// writeListing uses a new folder each time, because editors do not reload a file that they already show.
func (s *server) writeListing(listing *Listing) (string, error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	folder, err := os.MkdirTemp("", "solward-opcodes-")
	if err != nil {
		return "", err
	}
	s.listingDirs = append(s.listingDirs, folder)
	path := filepath.Join(folder, listing.Name+".opcodes")
	return path, os.WriteFile(path, []byte(listing.Text), 0o600)
}

func (s *server) removeListings() {
	for _, folder := range s.listingDirs {
		if err := os.RemoveAll(folder); err != nil {
			s.log.Warn("an opcode listing was left behind", "error", err)
		}
	}
}
