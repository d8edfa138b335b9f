package profile

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/vera-browser/vera-browser/internal/fault"
	"github.com/vera-browser/vera-browser/internal/spool"
)

const (
	// maxDatabasesBytes bounds all saved databases together, so that they leave a file room for the rest.
	maxDatabasesBytes = MaxFileBytes * 3 / 4
	// smallDatabaseBytes is the size of a login rather than of a cache. Small databases stay in
	// memory, and may go past the bound by smallReserveBytes, so that no cache crowds them out.
	smallDatabaseBytes = 64 << 10
	smallReserveBytes  = 2 << 20
)

// Database is an IndexedDB database. Only the page scripts look inside its JSON.
type Database struct {
	Name  string
	bytes int64
	// One of these has the JSON. The file goes when the collector finds it unused.
	text string
	file *os.File
}

func newDatabase(name string, content io.Reader, size int64) (d Database, err error) {
	d = Database{Name: name, bytes: size}
	if d.small() {
		var text strings.Builder
		_, err = io.CopyN(&text, content, size)
		d.text = text.String()
		return d, err
	}
	spooled, err := spool.New("")
	if err != nil {
		return d, err
	}
	if _, err = io.CopyN(spooled, content, size); err != nil {
		spooled.Discard()
		return d, fault.New(fault.File, "cannot set the database %.80q aside: %w", name, err).WithHint("free some space in TMPDIR, and try again")
	}
	d.file = spooled.File
	return d, nil
}

func (d Database) small() bool { return d.bytes <= smallDatabaseBytes }

func (d Database) content() io.Reader {
	if d.small() {
		return strings.NewReader(d.text)
	}
	return io.NewSectionReader(d.file, 0, d.bytes)
}

// UnmarshalJSON checks the outline, and leaves the records to the browser.
func (d *Database) UnmarshalJSON(data []byte) (err error) {
	var outline struct {
		Name    string
		Version uint64
		Stores  []struct {
			Name             string
			Indexes, Records []struct{}
		}
	}
	if kind, ok := errors.AsType[*json.UnmarshalTypeError](json.Unmarshal(data, &outline)); ok {
		return fmt.Errorf("%s of the database %q cannot be a JSON %s", cmp.Or(strings.ToLower(kind.Field), "the whole"), outline.Name, kind.Value)
	}
	if outline.Version == 0 || outline.Stores == nil {
		return fmt.Errorf("the database %q lacks its version or stores", outline.Name)
	}
	for _, store := range outline.Stores {
		if store.Records == nil || store.Indexes == nil {
			return fmt.Errorf("the store %q of the database %q lacks its records or indexes", store.Name, outline.Name)
		}
	}
	*d, err = newDatabase(outline.Name, bytes.NewReader(data), int64(len(data)))
	return err
}

func bytesOf(databases []Database) (sum int64) {
	for _, d := range databases {
		sum += d.bytes
	}
	return sum
}

// fitDatabases lays newer databases over held ones, the smallest first, and names those for which
// there is no room. None is ever pushed out, and one that has outgrown the room keeps its held copy.
func fitDatabases(held, newer []Database, room int64) (fitted []Database, tooLarge []string) {
	byName := map[string]Database{}
	for _, d := range held {
		byName[d.Name] = d
	}
	room -= bytesOf(held)
	for _, d := range slices.SortedStableFunc(slices.Values(newer), func(a, b Database) int { return cmp.Compare(a.bytes, b.bytes) }) {
		growth := d.bytes - byName[d.Name].bytes
		if growth <= max(room, 0) || d.small() && growth <= room+smallReserveBytes {
			byName[d.Name] = d
			room -= growth
		} else {
			tooLarge = append(tooLarge, d.Name)
		}
	}
	return slices.SortedFunc(maps.Values(byName), func(a, b Database) int { return strings.Compare(a.Name, b.Name) }), tooLarge
}
