//go:build peers

package main

import "testing"

// TestHooksAndAction needs pre-commit and actionlint, which .ci/hooks installs.
func TestHooksAndAction(t *testing.T) {
	runScripts(t, "testdata/peers")
}
