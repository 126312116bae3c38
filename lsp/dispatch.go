package lsp

import (
	"context"
	"errors"
	"runtime/debug"
	"sync"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
)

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
