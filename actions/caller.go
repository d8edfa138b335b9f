package actions

import (
	"cmp"
	"crypto/rand"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
	"unicode"
)

// Caller is who runs an operation, and from where. The zero value is this process, with a shell's rights.
type Caller struct {
	// Dir is the working folder, and TempDir the temporary one. By default they are this process's.
	Dir     string `json:"dir,omitempty"`
	TempDir string `json:"tempDir,omitempty"`
	// Model callers cannot reveal secrets, and reach files only in Dir, Roots and OutputDir.
	Model bool     `json:"model,omitempty"`
	Roots []string `json:"roots,omitempty"`
	// Private folders are closed to a model, also where they lie inside Dir or Roots.
	Private []string `json:"private,omitempty"`
	// Env holds the caller's PATH and VERA_BROWSER_ variables where it is another process.
	Env map[string]string `json:"env,omitempty"`
	// Progress, where set, hears how long work is going.
	Progress func(message string) `json:"-"`
}

// OutputDir is where files go for which no path is given.
func (c Caller) OutputDir() string {
	return filepath.Join(cmp.Or(c.TempDir, os.TempDir()), "vera-browser")
}

func (c Caller) getenv(name string) string {
	if c.Env == nil {
		return os.Getenv(name)
	}
	return c.Env[name]
}

// lookPath finds a program on the caller's PATH.
func (c Caller) lookPath(program string) (path string, found bool) {
	for _, folder := range filepath.SplitList(c.getenv("PATH")) {
		if !filepath.IsAbs(folder) {
			folder = filepath.Join(c.Dir, folder)
		}
		if folder, err := filepath.Abs(folder); err == nil {
			if path, err := exec.LookPath(filepath.Join(folder, program)); err == nil {
				return path, true
			}
		}
	}
	return "", false
}

func (c Caller) path(path string, write bool) (string, error) {
	namesFolder := path != "" && os.IsPathSeparator(path[len(path)-1])
	if !filepath.IsAbs(path) {
		base := c.Dir
		if _, chosen := c.workingFolder(); c.Model && !chosen {
			base = c.OutputDir()
		}
		path = filepath.Join(base, path)
	}
	path, err := filepath.Abs(path)
	if err == nil && c.Model {
		path, err = c.confine(path, write)
	}
	if namesFolder {
		path += string(filepath.Separator)
	}
	return path, err
}

// newOutputPath returns a path in OutputDir that no other call has: <time>-<slug>.<extension>.
func (c Caller) newOutputPath(pageURL, extension string) string {
	name := time.Now().Format("20060102-150405") + "-" + strings.ToLower(rand.Text()[:4]) + "-" + slug(pageURL)
	return filepath.Join(c.OutputDir(), name+"."+extension)
}

// slug names a page in a file name. It leaves out the query, which may hold a secret.
func slug(pageURL string) string {
	const longest = 48
	parsed, err := url.Parse(pageURL)
	if err != nil {
		return "page"
	}
	name := strings.Join(strings.FieldsFunc(strings.ToLower(parsed.Host+parsed.Path), func(r rune) bool {
		return r > unicode.MaxASCII || !unicode.IsLetter(r) && !unicode.IsDigit(r)
	}), "-")
	return cmp.Or(strings.TrimSuffix(name[:min(len(name), longest)], "-"), "page")
}
