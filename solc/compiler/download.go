package compiler

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"github.com/Masterminds/semver/v3"
	"github.com/klauspost/compress/gzip"
)

const (
	officialMirror = "https://binaries.soliditylang.org"
	// maxDownload is four times the largest build.
	maxDownload = 256 << 20
	// stallTimeout ends a download that has stopped arriving.
	stallTimeout = 20 * time.Second
)

// downloadScript fetches soljson.js with npm, which brings the user's registry, proxy and integrity check.
func (s *store) downloadScript(ctx context.Context, version *semver.Version) ([]byte, error) {
	scratch, err := os.MkdirTemp(s.options.Dir, ".npm-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(scratch)
	// The prefix stops npm from looking for a project, and its .npmrc, above the scratch folder.
	command := exec.CommandContext(ctx, "npm", "pack", "solc@"+npmRelease(version), "--prefix", scratch, "--ignore-scripts",
		"--loglevel=error", "--no-update-notifier", "--fetch-retries=1", "--fetch-retry-mintimeout=500")
	command.Dir, command.WaitDelay = scratch, time.Second
	if said, err := command.CombinedOutput(); err != nil {
		firstLine, _, _ := strings.Cut(strings.TrimSpace(string(said)), "\n")
		return nil, fmt.Errorf("npm pack: %w: %s", err, firstLine)
	}
	archive, err := os.Open(filepath.Join(scratch, "solc-"+npmRelease(version)+".tgz"))
	if err != nil {
		return nil, err
	}
	defer archive.Close()
	return extractScript(archive)
}

// npmRelease returns the package that holds a version. Two were published with the wrong compiler.
func npmRelease(version *semver.Version) string {
	switch name := version.String(); name {
	case "0.8.1":
		return "0.8.2" // The package 0.8.1 holds solc 0.8.0, and none holds 0.8.1.
	case "0.8.7":
		return "0.8.7-fixed" // The package 0.8.7 holds solc 0.7.5.
	default:
		return name
	}
}

func extractScript(archive io.Reader) ([]byte, error) {
	unzipped, err := gzip.NewReader(archive)
	if err != nil {
		return nil, err
	}
	for entries := tar.NewReader(unzipped); ; {
		header, err := entries.Next()
		if err != nil {
			return nil, fmt.Errorf("the package has no %s: %w", scriptName, err)
		}
		if header.Name == "package/"+scriptName {
			return io.ReadAll(entries)
		}
	}
}

// platform names the mirror's folder for this machine.
func platform() string {
	switch runtime.GOOS {
	case "darwin":
		return "macosx-amd64" // The builds are universal from 0.8.24, and run under Rosetta before.
	case "windows":
		return "windows-amd64"
	default:
		return runtime.GOOS + "-" + runtime.GOARCH
	}
}

// A listedBuild is an entry of the mirror's list.json.
type listedBuild struct{ Path, Version, Prerelease, SHA256 string }

func (s *store) downloadNative(ctx context.Context, version *semver.Version) ([]byte, error) {
	folder := strings.TrimSuffix(s.options.Mirror, "/") + "/" + platform() + "/"
	listed, err := findListed(ctx, folder+"list.json", version)
	if err != nil {
		return nil, err
	}
	content, err := get(ctx, folder+listed.Path, func(received, total int64) {
		s.options.Progress(Event{Version: version, Received: received, Total: total})
	})
	if err != nil {
		return nil, err
	}
	if fmt.Sprintf("0x%x", sha256.Sum256(content)) != listed.SHA256 {
		return nil, fmt.Errorf("%s does not match its checksum", listed.Path)
	}
	if !strings.HasSuffix(listed.Path, ".zip") {
		return content, nil
	}
	// Windows builds before 0.7.2 come in an archive.
	archive, err := zip.NewReader(bytes.NewReader(content), int64(len(content)))
	if err != nil {
		return nil, err
	}
	return fs.ReadFile(archive, "solc.exe")
}

func findListed(ctx context.Context, address string, version *semver.Version) (listedBuild, error) {
	content, err := get(ctx, address, func(int64, int64) {})
	if err != nil {
		return listedBuild{}, err
	}
	var list struct{ Builds []listedBuild }
	if err := json.Unmarshal(content, &list); err != nil {
		return listedBuild{}, fmt.Errorf("%s: %w", address, err)
	}
	for _, build := range list.Builds {
		if build.Version == version.String() && build.Prerelease == "" {
			return build, nil
		}
	}
	return listedBuild{}, fmt.Errorf("there is no native build of solc %s for %s", version, platform())
}

func get(ctx context.Context, address string, progress func(received, total int64)) ([]byte, error) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	stall := time.AfterFunc(stallTimeout, func() { cancel(errors.New("the server stopped answering")) })
	defer stall.Stop()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return nil, err
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("%s: %s", address, response.Status)
	}
	const chunk = 256 << 10
	var content bytes.Buffer
	for content.Len() < maxDownload {
		count, err := content.ReadFrom(io.LimitReader(response.Body, chunk))
		if err != nil {
			return nil, fmt.Errorf("%s: %w", address, err)
		}
		if count == 0 {
			return content.Bytes(), nil
		}
		stall.Reset(stallTimeout)
		progress(int64(content.Len()), max(response.ContentLength, 0))
	}
	return nil, fmt.Errorf("%s is larger than any compiler", address)
}
