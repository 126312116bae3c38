package lsp

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net/textproto"
	"strconv"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"

	"solward/solc/project"
)

const (
	// maxBadHeaders is how many unreadable headers in a row mean that the framing is lost for good.
	// The server then exits, so that the editor restarts it, rather than run on deaf.
	maxBadHeaders = 8
	// maxHeader bounds what is read in search of a header's end, in bytes.
	maxHeader = 64 << 10
	// maxMessage leaves room for the largest file, however JSON escapes it.
	maxMessage = 8 * project.MaxFileSize
)

var errTooLarge = errors.New("too large")

// Codec encodes the protocol's unions and optional fields, which encoding/json would drop.
type Codec struct{}

// Marshal implements [jsonrpc2.Codec].
func (Codec) Marshal(value any) ([]byte, error) { return protocol.Marshal(value) }

// Unmarshal implements [jsonrpc2.Codec].
func (Codec) Unmarshal(data []byte, value any) error { return protocol.Unmarshal(data, value) }

// A tolerantStream skips malformed and oversized messages. The library's own stream, which does the
// writing, would end the connection on the first kind and allocate up to a gigabyte for the second.
type tolerantStream struct {
	jsonrpc2.Stream
	// input reads through allowance, which is renewed for each header and each body.
	input     *bufio.Reader
	allowance *io.LimitedReader
	log       *slog.Logger
	// ended is called when nothing more can be read. The connection itself ends only after its slow requests.
	ended func()
}

func newTolerantStream(pipe io.ReadWriteCloser, log *slog.Logger, ended func()) jsonrpc2.Stream {
	allowance := &io.LimitedReader{R: pipe}
	return &tolerantStream{jsonrpc2.NewHeaderStream(pipe), bufio.NewReader(allowance), allowance, log, ended}
}

func (t *tolerantStream) Read(ctx context.Context) (jsonrpc2.Message, int64, error) {
	for badHeaders := 0; ; {
		body, err := t.readBody()
		var reply jsonrpc2.Message
		switch {
		case errors.Is(err, jsonrpc2.ErrInvalidHeader) && badHeaders < maxBadHeaders:
			badHeaders++
			t.log.Warn("skipped a malformed header")
			continue
		case errors.Is(err, errTooLarge):
			t.log.Warn("skipped an oversized message")
			reply = tooLargeNotice()
		case err != nil:
			if !errors.Is(err, io.EOF) && ctx.Err() == nil {
				t.log.Error("cannot read from the editor", "error", err)
			}
			t.ended()
			return nil, 0, err
		default:
			var message jsonrpc2.Message
			if message, err = jsonrpc2.DecodeMessage(body); err == nil {
				return message, int64(len(body)), nil
			}
			t.log.Warn("skipped a malformed message", "error", err)
			reply = jsonrpc2.NewResponse(jsonrpc2.ID{}, nil, err)
		}
		if _, err := t.Write(ctx, reply); err != nil {
			return nil, 0, err
		}
	}
}

func (t *tolerantStream) readBody() ([]byte, error) {
	t.allowance.N = maxHeader
	header, err := textproto.NewReader(t.input).ReadMIMEHeader()
	if _, malformed := errors.AsType[textproto.ProtocolError](err); err != nil && !malformed && t.allowance.N > 0 {
		return nil, err
	}
	length, lengthErr := strconv.ParseInt(header.Get("Content-Length"), 10, 64)
	if err != nil || lengthErr != nil || length <= 0 {
		return nil, jsonrpc2.ErrInvalidHeader
	}
	t.allowance.N = length
	if length > maxMessage {
		if _, err := io.CopyN(io.Discard, t.input, length); err != nil {
			return nil, err
		}
		return nil, errTooLarge
	}
	body := make([]byte, length)
	_, err = io.ReadFull(t.input, body)
	return body, err
}

// tooLargeNotice goes to the user, since the file that was not heard of would otherwise look clean.
func tooLargeNotice() jsonrpc2.Message {
	const text = "solward: the editor sent a text of more than %d MB, which is not analysed. Make the file smaller and open it again."
	// A number and a string can always be encoded.
	params, _ := protocol.Marshal(&protocol.ShowMessageParams{Type: protocol.MessageTypeError, Message: fmt.Sprintf(text, maxMessage>>20)})
	return jsonrpc2.NewNotification(protocol.MethodWindowShowMessage, params)
}
