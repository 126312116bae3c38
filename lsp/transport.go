package lsp

import (
	"bytes"
	"context"
	"errors"
	"io"
	"log/slog"
	"runtime/debug"
	"sync"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
)

// maxBadHeaders is how many unreadable headers in a row mean that the framing is lost for good.
// The server then exits, so that the editor restarts it, rather than run on deaf.
const maxBadHeaders = 8

// Codec encodes the protocol's unions and optional fields, which encoding/json would drop.
type Codec struct{}

// Marshal implements [jsonrpc2.Codec].
func (Codec) Marshal(value any) ([]byte, error) { return protocol.Marshal(value) }

// Unmarshal implements [jsonrpc2.Codec].
func (Codec) Unmarshal(data []byte, value any) error { return protocol.Unmarshal(data, value) }

type frameReader interface {
	ReadFrame(context.Context) ([]byte, int64, error)
}

// A tolerantStream skips malformed messages, on which the library's own stream ends the connection.
type tolerantStream struct {
	jsonrpc2.Stream
	frames frameReader
	log    *slog.Logger
	// ended is called when nothing more can be read. The connection itself ends only after its slow requests.
	ended func()
}

func newTolerantStream(pipe io.ReadWriteCloser, log *slog.Logger, ended func()) jsonrpc2.Stream {
	stream := jsonrpc2.NewHeaderStream(pipe)
	return &tolerantStream{Stream: stream, frames: stream.(frameReader), log: log, ended: ended}
}

func (t *tolerantStream) Read(ctx context.Context) (jsonrpc2.Message, int64, error) {
	for badHeaders := 0; ; {
		frame, size, err := t.frames.ReadFrame(ctx)
		if errors.Is(err, jsonrpc2.ErrInvalidHeader) && badHeaders < maxBadHeaders {
			badHeaders++
			t.log.Warn("skipped a malformed header")
			continue
		}
		if err != nil {
			if !errors.Is(err, io.EOF) && ctx.Err() == nil {
				t.log.Error("cannot read from the editor", "error", err)
			}
			t.ended()
			return nil, 0, err
		}
		message, err := jsonrpc2.DecodeMessage(bytes.Clone(frame))
		if err == nil {
			return message, size, nil
		}
		t.log.Warn("skipped a malformed message", "error", err)
		if _, err := t.Write(ctx, jsonrpc2.NewResponse(jsonrpc2.ID{}, nil, err)); err != nil {
			return nil, 0, err
		}
	}
}

// handler serves messages one at a time, in wire order, so a request sees every edit sent before it.
// A slow request releases the connection itself, with [release].
func (s *server) handler() jsonrpc2.Handler {
	dispatch := s.enforceLifecycle(protocol.ServerHandler(s, jsonrpc2.MethodNotFoundHandler))
	return s.survive(s.cancellation(dispatch))
}

type releaseKey struct{}

// release lets later messages be served while the handler of this context goes on.
func release(ctx context.Context) { ctx.Value(releaseKey{}).(func())() }

// cancellation gives each request a context that $/cancelRequest ends. The library's own contexts are pooled,
// and one derived from them, as its CancelHandler does, can touch its parent after reuse and panic.
func (s *server) cancellation(next jsonrpc2.Handler) jsonrpc2.Handler {
	var inFlight sync.Map
	return func(pooled context.Context, request *jsonrpc2.Request) (any, error) {
		if request.Method() == protocol.MethodCancelRequest {
			var params protocol.CancelParams
			err := protocol.Unmarshal(request.Params(), &params)
			if cancel, ok := inFlight.Load(requestID(params.ID)); ok {
				cancel.(context.CancelFunc)()
			}
			return nil, err
		}
		ctx, cancel := context.WithCancel(s.life)
		defer cancel()
		if request.IsCall() {
			inFlight.Store(request.ID(), cancel)
			defer inFlight.Delete(request.ID())
		}
		return next(context.WithValue(ctx, releaseKey{}, func() { jsonrpc2.Async(pooled) }), request)
	}
}

func requestID(token protocol.ProgressToken) (id jsonrpc2.ID) {
	switch token := token.(type) {
	case protocol.Integer:
		id = jsonrpc2.NewNumberID(int64(token))
	case protocol.String:
		id = jsonrpc2.NewStringID(string(token))
	}
	return id
}

// survive keeps a panic or a failed notification from closing the connection, as the library would.
func (s *server) survive(next jsonrpc2.Handler) jsonrpc2.Handler {
	return func(ctx context.Context, request *jsonrpc2.Request) (result any, err error) {
		defer func() {
			if cause := recover(); cause != nil {
				s.log.Error("panic", "method", request.Method(), "cause", cause, "stack", string(debug.Stack()))
				result, err = nil, jsonrpc2.Errorf(jsonrpc2.InternalError, "internal error: %v", cause)
			}
			switch {
			case errors.Is(err, context.Canceled):
				err = protocol.ErrRequestCancelled
			case err != nil && !errors.Is(err, jsonrpc2.ErrMethodNotFound):
				s.log.Warn("message refused", "method", request.Method(), "error", err)
			}
			if !request.IsCall() {
				err = nil
			}
		}()
		return next(ctx, request)
	}
}
