package actions

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/vera-browser/vera-browser/internal/fault"
	"github.com/vera-browser/vera-browser/internal/home"
	"github.com/vera-browser/vera-browser/internal/profile"
)

// ErrClosedPath is the cause of a failure for a path that is not open to a model. More Roots may open it.
var ErrClosedPath = errors.New("a model's tool call cannot")

// confine resolves an absolute path for a model, and refuses one outside its folders. Within them it
// refuses hidden files, such as .env, .git and .mcp.json, and the folders that hold logins and sockets.
func (c Caller) confine(path string, write bool) (string, error) {
	open := append([]string{c.OutputDir()}, c.Roots...)
	if working, chosen := c.workingFolder(); chosen {
		open = append(open, working)
	}
	refuse := func(why string) (string, error) {
		verb := "read"
		if write {
			verb = "write"
		}
		return "", fault.New(fault.Blocked, "%w %s %s: %s", ErrClosedPath, verb, path, why).
			WithHint("use a path in one of: %s", strings.Join(open, ", "))
	}
	resolved, err := resolveLinks(path)
	if err != nil {
		return refuse("it, or a link in it, leads nowhere")
	}
	inner, within := pathWithin(open, resolved)
	// The nearer folder decides, as where a client's own output folder lies in its server's private one.
	if hidden, private := pathWithin(c.privateFolders(), resolved); private && (!within || len(hidden) <= len(inner)) {
		return refuse("it is outside the folders that are open to it")
	}
	switch {
	case !within:
		return refuse("it is outside the folders that are open to it")
	case slices.ContainsFunc(inner, func(name string) bool { return strings.HasPrefix(name, ".") }):
		return refuse("it is a hidden file, or in a hidden folder")
	}
	return resolved, nil
}

// workingFolder is not chosen where it is /, in which some hosts start their servers.
func (c Caller) workingFolder() (folder string, chosen bool) {
	folder, _ = filepath.Abs(c.Dir)
	return folder, filepath.Dir(folder) != folder
}

func (c Caller) privateFolders() []string {
	folders := slices.Clone(c.Private)
	for _, ownHome := range []string{"", c.getenv("VERA_BROWSER_HOME")} {
		if profiles, err := profile.Root(ownHome); err == nil {
			folders = append(folders, profiles)
		}
		folders = append(folders, home.Runtime(ownHome))
	}
	return folders
}

// resolveLinks is filepath.EvalSymlinks for a path whose end need not be there yet.
func resolveLinks(path string) (string, error) {
	if _, err := os.Lstat(path); !errors.Is(err, fs.ErrNotExist) || filepath.Dir(path) == path {
		return filepath.EvalSymlinks(path)
	}
	parent, err := resolveLinks(filepath.Dir(path))
	return filepath.Join(parent, filepath.Base(path)), err
}

// pathWithin returns the names that lead to a resolved path from the nearest of the folders that holds it.
// It compares files rather than their names, because a disk may ignore letter case.
func pathWithin(folders []string, path string) (names []string, within bool) {
	for ; ; path = filepath.Dir(path) {
		here, absent := os.Stat(path)
		if slices.ContainsFunc(folders, func(folder string) bool {
			if info, err := os.Stat(folder); err == nil {
				return absent == nil && os.SameFile(here, info)
			}
			folder, err := resolveLinks(folder)
			return err == nil && folder == path
		}) {
			return names, true
		}
		if filepath.Dir(path) == path {
			return nil, false
		}
		names = slices.Insert(names, 0, filepath.Base(path))
	}
}
