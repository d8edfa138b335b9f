package actions

import (
	"crypto/rand"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/vera-browser/vera-browser/internal/atomicfile"
	"github.com/vera-browser/vera-browser/internal/fault"
)

// takeOutputWord reads `screenshot out.png` and `pdf URL out.pdf`: it moves a word that names such a file into out.
func takeOutputWord(out *string, words []string, extensions ...string) []string {
	for i, word := range slices.Backward(words) {
		host, _, _ := strings.Cut(word, "/")
		isURL := strings.Contains(word, "/") && (strings.Contains(host, ":") && len(host) > len("C:") || host == "localhost" ||
			strings.Contains(strings.Trim(host, "."), ".") && !namesFolder(host))
		if *out == "" && !isURL && slices.Contains(extensions, strings.ToLower(filepath.Ext(word))) {
			*out = word
			return slices.Delete(words, i, i+1)
		}
	}
	return words
}

func namesFolder(path string) bool {
	info, err := os.Stat(path)
	return path != "" && os.IsPathSeparator(path[len(path)-1]) || err == nil && info.IsDir()
}

// outputPath returns the file that --out names, or a new one in the folder that it names or the default one.
func (c *call) outputPath(out, pageURL, extension string) string {
	fresh := c.caller.newOutputPath(pageURL, extension)
	switch {
	case out == "":
		return fresh
	case namesFolder(out):
		return filepath.Join(out, filepath.Base(fresh))
	}
	return out
}

// drafts are files that get their names together, once all are whole.
type drafts struct {
	mu     sync.Mutex
	byPath map[string]string
}

func (d *drafts) write(path string, fill func(io.Writer) error) error {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return fault.New(fault.File, "cannot write %s: it is not a regular file", path).WithHint("name a file in a folder that you can write to")
	}
	draft := filepath.Join(filepath.Dir(path), ".vera-"+rand.Text())
	if err := atomicfile.Write(draft, atomicfile.Shared, fill); fault.Is(err, fault.File) {
		renamed := fault.From(err)
		renamed.Message = strings.ReplaceAll(renamed.Message, draft, path)
		return renamed
	} else if err != nil {
		return err
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.byPath == nil {
		d.byPath = map[string]string{}
	}
	d.byPath[path] = draft
	return nil
}

func (d *drafts) publish() error {
	for path, draft := range d.byPath {
		if err := os.Rename(draft, path); err != nil {
			return fault.New(fault.File, "cannot write %s: %w", path, err).WithHint("name a file in a folder that you can write to")
		}
		delete(d.byPath, path)
	}
	return nil
}

func (d *drafts) discard() {
	for _, draft := range d.byPath {
		_ = os.Remove(draft)
	}
}
