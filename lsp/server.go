// Package lsp is solward's language server.
//
// Edits make new, immutable documents. One goroutine analyses stale files on a snapshot of them, and each edit
// cancels its work, so a report is only ever accepted for the current text. Until the next report arrives, the
// marks of the last one are shifted along with the edits, and requests are answered from those.
// A report is first published with what the file alone shows, and completed when typing pauses.
package lsp

import (
	"context"
	"errors"
	"io"
	"log/slog"
	"sync"
	"time"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"

	"solward/analyzers"
	"solward/analyzers/access"
	"solward/solc/compiler"
	"solward/solc/project"
)

// An Engine analyses snapshots, as [analyzers.Engine] does.
type Engine interface {
	Inspect(ctx context.Context, snapshot *project.Snapshot, roots []string, path string) (*analyzers.Inspection, error)
	Draft(ctx context.Context, snapshot *project.Snapshot, roots []string, path string, last *analyzers.Inspection) (*analyzers.Inspection, error)
	Link(ctx context.Context, draft *analyzers.Inspection, base *project.Snapshot) (*analyzers.Inspection, error)
	Describe(ctx context.Context, inspection *analyzers.Inspection, snapshot *project.Snapshot) ([]access.Contract, error)
	Plan(snapshot *project.Snapshot, files []string, options project.Options) []*project.Job
	Check(ctx context.Context, request analyzers.Request) (*analyzers.Report, error)
}

// Options configure a server.
type Options struct {
	Engine  Engine
	Version string
	// Downloads carries the events of the engine's compiler. It may be nil.
	Downloads <-chan compiler.Event
	// Log must not write to the protocol's stream.
	Log *slog.Logger
}

// ErrNoShutdown says that the client left without asking the server to shut down.
var ErrNoShutdown = errors.New("the editor left without a shutdown request")

type server struct {
	protocol.UnimplementedServer
	engine  Engine
	version string
	log     *slog.Logger
	conn    jsonrpc2.Conn
	client  protocol.Client

	// life ends when the server exits. Every other context derives from it.
	life  context.Context
	exit  context.CancelFunc
	tasks sync.WaitGroup
	// wake tells the analysis loop that a file has become stale.
	wake chan struct{}

	// proving is held while findings are tried in the EVM, and linking while a file is linked.
	proving, linking sync.Mutex

	// editor is set once, by initialize.
	editor editor

	// mutex guards all that follows, and the files and reports that it leads to.
	// Diagnostics are sent while it is held, so that no edit can come between a report and its version.
	mutex    sync.Mutex
	phase    phase
	settings settings
	roots    []string
	files    map[string]*file
	// running is the analysis of an open file that is under way, if any.
	running   *job
	lastEdit  time.Time
	workspace workspace
	// published holds the diagnostics that the editor shows, by path.
	published map[string][]protocol.Diagnostic
	// cancellable holds what ends each piece of work that the editor shows progress for.
	cancellable map[protocol.String]context.CancelFunc
	listingDirs []string
}

// Serve speaks the protocol on the pipe until the client exits or ctx ends.
func Serve(ctx context.Context, pipe io.ReadWriteCloser, options Options) error {
	s := &server{
		engine: options.Engine, version: options.Version, log: options.Log,
		wake:        make(chan struct{}, 1),
		settings:    settings{CompilerErrors: true, CodeLens: true},
		files:       map[string]*file{},
		published:   map[string][]protocol.Diagnostic{},
		cancellable: map[protocol.String]context.CancelFunc{},
	}
	s.life, s.exit = context.WithCancel(ctx)
	s.conn = jsonrpc2.NewConn(newTolerantStream(pipe, s.log, s.exit), jsonrpc2.WithCodec(Codec{}))
	s.client = protocol.ClientDispatcher(s.conn)
	s.tasks.Go(s.analyseStaleFiles)
	s.tasks.Go(s.watchDisk)
	s.tasks.Go(func() { s.reportDownloads(options.Downloads) })
	s.conn.Go(s.life, s.handler())

	select {
	case <-s.life.Done():
	case <-s.conn.Done():
	}
	s.exit()
	s.mutex.Lock()
	orderly := s.phase == shutDown
	s.phase = shutDown
	s.removeListings()
	s.mutex.Unlock()
	s.tasks.Wait()
	if orderly || ctx.Err() != nil {
		return nil
	}
	return errors.Join(ErrNoShutdown, s.conn.Err())
}

// background runs a task that Serve waits for. The lock must be held.
func (s *server) background(task func()) {
	if s.phase == serving {
		s.tasks.Go(task)
	}
}

// sent logs a failure to reach the editor, about which nothing else can be done.
func (s *server) sent(err error) {
	if err != nil && s.life.Err() == nil {
		s.log.Warn("the editor did not take a message", "error", err)
	}
}

func (s *server) tell(kind protocol.MessageType, message string) {
	s.sent(s.client.ShowMessage(s.life, &protocol.ShowMessageParams{Type: kind, Message: message}))
}
