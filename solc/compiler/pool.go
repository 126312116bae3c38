// Package compiler finds, downloads and runs solc.
package compiler

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/Masterminds/semver/v3"
)

// Options configure a Pool. The zero value suits users.
type Options struct {
	// Dir holds the downloaded builds. The default is "solc" in CacheDir.
	Dir string
	// OutputCache, if set, is a folder in which every answer is kept, compressed, and never removed.
	OutputCache string
	// Workers is the number of compilations that may run at once.
	Workers int
	// IdleTimeout is how long an unused worker stays warm.
	IdleTimeout time.Duration
	// Timeout is how long one compilation may take.
	Timeout time.Duration
	// Mirror is where the builds come from that npm does not supply. The default is SOLWARD_SOLC_MIRROR, else the official site.
	Mirror string
	// Progress, if set, hears of downloads. It may be called from any goroutine.
	Progress func(Event)
}

// An Event reports on the download of one version. The last has Done set, also after a failure.
type Event struct {
	Version *semver.Version
	// Received and Total count bytes. Total is 0 when it is not known.
	Received, Total int64
	Done            bool
}

// A CrashError says that solc died or hung on an input, as opposed to not being available.
type CrashError struct {
	Version *semver.Version
	Hung    bool
	Cause   string
}

func (e *CrashError) Error() string {
	if e.Hung {
		return fmt.Sprintf("solc %s did not finish within %s", e.Version, e.Cause)
	}
	return fmt.Sprintf("solc %s crashed: %s", e.Version, e.Cause)
}

const (
	// A worker takes about 350 MB, so more than two would outgrow the other analysers.
	defaultWorkers     = 2
	defaultIdleTimeout = 5 * time.Minute
	defaultTimeout     = 2 * time.Minute
	// spareMemory is what the free workers of other versions may hold when one more is started, in bytes.
	// Code without a pragma tries each series in turn, and a start costs more than most such files do.
	spareMemory = 800 << 20
	// maxBuildsTried is more than all shelves and routes can offer of one version.
	maxBuildsTried = 12
	// maxPatchCrashes is where a pool stops trying the patched build first.
	maxPatchCrashes = 3
	// abandonedGrace lets a cancelled compilation finish, which is usually cheaper than a new worker.
	abandonedGrace = 2 * time.Second
)

// A Pool runs standard-JSON requests on any version of solc. It is safe for concurrent use.
type Pool struct {
	options Options
	life    context.Context
	end     context.CancelFunc
	// tasks counts the goroutines that Close waits for.
	tasks sync.WaitGroup
	// builds keeps its own lock.
	builds *store

	mutex sync.Mutex
	// workers is ordered from the least to the most recently used.
	workers []*worker
	// patchCrashes counts, for each build, the inputs that only its published form could take.
	patchCrashes map[string]int
	// freed is closed and replaced whenever a worker is released.
	freed chan struct{}
}

// CacheDir returns solward's folder in the user's cache, which SOLWARD_CACHE overrides.
func CacheDir() string {
	if folder, err := filepath.Abs(os.Getenv("SOLWARD_CACHE")); err == nil && os.Getenv("SOLWARD_CACHE") != "" {
		return folder
	}
	base, err := os.UserCacheDir()
	if err != nil {
		base = os.TempDir()
	}
	return filepath.Join(base, "solward")
}

// NewPool returns a pool. It starts nothing until it is used.
func NewPool(options Options) *Pool {
	options.Dir = cmp.Or(options.Dir, filepath.Join(CacheDir(), "solc"))
	options.Workers = cmp.Or(options.Workers, min(defaultWorkers, runtime.GOMAXPROCS(0)))
	options.IdleTimeout = cmp.Or(options.IdleTimeout, defaultIdleTimeout)
	options.Timeout = cmp.Or(options.Timeout, defaultTimeout)
	options.Mirror = cmp.Or(options.Mirror, os.Getenv("SOLWARD_SOLC_MIRROR"), officialMirror)
	if options.Progress == nil {
		options.Progress = func(Event) {}
	}
	life, end := context.WithCancel(context.Background())
	return &Pool{options: options, life: life, end: end, builds: newStore(options), freed: make(chan struct{}), patchCrashes: map[string]int{}}
}

// Workers returns the number of compilations that may run at once.
func (p *Pool) Workers() int { return p.options.Workers }

// Installed lists the builds that can run without a download, newest first.
func (p *Pool) Installed() []Build { return p.builds.list() }

// Install puts a version in the cache: the official native build if that is wanted and can be had, or else npm's.
func (p *Pool) Install(ctx context.Context, version *semver.Version, native bool) (Build, error) {
	if native {
		return p.builds.obtain(ctx, version, possible(viaNative, viaNPM, viaScript))
	}
	return p.builds.obtain(ctx, version, possible(viaNPM))
}

// Obtain returns an installed build of a version, or else downloads one.
// The download goes on if ctx ends, because the next request will want the same build.
func (p *Pool) Obtain(ctx context.Context, version *semver.Version) (Build, error) {
	if build, ok := p.builds.find(version); ok {
		return build, nil
	}
	return await(ctx, p, func() (Build, error) { return p.builds.obtain(p.life, version, possible(viaNPM, viaNative, viaScript)) })
}

// await runs a task that may outlive ctx, but not the pool.
func await[T any](ctx context.Context, p *Pool, task func() (T, error)) (T, error) {
	var value, zero T
	done := make(chan error, 1)
	p.tasks.Go(func() {
		var err error
		value, err = task()
		done <- err
	})
	select {
	case err := <-done:
		return value, err
	case <-ctx.Done():
		return zero, ctx.Err()
	}
}

// Run sends solc one standard-JSON input and returns its output. It returns at once when ctx ends.
func (p *Pool) Run(ctx context.Context, version *semver.Version, input []byte) ([]byte, error) {
	cache := outputCache(p.options.OutputCache)
	if output, ok := cache.load(version, input); ok {
		return output, nil
	}
	output, err := p.runOnAny(ctx, version, input)
	if err != nil {
		return nil, err
	}
	return output, cache.save(version, input, output)
}

// runOnAny passes over the builds that do not start, until no route has another.
func (p *Pool) runOnAny(ctx context.Context, version *semver.Version, input []byte) (output []byte, err error) {
	for range maxBuildsTried {
		var build Build
		if build, err = p.Obtain(ctx, version); err != nil {
			return nil, err
		}
		started := time.Now()
		output, err = p.runOn(ctx, build, input)
		if _, failed := errors.AsType[startError](err); !failed {
			break
		}
		p.builds.passOver(build, started, err)
	}
	return output, err
}

// runOn tries again after a crash: the worker may have been killed from outside or worn out, or our patch may be at fault.
func (p *Pool) runOn(ctx context.Context, build Build, input []byte) ([]byte, error) {
	p.mutex.Lock()
	distrusted := p.patchCrashes[build.Path] >= maxPatchCrashes
	p.mutex.Unlock()
	output, err := p.attempt(ctx, launch{build, distrusted}, input)
	if crash, ok := errors.AsType[*CrashError](err); !ok || crash.Hung {
		return output, err
	}
	if output, err = p.attempt(ctx, launch{build, true}, input); err == nil {
		p.mutex.Lock()
		defer p.mutex.Unlock()
		p.patchCrashes[build.Path]++
	}
	return output, err
}

func (p *Pool) attempt(ctx context.Context, build launch, input []byte) ([]byte, error) {
	worker, err := p.acquire(ctx, build)
	if err != nil {
		return nil, err
	}
	return await(ctx, p, func() ([]byte, error) {
		defer p.release(worker)
		defer p.watch(ctx, worker)()
		var hung atomic.Bool
		defer time.AfterFunc(p.options.Timeout, func() { hung.Store(true); worker.kill() }).Stop()
		output, err := worker.run(input)
		switch {
		case err == nil:
			return output, nil
		case p.life.Err() != nil:
			return nil, p.life.Err()
		case hung.Load():
			return nil, &CrashError{build.Version, true, p.options.Timeout.String()}
		case errors.As(err, new(startError)):
			return nil, err
		default:
			return nil, &CrashError{build.Version, false, err.Error()}
		}
	})
}

// watch kills a worker whose request was cancelled and still runs after a grace period.
// Calling the returned function says that the request is over.
func (p *Pool) watch(ctx context.Context, w *worker) (finished func()) {
	over := make(chan struct{})
	stop := context.AfterFunc(ctx, func() {
		grace := abandonedGrace
		if w.Native {
			grace = 0
		}
		select {
		case <-over:
		case <-time.After(grace):
			w.kill()
		}
	})
	return func() { stop(); close(over) }
}

func (p *Pool) acquire(ctx context.Context, build launch) (*worker, error) {
	for {
		if err := cmp.Or(ctx.Err(), p.life.Err()); err != nil {
			return nil, err
		}
		p.mutex.Lock()
		worker, freed := p.claim(build), p.freed
		if worker != nil {
			worker.request = ctx
		}
		p.mutex.Unlock()
		if worker != nil {
			return worker, nil
		}
		select {
		case <-freed:
		case <-ctx.Done():
		case <-p.life.Done():
		}
	}
}

// claim returns a free worker for the build, or nil if the caller should wait. The lock must be held.
func (p *Pool) claim(build launch) *worker {
	var warm *worker
	busy, soonFree := 0, false
	for _, w := range p.workers {
		switch same := w.Path == build.Path && w.published == build.published; {
		case w.request != nil:
			busy, soonFree = busy+1, soonFree || same && w.request.Err() != nil
		case same:
			warm = w
		}
	}
	if busy >= p.options.Workers || warm == nil && soonFree {
		return nil
	}
	if warm != nil {
		warm.idle.Stop()
		return warm
	}
	p.trimSpares()
	fresh := newWorker(p.life, build, p.options.Dir)
	p.workers = append(p.workers, fresh)
	return fresh
}

// trimSpares stops the least recently used of the free workers, past spareMemory. The lock must be held.
func (p *Pool) trimSpares() {
	held := 0
	for _, w := range slices.Backward(slices.Clone(p.workers)) {
		if w.request != nil {
			continue
		}
		if held += w.resident; held > spareMemory {
			p.remove(w)
		}
	}
}

func (p *Pool) release(w *worker) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	w.request = nil
	close(p.freed)
	p.freed = make(chan struct{})
	if w.spent || w.life.Err() != nil {
		p.remove(w)
		return
	}
	p.workers = append(slices.DeleteFunc(p.workers, func(other *worker) bool { return other == w }), w)
	w.idle = time.AfterFunc(p.options.IdleTimeout, func() {
		p.mutex.Lock()
		defer p.mutex.Unlock()
		if w.request == nil {
			p.remove(w)
		}
	})
}

// remove stops a worker that has no request. The lock must be held.
func (p *Pool) remove(w *worker) {
	p.workers = slices.DeleteFunc(p.workers, func(other *worker) bool { return other == w })
	if w.idle != nil {
		w.idle.Stop()
	}
	w.stop()
}

// Close stops every worker and download, and waits until their processes are gone.
func (p *Pool) Close() {
	p.end()
	p.tasks.Wait()
	p.mutex.Lock()
	defer p.mutex.Unlock()
	for _, w := range slices.Clone(p.workers) {
		if w.request == nil {
			p.remove(w)
		}
	}
}
