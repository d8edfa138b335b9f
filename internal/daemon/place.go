package daemon

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/vera-browser/vera-browser/actions"
	"github.com/vera-browser/vera-browser/internal/atomicfile"
	"github.com/vera-browser/vera-browser/internal/fault"
	"github.com/vera-browser/vera-browser/internal/home"
)

const (
	// maxSocketPath fits sockaddr_un on every system.
	maxSocketPath = 100
	recordSuffix  = ".session"
)

// Place is where one session's files are.
type Place struct{ Folder, Name string }

// Locate returns the place of the named session.
func Locate(homeFolder, name string) (Place, error) {
	folder, err := filepath.Abs(home.Runtime(homeFolder))
	return Place{Folder: folder, Name: name}, cmp.Or(err, home.CheckName("session", name))
}

// List returns the places of the sessions that have been started and have not ended.
func List(homeFolder string) (places []Place) {
	folder := home.Runtime(homeFolder)
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		if name, isRecord := strings.CutSuffix(entry.Name(), recordSuffix); isRecord {
			places = append(places, Place{folder, name})
		}
	}
	return places
}

func (p Place) file(suffix string) string { return filepath.Join(p.Folder, p.Name+suffix) }

func (p Place) socket() string {
	path := p.file(".sock")
	if len(path) <= maxSocketPath {
		return path
	}
	sum := sha256.Sum256([]byte(path))
	return filepath.Join(shortTempDir(), "vera-browser-"+strconv.Itoa(os.Getuid()), hex.EncodeToString(sum[:12])+".sock")
}

func (p Place) makeFolders() error {
	for _, folder := range []string{p.Folder, filepath.Dir(p.socket())} {
		if err := os.MkdirAll(folder, 0o700); err != nil {
			return fault.New(fault.File, "cannot make the folder for sessions: %w", err).WithHint("set VERA_BROWSER_HOME to a folder that you can write to")
		}
		if err := keepPrivate(folder); err != nil {
			return err
		}
	}
	return nil
}

// record is on disk while a session runs. One without a process behind it means that the session was lost.
type record struct {
	PID int `json:"pid"`
	actions.Memory
	// Env is the environment's part of the settings, as last seen.
	Env actions.Config `json:"env"`
}

// readRecord ignores a record that would have expired by now.
func (p Place) readRecord() (r record, found bool) {
	info, err := os.Stat(p.file(recordSuffix))
	if err != nil || time.Since(info.ModTime()) > idleLimit || keepPrivate(p.Folder) != nil {
		return r, false
	}
	data, err := os.ReadFile(p.file(recordSuffix))
	return r, err == nil && json.Unmarshal(data, &r) == nil
}

func (p Place) writeRecord(data []byte) error {
	return atomicfile.WriteBytes(p.file(recordSuffix), atomicfile.Secret, data)
}
