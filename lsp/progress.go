package lsp

import (
	"context"
	"crypto/rand"
	"fmt"

	"go.lsp.dev/protocol"

	"solward/solc/compiler"
)

// A progress is a piece of work that the editor shows. A nil one shows nothing.
type progress struct {
	server *server
	token  protocol.String
}

// beginProgress waits for the editor's consent, so it must not run inline in a handler or under the lock.
// If cancel is not nil, the user may call it.
func (s *server) beginProgress(title string, cancel context.CancelFunc) *progress {
	s.log.Info(title)
	p := &progress{server: s, token: protocol.String(rand.Text())}
	if !s.editor.progress || s.client.WorkDoneProgressCreate(s.life, &protocol.WorkDoneProgressCreateParams{Token: p.token}) != nil {
		return nil
	}
	s.mutex.Lock()
	s.cancellable[p.token] = cancel
	s.mutex.Unlock()
	p.send(&protocol.WorkDoneProgressBegin{Kind: "begin", Title: title, Cancellable: new(cancel != nil), Percentage: new(uint32(0))})
	return p
}

func (p *progress) report(done, total int64, message string) {
	if p != nil && total > 0 {
		p.send(&protocol.WorkDoneProgressReport{Kind: "report", Message: &message, Percentage: new(uint32(100 * done / total))})
	}
}

func (p *progress) end() {
	if p == nil {
		return
	}
	p.server.mutex.Lock()
	delete(p.server.cancellable, p.token)
	p.server.mutex.Unlock()
	p.send(&protocol.WorkDoneProgressEnd{Kind: "end"})
}

func (p *progress) send(value any) {
	encoded, err := protocol.Marshal(value)
	if err == nil {
		err = p.server.client.Progress(p.server.life, &protocol.ProgressParams{Token: p.token, Value: encoded})
	}
	p.server.sent(err)
}

func (s *server) WorkDoneProgressCancel(_ context.Context, params *protocol.WorkDoneProgressCancelParams) error {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if token, ok := params.Token.(protocol.String); ok && s.cancellable[token] != nil {
		s.cancellable[token]()
	}
	return nil
}

// reportDownloads is the loop that shows the compiler's downloads.
func (s *server) reportDownloads(events <-chan compiler.Event) {
	shown := map[string]*progress{}
	for {
		select {
		case <-s.life.Done():
			return
		case event := <-events:
			version := event.Version.String()
			if _, begun := shown[version]; !begun && !event.Done {
				shown[version] = s.beginProgress("Downloading solc "+version, nil)
			}
			shown[version].report(event.Received, event.Total, fmt.Sprintf("%d of %d MB", event.Received>>20, event.Total>>20))
			if event.Done {
				shown[version].end()
				delete(shown, version)
			}
		}
	}
}
