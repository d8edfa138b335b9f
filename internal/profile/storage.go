package profile

import (
	"bufio"
	"cmp"
	"context"
	_ "embed" // the page scripts
	"encoding/base64"
	"fmt"
	"strings"
	"time"

	"github.com/vera-browser/vera-browser/internal/fault"
	"github.com/vera-browser/vera-browser/internal/page"
	"github.com/vera-browser/vera-browser/internal/transfer"
)

const (
	// busyPage is how long a page may leave a call unanswered before a blank tab reads in its place.
	busyPage = 500 * time.Millisecond
	// blankTabs is how many origins are read or written at once.
	blankTabs = 4
	// pieceBytes is how much of an origin goes to the page in one call.
	pieceBytes = 256 << 10
)

var (
	//go:embed js/values.js
	valuesSource string
	//go:embed js/read.js
	readSource string
	//go:embed js/write.js
	writeSource string

	valuesScript = &page.Script{Source: valuesSource}
	readScript   = &page.Script{Source: readSource, Needs: []*page.Script{valuesScript}}
	writeScript  = &page.Script{Source: writeSource, Needs: []*page.Script{readScript}}
)

// readOrigin reads in the open frame, which may be nil, where that answers: it is quicker than a blank tab.
// Where only the databases fail, as large ones may for want of time, the local storage comes with the error.
func readOrigin(ctx context.Context, browser *page.Context, open *page.Frame, at place, withDatabases bool) (r reading, err error) {
	origin := at.origin
	read := func(frame *page.Frame) error {
		items := frame.Start(ctx, readScript, "readOriginItems", origin)
		if !withDatabases {
			return items.Wait(ctx, &r.LocalStorage)
		}
		databases := frame.Start(ctx, readScript, "readOriginDatabases", origin, maxDatabasesBytes, smallDatabaseBytes)
		if err := items.Wait(ctx, &r.LocalStorage); err != nil {
			return err
		}
		return r.takeDatabases(ctx, frame, databases)
	}
	if open != nil && answers(ctx, open) && read(open) == nil {
		return r, nil
	}
	if err := inBlankTab(ctx, browser, at, read); err != nil {
		return r, fmt.Errorf("reading the storage of %s: %w", at, err)
	}
	return r, nil
}

func (r *reading) takeDatabases(ctx context.Context, frame *page.Frame, read *page.Pending) error {
	var found struct {
		Databases        []offer
		TooLarge, Locked []string
	}
	if err := read.Wait(ctx, &found); err != nil {
		return err
	}
	r.IndexedDB, r.tooLarge, r.locked = nil, found.TooLarge, found.Locked
	for _, offered := range found.Databases {
		database, err := offered.take(ctx, frame)
		if err != nil {
			return err
		}
		r.IndexedDB = append(r.IndexedDB, database)
	}
	return nil
}

// offer is a database that the page has read. Without a Text, it waits there as the blob with that Number.
type offer struct {
	Name, Text    string
	Bytes, Number int64
}

func (o offer) take(ctx context.Context, frame *page.Frame) (Database, error) {
	if o.Text != "" {
		return newDatabase(o.Name, strings.NewReader(o.Text), o.Bytes)
	}
	blob, err := frame.CallObject(ctx, readScript, "takeOfferedDatabase", o.Number)
	if err != nil {
		return Database{}, err
	}
	defer frame.Release(blob)
	content, err := transfer.OpenBlob(ctx, frame, blob)
	if err != nil {
		return Database{}, err
	}
	defer func() { _ = content.Close() }()
	return newDatabase(o.Name, content, o.Bytes)
}

func answers(ctx context.Context, frame *page.Frame) bool {
	ctx, cancel := context.WithTimeout(ctx, busyPage)
	defer cancel()
	return frame.Tab().OpenDialog() == nil && checkMayStore(ctx, frame) == nil
}

func writeOrigin(ctx context.Context, browser *page.Context, origin Origin) error {
	var refusal string
	err := inBlankTab(ctx, browser, origin.place(), func(frame *page.Frame) error {
		var last *page.Pending
		w := &listWriter{out: bufio.NewWriterSize(writerFunc(func(piece []byte) (n int, err error) {
			if last != nil {
				err = last.Wait(ctx, nil)
			}
			last = frame.Start(ctx, writeScript, "receiveOriginPiece", base64.StdEncoding.EncodeToString(piece))
			return len(piece), err
		}), pieceBytes)}
		w.origin(origin)
		if err := w.flush(); err != nil {
			return err
		}
		return cmp.Or(frame.Call(ctx, writeScript, "writeOriginStorage", &refusal), last.Wait(ctx, nil))
	})
	if err != nil {
		return fmt.Errorf("restoring the storage of %s: %w", origin.place(), err)
	}
	if refusal != "" {
		return fault.New(fault.Damaged, "the browser does not take the saved storage of %s: %.300s", origin.place(), refusal).
			WithHint("close that origin's tabs and try again, or take the origin out of the file, which is left as it is")
	}
	return nil
}

type writerFunc func([]byte) (int, error)

func (f writerFunc) Write(data []byte) (int, error) { return f(data) }
