package compiler

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	_ "embed"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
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

// patchStamp names the version of the code that patches solc's WebAssembly, so that no other version's output is used.
var patchStamp = sync.OnceValue(func() string {
	return fmt.Sprintf("%.6x", sha256.Sum256([]byte(wasmScript+trampolinesScript+loadScript)))
})

// patchPrefix starts the paths of a build's patched files.
func patchPrefix(ownDir string, build Build) string {
	return filepath.Join(ownDir, build.Version.String(), "faster-"+patchStamp())
}

// retireAbove is the resident memory, in bytes, past which a worker is replaced: its heap never shrinks.
const retireAbove = 700 << 20

// damagedStatus is how serve.js exits when it cannot load the build.
const damagedStatus = 3

// A launch is a way to run a build.
type launch struct {
	Build
	// published is true for a JavaScript build that runs without our patch.
	published bool
}

// A startError says that a build cannot run here, whatever its input.
type startError struct{ error }

func (e startError) Unwrap() error { return e.error }

// A worker runs one build, one request at a time. A JavaScript build stays loaded between requests.
type worker struct {
	launch
	ownDir string
	// life ends when the worker is stopped, which kills its process.
	life context.Context
	kill context.CancelFunc

	process  *exec.Cmd
	untether func()
	input    io.Writer
	output   *bufio.Reader
	errors   bytes.Buffer
	// resident is the process's memory after its last answer, in bytes.
	resident int
	// spent is true once the worker must take no more requests.
	spent bool

	// The pool's lock guards the fields below.

	// request is the context of the running request, or nil if the worker is free.
	request context.Context
	idle    *time.Timer
}

func newWorker(parent context.Context, how launch, ownDir string) *worker {
	life, kill := context.WithCancel(parent)
	return &worker{launch: how, ownDir: ownDir, life: life, kill: kill}
}

func (w *worker) command(folder, program string, arguments ...string) *exec.Cmd {
	command := newCommand(w.life, folder, program, arguments...)
	w.errors.Reset()
	command.Stderr = &w.errors
	return command
}

func (w *worker) run(input []byte) (output []byte, err error) {
	if w.Native {
		output, err = w.runNative(input)
	} else if err = w.start(); err == nil {
		if output, err = w.ask(input); err != nil {
			err = w.lastWords(w.causeOf(err))
		}
	}
	w.spent = w.spent || err != nil
	return output, err
}

func (w *worker) runNative(input []byte) ([]byte, error) {
	command := w.command(filepath.Dir(w.Path), w.Path, "--standard-json")
	command.Stdin = bytes.NewReader(input)
	output, err := outputOf(command)
	if err == nil || w.life.Err() != nil {
		return output, err
	}
	if _, fault := probe(w.Path); fault != nil {
		return nil, startError{because(errCannotStart, fault)}
	}
	return nil, w.lastWords(err)
}

// lastWords prefers what the process said before it ended.
func (w *worker) lastWords(err error) error {
	if said := strings.TrimSpace(w.errors.String()); said != "" {
		return fmt.Errorf("%.400s", said)
	}
	return err
}

// causeOf stops the process. A broken pipe says nothing, so it returns how the process ended, if it did so by itself.
func (w *worker) causeOf(broken error) error {
	defer time.AfterFunc(time.Second, w.kill).Stop()
	ended := w.wait()
	if ended == nil || w.life.Err() != nil {
		return broken
	}
	return fmt.Errorf("its process ended with %w", ended)
}

func (w *worker) ask(input []byte) ([]byte, error) {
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

// start loads the build under the user's Node.js, or else under the version that the working folder asks for.
func (w *worker) start() error {
	if w.process != nil {
		return nil
	}
	err := w.startIn(filepath.Dir(w.Path))
	if _, failed := errors.AsType[startError](err); !failed {
		return err
	}
	version := localNodeVersion()
	if folder := filepath.Join(w.ownDir, ".node-"+version); version != "" && askForNode(folder, version) == nil {
		return w.startIn(folder)
	}
	return err
}

func (w *worker) startIn(folder string) error {
	prefix := patchPrefix(w.ownDir, w.Build)
	if w.published {
		prefix = ""
	}
	script := wasmScript + trampolinesScript + loadScript + serveScript
	command := w.command(folder, findTool("node"), "--no-warnings", "--eval", script, w.Path, w.Version.String(), prefix)
	// With one arena, glibc reuses what V8's compiler threads free, which saves 45 MB.
	command.Env = append(command.Env, "NODE_OPTIONS=", "MALLOC_ARENA_MAX=1")
	input, inputErr := command.StdinPipe()
	output, outputErr := command.StdoutPipe()
	err := cmp.Or(inputErr, outputErr)
	if err == nil {
		w.untether, err = startTethered(command)
	}
	if err != nil {
		return cmp.Or(w.life.Err(), error(startError{because(errCannotStart, fmt.Errorf("node: %w", err))}))
	}
	w.process, w.input, w.output = command, input, bufio.NewReader(output)
	// A shim may say something first, such as that it has installed Node.js.
	for line := ""; line != "solward: ready\n"; {
		if line, err = w.output.ReadString('\n'); err != nil {
			return w.startFailure(w.causeOf(err))
		}
	}
	return nil
}

func (w *worker) startFailure(err error) error {
	exit, exited := errors.AsType[*exec.ExitError](err)
	switch {
	case w.life.Err() != nil || exited && exit.ExitCode() < 0:
		// It was killed, which is no fault of the build's.
		return err
	case exited && exit.ExitCode() == damagedStatus:
		return startError{because(errDamaged, w.lastWords(err))}
	default:
		return startError{because(errCannotStart, errors.New("node: "+firstLine(w.lastWords(err).Error())))}
	}
}

func (w *worker) wait() error {
	if w.process == nil {
		return nil
	}
	defer w.untether()
	defer func() { w.process = nil }()
	return w.process.Wait()
}

// stop ends the process and waits for it. No request may be running.
func (w *worker) stop() {
	w.kill()
	_ = w.wait() // It was killed, so the error says nothing.
}

// PatchFault returns why a JavaScript build runs as it was published, at half the speed, or "".
func (p *Pool) PatchFault(build Build) string {
	if build.Native {
		return ""
	}
	reason, _ := os.ReadFile(patchPrefix(p.options.Dir, build) + ".failed") // Without the file nothing has failed.
	return string(reason)
}
