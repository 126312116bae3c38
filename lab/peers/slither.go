// Package peers runs the tools that solward is compared with.
package peers

import (
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"sync"

	"github.com/Masterminds/semver/v3"
)

//go:embed slither.py
var slitherScript string

// A CompileFunc answers a standard JSON request with the given compiler version.
type CompileFunc func(ctx context.Context, version *semver.Version, input []byte) ([]byte, error)

// An Input is one compilation for Slither to analyse.
type Input struct {
	Version *semver.Version
	// Sources maps relative paths to text.
	Sources    map[string]string
	Remappings []string
	// Detectors names the detectors to run. Empty means all, as Slither does by default.
	Detectors []string
}

// A Place is a line of one of the sources.
type Place struct {
	File string
	Line int
}

// A Result is one of a peer's findings.
type Result struct {
	Detector string
	// Impact is "High", "Medium", "Low", "Informational" or "Optimization".
	Impact string
	// Places holds the subject of the finding, and then the first statement that it names.
	Places []Place
}

// A Report is a peer's answer for one Input.
type Report struct {
	Results []Result
	// Seconds is the CPU time of the analysis, without solc and without Python's start.
	Seconds float64
	// Crash is set when the code did not compile or the peer failed on some of it.
	Crash string
}

// Slither keeps one Python process for all inputs, and keeps every report on disk.
type Slither struct {
	// Python is an interpreter that can import slither-analyzer.
	Python  string
	Cache   string
	Compile CompileFunc

	turn     sync.Mutex
	release  string
	process  *exec.Cmd
	requests io.WriteCloser
	replies  *json.Decoder
}

// Release returns the installed version of Slither.
func (s *Slither) Release(ctx context.Context) (string, error) {
	if s.release == "" {
		const query = "from importlib.metadata import version; print(version('slither-analyzer'))"
		output, err := exec.CommandContext(ctx, s.Python, "-c", query).Output()
		if err != nil {
			return "", fmt.Errorf("%s has no slither-analyzer: install it with pip, or name another Python with --python: %w", s.Python, err)
		}
		s.release = strings.TrimSpace(string(output))
	}
	return s.release, nil
}

// Analyse returns the stored report for the input, or makes and stores it.
func (s *Slither) Analyse(ctx context.Context, input Input) (Report, error) {
	s.turn.Lock()
	defer s.turn.Unlock()
	release, err := s.Release(ctx)
	if err != nil {
		return Report{}, err
	}
	return stored(s.Cache, []any{release, input}, func() (Report, error) { return s.run(ctx, input) })
}

func (s *Slither) run(ctx context.Context, input Input) (Report, error) {
	output, err := s.syntaxTrees(ctx, input)
	if err != nil {
		return Report{}, err
	}
	if message := firstError(output); message != "" {
		return Report{Crash: message}, nil
	}
	if s.process == nil {
		if err := s.start(ctx); err != nil {
			return Report{}, err
		}
	}
	request := map[string]any{"version": input.Version, "sources": input.Sources, "detectors": input.Detectors, "output": output}
	if err := json.NewEncoder(s.requests).Encode(request); err != nil {
		return Report{}, fmt.Errorf("writing to Slither: %w", err)
	}
	var report Report
	if err := s.replies.Decode(&report); err != nil {
		return Report{}, fmt.Errorf("reading from Slither: %w", err)
	}
	return report, nil
}

func (s *Slither) syntaxTrees(ctx context.Context, input Input) (json.RawMessage, error) {
	sources := map[string]any{}
	for path, text := range input.Sources {
		sources[path] = map[string]string{"content": text}
	}
	request, err := json.Marshal(map[string]any{
		"language": "Solidity",
		"sources":  sources,
		"settings": map[string]any{
			"remappings":      append([]string{}, input.Remappings...),
			"outputSelection": map[string]any{"*": map[string][]string{"": {"ast"}, "*": {"abi"}}},
		},
	})
	if err != nil {
		return nil, err
	}
	return s.Compile(ctx, input.Version, request)
}

func firstError(output []byte) string {
	var reply struct {
		Errors []struct{ Severity, Message string }
	}
	if err := json.Unmarshal(output, &reply); err != nil {
		return err.Error()
	}
	for _, diagnostic := range reply.Errors {
		if diagnostic.Severity == "error" {
			return diagnostic.Message
		}
	}
	return ""
}

func (s *Slither) start(ctx context.Context) error {
	// The process outlives the request that starts it, and ends when its input is closed.
	process := exec.CommandContext(context.WithoutCancel(ctx), s.Python, "-c", slitherScript)
	process.Stderr = os.Stderr
	requests, err := process.StdinPipe()
	if err != nil {
		return err
	}
	replies, err := process.StdoutPipe()
	if err != nil {
		return err
	}
	if err := process.Start(); err != nil {
		return err
	}
	s.process, s.requests, s.replies = process, requests, json.NewDecoder(replies)
	return nil
}

// Close ends the Python process, if one was needed.
func (s *Slither) Close() error {
	if s.process == nil {
		return nil
	}
	return errors.Join(s.requests.Close(), s.process.Wait())
}
