package main

import (
	"fmt"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/mattn/go-colorable"

	"solward/solc/compiler"
)

const (
	// progressDelay keeps the bar from flashing up in a short run.
	progressDelay   = 500 * time.Millisecond
	progressRefresh = 100 * time.Millisecond
	progressWidth   = 24
	eraseLine       = "\r\x1b[K"
)

// A statusLine shows on a terminal how far a long check has come, and leaves nothing behind.
type statusLine struct {
	mutex       sync.Mutex
	done, total int
	download    compiler.Event

	stop    chan struct{}
	drawing sync.WaitGroup
}

func startStatusLine() *statusLine {
	status := &statusLine{stop: make(chan struct{})}
	if isTerminal(os.Stderr) {
		status.drawing.Go(status.draw)
	}
	return status
}

func (s *statusLine) files(done, total int) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.done, s.total = done, total
}

func (s *statusLine) downloading(event compiler.Event) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.download = event
}

func (s *statusLine) close() {
	close(s.stop)
	s.drawing.Wait()
}

func (s *statusLine) draw() {
	out, started := colorable.NewColorableStderr(), time.Now()
	for wait := progressDelay; ; wait = progressRefresh {
		select {
		case <-time.After(wait):
			fmt.Fprint(out, eraseLine+s.text(time.Since(started)))
		case <-s.stop:
			if wait != progressDelay {
				fmt.Fprint(out, eraseLine)
			}
			return
		}
	}
}

func (s *statusLine) text(elapsed time.Duration) string {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	done, total, work := s.done, s.total, fmt.Sprintf("%d/%d files", s.done, s.total)
	if event := s.download; event.Version != nil && !event.Done {
		done, total, work = int(event.Received), int(event.Total), "fetching solc "+event.Version.String()
	}
	bar := strings.Repeat("=", min(progressWidth, progressWidth*done/max(total, 1)))
	return fmt.Sprintf("[%-*s] %s, %.0f s", progressWidth, bar, work, elapsed.Seconds())
}
