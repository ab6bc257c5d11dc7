// Package lsp is the language server. It checks the buffers of an editor as they change.
//
// Each version of a buffer gets a run: the native analysis, and then the full check. An edit cancels the run,
// and only one that is not cancelled may publish. docs/editors.md says what a user sees.
package lsp

import (
	"context"
	"errors"
	"fmt"
	"io"
	"runtime/debug"
	"sync"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"bicorn/internal/deadline"
)

// A Config is what the server takes from the command line.
type Config struct {
	Version string
	// Plan reads a program as its settings say.
	Plan func(context.Context, Request) (*Job, error)
}

// ErrNoShutdown says that the client ended the server without the request shutdown, for which the protocol asks for exit code 1.
var ErrNoShutdown = errors.New("the editor left without a shutdown")

// A phase is a part of the server's life.
type phase uint8

const (
	starting phase = iota
	serving
	shutDown
)

type server struct {
	Config
	*connection
	life    context.Context
	workers sync.WaitGroup
	// solver is held during a full check. One runs at a time, so that the setting jobs bounds the cores.
	solver chan struct{}

	// mu guards the rest. A message is handled, and diagnostics are published, while it is held.
	mu        sync.Mutex
	phase     phase
	root      string
	encoding  encoding
	markdown  bool  // the client shows it in a hover
	refreshes bool  // the client can be told to ask for inlay hints again
	asked     int64 // the requests made so far
	settings  Settings
	documents map[uri.URI]*document
	requests  map[jsonrpc2.ID]context.CancelFunc // those in hand
}

// Serve speaks the protocol until the client exits, the input ends or ctx does. By then all solvers have ended.
func Serve(ctx context.Context, in io.Reader, out io.Writer, c Config) error {
	life, end := context.WithCancel(ctx)
	s := &server{
		Config: c, connection: newConnection(in, out), life: life, solver: make(chan struct{}, 1),
		documents: map[uri.URI]*document{}, requests: map[jsonrpc2.ID]context.CancelFunc{},
	}
	defer s.workers.Wait()
	defer end()
	for {
		request, err := deadline.Run(life, func() (jsonrpc2.RequestMessage, error) { return s.next(life) })
		switch {
		case err == nil && request.Method() != protocol.MethodExit:
			s.handle(request)
		case s.phase == shutDown || ctx.Err() != nil:
			return nil
		case err == nil || errors.Is(err, io.EOF):
			return ErrNoShutdown
		default:
			return err
		}
	}
}

// A handler takes the parameters of a method. Its result may be one for later.
type handler func(s *server, params []byte) (any, error)

// A later is a result that takes a while. Further messages are handled meanwhile.
type later func(context.Context) (any, error)

var handlers = map[string]handler{
	protocol.MethodInitialize:                      request((*server).initialize),
	protocol.MethodShutdown:                        (*server).shutdown,
	protocol.MethodCancelRequest:                   notification((*server).cancel),
	protocol.MethodWorkspaceDidChangeConfiguration: notification((*server).configure),
	protocol.MethodWorkspaceDidChangeWatchedFiles:  notification((*server).filesChanged),
	protocol.MethodTextDocumentDidOpen:             notification((*server).open),
	protocol.MethodTextDocumentDidChange:           notification((*server).change),
	protocol.MethodTextDocumentDidSave:             notification((*server).save),
	protocol.MethodTextDocumentDidClose:            notification((*server).close),
	protocol.MethodTextDocumentHover:               request((*server).hover),
	protocol.MethodTextDocumentInlayHint:           request((*server).inlayHints),
}

func request[Params any](answer func(*server, *Params) (any, error)) handler {
	return func(s *server, text []byte) (any, error) {
		var params Params
		if err := protocol.Unmarshal(text, &params); err != nil {
			return nil, jsonrpc2.NewError(jsonrpc2.InvalidParams, err.Error())
		}
		return answer(s, &params)
	}
}

func notification[Params any](take func(*server, *Params) error) handler {
	return request(func(s *server, params *Params) (any, error) { return nil, take(s, params) })
}

func (s *server) handle(message jsonrpc2.RequestMessage) {
	s.mu.Lock()
	defer s.mu.Unlock()
	method := message.Method()
	result, err := s.dispatch(method, message.Params())
	call, isCall := message.(*jsonrpc2.Call)
	work, isLater := result.(later)
	switch {
	case isCall && isLater:
		s.answerLater(call.ID(), work)
	case isCall:
		s.reply(call.ID(), result, err)
	case err != nil && handlers[method] != nil:
		s.log(method + ": " + err.Error())
	}
}

func (s *server) dispatch(method string, params []byte) (_ any, err error) {
	defer survive(&err)
	switch initializes := method == protocol.MethodInitialize; {
	case s.phase == starting && !initializes:
		return nil, jsonrpc2.NewError(jsonrpc2.ServerNotInitialized, "the first request must be initialize")
	case s.phase == serving && initializes:
		return nil, jsonrpc2.NewError(jsonrpc2.InvalidRequest, "the server is initialized already")
	case s.phase == shutDown:
		return nil, jsonrpc2.NewError(jsonrpc2.InvalidRequest, "the server is shut down")
	case handlers[method] == nil:
		return nil, jsonrpc2.Errorf(jsonrpc2.MethodNotFound, "there is no method %q", method)
	}
	return handlers[method](s, params)
}

func (s *server) answerLater(id jsonrpc2.ID, work later) {
	ctx, cancel := context.WithCancel(s.life)
	s.requests[id] = cancel
	s.workers.Go(func() {
		defer cancel()
		result, err := func() (_ any, err error) {
			defer survive(&err)
			return work(ctx)
		}()
		if ctx.Err() != nil {
			result, err = nil, protocol.ErrRequestCancelled
		}
		s.mu.Lock()
		defer s.mu.Unlock()
		delete(s.requests, id)
		s.reply(id, result, err)
	})
}

// survive turns a panic into an error, so that a bug of ours on one text does not end the session.
func survive(err *error) {
	if cause := recover(); cause != nil {
		*err = fmt.Errorf("a bug in Bicorn: %v\n%s", cause, debug.Stack())
	}
}

func (s *server) cancel(params *protocol.CancelParams) error {
	var id jsonrpc2.ID
	switch given := params.ID.(type) {
	case protocol.Integer:
		id = jsonrpc2.NewNumberID(int64(given))
	case protocol.String:
		id = jsonrpc2.NewStringID(string(given))
	}
	if cancel := s.requests[id]; cancel != nil {
		cancel()
	}
	return nil
}

func (s *server) shutdown([]byte) (any, error) {
	s.phase = shutDown
	for _, d := range s.documents {
		d.run.cancel()
	}
	return nil, nil
}
