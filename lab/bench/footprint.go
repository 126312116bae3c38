package bench

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"
)

const (
	// openFiles is more than most people keep open.
	openFiles = 30
	// longestIdle is twice the time after which the workers should exit.
	longestIdle = 10 * time.Minute
)

// Footprint measures the server's own memory while it checks a workspace and holds its largest files open,
// and then how long its idle workers stay. That takes minutes, in which it calls meanwhile.
func (b Bench) Footprint(ctx context.Context, subject Subject, meanwhile func() error) error {
	return withSite(ctx, subject, func(s *site) (err error) {
		running, err := s.startServer(ctx, s.command(ctx, b.Solward, "lsp"), nil)
		if err != nil {
			return err
		}
		defer func() { err = errors.Join(err, running.stop(ctx)) }()
		pid, rows := running.process.Process.Pid, &section{b.Out, subject.Name + ", in the server; memory without workers"}
		for _, step := range []struct {
			job string
			do  func(context.Context, *server) error
		}{{"check of the workspace", checkWorkspace}, {fmt.Sprintf("then opening the %d largest files", openFiles), s.openLargest}} {
			started, peak := time.Now(), peakMemory(ctx, pid, residentMemory)
			err := step.do(ctx, running)
			cost := Cost{Wall: time.Since(started), Memory: peak()}
			if err != nil {
				return err
			}
			rows.add(step.job, entry{"solward", cost})
		}
		idle := make(chan Cost, 1)
		go func() { idle <- awaitLastChild(ctx, pid) }()
		if err := meanwhile(); err != nil {
			return err
		}
		cost := <-idle
		if len(childrenOf(pid)) > 0 {
			return errors.New("the idle workers did not exit")
		}
		(&section{b.Out, subject.Name + ", in that server"}).add("idle, until the last worker exits", entry{"solward", cost})
		return nil
	})
}

func checkWorkspace(ctx context.Context, running *server) error {
	_, err := running.ExecuteCommand(ctx, &protocol.ExecuteCommandParams{Command: "solward.check"})
	return err
}

func (s *site) openLargest(ctx context.Context, running *server) error {
	texts := map[string]string{}
	for _, path := range s.sources {
		text, err := os.ReadFile(path)
		if err != nil {
			return err
		}
		texts[path] = string(text)
	}
	largest := slices.SortedStableFunc(slices.Values(s.sources), func(a, b string) int { return cmp.Compare(len(texts[b]), len(texts[a])) })
	for _, path := range largest[:min(openFiles, len(largest))] {
		if err := running.Open(ctx, uri.File(path), texts[path]); err != nil {
			return err
		}
		if _, err := running.Diagnostics(ctx, uri.File(path)); err != nil {
			return err
		}
	}
	return nil
}

func awaitLastChild(ctx context.Context, pid int) Cost {
	started := time.Now()
	for len(childrenOf(pid)) > 0 && ctx.Err() == nil && time.Since(started) < longestIdle {
		time.Sleep(time.Second)
	}
	return Cost{Wall: time.Since(started), Memory: residentMemory(pid)}
}
