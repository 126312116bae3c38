package compiler

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/Masterminds/semver/v3"
	"github.com/gofrs/flock"
)

const (
	// listingLife is how long a listing of the installed builds is trusted.
	listingLife = 5 * time.Second
	// failureLife is how long a failed download is not tried again.
	failureLife     = 30 * time.Second
	downloadTimeout = 10 * time.Minute
	lockPoll        = 50 * time.Millisecond
)

// A store knows the installed builds and adds to them.
type store struct {
	options Options

	mutex    sync.Mutex
	builds   []Build
	listed   time.Time
	failures map[string]failure
}

type failure struct {
	err  error
	when time.Time
}

func newStore(options Options) *store {
	return &store{options: options, failures: map[string]failure{}}
}

func (s *store) list() []Build {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if time.Since(s.listed) > listingLife {
		s.builds, s.listed = findBuilds(s.options.Dir), time.Now()
	}
	return s.builds
}

func (s *store) find(version *semver.Version) (Build, bool) {
	for _, build := range s.list() {
		if build.Version.Equal(version) {
			return build, true
		}
	}
	return Build{}, false
}

// obtain downloads a build by the route that this machine allows.
func (s *store) obtain(ctx context.Context, version *semver.Version) (Build, error) {
	build, err := s.install(ctx, version, !hasNPM())
	if err != nil && ctx.Err() == nil {
		err = fmt.Errorf("solc %s is not installed and could not be downloaded (%w); when online, run `solward solc install %[1]s`", version, err)
	}
	return build, err
}

// install puts a build in the cache. A file lock makes other goroutines and processes wait for it.
func (s *store) install(ctx context.Context, version *semver.Version, native bool) (Build, error) {
	name, download := scriptName, s.downloadScript
	if native {
		name, download = nativeName(), s.downloadNative
	}
	build := Build{version, filepath.Join(s.options.Dir, version.String(), name), native, "solward"}
	if err := os.MkdirAll(s.options.Dir, 0o755); err != nil {
		return Build{}, err
	}
	ctx, cancel := context.WithTimeout(ctx, downloadTimeout)
	defer cancel()
	lock := flock.New(filepath.Join(s.options.Dir, version.String()+".lock"))
	if _, err := lock.TryLockContext(ctx, lockPoll); err != nil {
		return Build{}, err
	}
	defer lock.Close()

	if _, err := os.Stat(build.Path); err == nil {
		return build, nil
	}
	if err := s.recentFailure(build.Path); err != nil {
		return Build{}, err
	}
	s.options.Progress(Event{Version: version})
	defer s.options.Progress(Event{Version: version, Done: true})
	content, err := download(ctx, version)
	if err == nil {
		err = writeAtomically(build.Path, content, 0o755)
	}
	s.record(build.Path, err)
	return build, err
}

func (s *store) recentFailure(path string) error {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if last := s.failures[path]; time.Since(last.when) < failureLife {
		return last.err
	}
	return nil
}

func (s *store) record(path string, err error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.failures[path] = failure{err, time.Now()}
	s.listed = time.Time{}
}
