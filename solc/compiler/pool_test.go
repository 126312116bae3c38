package compiler

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/Masterminds/semver/v3"
)

// imaginary is a version that no machine has installed.
var imaginary = semver.MustParse("0.99.0")

// fakeSolc obeys the first word of its input.
const fakeSolc = `#!/bin/sh
[ "$1" = --version ] && exit
read -r order
case $order in
crash) echo "out of luck" >&2; exit 3 ;;
hang) while :; do :; done ;;
*) echo "$order" ;;
esac
`

// A mirror serves the fake compiler as the official site would.
type mirror struct {
	*httptest.Server
	downloads atomic.Int32
}

// newMirror also takes npm and node off PATH, so that a pool turns to the mirror.
func newMirror(t *testing.T, served string) *mirror {
	t.Helper()
	if runtime.GOOS == "windows" {
		t.Skip("the fake compiler is a shell script")
	}
	t.Setenv("PATH", "")
	m, routes := &mirror{}, http.NewServeMux()
	routes.HandleFunc("/"+platform()+"/list.json", func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprintf(w, `{"builds": [{"path": "nightly", "version": "0.99.0", "prerelease": "nightly"},
			{"path": "release", "version": "0.99.0", "sha256": "0x%x"}]}`, sha256.Sum256([]byte(fakeSolc)))
	})
	routes.HandleFunc("/"+platform()+"/release", func(w http.ResponseWriter, _ *http.Request) {
		m.downloads.Add(1)
		fmt.Fprint(w, served)
	})
	m.Server = httptest.NewServer(routes)
	t.Cleanup(m.Close)
	return m
}

func newPool(t *testing.T, options Options) *Pool {
	t.Helper()
	pool := NewPool(options)
	t.Cleanup(pool.Close)
	return pool
}

func wantEcho(t *testing.T, pool *Pool) {
	t.Helper()
	if output, err := pool.Run(t.Context(), imaginary, []byte("hello\n")); err != nil || string(output) != "hello\n" {
		t.Errorf("got %q, %v", output, err)
	}
}

func TestPoolsShareOneDownload(t *testing.T) {
	site, dir := newMirror(t, fakeSolc), t.TempDir()
	var received atomic.Int64
	options := Options{Dir: dir, Mirror: site.URL, Progress: func(event Event) { received.Add(event.Received) }}
	var group sync.WaitGroup
	for range 4 {
		group.Go(func() {
			if _, err := newPool(t, options).Obtain(t.Context(), imaginary); err != nil {
				t.Error(err)
			}
		})
	}
	group.Wait()
	if site.downloads.Load() != 1 || received.Load() != int64(len(fakeSolc)) {
		t.Errorf("%d downloads reported %d bytes", site.downloads.Load(), received.Load())
	}
	site.Close()
	wantEcho(t, newPool(t, options))
}

func TestBrokenDownloadIsNotKept(t *testing.T) {
	pool := newPool(t, Options{Dir: t.TempDir(), Mirror: newMirror(t, fakeSolc[:20]).URL})
	_, err := pool.Run(t.Context(), imaginary, nil)
	if err == nil || !strings.Contains(err.Error(), "checksum") {
		t.Errorf("got %v", err)
	}
	if _, installed := pool.builds.find(imaginary); installed {
		t.Error("the broken build is listed")
	}
}

func TestCrashAndHangAreNamed(t *testing.T) {
	site, dir := newMirror(t, fakeSolc), t.TempDir()
	for order, test := range map[string]struct {
		timeout time.Duration
		want    string
	}{
		"crash": {time.Minute, "solc 0.99.0 crashed: out of luck"},
		"hang":  {50 * time.Millisecond, "solc 0.99.0 did not finish within 50ms"},
	} {
		_, err := newPool(t, Options{Dir: dir, Mirror: site.URL, Timeout: test.timeout}).Run(t.Context(), imaginary, []byte(order+"\n"))
		if crash, ok := errors.AsType[*CrashError](err); !ok || crash.Error() != test.want {
			t.Errorf("%s: got %v", order, err)
		}
	}
}

func TestCancelFreesTheWorker(t *testing.T) {
	pool := newPool(t, Options{Dir: t.TempDir(), Mirror: newMirror(t, fakeSolc).URL, Workers: 1})
	wantEcho(t, pool)
	ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer cancel()
	if _, err := pool.Run(ctx, imaginary, []byte("hang\n")); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("got %v", err)
	}
	wantEcho(t, pool)
}

func TestOutputCacheNeedsNoCompiler(t *testing.T) {
	site, outputs := newMirror(t, fakeSolc), t.TempDir()
	for range 2 {
		wantEcho(t, newPool(t, Options{Dir: t.TempDir(), Mirror: site.URL, OutputCache: outputs}))
	}
	if site.downloads.Load() != 1 {
		t.Errorf("%d downloads", site.downloads.Load())
	}
}

// place writes a program below a folder.
func place(t *testing.T, folder, name, text string) string {
	t.Helper()
	path := filepath.Join(folder, name)
	if err := writeAtomically(path, []byte(text), 0o755); err != nil {
		t.Fatal(err)
	}
	return path
}

func newHome(t *testing.T) (home, cache string) {
	t.Helper()
	home = t.TempDir()
	for name, value := range map[string]string{
		"HOME": home, "XDG_CACHE_HOME": "", "XDG_CONFIG_HOME": "", "XDG_DATA_HOME": filepath.Join(home, "data"), "VIRTUAL_ENV": filepath.Join(home, "venv"),
	} {
		t.Setenv(name, value)
	}
	cache, err := os.UserCacheDir()
	if err != nil {
		t.Fatal(err)
	}
	return home, cache
}

func TestOtherToolsBuildsAreFound(t *testing.T) {
	site := newMirror(t, fakeSolc)
	home, cache := newHome(t)
	hardhat := filepath.Join(cache, "hardhat-nodejs/compilers-v2", platform())
	for _, name := range []string{
		".svm/0.99.0/solc-0.99.0", "data/svm/0.8.2/solc-0.8.2", ".svm/0.8.31-pre.1/solc-0.8.31-pre.1",
		".solc-select/artifacts/solc-0.7.1/solc-0.7.1", "venv/.solc-select/artifacts/solc-0.7.0",
	} {
		place(t, home, name, fakeSolc)
	}
	for _, name := range []string{"solc-x-v0.6.1+commit.e6f7d5a4", "0.6.0/solc.exe", "solc-x-v0.5.1+commit.1", "solc-x-v0.5.1+commit.1.does.not.work"} {
		place(t, hardhat, name, fakeSolc)
	}
	place(t, hardhat, "solc-x-v0.5.0+commit.1.zip", "PK")
	place(t, home, ".svm/0.4.26/solc-0.4.26", "#!/bin/sh\necho 'libz3.so is missing' >&2; exit 127")
	pool := newPool(t, Options{Dir: t.TempDir(), Mirror: site.URL})
	var found []string
	for _, build := range pool.Installed() {
		found = append(found, build.Origin+" "+build.Version.String())
	}
	if got, want := strings.Join(found, ", "), "Foundry 0.99.0, Foundry 0.8.2, solc-select 0.7.1, solc-select 0.7.0, Hardhat 0.6.1, Hardhat 0.6.0"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	wantEcho(t, pool)
}

func TestBuildThatStopsStartingIsPassedOver(t *testing.T) {
	site := newMirror(t, fakeSolc)
	home, _ := newHome(t)
	loader := place(t, home, "loader", fakeSolc)
	place(t, home, ".svm/0.99.0/solc-0.99.0", "#!/bin/sh\nexec "+loader+` "$@"`)
	pool := newPool(t, Options{Dir: t.TempDir(), Mirror: site.URL})
	wantEcho(t, pool)
	place(t, home, "loader", "#!/bin/sh\nexit 127")
	if wantEcho(t, pool); site.downloads.Load() != 1 {
		t.Errorf("%d downloads", site.downloads.Load())
	}
}
