package compiler

import (
	"archive/tar"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/Masterminds/semver/v3"
	"github.com/klauspost/compress/gzip"
)

// downloadPackage fetches soljson.js with npm, which brings the user's registry, proxy and integrity check.
func (s *store) downloadPackage(ctx context.Context, version *semver.Version) ([]byte, error) {
	scratch, err := os.MkdirTemp(s.options.Dir, ".npm-")
	if err != nil {
		return nil, because(errUnwritable, err)
	}
	defer os.RemoveAll(scratch)
	// This stops npm from looking for a project, and its .npmrc, above the scratch folder. A prefix would also hide the machine's settings.
	if err := os.WriteFile(filepath.Join(scratch, "package.json"), []byte("{}"), 0o644); err != nil {
		return nil, because(errUnwritable, err)
	}
	err = pack(ctx, scratch, version)
	if local := localNodeVersion(); errors.Is(err, errCannotStart) && local != "" && askForNode(scratch, local) == nil {
		err = pack(ctx, scratch, version)
	}
	if err != nil {
		return nil, err
	}
	archive, err := os.Open(filepath.Join(scratch, "solc-"+npmRelease(version)+".tgz"))
	if err != nil {
		return nil, because(errDamaged, errors.New("it wrote no package"))
	}
	defer archive.Close()
	content, err := extractScript(archive)
	return content, because(errDamaged, err)
}

func pack(ctx context.Context, folder string, version *semver.Version) error {
	command := newCommand(ctx, folder, findTool("npm"), "pack", "solc@"+npmRelease(version), "--pack-destination=.", "--workspaces=false",
		"--dry-run=false", "--ignore-scripts", "--loglevel=error", "--no-color", "--no-update-notifier", "--fetch-retries=1", "--fetch-retry-mintimeout=500")
	var said strings.Builder
	command.Stderr = &said
	_, err := outputOf(command)
	if err == nil {
		return nil
	}
	match := regexp.MustCompile(`npm (?:error|ERR!) code (\w+)`).FindStringSubmatch(said.String())
	switch {
	case match == nil:
		return because(errCannotStart, errors.New(cmp.Or(firstLine(said.String()), err.Error())))
	case match[1] == "ETARGET":
		return because(errNotPublished, errors.New("its registry has no such version"))
	case match[1] == "EINTEGRITY":
		return because(errDamaged, errors.New("the package does not match its checksum"))
	case strings.HasPrefix(match[1], "E4") || strings.Contains(match[1], "AUTH") || strings.Contains(match[1], "CERT") || match[1] == "ENOTCACHED":
		return because(errRefused, errors.New("error "+match[1]))
	default:
		return because(errUnreachable, errors.New("error "+match[1]))
	}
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
