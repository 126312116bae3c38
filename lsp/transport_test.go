package lsp

import (
	"bytes"
	"fmt"
	"io"
	"log/slog"
	"runtime"
	"strings"
	"testing"

	"go.lsp.dev/jsonrpc2"
)

const exitFrame = "Content-Length: 33\r\n\r\n" + `{"jsonrpc":"2.0","method":"exit"}`

// readAll returns the methods that a stream takes from its input, and what it wrote back.
func readAll(t *testing.T, input io.Reader) (methods []string, written string) {
	var output bytes.Buffer
	ended := false
	stream := newTolerantStream(struct {
		io.ReadCloser
		io.Writer
	}{io.NopCloser(input), &output}, slog.New(slog.DiscardHandler), func() { ended = true })
	for {
		message, _, err := stream.Read(t.Context())
		if err != nil {
			if !ended {
				t.Errorf("%v did not end the server", err)
			}
			return methods, output.String()
		}
		if notification, ok := message.(*jsonrpc2.Notification); ok {
			methods = append(methods, notification.Method())
		}
	}
}

// endless yields one letter for ever.
type endless struct{}

func (endless) Read(into []byte) (int, error) {
	for i := range into {
		into[i] = 'x'
	}
	return len(into), nil
}

func TestOversizedInputIsRefusedInLittleMemory(t *testing.T) {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	header := strings.NewReader(fmt.Sprintf("Content-Length: %d\r\n\r\n", maxMessage+1))
	methods, written := readAll(t, io.MultiReader(header, io.LimitReader(endless{}, maxMessage+1), strings.NewReader(exitFrame)))
	if len(methods) != 1 || !strings.Contains(written, "more than 64 MB") {
		t.Errorf("after a large message, read %v and wrote %q", methods, written)
	}
	if methods, _ := readAll(t, endless{}); len(methods) > 0 {
		t.Errorf("an endless header gave %v", methods)
	}
	runtime.ReadMemStats(&after)
	if allocated := after.TotalAlloc - before.TotalAlloc; allocated > maxMessage/2 {
		t.Errorf("%d MB were allocated", allocated>>20)
	}
}

// FuzzFrames checks that any bytes end in an orderly way, and that no body hides the message after it.
func FuzzFrames(f *testing.F) {
	f.Add(exitFrame)
	f.Add("content-length: 2\nContent-Type: x\n\n[]stray\r\nContent-Length: -1\r\n\r\n")
	f.Add(`{"jsonrpc":"2.0","id":1,"result":null,"error":null}`)
	f.Fuzz(func(t *testing.T, text string) {
		readAll(t, strings.NewReader(text))
		methods, _ := readAll(t, strings.NewReader(fmt.Sprintf("Content-Length: %d\r\n\r\n%s%s", len(text), text, exitFrame)))
		if len(methods) == 0 || methods[len(methods)-1] != "exit" {
			t.Errorf("got %v", methods)
		}
	})
}
