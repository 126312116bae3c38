package compiler

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/Masterminds/semver/v3"
	"github.com/gofrs/flock"

	"solward/solc/project"
)

const (
	// listingLife is how long a listing of the installed builds is trusted.
	listingLife = 5 * time.Second
	// failureLife is how long a route or a build that failed is not tried again.
	failureLife     = 30 * time.Second
	downloadTimeout = 10 * time.Minute
	lockPoll        = 50 * time.Millisecond
)

// A store knows the installed builds and adds to them.
type store struct {
	options Options

	mutex  sync.Mutex
	builds []Build
	listed time.Time
	// failures is keyed by the path of a build that did not start, or by a route and a version.
	failures map[string]failure
	// fetched holds the paths that this store has written, which another download would not improve.
	fetched map[string]bool
}

type failure struct {
	err  error
	when time.Time
}

func newStore(options Options) *store {
	return &store{options: options, failures: map[string]failure{}, fetched: map[string]bool{}}
}

// list returns the best build of each version, the newest first.
func (s *store) list() []Build {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if time.Since(s.listed) > listingLife {
		s.builds, s.listed = findBuilds(s.options.Dir), time.Now()
	}
	working := slices.DeleteFunc(slices.Clone(s.builds), func(build Build) bool { return time.Since(s.failures[build.Path].when) < failureLife })
	return slices.CompactFunc(working, func(a, b Build) bool { return a.Version.Equal(b.Version) })
}

func (s *store) find(version *semver.Version) (Build, bool) {
	for _, build := range s.list() {
		if build.Version.Equal(version) {
			return build, true
		}
	}
	return Build{}, false
}

// A route is one way to download a build.
type route struct {
	name     string
	native   bool
	download func(*store, context.Context, *semver.Version) ([]byte, error)
}

var (
	viaNPM    = route{"npm", false, (*store).downloadPackage}
	viaNative = route{"native build", true, (*store).downloadNative}
	viaScript = route{"JavaScript build", false, (*store).downloadScript}
)

func hasNPM() bool { return findTool("node") != "" && findTool("npm") != "" }

// possible leaves out the routes for which this machine lacks the programs.
func possible(routes ...route) []route {
	return slices.DeleteFunc(routes, func(one route) bool {
		return !one.native && findTool("node") == "" || one.name == viaNPM.name && !hasNPM()
	})
}

// obtain returns a build from the first route that has one.
func (s *store) obtain(ctx context.Context, version *semver.Version, routes []route) (Build, error) {
	switch {
	case !project.Exists(version):
		return Build{}, fmt.Errorf("solc %s does not exist", version)
	case len(routes) == 0:
		return Build{}, errors.New("`node` and `npm` are not both on PATH")
	}
	var failures []error
	for _, route := range routes {
		build, err := s.install(ctx, version, route)
		if err == nil || ctx.Err() != nil {
			return build, errors.Join(ctx.Err())
		}
		// The site's second route has nothing to add if the site cannot be reached.
		if route.name != viaScript.name || !errors.Is(err, errUnreachable) {
			failures = append(failures, fmt.Errorf("%s: %w", route.name, err))
		}
	}
	return Build{}, s.unavailable(version, failures)
}

// install puts a build in the cache. A file lock makes other goroutines and processes wait for it.
func (s *store) install(ctx context.Context, version *semver.Version, route route) (Build, error) {
	build := Build{version, filepath.Join(s.options.Dir, version.String(), scriptName), route.native, "solward"}
	if route.native {
		build.Path = filepath.Join(filepath.Dir(build.Path), nativeName())
	}
	if err := os.MkdirAll(s.options.Dir, 0o755); err != nil {
		return Build{}, because(errUnwritable, err)
	}
	ctx, cancel := context.WithTimeout(ctx, downloadTimeout)
	defer cancel()
	lock := flock.New(filepath.Join(s.options.Dir, version.String()+".lock"))
	if _, err := lock.TryLockContext(ctx, lockPoll); err != nil {
		if ctx.Err() != nil {
			return Build{}, err
		}
		return Build{}, because(errUnwritable, err)
	}
	defer lock.Close()

	if needed, err := s.needsDownload(build); !needed {
		return build, err
	}
	attempt := route.name + " " + version.String()
	if err := s.recentFailure(attempt); err != nil {
		return Build{}, err
	}
	s.options.Progress(Event{Version: version})
	defer s.options.Progress(Event{Version: version, Done: true})
	content, err := route.download(s, ctx, version)
	if err == nil {
		err = because(errUnwritable, writeAtomically(build.Path, content, 0o755))
	}
	if err != nil {
		s.recordFailure(attempt, err)
		return Build{}, err
	}
	s.recordDownload(build.Path)
	return build, s.faultOf(build)
}

// needsDownload is true for a build that is missing or may be damaged. Otherwise it returns why the build is of no use, or nil.
func (s *store) needsDownload(build Build) (bool, error) {
	if _, err := os.Stat(build.Path); err != nil {
		return true, nil
	}
	fault := s.faultOf(build)
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return fault != nil && (build.Native || errors.Is(fault, errDamaged)) && !s.fetched[build.Path], fault
}

func (s *store) faultOf(build Build) error {
	if err := s.recentFailure(build.Path); err != nil || !build.Native {
		return err
	}
	if _, err := bannerOf(build.Path, s.options.Dir); err != nil {
		return because(errCannotStart, fmt.Errorf("it does not start on this machine: %w", err))
	}
	return nil
}

func (s *store) recentFailure(key string) error {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if last := s.failures[key]; time.Since(last.when) < failureLife {
		return last.err
	}
	return nil
}

func (s *store) recordFailure(key string, err error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.failures[key] = failure{err, time.Now()}
}

func (s *store) recordDownload(path string) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	delete(s.failures, path)
	s.fetched[path], s.listed = true, time.Time{}
}

// passOver notes that a build did not start, unless it has been replaced since it was tried.
func (s *store) passOver(build Build, tried time.Time, err error) {
	if info, statErr := os.Stat(build.Path); statErr != nil || info.ModTime().Before(tried) || info.ModTime().After(time.Now()) {
		s.recordFailure(build.Path, err)
	}
}
