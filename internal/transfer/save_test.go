package transfer

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/vera-browser/vera-browser/internal/fault"
)

func TestSafeName(t *testing.T) {
	for name, want := range map[string]string{
		"report.csv": "report.csv", "../../etc/passwd": "passwd", `C:\a\b.txt`: "b.txt", "..": "download", "": "download", ".bashrc": "bashrc",
		"-rf": "rf", "a\x1b[0m\n.txt": "a_[0m_.txt", "fdp\u202e.exe": "fdp_.exe", "日本.pdf": "日本.pdf", "a:b .": "a_b",
		strings.Repeat("é", 300) + ".tar.gz": strings.Repeat("é", 100) + ".tar.gz",
	} {
		if got := safeName(name); got != want {
			t.Errorf("%q is %q, want %q", name, got, want)
		}
	}
}

func FuzzSafeName(f *testing.F) {
	f.Add("../a\\b\x00.tar.gz")
	f.Fuzz(func(t *testing.T, name string) {
		if got := safeName(name); !filepath.IsLocal(got) || filepath.Base(got) != got || got[0] == '.' || len(got) > 240 {
			t.Errorf("%q is %q", name, got)
		}
	})
}

func TestAShortFileLeavesTheOldOne(t *testing.T) {
	path := filepath.Join(t.TempDir(), "a.txt")
	if _, _, err := save(strings.NewReader("old"), -1, "", Destination(path)); err != nil {
		t.Fatal(err)
	}
	_, _, err := save(strings.NewReader("ne"), 3, "", Destination(path))
	if kept, _ := os.ReadFile(path); !fault.Is(err, fault.Failed) || string(kept) != "old" {
		t.Errorf("the file holds %q after %v", kept, err)
	}
}
