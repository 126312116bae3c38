package git

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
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
	blobs map[string]blob
}

type blob struct {
	text string
	err  error
}

func newBlobReader(ctx context.Context, repository *Repository) *blobReader {
	return &blobReader{blobs: map[string]blob{}, start: sync.OnceValues(func() (*bufio.ReadWriter, error) {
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
		return bufio.NewReadWriter(bufio.NewReaderSize(answers, 1<<16), bufio.NewWriter(requests)), nil
	})}
}

// read returns the first of some objects. It keeps them all, because one exchange for many is much faster than many.
func (b *blobReader) read(limit int, objects ...string) (string, error) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	wanted := slices.DeleteFunc(slices.Clone(objects), func(object string) bool { _, known := b.blobs[object]; return known })
	if len(wanted) > 0 {
		pipe, err := b.start()
		if err != nil {
			return "", err
		}
		// Git stops reading while its answers are not read. If a request is lost, so is its answer, and that is reported.
		var asking sync.WaitGroup
		asking.Go(func() {
			_, _ = pipe.WriteString(strings.Join(wanted, "\n") + "\n")
			_ = pipe.Flush()
		})
		for _, object := range wanted {
			text, err := readObject(pipe.Reader, limit)
			b.blobs[object] = blob{text, err}
		}
		asking.Wait()
	}
	return b.blobs[objects[0]].text, b.blobs[objects[0]].err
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
