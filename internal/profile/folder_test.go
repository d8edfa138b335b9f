package profile

import (
	"encoding/json"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/vera-browser/vera-browser/internal/atomicfile"
	"github.com/vera-browser/vera-browser/internal/fault"
)

// copiedProfiles returns a root that holds the fixture as the profile "version1".
func copiedProfiles(t *testing.T) string {
	t.Helper()
	root := t.TempDir()
	check(t, os.CopyFS(filepath.Join(root, "version1"), os.DirFS(filepath.Dir(fixture))))
	return root
}

func open(t *testing.T, root, name string) (*Folder, State) {
	t.Helper()
	folder, state, err := Open(root, name)
	check(t, err)
	t.Cleanup(folder.Close)
	return folder, state
}

func TestNames(t *testing.T) {
	for _, name := range []string{"a", "Work-2.0_b", "...", strings.Repeat("x", 64)} {
		open(t, t.TempDir(), name)
	}
	for _, name := range []string{"", ".", "..", "a/b", `a\b`, "../a", "a b", "é", "a\n", strings.Repeat("x", 65)} {
		_, _, err := Open(t.TempDir(), name)
		fails(t, err, fault.Usage, "cannot name a profile")
	}
}

func TestVersion1IsWrittenAsItIsRead(t *testing.T) {
	_, state := open(t, copiedProfiles(t), "version1")
	folder, empty := open(t, t.TempDir(), "new")
	equal(t, "a new profile", empty, State{})
	check(t, folder.Save(state))
	content := func(path string) string { return jsonOf(t, json.RawMessage(must(os.ReadFile(path))(t))) }
	equal(t, "file", content(folder.file()), content(fixture))
	for path, want := range map[string]fs.FileMode{folder.Dir: 0o700, folder.file(): 0o600} {
		equal(t, "mode of "+path, must(os.Stat(path))(t).Mode().Perm(), want)
	}
}

func TestSecondUserGetsAnUnsavedCopy(t *testing.T) {
	root := copiedProfiles(t)
	first, want := open(t, root, "version1")
	second, got := open(t, root, "version1")
	equal(t, "copies", []bool{first.Copy, second.Copy}, []bool{false, true})
	equal(t, "the copy", got, want)
	check(t, second.Save(State{}))
	first.Close()
	third, got := open(t, root, "version1")
	equal(t, "copy once the owner is gone", third.Copy, false)
	equal(t, "the profile", got, want)
}

func TestOwnerRemovesTheDraftOfAKilledSave(t *testing.T) {
	root := copiedProfiles(t)
	dir := filepath.Join(root, "version1")
	check(t, atomicfile.Write(filepath.Join(dir, "later"), atomicfile.Private, func(draft io.Writer) error {
		path := draft.(*os.File).Name()
		return os.Link(path, path+"0")
	}))
	equal(t, "files before", len(must(os.ReadDir(dir))(t)), 3)
	open(t, root, "version1")
	equal(t, "files after", must(fs.Glob(os.DirFS(dir), "*"))(t), []string{"later", "lock", "state.json"})
}

func TestDamagedProfileIsNeverOverwritten(t *testing.T) {
	const damaged = `{"version": 1, "cookies": [`
	root := copiedProfiles(t)
	folder, state := open(t, root, "version1")
	check(t, os.WriteFile(folder.file(), []byte(damaged), 0o600))
	for range 2 {
		fails(t, folder.Save(state), fault.Damaged, folder.file())
	}
	folder.Close()
	_, _, err := Open(root, "version1")
	fails(t, err, fault.Damaged, folder.file())
	equal(t, "file", string(must(os.ReadFile(folder.file()))(t)), damaged)

	check(t, os.Remove(folder.file()))
	again, _ := open(t, root, "version1")
	equal(t, "a failed Open kept the lock", again.Copy, false)
}
