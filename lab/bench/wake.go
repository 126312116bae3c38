package bench

import (
	"context"
	"crypto/sha256"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/ethereum/go-ethereum/crypto"
	"go.lsp.dev/protocol"

	"solward/lsp/lsptest"
)

//go:embed wake.py
var wakeScript string

// wakePatience ends the wait for detectors that never run, as after a failed compilation.
const wakePatience = 3 * time.Minute

func (b Bench) editWithWake(ctx context.Context, s *site, document Document) (_ *editing, err error) {
	running, err := s.startWake(ctx, strings.Fields(document.Files["remappings.txt"]))
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, running.stop(ctx)) }()
	t, err := s.newTypist(running, document)
	if err != nil {
		return nil, err
	}
	times := &editing{initialize: running.initialize}
	times.first, err = t.awaitDetectors(ctx, func() error {
		return errors.Join(t.Initialized(ctx, &protocol.InitializedParams{}), t.open(ctx))
	})
	for round := 0; round < b.Runs && err == nil; round++ {
		var cost Cost
		cost, err = t.awaitDetectors(ctx, func() error { return t.retype(ctx, statement(round)) })
		times.edits = append(times.edits, cost)
	}
	return times, err
}

// startWake uses the Python that the `wake` command lies beside, and folders of its own for all that Wake stores.
func (s *site) startWake(ctx context.Context, remappings []string) (*server, error) {
	command, err := exec.LookPath("wake")
	if err != nil {
		return nil, err
	}
	if command, err = filepath.EvalSymlinks(command); err != nil {
		return nil, err
	}
	home := filepath.Join(s.scratch, "xdg")
	if err := s.shelveCompiler(filepath.Join(home, "wake", "compilers")); err != nil {
		return nil, err
	}
	process := s.command(ctx, filepath.Join(filepath.Dir(command), "python"), "-c", wakeScript)
	process.Env = append(process.Env, "XDG_DATA_HOME="+home, "XDG_CONFIG_HOME="+home, "XDG_CACHE_HOME="+home)
	// Without a target version, Wake would fetch the list of releases.
	type object = map[string]any
	return s.startServer(ctx, process, object{"compiler": object{"solc": object{"target_version": s.version, "remappings": remappings}}})
}

// shelveCompiler lists the peers' solc as Wake lists the builds that it has downloaded.
func (s *site) shelveCompiler(folder string) error {
	launcher, err := os.ReadFile(s.solc())
	if err != nil {
		return err
	}
	list, err := json.Marshal(map[string]any{
		"latestRelease": s.version, "releases": map[string]string{s.version: "solc"},
		"builds": []map[string]any{{
			"path": "solc", "version": s.version, "longVersion": s.version, "build": "", "urls": []string{},
			"sha256": fmt.Sprintf("%x", sha256.Sum256(launcher)), "keccak256": fmt.Sprintf("%x", crypto.Keccak256(launcher)),
		}},
	})
	return errors.Join(err, writeFiles(folder, map[string]string{"solc.json": string(list), "solc/solc": string(launcher)}))
}

// awaitDetectors times an action up to the end of the detectors' run that follows. Wake's diagnostics
// carry no version, so only its progress reports tell. It then lets Wake finish its other work.
func (t *typist) awaitDetectors(ctx context.Context, act func() error) (Cost, error) {
	ctx, cancel := context.WithTimeout(ctx, wakePatience)
	defer cancel()
	forget := func(heard *lsptest.Heard) bool { heard.Progress = nil; return true }
	started := time.Now()
	if err := errors.Join(t.Await(ctx, forget), act(), t.Await(ctx, hasFinished("Running detectors"))); err != nil {
		return Cost{}, err
	}
	cost := since(started)
	var failed, err error
	cost.Children, err = t.site.compilerTime()
	err = errors.Join(err, t.Await(ctx, func(heard *lsptest.Heard) bool {
		failed = complaints(heard)
		return hasFinished("Running printers")(heard)
	}))
	return cost, errors.Join(err, failed)
}

func hasFinished(title string) func(*lsptest.Heard) bool {
	return func(heard *lsptest.Heard) bool {
		token := ""
		for _, raw := range heard.Progress {
			var progress struct {
				Token string
				Value struct{ Kind, Title string }
			}
			_ = json.Unmarshal([]byte(raw), &progress) // What is not of this form is not awaited.
			if progress.Value.Title == title {
				token = progress.Token
			} else if progress.Value.Kind == "end" && progress.Token == token {
				return true
			}
		}
		return false
	}
}

// complaints returns what shows that Wake did not do the whole job.
func complaints(heard *lsptest.Heard) (err error) {
	for _, message := range heard.Messages {
		err = errors.Join(err, errors.New(message))
	}
	for _, published := range heard.Diagnostics {
		for _, diagnostic := range published.Diagnostics {
			if source, _ := diagnostic.Source.Get(); strings.Contains(source, "solc") && diagnostic.Severity == protocol.DiagnosticSeverityError {
				err = errors.Join(err, fmt.Errorf("%v", diagnostic.Message))
			}
		}
	}
	return err
}
