package lsp

import (
	"bufio"
	"context"
	"errors"
	"io"
	"strings"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
)

// A connection exchanges messages with the client. Unlike jsonrpc2.Conn it outlives a bad one.
type connection struct {
	stream jsonrpc2.Stream
	input  *input
}

func newConnection(in io.Reader, out io.Writer) *connection {
	c := &connection{input: &input{Reader: bufio.NewReader(in)}}
	c.stream = jsonrpc2.NewStream(struct {
		io.Reader
		io.Writer
		io.Closer
	}{c.input, out, io.NopCloser(nil)})
	return c
}

// next returns the next request or notification, and answers what is no message with an error.
func (c *connection) next(ctx context.Context) (jsonrpc2.RequestMessage, error) {
	for {
		message, _, err := c.stream.Read(ctx)
		bad, malformed := errors.AsType[*jsonrpc2.Error](err)
		switch request, isRequest := message.(jsonrpc2.RequestMessage); {
		case malformed:
			c.reply(jsonrpc2.ID{}, nil, bad)
		case errors.Is(err, jsonrpc2.ErrInvalidHeader):
			c.reply(jsonrpc2.ID{}, nil, jsonrpc2.NewError(jsonrpc2.ParseError, err.Error()))
			c.input.skipToHeader()
		case err != nil:
			return nil, err
		case isRequest:
			return request, nil
		}
	}
}

func (c *connection) reply(id jsonrpc2.ID, result any, err error) {
	var text []byte
	if err == nil {
		text, err = protocol.Marshal(result)
	}
	c.send(jsonrpc2.NewResponse(id, text, err))
}

func (c *connection) notify(method string, params any) {
	text, err := protocol.Marshal(params)
	if err != nil {
		c.log(method + ": " + err.Error())
		return
	}
	c.send(jsonrpc2.NewNotification(method, text))
}

// ask makes a request without parameters, whose answer is of no interest.
func (c *connection) ask(number int64, method string) {
	c.send(jsonrpc2.NewCall(jsonrpc2.NewNumberID(number), method, nil))
}

func (c *connection) log(message string) {
	c.notify(protocol.MethodWindowLogMessage, &protocol.LogMessageParams{Type: protocol.MessageTypeError, Message: text(message)})
}

func (c *connection) send(message jsonrpc2.Message) {
	_, _ = c.stream.Write(context.Background(), message) // if the client has left, the input ends too
}

// text returns s as JSON can hold it.
func text(s string) string { return strings.ToValidUTF8(s, "\uFFFD") }

// An input gives at most a line at a time, so that the stream has read nothing past a bad header.
type input struct{ *bufio.Reader }

func (in *input) Read(p []byte) (n int, err error) {
	for n < len(p) && (n == 0 || p[n-1] != '\n' && in.Buffered() > 0) {
		if p[n], err = in.ReadByte(); err != nil {
			return n, err
		}
		n++
	}
	return n, nil
}

// skipToHeader passes the rest of a message whose length is not known.
func (in *input) skipToHeader() {
	const field = "Content-Length:"
	for {
		if ahead, err := in.Peek(len(field)); err != nil || strings.EqualFold(string(ahead), field) {
			return
		}
		_, _ = in.Discard(1) // Peek has seen it
	}
}
