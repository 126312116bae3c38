package compiler

import (
	"bufio"
	"bytes"
	"context"
	_ "embed"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

// The four files make one script, in this order.
var (
	//go:embed wasm.js
	wasmScript string
	//go:embed trampolines.js
	trampolinesScript string
	//go:embed load.js
	loadScript string
	//go:embed serve.js
	serveScript string
)

// retireAbove is the resident memory, in bytes, past which a worker is replaced: its heap never shrinks.
const retireAbove = 700 << 20

// A worker runs one build, one request at a time. A JavaScript build stays loaded between requests.
type worker struct {
	build Build
	// life ends when the worker is stopped, which kills its process.
	life context.Context
	kill context.CancelFunc

	process *exec.Cmd
	input   io.Writer
	output  *bufio.Reader
	errors  bytes.Buffer
	// resident is the process's memory after its last answer, in bytes.
	resident int
	// spent is true once the worker must take no more requests.
	spent bool

	// The pool's lock guards the fields below.

	// request is the context of the running request, or nil if the worker is free.
	request context.Context
	idle    *time.Timer
}

func newWorker(parent context.Context, build Build) *worker {
	life, kill := context.WithCancel(parent)
	return &worker{build: build, life: life, kill: kill}
}

func (w *worker) command(program string, arguments ...string) *exec.Cmd {
	command := exec.CommandContext(w.life, program, arguments...)
	// Away from the project, nothing of the project's can be loaded or read.
	command.Dir = filepath.Dir(w.build.Path)
	command.WaitDelay = time.Second
	w.errors.Reset()
	command.Stderr = &w.errors
	return command
}

func (w *worker) run(input []byte) (output []byte, err error) {
	if w.build.Native {
		command := w.command(w.build.Path, "--standard-json")
		command.Stdin = bytes.NewReader(input)
		output, err = command.Output()
	} else if output, err = w.ask(input); err != nil {
		err = w.causeOf(err)
	}
	if err != nil {
		w.spent = true
		if said := strings.TrimSpace(w.errors.String()); said != "" {
			return nil, fmt.Errorf("%.400s", said)
		}
	}
	return output, err
}

// causeOf stops the process. A broken pipe says nothing, so it returns how the process ended, if it did so by itself.
func (w *worker) causeOf(broken error) error {
	defer w.stop()
	if w.process == nil {
		return broken
	}
	defer time.AfterFunc(time.Second, w.kill).Stop()
	ended := w.process.Wait()
	w.process = nil
	if ended == nil || w.life.Err() != nil {
		return broken
	}
	return fmt.Errorf("its process ended with %w", ended)
}

func (w *worker) ask(input []byte) ([]byte, error) {
	if w.process == nil {
		if err := w.start(); err != nil {
			return nil, err
		}
	}
	// In JSON a raw line break is only ever white space.
	line := append(bytes.ReplaceAll(bytes.ReplaceAll(input, []byte("\n"), nil), []byte("\r"), nil), '\n')
	if _, err := w.input.Write(line); err != nil {
		return nil, err
	}
	var length int
	if _, err := fmt.Fscanln(w.output, &length, &w.resident); err != nil {
		return nil, err
	}
	w.spent = w.resident > retireAbove
	output := make([]byte, length)
	_, err := io.ReadFull(w.output, output)
	return output, err
}

func (w *worker) start() error {
	script := wasmScript + trampolinesScript + loadScript + serveScript
	command := w.command("node", "--no-warnings", "--eval", script, w.build.Path, w.build.Version.String())
	// The user's NODE_OPTIONS may preload a project's code, as Yarn's do.
	// With one arena, glibc reuses what V8's compiler threads free, which saves 45 MB.
	command.Env = append(os.Environ(), "NODE_OPTIONS=", "MALLOC_ARENA_MAX=1")
	input, err := command.StdinPipe()
	if err != nil {
		return err
	}
	output, err := command.StdoutPipe()
	if err != nil {
		return err
	}
	if err := command.Start(); err != nil {
		return err
	}
	w.process, w.input, w.output = command, input, bufio.NewReader(output)
	return nil
}

// stop ends the process and waits for it. No request may be running.
func (w *worker) stop() {
	w.kill()
	if w.process != nil {
		_ = w.process.Wait() // It was killed, so the error says nothing.
		w.process = nil
	}
}
