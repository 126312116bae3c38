package bench

import (
	"context"
	"errors"
	"io"
	"os/exec"
	"time"

	"solward/lsp/lsptest"
)

// A server is a language server's process, with an editor that has initialized it.
type server struct {
	*lsptest.Editor
	process *exec.Cmd
	// initialize counts from the start of the process to its answer.
	initialize Cost
}

// startServer starts a server that speaks on its standard input and output. The configuration may be nil.
func (s *site) startServer(ctx context.Context, process *exec.Cmd, configuration any) (*server, error) {
	input, inputErr := process.StdinPipe()
	output, outputErr := process.StdoutPipe()
	started := time.Now()
	if err := errors.Join(inputErr, outputErr, process.Start()); err != nil {
		return nil, err
	}
	running := &server{process: process, Editor: lsptest.Connect(ctx, struct {
		io.Reader
		io.WriteCloser
	}{output, input})}
	running.Configuration = configuration
	if _, err := running.Initialize(ctx, lsptest.Params(s.dir)); err != nil {
		return nil, errors.Join(err, running.stop(ctx))
	}
	running.initialize.Wall = time.Since(started)
	return running, nil
}

func (s *server) stop(ctx context.Context) error {
	err := errors.Join(s.Shutdown(ctx), s.Exit(ctx))
	_ = s.Conn.Close() // The server may have closed it first.
	return errors.Join(err, s.process.Wait())
}
