package corpus

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// projectPackages lists each real project's npm package, and then those that its sources import.
var projectPackages = map[string][]string{
	"openzeppelin":             {"@openzeppelin/contracts@5.7.0"},
	"openzeppelin-upgradeable": {"@openzeppelin/contracts-upgradeable@5.7.0", "@openzeppelin/contracts@5.7.0"},
	"solady":                   {"solady@0.1.26"},
	"v4-core":                  {"@uniswap/v4-core@1.0.2"},
	"aave-v3":                  {"@aave/core-v3@1.19.3"},
	"solmate":                  {"solmate@6.8.0"},
	"erc721a":                  {"erc721a@4.3.0"},
	"v3-periphery": {
		"@uniswap/v3-periphery@1.4.4", "@openzeppelin/contracts@3.4.2-solc-0.7", "@uniswap/lib@4.0.1-alpha",
		"@uniswap/v2-core@1.0.1", "@uniswap/v3-core@1.0.0", "base64-sol@1.0.1",
	},
}

// IsProject reports whether Project knows the name.
func IsProject(name string) bool { return projectPackages[name] != nil }

// Project returns the folder of a real project in the cache. The first call fetches it with npm, and runs none of it.
func Project(ctx context.Context, folders Folders, name string) (string, error) {
	folder := filepath.Join(folders.Cache, "projects", name)
	if _, err := os.Stat(folder); err == nil {
		return filepath.EvalSymlinks(folder)
	}
	partial := folder + ".partial"
	for i, release := range projectPackages[name] {
		into := partial
		if i > 0 {
			into = filepath.Join(partial, "node_modules", release[:strings.LastIndex(release, "@")])
		}
		if err := unpackPackage(ctx, release, into); err != nil {
			return "", fmt.Errorf("fetching %s: %w", release, err)
		}
	}
	return folder, os.Rename(partial, folder)
}

// Package returns the folder of one npm release in the cache, fetched like a Project.
func Package(ctx context.Context, folders Folders, release string) (string, error) {
	folder := filepath.Join(folders.Cache, "packages", release)
	if _, err := os.Stat(folder); err == nil {
		return folder, nil
	}
	if err := unpackPackage(ctx, release, folder+".partial"); err != nil {
		return "", fmt.Errorf("fetching %s: %w", release, err)
	}
	return folder, os.Rename(folder+".partial", folder)
}

func unpackPackage(ctx context.Context, release, folder string) error {
	if err := os.MkdirAll(folder, 0o750); err != nil {
		return err
	}
	scratch, err := os.MkdirTemp("", "solward-lab")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	pack := exec.CommandContext(ctx, "npm", "pack", release, "--ignore-scripts", "--loglevel=error")
	pack.Dir, pack.Stderr = scratch, os.Stderr
	name, err := pack.Output()
	if err != nil {
		return err
	}
	archive := filepath.Join(scratch, strings.TrimSpace(string(name)))
	return exec.CommandContext(ctx, "tar", "-xzf", archive, "--strip-components=1", "-C", folder).Run()
}
