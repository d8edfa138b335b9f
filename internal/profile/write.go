package profile

import (
	"bufio"
	"bytes"
	"encoding/json"
	"io"

	"github.com/vera-browser/vera-browser/internal/atomicfile"
	"github.com/vera-browser/vera-browser/internal/fault"
)

// WriteFile writes a storageState file that only its owner can read.
func WriteFile(path string, state State) error {
	return document{State: state}.write(path)
}

// write puts each cookie, item and record on a line of its own. They are streamed, because a
// profile is written often and encoding it whole would take several times its size in memory.
func (d document) write(path string) error {
	return atomicfile.Write(path, atomicfile.Private, func(file io.Writer) error {
		w := &listWriter{out: bufio.NewWriterSize(file, 64<<10)}
		w.fields(struct {
			Version int `json:"version,omitempty"`
		}{d.Version})
		writeList(w, `"cookies":`, d.Cookies, func(c Cookie) { w.put(encode(c)) })
		writeList(w, `,"origins":`, d.Origins, w.origin)
		w.put([]byte("}\n"))
		if w.size > MaxFileBytes {
			return fault.New(fault.TooLarge, "the state for %s is over the limit of %d MB", path, MaxFileBytes>>20).
				WithHint("keep fewer sites in one file or profile")
		}
		if err := w.out.Flush(); err != nil {
			return fault.New(fault.File, "cannot write %s: %w", path, err).WithHint("free some space on its disk")
		}
		return nil
	})
}

type listWriter struct {
	out  *bufio.Writer
	size int
}

func (w *listWriter) put(data []byte) {
	w.size += len(data)
	_, _ = w.out.Write(data) // Flush reports it
}

// fields begins an object with those of head, and leaves it open for more.
func (w *listWriter) fields(head any) {
	open := bytes.TrimSuffix(encode(head), []byte("}"))
	if w.put(open); len(open) > 1 {
		w.put([]byte(","))
	}
}

func writeList[T any](w *listWriter, key string, list []T, write func(T)) {
	w.put([]byte(key + "["))
	separator, later := []byte("\n"), []byte(",\n")
	for _, entry := range list {
		w.put(separator)
		write(entry)
		separator = later
	}
	w.put([]byte("]"))
}

func (w *listWriter) origin(o Origin) {
	w.fields(map[string]string{"origin": o.Origin})
	writeList(w, `"localStorage":`, o.LocalStorage, func(item Item) { w.put(encode(item)) })
	if len(o.IndexedDB) > 0 {
		writeList(w, `,"indexedDB":`, o.IndexedDB, w.database)
	}
	w.put([]byte("}"))
}

func (w *listWriter) database(d Database) {
	w.fields(map[string]any{"name": d.Name, "version": d.Version})
	writeList(w, `"stores":`, d.Stores, func(s Store) {
		w.fields(s.Schema)
		writeList(w, `"records":`, s.Records, func(record json.RawMessage) { w.put(record) })
		w.put([]byte("}"))
	})
	w.put([]byte("}"))
}

// encode is for this package's own types, all of whose values are JSON.
func encode(value any) []byte {
	var data bytes.Buffer
	encoder := json.NewEncoder(&data)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value)
	return bytes.TrimSpace(data.Bytes())
}
