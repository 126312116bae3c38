package peers

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
)

// Semgrep runs that tool offline with a folder of rules, and keeps every report on disk.
type Semgrep struct {
	// Command is the program, and Rules the folder solidity/security of Decurity/semgrep-smart-contracts.
	Command, Rules string
	Cache          string

	turn sync.Mutex
	// setup holds the release and the text of the rules, on which every report depends.
	setup []string
}

// Analyse returns the stored report for some files of a folder, or makes and stores it. Impact is the rule's severity,
// and the places are the first and the last line of the match.
func (s *Semgrep) Analyse(ctx context.Context, root string, sources map[string]string) (Report, error) {
	s.turn.Lock()
	defer s.turn.Unlock()
	if err := s.readSetup(ctx); err != nil {
		return Report{}, err
	}
	return stored(s.Cache, []any{s.setup, sources}, func() (Report, error) {
		rules, err := filepath.Abs(s.Rules)
		if err != nil {
			return Report{}, err
		}
		// No time limit, so that a busy machine does not cost the peer a finding.
		arguments := []string{"scan", "--config", rules, "--json", "--quiet", "--metrics=off", "--no-git-ignore", "--jobs=1", "--timeout=0", "--"}
		for name := range sources {
			arguments = append(arguments, name)
		}
		output, err := s.run(ctx, root, arguments...)
		if err != nil {
			return Report{}, err
		}
		return readSemgrep(output)
	})
}

func (s *Semgrep) readSetup(ctx context.Context) error {
	if s.setup != nil {
		return nil
	}
	paths, err := filepath.Glob(filepath.Join(s.Rules, "*.yaml"))
	if err != nil || len(paths) == 0 {
		return fmt.Errorf("%s holds no Semgrep rules: name the folder solidity/security of Decurity/semgrep-smart-contracts", s.Rules)
	}
	release, err := s.run(ctx, "", "--version")
	if err != nil {
		return fmt.Errorf("install semgrep with pip, or name the program with --semgrep-command: %w", err)
	}
	setup := []string{string(release)}
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			return err
		}
		setup = append(setup, string(text))
	}
	s.setup = setup
	return nil
}

func (s *Semgrep) run(ctx context.Context, folder string, arguments ...string) ([]byte, error) {
	var complaints bytes.Buffer
	process := exec.CommandContext(ctx, s.Command, arguments...)
	process.Dir, process.Stderr = folder, &complaints
	process.Env = append(os.Environ(), "SEMGREP_SEND_METRICS=off", "SEMGREP_ENABLE_VERSION_CHECK=0",
		"SEMGREP_SETTINGS_FILE="+filepath.Join(s.Cache, "settings.yml"), "SEMGREP_LOG_FILE="+os.DevNull)
	output, err := process.Output()
	if err != nil {
		return nil, fmt.Errorf("%s: %w: %s", s.Command, err, strings.TrimSpace(complaints.String()))
	}
	return output, nil
}

func readSemgrep(output []byte) (Report, error) {
	var reply struct {
		Results []struct {
			Check      string `json:"check_id"`
			Path       string
			Start, End struct{ Line int }
			Extra      struct{ Severity string }
		}
		Errors []struct{ Message string }
	}
	if err := json.Unmarshal(output, &reply); err != nil {
		return Report{}, fmt.Errorf("reading from Semgrep: %w", err)
	}
	var report Report
	for _, match := range reply.Results {
		// The rule's name comes after its folder's, with dots between.
		name, file := match.Check[strings.LastIndexByte(match.Check, '.')+1:], filepath.ToSlash(match.Path)
		report.Results = append(report.Results, Result{name, match.Extra.Severity, []Place{{file, match.Start.Line}, {file, match.End.Line}}})
	}
	if len(reply.Errors) > 0 {
		report.Crash = reply.Errors[0].Message
	}
	return report, nil
}
