package git

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
	"sync"
)

// ErrTooLarge is the error for a file past the reader's limit.
var ErrTooLarge = errors.New("the file is too large")

// A blobReader reads objects on demand through one process, which ends with its context or with the program.
type blobReader struct {
	start func() (*bufio.ReadWriter, error)
	mutex sync.Mutex
	texts map[string]string
}

func newBlobReader(ctx context.Context, repository *Repository) *blobReader {
	return &blobReader{texts: map[string]string{}, start: sync.OnceValues(func() (*bufio.ReadWriter, error) {
		command := repository.command(ctx, "cat-file", "--batch=%(objectsize)")
		requests, requestErr := command.StdinPipe()
		answers, answerErr := command.StdoutPipe()
		if err := errors.Join(requestErr, answerErr); err != nil {
			return nil, err
		}
		if err := command.Start(); err != nil {
			return nil, err
		}
		context.AfterFunc(ctx, func() { _ = command.Wait() }) // It was killed, so its status says nothing.
		return bufio.NewReadWriter(bufio.NewReader(answers), bufio.NewWriter(requests)), nil
	})}
}

func (b *blobReader) read(object string, limit int) (string, error) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	if text, known := b.texts[object]; known {
		return text, nil
	}
	pipe, err := b.start()
	if err != nil {
		return "", err
	}
	fmt.Fprintln(pipe, object)
	if err := pipe.Flush(); err != nil {
		return "", fmt.Errorf("git cannot read it: %w", err)
	}
	text, err := readObject(pipe.Reader, limit)
	if err == nil {
		b.texts[object] = text
	}
	return text, err
}

// readObject reads a line with a size, that many bytes and a line break.
func readObject(answers *bufio.Reader, limit int) (string, error) {
	header, _ := answers.ReadString('\n') // Without a line there is no size either.
	size, err := strconv.Atoi(strings.TrimSpace(header))
	if err != nil || size < 0 {
		return "", fmt.Errorf("git cannot read it: %q", strings.TrimSpace(header))
	}
	if size > limit {
		_, _ = answers.Discard(size + 1) // The next read reports a broken pipe.
		return "", ErrTooLarge
	}
	content := make([]byte, size+1)
	if _, err := io.ReadFull(answers, content); err != nil {
		return "", fmt.Errorf("git cannot read it: %w", err)
	}
	return string(content[:size]), nil
}
