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
	download    string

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
	s.download = ""
	if !event.Done {
		s.download = ", fetching solc " + event.Version.String()
	}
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
	bar := strings.Repeat("=", progressWidth*s.done/max(s.total, 1))
	return fmt.Sprintf("[%-*s] %d/%d files, %.0f s%s", progressWidth, bar, s.done, s.total, elapsed.Seconds(), s.download)
}
