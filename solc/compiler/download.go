package compiler

import (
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
	"runtime"
	"strings"
	"time"

	"github.com/Masterminds/semver/v3"
)

const (
	officialMirror = "https://binaries.soliditylang.org"
	// maxDownload is four times the largest build.
	maxDownload = 256 << 20
	// stallTimeout ends a download that has stopped arriving.
	stallTimeout = 20 * time.Second
)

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
	return s.downloadListed(ctx, platform(), version)
}

// downloadScript fetches the soljson.js that npm's package holds too.
func (s *store) downloadScript(ctx context.Context, version *semver.Version) ([]byte, error) {
	return s.downloadListed(ctx, "wasm", version)
}

func (s *store) downloadListed(ctx context.Context, platform string, version *semver.Version) ([]byte, error) {
	folder := strings.TrimSuffix(s.options.Mirror, "/") + "/" + platform + "/"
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
		return nil, because(errDamaged, fmt.Errorf("%s does not match its checksum", listed.Path))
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
		return listedBuild{}, because(errDamaged, fmt.Errorf("%s: %w", address, err))
	}
	for _, build := range list.Builds {
		if build.Version == version.String() && build.Prerelease == "" {
			return build, nil
		}
	}
	return listedBuild{}, because(errNotPublished, fmt.Errorf("%s has no such version", address))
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
		return nil, because(errUnreachable, err)
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return nil, because(errRefused, fmt.Errorf("%s: %s", address, response.Status))
	}
	const chunk = 256 << 10
	var content bytes.Buffer
	for content.Len() < maxDownload {
		count, err := content.ReadFrom(io.LimitReader(response.Body, chunk))
		if err != nil {
			return nil, because(errUnreachable, fmt.Errorf("%s: %w", address, err))
		}
		if count == 0 {
			return content.Bytes(), nil
		}
		stall.Reset(stallTimeout)
		progress(int64(content.Len()), max(response.ContentLength, 0))
	}
	return nil, because(errDamaged, fmt.Errorf("%s is larger than any compiler", address))
}
