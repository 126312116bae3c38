package compiler

import (
	"archive/tar"
	"bytes"
	"crypto/sha256"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/Masterminds/semver/v3"
	"github.com/klauspost/compress/gzip"
)

// fakeScript is a soljson.js of the imaginary version, which answers each request with itself.
const fakeScript = `Object.assign(Module, { HEAPU8: new Uint8Array(256), _malloc: () => 8, _free() {},
	cwrap: (name) => (name === "version" ? () => "0.99.0" : (address) => address) });`

func wantScriptEcho(t *testing.T, pool *Pool) {
	t.Helper()
	if output, err := pool.Run(t.Context(), imaginary, []byte("hello")); err != nil || string(output) != "hello" {
		t.Errorf("got %q, %v", output, err)
	}
}

func packageOf(t *testing.T, script string) []byte {
	t.Helper()
	var packed bytes.Buffer
	zipper := gzip.NewWriter(&packed)
	archive := tar.NewWriter(zipper)
	for name, text := range map[string]string{"package.json": `{"name": "solc", "version": "0.99.0"}`, scriptName: script} {
		if err := archive.WriteHeader(&tar.Header{Name: "package/" + name, Mode: 0o644, Size: int64(len(text))}); err != nil {
			t.Fatal(err)
		}
		fmt.Fprint(archive, text)
	}
	if archive.Close() != nil || zipper.Close() != nil {
		t.Fatal("the package cannot be written")
	}
	return packed.Bytes()
}

// newRegistry serves the fake script as npm's registry and the official site would, and makes it the registry of the
// whole machine, for an npm that has no other settings.
func newRegistry(t *testing.T) *httptest.Server {
	t.Helper()
	if runtime.GOOS == "windows" {
		t.Skip("the shims are shell scripts")
	}
	routes, tarball := http.NewServeMux(), packageOf(t, fakeScript)
	site := httptest.NewServer(routes)
	t.Cleanup(site.Close)
	for path, content := range map[string]string{
		"/solc":            fmt.Sprintf(`{"name": "solc", "versions": {"0.99.0": {"name": "solc", "version": "0.99.0", "dist": {"tarball": "%s/solc.tgz"}}}}`, site.URL),
		"/solc.tgz":        string(tarball),
		"/wasm/list.json":  fmt.Sprintf(`{"builds": [{"path": "soljson.js", "version": "0.99.0", "sha256": "0x%x"}]}`, sha256.Sum256([]byte(fakeScript))),
		"/wasm/soljson.js": fakeScript,
	} {
		routes.HandleFunc(path, func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, content) })
	}
	for _, variable := range os.Environ() {
		if name, _, _ := strings.Cut(variable, "="); strings.HasPrefix(strings.ToLower(name), "npm_") {
			t.Setenv(name, "")
		}
	}
	home, _ := newHome(t)
	t.Setenv("PREFIX", home)
	place(t, home, "etc/npmrc", "registry="+site.URL+"\nfetch-retries=0")
	return site
}

// shim makes PATH a folder of scripts that run a guard, and then the real tools.
func shim(t *testing.T, guard string, tools ...string) {
	t.Helper()
	folder := t.TempDir()
	for _, tool := range tools {
		place(t, folder, tool, fmt.Sprintf("#!/bin/sh\n%s\nPATH='%s'\n%s \"$@\"\n", guard, os.Getenv("PATH"), tool))
	}
	t.Setenv("PATH", folder)
}

func TestNPMFollowsTheMachineAndNotTheProject(t *testing.T) {
	site, folder := newRegistry(t), t.TempDir()
	place(t, folder, "package.json", "{}")
	place(t, folder, ".npmrc", "registry="+site.URL+"/absent/")
	programs := filepath.Dir(place(t, folder, "node_modules/.bin/node", "#!/bin/sh\nexit 1"))
	t.Setenv("PATH", programs+string(filepath.ListSeparator)+os.Getenv("PATH"))
	t.Setenv("NODE_OPTIONS", "--require "+place(t, folder, "preload.js", "process.exit(1)"))
	t.Chdir(folder)
	wantScriptEcho(t, newPool(t, Options{Dir: filepath.Join(folder, "cache"), Mirror: site.URL + "/absent"}))
}

func TestShimsGetTheFoldersVersionOfNode(t *testing.T) {
	site, folder := newRegistry(t), t.TempDir()
	place(t, folder, ".tool-versions", "python 3.11\r\nnodejs 20.1.0 path:./own\r\n")
	t.Chdir(filepath.Dir(place(t, folder, "src/A.sol", "")))
	shim(t, `read -r line < .tool-versions; [ "$line" = 'nodejs 20.1.0' ] || exit 126; echo starting`, "node", "npm")
	wantScriptEcho(t, newPool(t, Options{Dir: t.TempDir(), Mirror: site.URL + "/absent"}))
}

func TestEachRouteFallsToTheNext(t *testing.T) {
	t.Run("from a dead Node.js to the native build", func(t *testing.T) {
		site, dir := newMirror(t, fakeSolc), t.TempDir()
		place(t, dir, "0.99.0/"+scriptName, fakeScript)
		shim(t, "exit 126", "node", "npm")
		wantEcho(t, newPool(t, Options{Dir: dir, Mirror: site.URL}))
	})
	t.Run("without npm or a native build to the site's script", func(t *testing.T) {
		site := newRegistry(t)
		shim(t, "", "node")
		wantScriptEcho(t, newPool(t, Options{Dir: t.TempDir(), Mirror: site.URL}))
	})
	t.Run("from damaged files to new ones", func(t *testing.T) {
		site, dir := newRegistry(t), t.TempDir()
		place(t, dir, "0.99.0/"+scriptName, "var Module = (")
		place(t, dir, "0.99.0/"+nativeName(), "\x7fELF")
		wantScriptEcho(t, newPool(t, Options{Dir: dir, Mirror: site.URL + "/absent"}))
	})
}

func TestAdviceFitsTheCause(t *testing.T) {
	site, closed := newRegistry(t), httptest.NewServer(nil)
	closed.Close()
	failure := func(version string, options Options) string {
		if options.Mirror = closed.URL; options.Dir == "" {
			options.Dir = t.TempDir()
		}
		_, err := newPool(t, options).Run(t.Context(), semver.MustParse(version), nil)
		return fmt.Sprint(err)
	}
	want := func(got, advice string) {
		t.Helper()
		if !strings.Contains(got, advice) || strings.Contains(got, "online") != strings.Contains(advice, "online") {
			t.Errorf("got %q, want the advice %q", got, advice)
		}
	}
	want(failure("0.8.99", Options{}), "there is no such release")
	want(failure("0.7.9", Options{}), "solc 0.7.9 does not exist")
	want(failure("0.8.30", Options{Dir: filepath.Join(place(t, t.TempDir(), "file", ""), "below")}), "set SOLWARD_CACHE")
	t.Setenv("npm_config_registry", site.URL+"/private/")
	want(failure("0.8.30", Options{}), "settings of npm's registry")
	site.Close()
	want(failure("0.8.30", Options{}), "when online, run `solward solc install 0.8.30`")
}

// TestTetherHolder is the process that TestCompilerEndsWithItsOwner kills.
func TestTetherHolder(t *testing.T) {
	if os.Getenv("SOLWARD_TEST_HOLDER") == "" {
		t.Skip("another test starts it")
	}
	// The shell stands for a shim, and what it starts for a busy compiler.
	command := newCommand(t.Context(), "", "/bin/sh", "-c", "(echo started; while :; do :; done); :")
	command.Stdout = os.Stdout
	release, err := startTethered(command)
	if err != nil {
		t.Fatal(err)
	}
	defer release()
	t.Error(command.Wait())
}

func TestCompilerEndsWithItsOwner(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the compiler is a shell script")
	}
	holder := exec.Command(os.Args[0], "-test.run=TestTetherHolder")
	holder.Env = append(os.Environ(), "SOLWARD_TEST_HOLDER=1")
	output, err := holder.StdoutPipe()
	if err != nil || holder.Start() != nil {
		t.Fatal("the holder does not start", err)
	}
	var word string
	if _, err := fmt.Fscanln(output, &word); word != "started" || holder.Process.Kill() != nil {
		t.Fatal(word, err)
	}
	// The pipe ends only when every process that holds it is gone.
	if _, err := fmt.Fscanln(output, &word); err == nil || holder.Wait() == nil {
		t.Errorf("the holder went on to say %q", word)
	}
}
