// Package stream reads JSON values one by one and works on them side by side, in bounded memory.
package stream

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"iter"
	"runtime"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"solward/internal/fault"
)

// MaxValue is the size of the largest value, in bytes.
const MaxValue = 32 << 20

// Text decodes UTF-8, or what a byte order mark announces: PowerShell redirects output as UTF-16.
func Text(input io.Reader) io.Reader {
	return transform.NewReader(input, unicode.BOMOverride(encoding.Nop.NewDecoder()))
}

// A Value is a line, or an indented JSON value of several lines. Its Data is not checked.
type Value struct {
	// Line is where the value starts, from 1.
	Line int
	Data []byte
	Err  error
}

// Values yields each line that is not blank, so that a bad one spoils no other. A line that is only "{" or "["
// opens an indented value, which ends with the next line that starts with "}" or "]".
func Values(input io.Reader) iter.Seq[Value] {
	return func(yield func(Value) bool) {
		reader := &lineReader{Reader: bufio.NewReaderSize(Text(input), 64<<10)}
		for !reader.ended {
			value := Value{Line: reader.lines + 1}
			reader.readLine(&value)
			text := bytes.TrimSpace(value.Data)
			if string(text) == "{" || string(text) == "[" {
				reader.readIndented(&value)
			}
			if (len(text) > 0 || value.Err != nil) && !yield(value) {
				return
			}
		}
	}
}

type lineReader struct {
	*bufio.Reader
	lines int
	ended bool
}

func (r *lineReader) readIndented(value *Value) {
	for !r.ended {
		peeked, _ := r.Peek(1) // Reading the line meets the same error.
		next := string(peeked)
		if next == "{" && value.Err == nil && value.Data[0] == '{' {
			// No object goes on like this: the next value starts here.
			return
		}
		if r.readLine(value); next == "}" || next == "]" {
			return
		}
	}
}

func (r *lineReader) readLine(into *Value) {
	err := bufio.ErrBufferFull
	for errors.Is(err, bufio.ErrBufferFull) {
		var part []byte
		part, err = r.ReadSlice('\n')
		into.add(part)
	}
	r.lines, r.ended = r.lines+1, err != nil
	if r.ended && !errors.Is(err, io.EOF) {
		into.Err = fault.New(fault.Unreadable, "%v", err)
	}
}

func (v *Value) add(part []byte) {
	if v.Err == nil && len(v.Data)+len(part) > MaxValue {
		v.Data, v.Err = nil, fault.New(fault.TooLarge, "the value is larger than %d MB", MaxValue>>20)
	} else if v.Err == nil {
		v.Data = append(v.Data, part...)
	}
}

// Map yields the result of work on each item, in order and as soon as it is there. It works on a few items ahead.
func Map[T, R any](items iter.Seq[T], work func(T) R) iter.Seq[R] {
	// More workers would raise the peak of memory, which a few large contracts decide.
	const maxWorkers = 4
	return func(yield func(R) bool) {
		pending, stopped := make(chan chan R, min(runtime.GOMAXPROCS(0), maxWorkers)-1), make(chan struct{})
		defer close(stopped)
		go func() {
			defer close(pending)
			for item := range items {
				result := make(chan R, 1)
				select {
				case pending <- result:
					go func() { result <- work(item) }()
				case <-stopped:
					return
				}
			}
		}()
		for result := range pending {
			if !yield(<-result) {
				return
			}
		}
	}
}
