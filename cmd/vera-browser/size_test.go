package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// Executing a text/template or html/template anywhere adds 3 MB: the linker must then keep every exported method.
func TestStrippedBinaryIsAtMost18MB(t *testing.T) {
	t.Parallel()
	binary := filepath.Join(t.TempDir(), "vera-browser")
	if output, err := exec.CommandContext(t.Context(), "go", "build", "-ldflags=-s -w", "-o", binary, ".").CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	if info, err := os.Stat(binary); err != nil || info.Size() > 18_000_000 {
		t.Errorf("the binary has %d bytes (%v)", info.Size(), err)
	}
}
